//! What is known of each proxy, in arrays by slot.

use super::finder::Items;
use super::proxy::Filter;
use crate::Aabb;
use crate::support::bits::{BitSet, ones};
use crate::support::bytes::bytes;
use crate::support::reuse::reusing_clone;

#[derive(Default)]
pub(super) struct Records<const N: usize> {
    /// Empty for a free slot.
    pub boxes: Vec<Aabb<N>>,
    /// During an update: as of the last one, or empty for a proxy that is `unsettled`. Two proxies
    /// whose boxes overlap here have had their pair judged.
    pub before: Vec<Aabb<N>>,
    pub filters: Vec<Filter>,
    pub places: Vec<Place>,
    /// Since the last update: touched in any way.
    pub changed: BitSet,
    /// Since the last update: inserted, removed or given another filter.
    pub unsettled: BitSet,
    /// Those that changed before the last update, and so have an older box in `before`.
    lagging: BitSet,
}

reusing_clone!(
    [const N: usize] Records<N> { boxes, before, filters, places, changed, unsettled, lagging }
);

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
            self.lagging.make_room_for(slot);
        }
        (self.boxes[slot], self.before[slot]) = (aabb, Aabb::EMPTY);
        (self.filters[slot], self.places[slot]) = (filter, NOWHERE);
        self.changed.insert(slot);
        self.unsettled.insert(slot);
    }

    /// Returns the furthest that an edge moved.
    #[inline(always)]
    pub fn set_aabb(&mut self, slot: usize, aabb: Aabb<N>) -> f32 {
        let old = std::mem::replace(&mut self.boxes[slot], aabb);
        let shift = super::quads::shift(&aabb, &old);
        if shift > 0.0 && self.changed.insert(slot) {
            self.before[slot] = old;
        }
        shift
    }

    pub fn start_update(&mut self) {
        for (word, (lagging, changed)) in
            self.lagging.words.iter().zip(&self.changed.words).enumerate()
        {
            let slots = ones(lagging & !changed).map(|bit| word * 64 + bit);
            slots.for_each(|slot| self.before[slot] = self.boxes[slot]);
        }
    }

    /// Lends out the boxes, in which the unsettled are empty for the while.
    pub fn end_update(&mut self, last_step: impl FnOnce(&[Aabb<N>])) {
        let Self { boxes, before, unsettled, .. } = self;
        unsettled.iter().for_each(|slot| std::mem::swap(&mut boxes[slot], &mut before[slot]));
        last_step(boxes);
        unsettled.iter().for_each(|slot| boxes[slot] = before[slot]);
        unsettled.clear();
        std::mem::swap(&mut self.lagging, &mut self.changed);
        self.changed.clear();
    }

    pub fn bytes(&self) -> usize {
        let marks = [&self.changed, &self.unsettled, &self.lagging]
            .map(|set| bytes(&set.words))
            .iter()
            .sum::<usize>();
        bytes(&self.boxes)
            + bytes(&self.before)
            + bytes(&self.filters)
            + bytes(&self.places)
            + marks
    }
}
