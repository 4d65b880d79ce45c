//! Finding overlaps in a level: among its own boxes, and with others.

use super::columns::View;
use super::level::Level;
use crate::Aabb;
use crate::broadphase::finder::{
    COPY, Cursor, Entry, Found, Items, MOST_PROXIES, Progress, widened,
};
use crate::support::lanes::{self, count, lane_numbers, load};
use crate::support::outbox::Outbox;
use crate::support::simd::MAX_LANES;
use fearless_simd::prelude::*;
use std::ops::Range;

#[derive(Clone, Copy)]
struct Listings<'a, const N: usize> {
    boxes: View<'a, N>,
    tags: &'a [u32],
}

impl<const N: usize> Listings<'_, N> {
    /// The tags of those from `at` on, and before `end`, that [meet](Entry::meets) an entry, moved to
    /// the first lanes, and their number.
    #[inline(always)]
    fn meeting<S: Simd>(
        &self,
        simd: S,
        entry: &Entry<N>,
        at: usize,
        end: usize,
    ) -> (S::u32s, usize) {
        let tags: S::u32s = load(simd, self.tags, at);
        let meet = self.boxes.overlapping(simd, at, &entry.aabb)
            & (tags & (entry.tag & !(MOST_PROXIES - 1))).simd_eq(0)
            & lane_numbers(simd).bitcast::<S::i32s>().simd_lt((end - at) as i32);
        (tags.compress(meet), count::<S>(meet))
    }
}

/// The strips that a box reaches, and in each the buckets where a box that overlaps it can start.
#[derive(Clone, Copy)]
struct Reach {
    /// The first bucket of the run in the first strip, and how many follow it.
    first: u32,
    width: u32,
    /// How many further strips there are along y and z, and how far apart their buckets are.
    further: [u32; 2],
    strides: [u32; 2],
}

impl<const N: usize> Level<N> {
    #[inline(always)]
    fn listings(&self) -> Listings<'_, N> {
        let len = self.listings + MAX_LANES;
        Listings { boxes: self.columns.view(len), tags: &self.sort.order[..len] }
    }

    /// Each box meets the later ones of its strip that start before it ends.
    #[inline(always)]
    pub fn sweep<S: Simd>(&self, simd: S, outbox: &mut Outbox) -> u64 {
        const BLOCK: usize = 64;
        let (listings, ruler, mut out) = (self.listings(), &self.plan.rulers[0], outbox.writer());
        let (buckets, mut tests) = (ruler.steps() as usize, 0);
        let mut last_buckets = [0; BLOCK + MAX_LANES];
        for strip in (0..self.plan.strides().1 as usize).step_by(buckets) {
            let (run, ends) =
                (self.sort.run(strip, strip + buckets - 1), &self.sort.starts[strip + 1..]);
            for first in run.clone().step_by(BLOCK) {
                let len = BLOCK.min(run.end - first);
                for at in (0..len).step_by(S::u32s::LEN) {
                    let high_edges = load(simd, listings.boxes.max[0], first + at);
                    lanes::store(ruler.step_lanes::<S>(high_edges), &mut last_buckets, at);
                }
                for (place, &last_bucket) in (first..).zip(&last_buckets[..len]) {
                    let own = Entry { aabb: listings.boxes.get(place), tag: listings.tags[place] };
                    let (mut at, end) = (place + 1, ends[last_bucket as usize] as usize);
                    tests += end - at;
                    loop {
                        let (others, count) = listings.meeting(simd, &own, at, end);
                        out.push_lanes::<S>(S::u32s::splat(simd, own.tag), others, count);
                        at += S::u32s::LEN;
                        if at >= end {
                            break;
                        }
                    }
                }
            }
        }
        out.flush();
        tests as u64
    }

    #[inline(always)]
    fn reach(&self, aabb: &Aabb<N>) -> Reach {
        let (rulers, (strides, _)) = (&self.plan.rulers, self.plan.strides());
        let first = rulers[0].step(aabb.min[0]).saturating_sub(self.widest);
        let width = rulers[0].step(aabb.max[0]) - first;
        let mut reach = Reach { first, width, further: [0; 2], strides: [0; 2] };
        for axis in 1..N {
            let low = rulers[axis].step(aabb.min[axis]);
            reach.first += low * strides[axis];
            reach.further[axis - 1] = rulers[axis].step(aabb.max[axis]) - low;
            reach.strides[axis - 1] = strides[axis];
        }
        reach
    }

    /// The listings to test in one strip of a reach, and the asker's copy marks there.
    #[inline(always)]
    fn run(&self, reach: &Reach, y: u32, z: u32) -> (Range<usize>, u32) {
        let first = (reach.first + y * reach.strides[0] + z * reach.strides[1]) as usize;
        let marks = COPY[1] * u32::from(y > 0) + COPY[2] * u32::from(z > 0);
        (self.sort.run(first, first + reach.width as usize), marks)
    }

    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        probe: &Aabb<N>,
        cursor: &mut Cursor,
        found: &mut Found,
    ) -> Progress {
        let (listings, reach) = (self.listings(), self.reach(probe));
        let (mut y, mut z) = match cursor.cell {
            0 => (0, 0),
            strip => (strip % (reach.further[0] + 1), strip / (reach.further[0] + 1)),
        };
        while z <= reach.further[1] {
            let (run, tag) = self.run(&reach, y, z);
            let mut at = run.start.max(cursor.at as usize);
            found.tests += (run.end - at) as u64;
            while at < run.end {
                if found.is_full() {
                    (cursor.cell, cursor.at) = (z * (reach.further[0] + 1) + y, at as u32);
                    return Progress::Paused;
                }
                let (tags, count) =
                    listings.meeting(simd, &Entry { aabb: *probe, tag }, at, run.end);
                lanes::store(tags & (MOST_PROXIES - 1), &mut found.slots, found.len);
                (found.len, at) = (found.len + count, at + S::u32s::LEN);
            }
            (y, z) = if y < reach.further[0] { (y + 1, z) } else { (0, z + 1) };
        }
        Progress::Done
    }

    #[inline(always)]
    pub fn join<S: Simd>(
        &self,
        simd: S,
        askers: Items<N>,
        margin: f32,
        outbox: &mut Outbox,
    ) -> u64 {
        let (listings, mut out, mut tests) = (self.listings(), outbox.writer(), 0);
        for Entry { aabb, tag: slot } in askers.entries() {
            let aabb = widened(&aabb, margin);
            let reach = self.reach(&aabb);
            for z in 0..reach.further[1] + 1 {
                for y in 0..reach.further[0] + 1 {
                    let (run, tag) = self.run(&reach, y, z);
                    tests += run.len() as u64;
                    for at in run.clone().step_by(S::u32s::LEN) {
                        let (others, count) =
                            listings.meeting(simd, &Entry { aabb, tag }, at, run.end);
                        out.push_lanes::<S>(S::u32s::splat(simd, slot), others, count);
                    }
                }
            }
        }
        out.flush();
        tests
    }
}
