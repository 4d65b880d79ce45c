//! A spatial hash of discs that stay put. Each size level has cells of its own, and each cell a
//! linked list. The order of a search's finds is not saved, so no answer may depend on it.

use super::columns::Slot;
use super::strips::level_of;
use crate::grid::{Coord, Rect};
use crate::support::bits::ones;
use crate::support::memory::{ReusedMap, bytes, reserve, reusing_clone};
use glam::Vec2;

/// Smaller discs share this level, whose cells are one sector wide.
const LOWEST_LEVEL: usize = 6;

const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub position: Vec2,
    pub radius: f32,
    pub owner: Slot,
}

#[derive(Clone, Copy)]
struct Link {
    entry: Entry,
    next: u32,
}

pub(crate) struct DiscHash {
    heads: ReusedMap<u64, u32>,
    links: Vec<Link>,
    /// The first unused link. An unused one has no owner.
    unused: u32,
    /// A bit for each level that has had a disc since it was last empty.
    levels: u32,
    len: usize,
}

reusing_clone!([] DiscHash { heads, links, unused, levels, len });

impl Default for DiscHash {
    fn default() -> Self {
        Self { heads: ReusedMap::default(), links: Vec::new(), unused: END, levels: 0, len: 0 }
    }
}

/// A cell is four times as wide as its level's largest radius.
#[inline(always)]
fn cell_at(level: usize, position: Vec2) -> Coord {
    let scaled = position / (1 << (level - LOWEST_LEVEL)) as f32;
    Coord::new((scaled.x as i32).max(0), (scaled.y as i32).max(0))
}

#[inline(always)]
fn key(level: usize, cell: Coord) -> u64 {
    (level as u64) << 60 | (cell.y as u64) << 30 | cell.x as u64
}

impl Entry {
    fn level(&self) -> usize {
        level_of(self.radius).max(LOWEST_LEVEL)
    }

    fn key(&self) -> u64 {
        key(self.level(), cell_at(self.level(), self.position))
    }
}

impl DiscHash {
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Makes room for so many in all.
    pub fn reserve(&mut self, len: usize) {
        reserve(&mut self.links, len);
        self.heads.make_room(len);
    }

    pub fn clear(&mut self) {
        self.heads.clear();
        self.links.clear();
        (self.unused, self.levels, self.len) = (END, 0, 0);
    }

    pub fn insert(&mut self, entry: Entry) {
        let number = if self.unused == END { self.links.len() as u32 } else { self.unused };
        let link = Link { entry, next: self.heads.insert(entry.key(), number).unwrap_or(END) };
        match self.links.get_mut(number as usize) {
            Some(unused) => self.unused = std::mem::replace(unused, link).next,
            None => self.links.push(link),
        }
        (self.levels, self.len) = (self.levels | 1 << entry.level(), self.len + 1);
    }

    /// Does nothing if it is not there.
    pub fn remove(&mut self, entry: Entry) {
        let (mut before, mut number) = (END, self.heads.get(&entry.key()).copied().unwrap_or(END));
        while number != END && self.links[number as usize].entry.owner != entry.owner {
            (before, number) = (number, self.links[number as usize].next);
        }
        let Some(link) = self.links.get_mut(number as usize) else { return };
        let next = std::mem::replace(&mut link.next, self.unused);
        (link.entry.owner, self.unused, self.len) = (Slot::NONE, number, self.len - 1);
        match (before, next) {
            (END, END) => _ = self.heads.remove(&entry.key()),
            (END, _) => _ = self.heads.insert(entry.key(), next),
            _ => self.links[before as usize].next = next,
        }
        self.levels *= u32::from(self.len > 0);
    }

    /// Whether `test` is true of any whose edge is less than `reach` from a position.
    pub fn any_near(
        &self,
        position: Vec2,
        reach: f32,
        test: &mut dyn FnMut(&Entry) -> bool,
    ) -> bool {
        let mut counts = |entry: &Entry| {
            let both = reach + entry.radius;
            entry.position.distance_squared(position) < both * both && test(entry)
        };
        ones(self.levels.into()).any(|level| {
            let reach = reach + (1 << (level - LOWEST_LEVEL)) as f32 / 4.0;
            let cells = Rect::of(cell_at(level, position - reach))
                .including(cell_at(level, position + reach));
            if cells.area() > self.links.len() as u64 {
                let mut all = self.links.iter().map(|link| &link.entry);
                return all.any(|entry| {
                    entry.owner != Slot::NONE && entry.level() == level && counts(entry)
                });
            }
            cells.coords().any(|cell| {
                let mut next = self.heads.get(&key(level, cell)).copied().unwrap_or(END);
                while let Some(link) = self.links.get(next as usize) {
                    if counts(&link.entry) {
                        return true;
                    }
                    next = link.next;
                }
                false
            })
        })
    }

    /// Visits those whose edge is less than `reach` from a position.
    pub fn for_each_near(&self, position: Vec2, reach: f32, mut visit: impl FnMut(&Entry)) {
        self.any_near(position, reach, &mut |entry| {
            visit(entry);
            false
        });
    }

    pub fn bytes(&self) -> usize {
        self.heads.allocation_size() + bytes(&self.links)
    }
}
