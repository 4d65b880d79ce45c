//! Searching a level for the boxes that overlap others.

use super::columns::BoxLanes;
use super::level::{MOVED_FAR, StripLevel};
use super::pair_masks::PairMasks;
use super::sweep::{JoinCounts, QueryBoxes};
use crate::broadphase::algorithms::entry::{COPY, MAX_PROXIES, slot_of};
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::broadphase::algorithms::spatial_index::{Progress, SearchBuffer, SearchCursor, widened};
use crate::geometry::{Aabb, aabb_simd};
use crate::support::pair_buffer::PairBuffer;
use crate::support::simd::{MAX_LANES, compress, count, first_lanes, store, with_simd};
use crate::support::work;
use fearless_simd::prelude::*;

/// The strips that a box reaches, and in each the buckets where a box that overlaps it can start.
#[derive(Clone, Copy)]
struct StripRange {
    /// The first bucket in the first strip, and how many follow it.
    first: u32,
    width: u32,
    /// How many further strips there are along y and z.
    further: [u32; 2],
}

/// The part of one strip that one query box must read.
#[derive(Clone, Copy, Default)]
struct StripScan {
    /// The query box's slot, with its flags.
    index: u32,
    /// Numbers of buckets, until `run_scans` turns them into those of listings.
    start: u32,
    end: u32,
}

const MAX_SCANS: usize = 128;

const PREFETCHED_STRIPS: u32 = 16;

impl<const N: usize> StripLevel<N> {
    #[inline(always)]
    fn range(&self, aabb: &Aabb<N>, strides: [u32; N]) -> StripRange {
        let quantisers = &self.plan.quantisers;
        let [low, high] = quantisers[0].steps_of(aabb.min[0], aabb.max[0]);
        let first = low.saturating_sub(self.widest_span);
        let mut range = StripRange { first, width: high - first, further: [0; 2] };
        for axis in 1..N {
            let [low, high] = quantisers[axis].steps_of(aabb.min[axis], aabb.max[axis]);
            range.first += low * strides[axis];
            range.further[axis - 1] = high - low;
        }
        range
    }

    #[inline(always)]
    fn scan(range: &StripRange, strides: [u32; N], y: u32, z: u32) -> StripScan {
        let start = range.first + y * strides[1] + z * strides[N - 1];
        let index = COPY[1] * u32::from(y > 0) + COPY[2] * u32::from(z > 0);
        StripScan { index, start, end: start + range.width + 1 }
    }

    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        let (listings, strides) = (self.listings(), self.plan.strides().0);
        let (range, boxes) = (self.range(query_box, strides), BoxLanes::splat(simd, query_box));
        let (mut y, mut z) = match cursor.cell {
            0 => (0, 0),
            strip => (strip % (range.further[0] + 1), strip / (range.further[0] + 1)),
        };
        // Copied out, so that the loops keep them in registers.
        let (starts, slots, mut len) = (&self.sort.starts[..], &mut found.slots, found.len);
        let (mut from, mut tests) = (cursor.at, 0);
        // The loop below is hard to predict, so it would wait for each strip's misses in turn.
        if range.further[0] > 1 {
            self.prefetch_strips(range, strides, y, z);
        }
        let progress = 'strips: loop {
            let StripScan { index, start, end } = Self::scan(&range, strides, y, z);
            let [start, end] = [starts[start as usize], starts[end as usize]];
            let (mut at, end) = (start.max(std::mem::take(&mut from)) as usize, end as usize);
            let queries = QueryBoxes::new(boxes, S::u32s::splat(simd, index), 0.0);
            // Looking at a strip counts as a test, since a tall box may cross many that are empty.
            tests += 1 + (end - at) as u64;
            while at < end {
                let Some(room) = slots.get_mut(len..).and_then(<[_]>::first_chunk_mut::<MAX_LANES>)
                else {
                    (cursor.cell, cursor.at) = (z * (range.further[0] + 1) + y, at as u32);
                    // The rest are counted when it goes on.
                    tests -= 1 + (end - at) as u64;
                    break 'strips Progress::Paused;
                };
                let (indices, overlapping, _) =
                    listings.window(at).overlapping(simd, 0, &queries, first_lanes(simd, end - at));
                store(compress::<S>(indices, overlapping) & (MAX_PROXIES - 1), room, 0);
                (len, at) = (len + count::<S>(overlapping), at + S::u32s::LEN);
            }
            (y, z) = if y < range.further[0] { (y + 1, z) } else { (0, z + 1) };
            if z > range.further[1] {
                break Progress::Done;
            }
        };
        (found.len, found.tests) = (len, found.tests + tests);
        progress
    }

    /// Asks for the first listings of the strips that follow one.
    #[inline(never)]
    fn prefetch_strips(&self, range: StripRange, strides: [u32; N], y: u32, z: u32) {
        let listings = self.listings();
        for ahead in y + 1..range.further[0].min(y + PREFETCHED_STRIPS) + 1 {
            let start = Self::scan(&range, strides, ahead, z).start;
            listings.prefetch(self.sort.starts[start as usize] as usize);
        }
    }

    /// Reports the overlaps with other boxes, which are grown by `margin`.
    ///
    /// `slow_limit` is this level's own if it was built for this update. Otherwise it is infinite,
    /// unless the level's boxes have stood still.
    pub fn join(
        &self,
        queries: ProxySlice<N>,
        margin: f32,
        slow_limit: f32,
        pair_buffer: &mut PairBuffer,
        counts: &mut JoinCounts,
    ) {
        let (strides, mut scans, mut len) =
            (self.plan.strides().0, [StripScan::default(); MAX_SCANS], 0);
        let mut run_scans = |scans: &mut [StripScan]| {
            with_simd!(|simd| self.run_scans(
                simd,
                scans,
                (queries.boxes, margin, slow_limit),
                pair_buffer,
                counts
            ));
        };
        for &slot in queries.slots {
            let aabb = &queries.boxes[slot as usize];
            let moved_far = slow_limit < queries.max_displacement
                && aabb_simd::displacement(aabb, &queries.before[slot as usize]) > slow_limit;
            let (range, index) = (
                self.range(&widened(aabb, margin), strides),
                slot + MOVED_FAR * u32::from(moved_far),
            );
            for z in 0..range.further[1] + 1 {
                // Most boxes reach one strip or two. Writing two scans and perhaps dropping one
                // spares a branch that is hard to predict.
                for y in (0..range.further[0] + 1).step_by(2) {
                    for (nth, y) in [(len, y), (len + 1, y + 1)] {
                        let scan = Self::scan(&range, strides, y, z);
                        scans[nth] = StripScan { index: scan.index | index, ..scan };
                    }
                    len += 1 + usize::from(y < range.further[0]);
                    if len + 2 > MAX_SCANS {
                        run_scans(&mut scans[..std::mem::take(&mut len)]);
                    }
                }
            }
        }
        run_scans(&mut scans[..len]);
    }

    /// Runs the scans in stages, so that their cache misses overlap.
    #[inline(always)]
    fn run_scans<S: Simd>(
        &self,
        simd: S,
        scans: &mut [StripScan],
        (boxes, margin, slow_limit): (&[Aabb<N>], f32, f32),
        pair_buffer: &mut PairBuffer,
        counts: &mut JoinCounts,
    ) {
        let (listings, starts) = (self.listings(), &self.sort.starts[..]);
        let (mut masks, mut len) = (PairMasks::new(), 0);
        for StripScan { start, end, .. } in &mut *scans {
            (*start, *end) = (starts[*start as usize], starts[*end as usize]);
        }
        scans.iter().for_each(|scan| listings.prefetch(scan.start as usize));
        work::add(scans.len());
        let (mut tests, mut overlaps) = (0, 0);
        for &StripScan { index, start, end } in &*scans {
            let (aabb, own) =
                (widened(&boxes[slot_of(index) as usize], margin), S::u32s::splat(simd, index));
            let queries = QueryBoxes::new(BoxLanes::splat(simd, &aabb), own, slow_limit);
            let (mut at, end) = (start as usize, end as usize);
            tests += (end - at) as u64;
            loop {
                // Most scans are done after this many listings, so the loop is easy to predict.
                let (window, mut bits) = (listings.window(at), 0);
                for lane in (0..MAX_LANES).step_by(S::u32s::LEN) {
                    let live = first_lanes(simd, (end - at).saturating_sub(lane));
                    let (_, overlapping, maybe_new) =
                        window.overlapping(simd, lane, &queries, live);
                    bits |= (maybe_new.to_bitmask() as u32) << lane;
                    overlaps += count::<S>(overlapping);
                }
                masks.set(len, index, at as u32, bits);
                len += 1;
                if len == PairMasks::ROOM {
                    masks.write_pairs(std::mem::take(&mut len), listings.indices, pair_buffer);
                }
                at += MAX_LANES;
                if at >= end {
                    break;
                }
            }
        }
        masks.write_pairs(len, listings.indices, pair_buffer);
        (counts.tests, counts.overlaps) = (counts.tests + tests, counts.overlaps + overlaps);
    }
}
