//! Proxies that collide alike, in segments of falling size and a pending list.

use super::records::{Location, Records, SegmentId};
use super::segment::Segment;
use crate::broadphase::algorithms::{IndexFactory, ProxySlice, SearchBuffer};
use crate::broadphase::proxy::Filter;
use crate::geometry::Groups;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_buffer::PairSink;
use crate::support::work;

/// The number of the pending list among the segments, and of the largest segment.
pub(super) const PENDING: usize = 0;
pub(crate) const MAIN: usize = 1;

/// A segment is more than this many times the size of the next.
const SEGMENT_RATIO: usize = 2;

/// Fixed proxies are queried far more often than written, so they keep fewer segments.
const FIXED_SEGMENT_RATIO: usize = 8;

pub(crate) struct Partition<const N: usize> {
    /// The pending list, and then `segment_count` segments that are in use. The rest keep their
    /// buffers.
    pub segments: Vec<Segment<N>>,
    segment_count: usize,
    pub len: usize,
    /// The filter of the first member, and the union of all since.
    pub first_filter: Filter,
    pub filter: Filter,
    /// The groups that every member collides with.
    pub all_collide_with: Groups,
    /// The groups that every member is in.
    pub all_in: Groups,
    /// How many writes there have been: by now, by the last update, and by the last rebuild
    /// as one segment.
    pub writes: u64,
    pub writes_at_update: u64,
    writes_at_rebuild: u64,
    /// How many members there were at the last update or [`Self::settle`].
    pub settled_len: usize,
    /// How many proxies have been indexed since the last update.
    pub indexed: usize,
    /// As of the last [`Self::gather`], a bound on how far any edge had moved since the last
    /// update. It is infinite if a member may be new.
    pub max_displacement: f32,
    /// During an update, the members that changed, unless the partition needs a full pass.
    pub changed: Vec<u32>,
}

reusing_clone!([const N: usize] Partition<N> {
    segments, segment_count, len, first_filter, filter, all_collide_with, all_in, writes,
    writes_at_update, writes_at_rebuild, settled_len, indexed, max_displacement
} scratch {
    changed
});

impl<const N: usize> Partition<N> {
    pub fn new(number: u8) -> Self {
        Self {
            segments: vec![Segment::new(
                SegmentId { partition: number, segment: PENDING as u8 },
                None,
            )],
            segment_count: 0,
            len: 0,
            first_filter: Filter::NOBODY,
            filter: Filter::NOBODY,
            all_collide_with: Groups::NONE,
            all_in: Groups::NONE,
            writes: 0,
            writes_at_update: 0,
            writes_at_rebuild: 0,
            settled_len: 0,
            indexed: 0,
            max_displacement: f32::INFINITY,
            changed: Vec::new(),
        }
    }

    /// The segments that hold a proxy, the largest first.
    #[inline(always)]
    pub fn segments_in_use(&self) -> impl Iterator<Item = &Segment<N>> {
        let (pending, indexed) = self.segments[..self.segment_count + 1].split_at(MAIN);
        indexed.iter().chain(pending).filter(|segment| segment.len > 0)
    }

    /// Adds a proxy that is in no segment.
    pub fn add(&mut self, slot: u32, records: &mut Records<N>, factory: IndexFactory<N>) {
        self.push_pending([slot].into_iter(), records.filters[slot as usize], records);
        self.index_pending_if_full(records, factory);
    }

    /// Adds proxies with one filter. The list may then be too long to query, until it is indexed.
    pub fn push_pending(
        &mut self,
        slots: impl ExactSizeIterator<Item = u32>,
        filter: Filter,
        records: &mut Records<N>,
    ) {
        if self.len == 0 {
            (self.first_filter, self.filter) = (filter, filter);
            (self.all_collide_with, self.all_in) = (Groups::ALL, Groups::ALL);
            self.settled_len = 0;
        }
        self.filter = self.filter.union(&filter);
        self.all_collide_with &= filter.collides_with;
        self.all_in &= filter.groups;
        (self.len, self.writes) = (self.len + slots.len(), self.writes + slots.len() as u64);
        let (pending, locations) = (&mut self.segments[PENDING], &mut records.locations[..]);
        let location = Location { segment_id: pending.segment_id, drift: 0.0 };
        let known = pending.len;
        pending.len += slots.len();
        pending.slots.extend(slots);
        for &slot in &pending.slots[known..] {
            locations[slot as usize] = location;
        }
    }

    /// Follows a bulk insert, and leaves the segments as an update would.
    pub fn index_loaded(&mut self, records: &mut Records<N>, factory: IndexFactory<N>) {
        if self.is_fragmented() {
            self.rebuild(records, factory);
        }
        self.index_pending_if_full(records, factory);
        self.settle(records, factory);
    }

    /// Merges the segments if most members are new, as after loading a level one by one.
    pub fn settle(&mut self, records: &mut Records<N>, factory: IndexFactory<N>) {
        if self.len > 2 * self.settled_len + SearchBuffer::ROOM {
            self.settled_len = self.len;
            if self.segments_in_use().count() > 1 {
                self.rebuild(records, factory);
            }
        }
    }

    fn index_pending_if_full(&mut self, records: &mut Records<N>, factory: IndexFactory<N>) {
        if self.segments[PENDING].len >= SearchBuffer::ROOM {
            self.merge_down_from(self.segment_count + 1, records, factory);
        }
    }

    /// Removes a proxy from a segment, which its record must no longer name.
    pub fn remove(
        &mut self,
        slot: u32,
        number: usize,
        records: &mut Records<N>,
        factory: IndexFactory<N>,
    ) {
        let segment = &mut self.segments[number];
        (self.len, segment.len) = (self.len - 1, segment.len - 1);
        if number == PENDING {
            segment.slots.retain(|&other| other != slot);
        } else if segment.len < segment.slots.len() / 2 {
            self.merge_down_from(number, records, factory);
        }
    }

    /// Makes one segment of this one, those after it, and those before that are not much larger.
    fn merge_down_from(
        &mut self,
        mut number: usize,
        records: &mut Records<N>,
        factory: IndexFactory<N>,
    ) {
        let later = self.segments[number..self.segment_count + 1].iter().map(|segment| segment.len);
        let mut len = self.segments[PENDING].len + later.sum::<usize>();
        let ratio = if self.filter.is_fixed { FIXED_SEGMENT_RATIO } else { SEGMENT_RATIO };
        while number > MAIN && self.segments[number - 1].len <= ratio * len {
            number -= 1;
            len += self.segments[number].len;
        }
        self.gather(number, records, factory);
        self.build_index(number, records, None);
    }

    /// Moves everyone from the later segments and the pending list to this one. Call
    /// [`Self::build_index`] next.
    pub fn gather(&mut self, number: usize, records: &mut Records<N>, factory: IndexFactory<N>) {
        self.max_displacement = match self.segments.get(MAIN) {
            Some(main) if main.len == self.len && self.indexed == 0 => main.drift,
            _ => f32::INFINITY,
        };
        let segment_id = SegmentId { segment: number as u8, ..self.segments[PENDING].segment_id };
        if number == self.segments.len() {
            self.segments.push(Segment::new(segment_id, Some(factory.make())));
        }
        let locations = &mut records.locations[..];
        let mut slots = std::mem::take(&mut self.segments[number].slots);
        if self.segments[number].len < slots.len() {
            slots.retain(|&slot| locations[slot as usize].segment_id == segment_id);
        }
        if self.segments[number].drift > 0.0 {
            slots.iter().for_each(|&slot| locations[slot as usize].drift = 0.0);
        }
        for other in (number + 1..self.segment_count + 1).chain([PENDING]) {
            let other = &mut self.segments[other];
            if other.len < other.slots.len() {
                other.slots.retain(|&slot| locations[slot as usize].segment_id == other.segment_id);
            }
            for &slot in &other.slots {
                locations[slot as usize] = Location { segment_id, drift: 0.0 };
            }
            slots.append(&mut other.slots);
            (other.len, other.drift) = (0, 0.0);
        }
        let segment = &mut self.segments[number];
        (segment.len, segment.slots, segment.drift) = (slots.len(), slots, 0.0);
        self.segment_count = number - usize::from(segment.len == 0);
        if number == MAIN {
            self.writes_at_rebuild = self.writes;
        }
    }

    /// Indexes a segment, and perhaps reports the pairs within it. Returns the tests made.
    pub fn build_index(
        &mut self,
        number: usize,
        records: &Records<N>,
        pairs: Option<PairSink>,
    ) -> u64 {
        let segment = &mut self.segments[number];
        let Some(boxed) = segment.spatial_index.as_mut().filter(|_| segment.len > 0) else {
            return 0;
        };
        let slots = std::mem::take(&mut segment.slots);
        let items = ProxySlice { max_displacement: self.max_displacement, ..records.items(&slots) };
        work::add(slots.len());
        let tests;
        (segment.bounds, tests) = match pairs {
            Some(sink) => boxed.index.build_and_pair(items, sink),
            None => (boxed.index.build(items), 0),
        };
        segment.measure_cheap_margin(items);
        segment.slots = slots;
        self.indexed = self.indexed.saturating_add(segment.len);
        tests
    }

    /// Whether every two members are sure to agree to pair.
    pub fn all_collide(&self) -> bool {
        let groups = self.filter.groups;
        self.all_in.intersects(self.all_collide_with)
            || groups & self.all_collide_with == groups
                && self.first_filter.self_pairing_groups() != Groups::NONE
    }

    /// Whether finding all its pairs afresh is quicker than a search for each proxy that changed.
    pub fn needs_full_pass(&self) -> bool {
        self.writes - self.writes_at_update > self.len as u64 / 4
    }

    pub fn has_changed(&self) -> bool {
        self.writes != self.writes_at_update
    }

    /// Whether there have been enough writes to pay for a rebuild. That takes more than one for
    /// each proxy, or a game that updates every tick would index everyone twice a tick.
    pub fn needs_rebuild(&self) -> bool {
        self.writes - self.writes_at_rebuild > (self.len + self.len / 4 + SearchBuffer::ROOM) as u64
    }

    /// Whether so many proxies are outside the main segment that one index would serve better.
    pub fn is_fragmented(&self) -> bool {
        let on_main = self.segments.get(MAIN).map_or(0, |main| main.len);
        self.len - on_main > self.len / 8 + SearchBuffer::ROOM || self.needs_rebuild()
    }

    /// Puts everyone in one segment with a fresh index.
    pub fn rebuild(&mut self, records: &mut Records<N>, factory: IndexFactory<N>) {
        self.gather(MAIN, records, factory);
        self.build_index(MAIN, records, None);
    }

    /// Indexes everyone with another algorithm.
    pub fn change_algorithm(&mut self, records: &mut Records<N>, factory: IndexFactory<N>) {
        self.gather(MAIN, records, factory);
        self.segments.truncate(MAIN + 1);
        self.segments[MAIN].spatial_index = Some(factory.make());
        self.build_index(MAIN, records, None);
    }

    /// Forgets everyone, and keeps its buffers.
    pub fn clear(&mut self) {
        for segment in &mut self.segments {
            segment.slots.clear();
            (segment.len, segment.drift) = (0, 0.0);
        }
        (self.segment_count, self.len) = (0, 0);
    }

    pub fn bytes(&self) -> usize {
        let segments: usize = self.segments.iter().map(Segment::bytes).sum();
        bytes(&self.segments) + bytes(&self.changed) + segments
    }
}
