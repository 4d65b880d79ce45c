//! What is known of each proxy, in arrays by slot.

use crate::broadphase::algorithms::ProxySlice;
use crate::broadphase::proxy::Filter;
use crate::geometry::{Aabb, aabb_simd};
use crate::support::bits::BitSet;
use crate::support::memory::{bytes, reusing_clone};

#[derive(Default)]
pub(crate) struct Records<const N: usize> {
    /// Empty for a free slot.
    pub boxes: Vec<Aabb<N>>,
    /// During an update: the boxes as of the last one, or empty for a proxy in `reset`. If two
    /// overlap here, the last update knew of their pair.
    pub before: Vec<Aabb<N>>,
    pub filters: Vec<Filter>,
    pub locations: Vec<Location>,
    /// Since the last update: touched in any way.
    pub changed: BitSet,
    /// Since the last update: inserted, removed or given another filter.
    pub reset: BitSet,
    /// Those that changed before the last update, and so have an older box in `before`.
    changed_before: BitSet,
}

reusing_clone!([const N: usize] Records<N> {
    boxes, before, filters, locations, changed, reset, changed_before
});

#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub segment_id: SegmentId,
    /// An upper bound on how far any edge has moved since its segment indexed it.
    pub drift: f32,
}

/// A segment may still list a proxy that has left it. This says which listing counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SegmentId {
    pub partition: u8,
    pub segment: u8,
}

const NOWHERE: Location =
    Location { segment_id: SegmentId { partition: u8::MAX, segment: 0 }, drift: 0.0 };

impl<const N: usize> Records<N> {
    #[inline]
    pub fn items<'a>(&'a self, slots: &'a [u32]) -> ProxySlice<'a, N> {
        ProxySlice { slots, boxes: &self.boxes, before: &self.before }
    }

    /// Starts a slot afresh, in no segment.
    pub fn reset(&mut self, slot: usize, aabb: Aabb<N>, filter: Filter) {
        if slot >= self.boxes.len() {
            self.boxes.resize(slot + 1, Aabb::EMPTY);
            self.before.resize(slot + 1, Aabb::EMPTY);
            self.filters.resize(slot + 1, Filter::NOBODY);
            self.locations.resize(slot + 1, NOWHERE);
            self.changed.grow_to(slot);
            self.reset.grow_to(slot);
            self.changed_before.grow_to(slot);
        }
        (self.boxes[slot], self.before[slot]) = (aabb, Aabb::EMPTY);
        (self.filters[slot], self.locations[slot]) = (filter, NOWHERE);
        self.changed.insert(slot);
        self.reset.insert(slot);
    }

    /// Returns the furthest that an edge moved.
    #[inline(always)]
    pub fn set_aabb(&mut self, slot: usize, aabb: Aabb<N>) -> f32 {
        let old = std::mem::replace(&mut self.boxes[slot], aabb);
        let displacement = aabb_simd::displacement(&aabb, &old);
        if displacement > 0.0 && self.changed.insert(slot) {
            self.before[slot] = old;
        }
        displacement
    }

    pub fn start_update(&mut self) {
        let slots = self.changed_before.difference(&self.changed);
        slots.for_each(|slot| self.before[slot] = self.boxes[slot]);
    }

    /// Calls `last_step` with the boxes, in which those of the proxies in `reset` are empty.
    pub fn end_update(&mut self, last_step: impl FnOnce(&[Aabb<N>])) {
        let Self { boxes, before, reset, .. } = self;
        reset.iter().for_each(|slot| std::mem::swap(&mut boxes[slot], &mut before[slot]));
        last_step(boxes);
        reset.iter().for_each(|slot| boxes[slot] = before[slot]);
        reset.clear();
        std::mem::swap(&mut self.changed_before, &mut self.changed);
        self.changed.clear();
    }

    pub fn bytes(&self) -> usize {
        let marks = [&self.changed, &self.reset, &self.changed_before]
            .map(|set| bytes(&set.words))
            .iter()
            .sum::<usize>();
        bytes(&self.boxes)
            + bytes(&self.before)
            + bytes(&self.filters)
            + bytes(&self.locations)
            + marks
    }
}
