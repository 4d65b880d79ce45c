//! The pairs within a level, and the kernel that every search of a level uses.

use super::columns::{Boxes, View};
use super::level::{Level, RESTLESS};
use crate::broadphase::finder::COPY;
use crate::geometry::limits::ROUNDING;
use crate::support::lanes::{self, count, load};
use crate::support::outbox::Outbox;
use crate::support::simd::MAX_LANES;
use fearless_simd::prelude::*;

#[derive(Default)]
pub(super) struct Tally {
    pub tests: u64,
    /// Reported or not.
    pub overlaps: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Listings<'a, const N: usize> {
    pub boxes: View<'a, N>,
    pub tags: &'a [u32],
}

/// An asker in each lane.
#[derive(Clone, Copy)]
pub(super) struct Askers<S: Simd, const N: usize> {
    pub boxes: Boxes<S, N>,
    pub copy_marks: S::u32s,
    /// An overlap with a calm box is news only if the separation is at least this.
    pub news_from: S::f32s,
}

impl<S: Simd, const N: usize> Askers<S, N> {
    #[inline(always)]
    pub fn new(boxes: Boxes<S, N>, tags: S::u32s, calm: f32) -> Self {
        let [always, shallow] = [f32::NEG_INFINITY, -2.0 * calm * (1.0 + ROUNDING)];
        let (is_calm, simd) = ((tags & RESTLESS).simd_eq(0), tags.token());
        let news_from = is_calm.select(S::f32s::splat(simd, shallow), S::f32s::splat(simd, always));
        Self { boxes, copy_marks: tags & (COPY[1] | COPY[2]), news_from }
    }
}

impl<const N: usize> Listings<'_, N> {
    /// The tags from `at` on, which of them meet the askers in this strip, and which of those may
    /// not have before.
    #[inline(always)]
    pub fn meet<S: Simd>(
        &self,
        simd: S,
        at: usize,
        askers: &Askers<S, N>,
        live: S::mask32s,
    ) -> (S::u32s, S::mask32s, S::mask32s) {
        let tags: S::u32s = load(simd, self.tags, at);
        let separation = self.boxes.load(simd, at).separation(&askers.boxes);
        let meet = live & separation.simd_le(0.0) & (tags & askers.copy_marks).simd_eq(0);
        let is_old = separation.simd_lt(askers.news_from) & (tags & RESTLESS).simd_eq(0);
        (tags, meet, meet & !is_old)
    }
}

impl<const N: usize> Level<N> {
    #[inline(always)]
    pub fn listings(&self) -> Listings<'_, N> {
        let len = self.listings + MAX_LANES;
        Listings { boxes: self.columns.view(len), tags: &self.sort.order[..len] }
    }

    /// Overwrites the keys, which the sort is done with, with the same in sorted order.
    #[inline(always)]
    fn sort_keys<S: Simd>(&mut self, simd: S) {
        let mut keys = std::mem::take(&mut self.sort.keys);
        let (listings, (strides, _)) = (self.listings(), self.plan.strides());
        for at in (0..self.listings).step_by(S::u32s::LEN) {
            let (tags, mut key): (S::u32s, _) =
                (load(simd, listings.tags, at), S::u32s::splat(simd, 0));
            for axis in 0..N {
                let first = self.plan.rulers[axis].step_lanes::<S>(load(
                    simd,
                    listings.boxes.min[axis],
                    at,
                ));
                key += if axis == 0 {
                    first
                } else {
                    (first + (tags >> COPY[axis].ilog2() & 1)) * strides[axis]
                };
            }
            lanes::store(key, &mut keys, at);
        }
        keys[self.listings..].fill(i32::MAX as u32);
        self.sort.keys = keys;
    }

    /// Each lane takes a box, and meets the next one, the one after, and so on while they start
    /// before it ends.
    #[inline(always)]
    pub fn sweep<S: Simd>(&mut self, simd: S, outbox: &mut Outbox, tally: &mut Tally) {
        self.sort_keys(simd);
        match self.calm < f32::INFINITY {
            true => self.sweep_keys::<S, true>(simd, outbox, tally),
            false => self.sweep_keys::<S, false>(simd, outbox, tally),
        }
    }

    #[inline(always)]
    fn sweep_keys<S: Simd, const SKIPS_OLD: bool>(
        &self,
        simd: S,
        outbox: &mut Outbox,
        tally: &mut Tally,
    ) {
        let (listings, ruler) = (self.listings(), &self.plan.rulers[0]);
        let (mut finds, mut len) = ([Find::default(); FINDS], 0);
        let keys = &self.sort.keys[..listings.tags.len()];
        let (mut tests, mut overlaps) = (0, 0);
        for first in (0..self.listings).step_by(S::u32s::LEN) {
            let (own, key): (S::u32s, S::u32s) =
                (load(simd, listings.tags, first), load(simd, keys, first));
            let askers = Askers::new(listings.boxes.load(simd, first), own, self.calm);
            let width = ruler.step_lanes::<S>(askers.boxes.max[0])
                - ruler.step_lanes::<S>(askers.boxes.min[0]);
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
                let (_, meet, news) = listings.meet(simd, at, &askers, live);
                let lanes = if SKIPS_OLD { news } else { meet }.to_bitmask() as u32;
                finds[len % FINDS] = Find { first: first as u32, second: at as u32, lanes };
                len += usize::from(lanes != 0);
                if len == FINDS {
                    report(&mut finds[..std::mem::take(&mut len)], listings.tags, outbox);
                }
                (tests, overlaps) = (tests + live_count as u64, overlaps + count::<S>(meet));
            }
        }
        report(&mut finds[..len], listings.tags, outbox);
        (tally.tests, tally.overlaps) = (tally.tests + tests, tally.overlaps + overlaps);
    }
}

/// The pairs of some lanes of two vectors of listings. Noting them is quicker than packing them
/// there and then, which would make every step wait for the one before.
#[derive(Clone, Copy, Default)]
struct Find {
    first: u32,
    second: u32,
    lanes: u32,
}

const FINDS: usize = 256;

/// Takes one lane from each find in every round, so no loop's length depends on a single find.
#[inline(never)]
fn report(mut finds: &mut [Find], tags: &[u32], outbox: &mut Outbox) {
    let mut out = outbox.writer();
    while !finds.is_empty() {
        let mut left = 0;
        for place in 0..finds.len() {
            let Find { first, second, lanes } = finds[place];
            let (lane, lanes) = (lanes.trailing_zeros(), lanes & (lanes - 1));
            out.push(tags[(first + lane) as usize], tags[(second + lane) as usize]);
            finds[left] = Find { first, second, lanes };
            left += usize::from(lanes != 0);
        }
        finds = &mut finds[..left];
    }
    out.flush();
}
