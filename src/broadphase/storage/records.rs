//! What is known of each proxy, in arrays by slot.

use crate::broadphase::algorithms::ProxySlice;
use crate::broadphase::proxy::Filter;
use crate::geometry::{Aabb, ROUNDING, aabb_simd};
use crate::support::bits::BitSet;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::vector::per_axis;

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

impl Location {
    #[inline(always)]
    pub fn drift_after(&self, displacement: f32) -> f32 {
        (self.drift + displacement) * (1.0 + ROUNDING)
    }
}

/// A segment may still list a proxy that has left it. This says which listing counts.
#[derive(Clone, Copy, Eq)]
pub(crate) struct SegmentId {
    pub partition: u8,
    pub segment: u8,
}

impl PartialEq for SegmentId {
    /// One comparison, where a derived one would branch between two.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        u16::from_ne_bytes([self.partition, self.segment])
            == u16::from_ne_bytes([other.partition, other.segment])
    }
}

const NOWHERE: Location =
    Location { segment_id: SegmentId { partition: u8::MAX, segment: 0 }, drift: 0.0 };

#[inline(always)]
fn four<T>(values: &mut [T], first: usize) -> &mut [T; 4] {
    values[first..].first_chunk_mut().expect("the slots are in use")
}

impl<const N: usize> Records<N> {
    #[inline]
    pub fn items<'a>(&'a self, slots: &'a [u32]) -> ProxySlice<'a, N> {
        let max_displacement = f32::INFINITY;
        ProxySlice { slots, boxes: &self.boxes, before: &self.before, max_displacement }
    }

    /// Makes records for at least this many slots.
    #[inline(never)]
    pub fn grow_to(&mut self, len: usize) {
        if len > self.boxes.len() {
            self.boxes.resize(len, Aabb::EMPTY);
            self.before.resize(len, Aabb::EMPTY);
            self.filters.resize(len, Filter::NOBODY);
            self.locations.resize(len, NOWHERE);
            self.changed.grow_to(len - 1);
            self.reset.grow_to(len - 1);
            self.changed_before.grow_to(len - 1);
        }
    }

    /// Starts a slot afresh, in no segment.
    pub fn reset(&mut self, slot: usize, aabb: Aabb<N>, filter: Filter) {
        if slot >= self.boxes.len() {
            self.grow_to(slot + 1);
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

    /// Moves four proxies in neighbouring slots side by side, if that is all there is to do: each
    /// moves for the first time since the update, is in the same segment, and stays within `limit`.
    /// Otherwise it changes nothing, and returns false.
    #[inline(always)]
    pub fn try_set_four(&mut self, first: usize, new: &[Aabb<N>; 4], limit: f32) -> bool {
        let (boxes, locations) = (four(&mut self.boxes, first), four(&mut self.locations, first));
        let displacements = aabb_simd::displacements(new, boxes);
        let drifts: [f32; 4] = per_axis(|i| locations[i].drift_after(displacements[i]));
        let is_plain = |i: usize| {
            (displacements[i] > 0.0)
                & (drifts[i] <= limit)
                & (locations[i].segment_id == locations[0].segment_id)
        };
        if !(is_plain(0) & is_plain(1) & is_plain(2) & is_plain(3)
            && self.changed.insert_four_if_new(first))
        {
            return false;
        }
        *four(&mut self.before, first) = std::mem::replace(boxes, *new);
        locations.iter_mut().zip(drifts).for_each(|(location, drift)| location.drift = drift);
        true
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
