//! The pairs within a level, and the kernel that every search of a level uses.

use super::columns::{BoxLanes, ColumnSlices, PADDING, STEPS};
use super::level::{MOVED_FAR, StripLevel};
use super::pair_masks::PairMasks;
use crate::broadphase::algorithms::entry::COPY;
use crate::geometry::ROUNDING;
use crate::support::pair_buffer::PairBuffer;
use crate::support::simd::{lane_indices, load, prefetch, store};
use fearless_simd::prelude::*;
use std::mem::take;

#[derive(Default)]
pub(super) struct JoinCounts {
    pub tests: u64,
    /// The overlaps that were found, whether they were reported or not.
    pub overlaps: usize,
}

impl JoinCounts {
    fn add(&mut self, tests: u32, overlaps: u32) {
        self.tests += u64::from(tests);
        self.overlaps += overlaps as usize;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Listings<'a, const N: usize> {
    pub boxes: ColumnSlices<'a, N>,
    pub indices: &'a [u32],
}

/// A query box in each lane.
#[derive(Clone, Copy)]
pub(super) struct QueryBoxes<S: Simd, const N: usize> {
    pub boxes: BoxLanes<S, N>,
    pub copy_flags: S::u32s,
    /// An overlap with a box that has moved little may be new only if the separation is at least
    /// this. A deeper one was there at the last update.
    pub maybe_new_from: S::f32s,
}

impl<S: Simd, const N: usize> QueryBoxes<S, N> {
    #[inline(always)]
    pub fn new(boxes: BoxLanes<S, N>, indices: S::u32s, slow_limit: f32) -> Self {
        let [always, shallow] = [f32::NEG_INFINITY, -2.0 * slow_limit * (1.0 + ROUNDING)];
        let (moved_little, simd) = ((indices & MOVED_FAR).simd_eq(0), indices.token());
        let maybe_new_from =
            moved_little.select(S::f32s::splat(simd, shallow), S::f32s::splat(simd, always));
        Self { boxes, copy_flags: indices & (COPY[1] | COPY[2]), maybe_new_from }
    }
}

impl<const N: usize> Listings<'_, N> {
    /// Some listings from `at` on. Their number is a constant, so loads need no checks.
    #[inline(always)]
    pub fn window(&self, at: usize) -> Self {
        let (mut boxes, range) = (self.boxes, at..at + PADDING);
        for axis in 0..N {
            boxes.min[axis] = &boxes.min[axis][range.clone()];
            boxes.max[axis] = &boxes.max[axis][range.clone()];
        }
        Self { boxes, indices: &self.indices[range] }
    }

    #[inline(always)]
    pub fn prefetch(&self, at: usize) {
        prefetch(self.indices, at);
        for axis in 0..N {
            prefetch(self.boxes.min[axis], at);
            prefetch(self.boxes.max[axis], at);
        }
    }

    /// The indices of the listings from `at` on, those that overlap the query boxes and are to be
    /// reported in this strip, and which of those overlaps may be new.
    #[inline(always)]
    pub fn overlapping<S: Simd>(
        &self,
        simd: S,
        at: usize,
        queries: &QueryBoxes<S, N>,
        live: S::mask32s,
    ) -> (S::u32s, S::mask32s, S::mask32s) {
        let indices: S::u32s = load(simd, self.indices, at);
        let separation = self.boxes.load(simd, at).separation(&queries.boxes);
        let overlapping =
            live & separation.simd_le(0.0) & (indices & queries.copy_flags).simd_eq(0);
        let is_old = separation.simd_lt(queries.maybe_new_from) & (indices & MOVED_FAR).simd_eq(0);
        (indices, overlapping, overlapping & !is_old)
    }
}

impl<const N: usize> StripLevel<N> {
    #[inline(always)]
    pub fn listings(&self) -> Listings<'_, N> {
        let len = self.listing_count + PADDING;
        Listings { boxes: self.columns.view(len), indices: &self.sort.order[..len] }
    }

    /// Computing the keys of the sorted listings again is quicker than gathering them.
    #[inline(always)]
    fn recompute_keys<S: Simd>(&mut self, simd: S) {
        let (mut keys, mut ends) = (take(&mut self.keys), take(&mut self.ends));
        let (listings, (strides, _)) = (self.listings(), self.plan.strides());
        let (quantisers, margin) = (&self.plan.quantisers, self.margin);
        for at in (0..self.listing_count).step_by(S::u32s::LEN) {
            let (indices, boxes): (S::u32s, _) =
                (load(simd, listings.indices, at), listings.boxes.load(simd, at));
            let mut strip = S::u32s::splat(simd, 0);
            for axis in 1..N {
                let first = quantisers[axis].step_lanes::<S>(boxes.min[axis] - margin);
                strip += (first + (indices >> COPY[axis].ilog2() & 1)) * strides[axis];
            }
            store(strip + quantisers[0].step_lanes::<S>(boxes.min[0] - margin), &mut keys, at);
            store(strip + quantisers[0].step_lanes::<S>(boxes.max[0] + margin) + 1, &mut ends, at);
        }
        keys[self.listing_count..].fill(i32::MAX as u32);
        ends[self.listing_count..].fill(0);
        (self.keys, self.ends) = (keys, ends);
    }

    /// Each lane takes a box, and tests it against the next one, the one after, and so on while
    /// they start before it ends.
    #[inline(always)]
    pub fn sweep<S: Simd>(
        &mut self,
        simd: S,
        pair_buffer: &mut PairBuffer,
        counts: &mut JoinCounts,
    ) {
        if take(&mut self.needs_keys) {
            self.recompute_keys(simd);
        }
        let (len, slow_limit) = (self.listing_count + PADDING, self.slow_limit);
        let listings = self.listings();
        let (keys, ends) = (&self.keys[..len], &self.ends[..len]);
        let (mut masks, mut mask_count, zero) = (PairMasks::new(), 0, S::u32s::splat(simd, 0));
        let (mut tests, mut overlaps) = (zero, zero);
        for first in (0..self.listing_count).step_by(S::u32s::LEN) {
            let own: S::u32s = load(simd, listings.indices, first);
            let queries = QueryBoxes::new(listings.boxes.load(simd, first), own, slow_limit);
            let end = load::<S, S::u32s>(simd, ends, first).bitcast::<S::i32s>();
            let (mut at, mut is_done) = (first + 1, false);
            while !is_done {
                let (start, mut bits) = (at, zero);
                while !is_done && at < start + 32 {
                    let (window, keys) = (listings.window(at), &keys[at..at + PADDING]);
                    for step in 0..STEPS {
                        let live = below(simd, keys, step, end);
                        let (_, overlapping, maybe_new) =
                            window.overlapping(simd, step, &queries, live);
                        bits = bits >> 1 | maybe_new.select(zero + (1 << 31), zero);
                        tests += live.select(zero + 1, zero);
                        overlaps += overlapping.select(zero + 1, zero);
                    }
                    (at, is_done) = (at + STEPS, !below(simd, keys, STEPS, end).any_true());
                }
                let bits = bits >> (start + 32 - at) as u32;
                masks.set_lanes::<S>(mask_count, own, lane_indices(simd) + start as u32, bits);
                mask_count += S::u32s::LEN;
                if mask_count == PairMasks::ROOM {
                    counts.add(tests.reduce_sum(), overlaps.reduce_sum());
                    (tests, overlaps) = (zero, zero);
                    masks.write_pairs(take(&mut mask_count), listings.indices, pair_buffer);
                }
            }
        }
        counts.add(tests.reduce_sum(), overlaps.reduce_sum());
        masks.write_pairs(mask_count, listings.indices, pair_buffer);
    }
}

/// The lanes whose key, from `at` on, is below `end`.
#[inline(always)]
fn below<S: Simd>(simd: S, keys: &[u32], at: usize, end: S::i32s) -> S::mask32s {
    load::<S, S::u32s>(simd, keys, at).bitcast::<S::i32s>().simd_lt(end)
}
