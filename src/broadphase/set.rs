//! Proxies that collide alike, on shelves of falling size.
//!
//! A proxy that is new, or has drifted too far, waits on a short list. A full list becomes a shelf,
//! and takes in the shelves that are not much larger. So a write re-indexes a few proxies on
//! average, and a query visits a few shelves. An update puts a busy set on one shelf again.

use super::algorithms::Maker;
use super::finder::Found;
use super::proxy::Filter;
use super::records::{Home, Place, Records};
use super::shelf::Shelf;
use crate::Groups;
use crate::support::bytes::bytes;
use crate::support::outbox::Deliver;
use crate::support::reuse::reusing_clone;

/// The number of the waiting list among the shelves, and of the largest shelf.
pub(super) const WAITING: usize = 0;
pub(super) const MAIN: usize = 1;

/// A shelf is more than this many times the size of the next.
const SHELF_RATIO: usize = 2;

pub(super) struct Set<const N: usize> {
    /// Only the first `height + 1` hold anything. The rest keep their buffers.
    pub shelves: Vec<Shelf<N>>,
    height: usize,
    pub len: usize,
    /// The filter of the first member, and the union of all since.
    pub founder: Filter,
    pub filter: Filter,
    /// The groups that every member collides with.
    pub all_collide_with: Groups,
    /// The groups that every member is in.
    pub all_in: Groups,
    /// How many writes there have been: by now, by the last update, and by when all were last put
    /// on one fresh shelf.
    pub writes: u64,
    pub writes_at_update: u64,
    writes_at_tidying: u64,
    /// How many proxies have been indexed since the last update.
    pub indexed: usize,
    /// During an update, the members that changed, unless the set is busy.
    pub changed: Vec<u32>,
}

reusing_clone!(
    [const N: usize] Set<N> { shelves, height, len, founder, filter, all_collide_with, all_in,
    writes, writes_at_update, writes_at_tidying, indexed } scratch { changed }
);

impl<const N: usize> Set<N> {
    pub fn new(number: u8) -> Self {
        Self {
            shelves: vec![Shelf::new(Home { set: number, shelf: WAITING as u8 }, None)],
            height: 0,
            len: 0,
            founder: Filter::NOBODY,
            filter: Filter::NOBODY,
            all_collide_with: Groups::NONE,
            all_in: Groups::NONE,
            writes: 0,
            writes_at_update: 0,
            writes_at_tidying: 0,
            indexed: 0,
            changed: Vec::new(),
        }
    }

    /// The shelves that hold a proxy, the largest first.
    #[inline(always)]
    pub fn shelves_in_use(&self) -> impl Iterator<Item = &Shelf<N>> {
        let (waiting, indexed) = self.shelves[..self.height + 1].split_at(MAIN);
        indexed.iter().chain(waiting).filter(|shelf| shelf.len > 0)
    }

    /// Takes in a proxy that is on no shelf.
    pub fn add(&mut self, slot: u32, records: &mut Records<N>, maker: Maker<N>) {
        let filter = records.filters[slot as usize];
        if self.len == 0 {
            (self.founder, self.filter) = (filter, filter);
            (self.all_collide_with, self.all_in) = (Groups::ALL, Groups::ALL);
        }
        self.filter = self.filter.union(&filter);
        self.all_collide_with &= filter.collides_with;
        self.all_in &= filter.groups;
        (self.len, self.writes) = (self.len + 1, self.writes + 1);
        let waiting = &mut self.shelves[WAITING];
        waiting.slots.push(slot);
        waiting.len += 1;
        records.places[slot as usize] = Place { home: waiting.home, drift: 0.0 };
        if waiting.len == Found::ROOM {
            self.merge_down_from(self.height + 1, records, maker);
        }
    }

    /// Lets go of a proxy whose record no longer names this shelf.
    pub fn remove(&mut self, slot: u32, number: usize, records: &mut Records<N>, maker: Maker<N>) {
        let shelf = &mut self.shelves[number];
        (self.len, shelf.len) = (self.len - 1, shelf.len - 1);
        if number == WAITING {
            shelf.slots.retain(|&other| other != slot);
        } else if shelf.len < shelf.slots.len() / 2 {
            self.merge_down_from(number, records, maker);
        }
    }

    /// Makes one shelf of this one, those after it, and those before that are not much larger.
    fn merge_down_from(&mut self, mut number: usize, records: &mut Records<N>, maker: Maker<N>) {
        let later = self.shelves[number..self.height + 1].iter().map(|shelf| shelf.len);
        let mut len = self.shelves[WAITING].len + later.sum::<usize>();
        while number > MAIN && self.shelves[number - 1].len <= SHELF_RATIO * len {
            number -= 1;
            len += self.shelves[number].len;
        }
        self.gather(number, records, maker);
        self.index(number, records, None);
    }

    /// Moves everyone from the later shelves and the waiting list to this shelf. Call
    /// [`Self::index`] next.
    pub fn gather(&mut self, number: usize, records: &mut Records<N>, maker: Maker<N>) {
        let home = Home { shelf: number as u8, ..self.shelves[WAITING].home };
        if number == self.shelves.len() {
            self.shelves.push(Shelf::new(home, Some(maker.make())));
        }
        let places = &mut records.places[..];
        let mut slots = std::mem::take(&mut self.shelves[number].slots);
        if self.shelves[number].len < slots.len() {
            slots.retain(|&slot| places[slot as usize].home == home);
        }
        if self.shelves[number].drift > 0.0 {
            slots.iter().for_each(|&slot| places[slot as usize].drift = 0.0);
        }
        for other in (number + 1..self.height + 1).chain([WAITING]) {
            let other = &mut self.shelves[other];
            for slot in other.slots.drain(..) {
                if places[slot as usize].home == other.home {
                    places[slot as usize] = Place { home, drift: 0.0 };
                    slots.push(slot);
                }
            }
            (other.len, other.drift) = (0, 0.0);
        }
        let shelf = &mut self.shelves[number];
        (shelf.len, shelf.slots, shelf.drift) = (slots.len(), slots, 0.0);
        self.height = number - usize::from(shelf.len == 0);
        if number == MAIN {
            self.writes_at_tidying = self.writes;
        }
    }

    /// Indexes a shelf, and perhaps reports the pairs within it. Returns the tests made.
    pub fn index(&mut self, number: usize, records: &Records<N>, pairs: Option<Deliver>) -> u64 {
        let shelf = &mut self.shelves[number];
        let Some(finder) = shelf.finder.as_mut().filter(|_| shelf.len > 0) else { return 0 };
        let slots = std::mem::take(&mut shelf.slots);
        let (items, tests) = (records.items(&slots), &mut 0);
        (shelf.bounds, *tests) = match pairs {
            Some(deliver) => finder.build_and_pair(items, deliver),
            None => (finder.build(items), 0),
        };
        shelf.measure_grain(items);
        shelf.slots = slots;
        self.indexed = self.indexed.saturating_add(shelf.len);
        *tests
    }

    /// Whether every two members are sure to agree to pair.
    pub fn all_collide(&self) -> bool {
        let groups = self.filter.groups;
        self.all_in.intersects(self.all_collide_with)
            || groups & self.all_collide_with == groups && self.founder.own_kind() != Groups::NONE
    }

    /// Whether finding all its pairs afresh is quicker than a search for each that changed.
    pub fn is_busy(&self) -> bool {
        self.writes - self.writes_at_update > self.len as u64 / 4
    }

    pub fn has_changed(&self) -> bool {
        self.writes != self.writes_at_update
    }

    /// Whether there have been enough writes to pay for one fresh shelf. It takes more than a write
    /// each, or a game that updates every tick would index everyone twice.
    pub fn is_worn(&self) -> bool {
        self.writes - self.writes_at_tidying > (self.len + self.len / 4 + Found::ROOM) as u64
    }

    pub fn is_untidy(&self) -> bool {
        let on_main = self.shelves.get(MAIN).map_or(0, |main| main.len);
        self.len - on_main > self.len / 8 + Found::ROOM || self.is_worn()
    }

    pub fn tidy(&mut self, records: &mut Records<N>, maker: Maker<N>) {
        self.gather(MAIN, records, maker);
        self.index(MAIN, records, None);
    }

    /// Indexes everyone with another algorithm.
    pub fn remake(&mut self, records: &mut Records<N>, maker: Maker<N>) {
        self.gather(MAIN, records, maker);
        self.shelves.truncate(MAIN + 1);
        self.shelves[MAIN].finder = Some(maker.make());
        self.index(MAIN, records, None);
    }

    /// Forgets everyone, and keeps its buffers.
    pub fn clear(&mut self) {
        for shelf in &mut self.shelves {
            shelf.slots.clear();
            (shelf.len, shelf.drift) = (0, 0.0);
        }
        (self.height, self.len) = (0, 0);
    }

    pub fn bytes(&self) -> usize {
        let shelves: usize = self.shelves.iter().map(Shelf::bytes).sum();
        bytes(&self.shelves) + bytes(&self.changed) + shelves
    }
}
