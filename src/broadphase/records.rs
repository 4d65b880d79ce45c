//! What is known of each proxy, in arrays by slot.

use super::finder::Items;
use super::proxy::Filter;
use crate::Aabb;
use crate::support::bits::{BitSet, ones};
use crate::support::bytes::bytes;

#[derive(Clone, Default)]
pub(super) struct Records<const N: usize> {
    /// Empty for a free slot.
    pub boxes: Vec<Aabb<N>>,
    /// As of the last update, or empty for one that is `unsettled`. Two proxies whose boxes overlap
    /// here have had their pair judged.
    pub before: Vec<Aabb<N>>,
    pub filters: Vec<Filter>,
    pub places: Vec<Place>,
    /// Since the last update: touched in any way.
    pub changed: BitSet,
    /// Since the last update: inserted, removed or given another filter.
    pub unsettled: BitSet,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub home: Home,
    /// At least how far an edge is from that of the box that its shelf has indexed.
    pub drift: f32,
}

/// A shelf may still list a proxy that has left it. This says which listing counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Home {
    pub set: u8,
    pub shelf: u8,
}

const NOWHERE: Place = Place { home: Home { set: u8::MAX, shelf: 0 }, drift: 0.0 };

impl<const N: usize> Records<N> {
    #[inline]
    pub fn items<'a>(&'a self, slots: &'a [u32]) -> Items<'a, N> {
        Items { slots, boxes: &self.boxes, before: &self.before }
    }

    /// Starts a slot afresh, on no shelf.
    pub fn reset(&mut self, slot: usize, aabb: Aabb<N>, filter: Filter) {
        if slot >= self.boxes.len() {
            self.boxes.resize(slot + 1, Aabb::EMPTY);
            self.before.resize(slot + 1, Aabb::EMPTY);
            self.filters.resize(slot + 1, Filter::NOBODY);
            self.places.resize(slot + 1, NOWHERE);
            self.changed.make_room_for(slot);
            self.unsettled.make_room_for(slot);
        }
        (self.boxes[slot], self.before[slot]) = (aabb, Aabb::EMPTY);
        (self.filters[slot], self.places[slot]) = (filter, NOWHERE);
        self.changed.insert(slot);
        self.unsettled.insert(slot);
    }

    /// Brings `before` up to date, but for the unsettled.
    pub fn remember_moves(&mut self) {
        let blocks = self.before.chunks_mut(64).zip(self.boxes.chunks(64));
        let marks = self.changed.words.iter().zip(&self.unsettled.words);
        for ((before, boxes), (&changed, &unsettled)) in blocks.zip(marks) {
            if unsettled == 0 && changed.count_ones() > 16 {
                before.copy_from_slice(boxes);
            } else {
                ones(changed & !unsettled).for_each(|place| before[place] = boxes[place]);
            }
        }
        self.changed.clear();
    }

    pub fn settle(&mut self) {
        self.unsettled.iter().for_each(|slot| self.before[slot] = self.boxes[slot]);
        self.unsettled.clear();
    }

    pub fn bytes(&self) -> usize {
        let marks = bytes(&self.changed.words) + bytes(&self.unsettled.words);
        bytes(&self.boxes)
            + bytes(&self.before)
            + bytes(&self.filters)
            + bytes(&self.places)
            + marks
    }
}
