//! The pairs within a level, and the kernel that every search of a level uses.

use super::columns::{BoxLanes, ColumnSlices};
use super::level::{MOVED_FAR, StripLevel};
use crate::broadphase::algorithms::entry::COPY;
use crate::geometry::ROUNDING;
use crate::support::pair_buffer::PairBuffer;
use crate::support::simd::{MAX_LANES, count, load, store};
use fearless_simd::prelude::*;

#[derive(Default)]
pub(super) struct JoinCounts {
    pub tests: u64,
    /// The overlaps that were found, whether they were reported or not.
    pub overlaps: usize,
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
        let len = self.listing_count + MAX_LANES;
        Listings { boxes: self.columns.view(len), indices: &self.sort.order[..len] }
    }

    /// Overwrites the sort's keys with those of the sorted listings. Computing them again is
    /// quicker than gathering them.
    #[inline(always)]
    fn recompute_keys<S: Simd>(&mut self, simd: S) {
        let mut keys = std::mem::take(&mut self.sort.keys);
        let (listings, (strides, _)) = (self.listings(), self.plan.strides());
        for at in (0..self.listing_count).step_by(S::u32s::LEN) {
            let (indices, mut key): (S::u32s, _) =
                (load(simd, listings.indices, at), S::u32s::splat(simd, 0));
            for axis in 0..N {
                let first = self.plan.quantisers[axis].step_lanes::<S>(load(
                    simd,
                    listings.boxes.min[axis],
                    at,
                ));
                key += if axis == 0 {
                    first
                } else {
                    (first + (indices >> COPY[axis].ilog2() & 1)) * strides[axis]
                };
            }
            store(key, &mut keys, at);
        }
        keys[self.listing_count..].fill(i32::MAX as u32);
        self.sort.keys = keys;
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
        self.recompute_keys(simd);
        let (listings, quantiser) = (self.listings(), &self.plan.quantisers[0]);
        let (mut masks, mut len) = ([PairMask::default(); MAX_MASKS], 0);
        let keys = &self.sort.keys[..listings.indices.len()];
        let (mut tests, mut overlaps) = (0, 0);
        for first in (0..self.listing_count).step_by(S::u32s::LEN) {
            let (own, key): (S::u32s, S::u32s) =
                (load(simd, listings.indices, first), load(simd, keys, first));
            let queries = QueryBoxes::new(listings.boxes.load(simd, first), own, self.slow_limit);
            let width = quantiser.step_lanes::<S>(queries.boxes.max[0])
                - quantiser.step_lanes::<S>(queries.boxes.min[0]);
            let end = key
                .simd_eq(i32::MAX as u32)
                .select(S::u32s::splat(simd, 0), key + width + 1)
                .bitcast::<S::i32s>();
            for at in first + 1.. {
                let live = load::<S, S::u32s>(simd, keys, at).bitcast::<S::i32s>().simd_lt(end);
                let live_count = count::<S>(live);
                if live_count == 0 {
                    break;
                }
                let (_, overlapping, maybe_new) = listings.overlapping(simd, at, &queries, live);
                let lanes = maybe_new.to_bitmask() as u32;
                masks[len % MAX_MASKS] = PairMask { first: first as u32, second: at as u32, lanes };
                len += usize::from(lanes != 0);
                if len == MAX_MASKS {
                    write_pairs(
                        &mut masks[..std::mem::take(&mut len)],
                        listings.indices,
                        pair_buffer,
                    );
                }
                (tests, overlaps) = (tests + live_count as u64, overlaps + count::<S>(overlapping));
            }
        }
        write_pairs(&mut masks[..len], listings.indices, pair_buffer);
        (counts.tests, counts.overlaps) = (counts.tests + tests, counts.overlaps + overlaps);
    }
}

/// The pairs in some lanes of two vectors of listings. Writing them out later is quicker than
/// packing them at once, which would make every step of the sweep wait for the one before.
#[derive(Clone, Copy, Default)]
struct PairMask {
    first: u32,
    second: u32,
    lanes: u32,
}

const MAX_MASKS: usize = 256;

/// Takes one lane from each mask in every round, so that no loop's length depends on a single mask.
#[inline(never)]
fn write_pairs(mut masks: &mut [PairMask], indices: &[u32], pair_buffer: &mut PairBuffer) {
    let mut out = pair_buffer.writer();
    while !masks.is_empty() {
        let mut left = 0;
        for index in 0..masks.len() {
            let PairMask { first, second, lanes } = masks[index];
            let (lane, lanes) = (lanes.trailing_zeros(), lanes & (lanes - 1));
            out.push(indices[(first + lane) as usize], indices[(second + lane) as usize]);
            masks[left] = PairMask { first, second, lanes };
            left += usize::from(lanes != 0);
        }
        masks = &mut masks[..left];
    }
    out.flush();
}
