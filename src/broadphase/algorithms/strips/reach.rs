//! Searching a level for the boxes that overlap others.

use super::columns::Boxes;
use super::level::{Level, RESTLESS};
use super::sweep::{Askers, Tally};
use crate::Aabb;
use crate::broadphase::finder::{COPY, Cursor, Found, Items, MOST_PROXIES, Progress, widened};
use crate::broadphase::quads::shift;
use crate::support::lanes::{self, count, lane_numbers};
use crate::support::outbox::Outbox;
use crate::support::simd::with_simd;
use fearless_simd::prelude::*;

/// The strips that a box reaches, and in each the buckets where a box that overlaps it can start.
#[derive(Clone, Copy)]
struct Reach {
    /// The first bucket in the first strip, and how many follow it.
    first: u32,
    width: u32,
    /// How many further strips there are along y and z.
    further: [u32; 2],
}

/// One asker in one strip.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// The asker's slot, with its marks.
    tag: u32,
    /// At first buckets, and then listings.
    start: u32,
    end: u32,
}

const VISITS: usize = 128;

#[inline(always)]
fn before<S: Simd>(simd: S, at: usize, end: usize) -> S::mask32s {
    lane_numbers(simd).bitcast::<S::i32s>().simd_lt((end - at) as i32)
}

impl<const N: usize> Level<N> {
    #[inline(always)]
    fn reach(&self, aabb: &Aabb<N>, strides: [u32; N]) -> Reach {
        let rulers = &self.plan.rulers;
        let [low, high] = rulers[0].steps_of(aabb.min[0], aabb.max[0]);
        let first = low.saturating_sub(self.widest);
        let mut reach = Reach { first, width: high - first, further: [0; 2] };
        for axis in 1..N {
            let [low, high] = rulers[axis].steps_of(aabb.min[axis], aabb.max[axis]);
            reach.first += low * strides[axis];
            reach.further[axis - 1] = high - low;
        }
        reach
    }

    #[inline(always)]
    fn visit(reach: &Reach, strides: [u32; N], y: u32, z: u32) -> Visit {
        let start = reach.first + y * strides[1] + z * strides[N - 1];
        let tag = COPY[1] * u32::from(y > 0) + COPY[2] * u32::from(z > 0);
        Visit { tag, start, end: start + reach.width + 1 }
    }

    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        probe: &Aabb<N>,
        cursor: &mut Cursor,
        found: &mut Found,
    ) -> Progress {
        let (listings, strides) = (self.listings(), self.plan.strides().0);
        let (reach, boxes) = (self.reach(probe, strides), Boxes::splat(simd, probe));
        let (mut y, mut z) = match cursor.cell {
            0 => (0, 0),
            strip => (strip % (reach.further[0] + 1), strip / (reach.further[0] + 1)),
        };
        while z <= reach.further[1] {
            let Visit { tag, start, end } = Self::visit(&reach, strides, y, z);
            let [start, end] = [self.sort.starts[start as usize], self.sort.starts[end as usize]];
            let (mut at, end) = (start.max(cursor.at) as usize, end as usize);
            let askers = Askers::new(boxes, S::u32s::splat(simd, tag), 0.0);
            found.tests += (end - at) as u64;
            while at < end {
                if found.is_full() {
                    (cursor.cell, cursor.at) = (z * (reach.further[0] + 1) + y, at as u32);
                    return Progress::Paused;
                }
                let (tags, meet, _) = listings.meet(simd, at, &askers, before(simd, at, end));
                lanes::store(tags.compress(meet) & (MOST_PROXIES - 1), &mut found.slots, found.len);
                (found.len, at) = (found.len + count::<S>(meet), at + S::u32s::LEN);
            }
            (y, z) = if y < reach.further[0] { (y + 1, z) } else { (0, z + 1) };
        }
        Progress::Done
    }

    /// `calm` is this level's own if it was built for this update, and otherwise infinite.
    pub fn join(
        &self,
        askers: Items<N>,
        margin: f32,
        calm: f32,
        outbox: &mut Outbox,
        tally: &mut Tally,
    ) {
        let (strides, mut visits, mut len) = (self.plan.strides().0, [Visit::default(); VISITS], 0);
        let mut pay = |visits: &mut [Visit]| {
            with_simd!(simd => self.pay(simd, visits, (askers.boxes, margin, calm), outbox, tally));
        };
        for &slot in askers.slots {
            let aabb = &askers.boxes[slot as usize];
            let is_restless =
                calm < f32::INFINITY && shift(aabb, &askers.before[slot as usize]) > calm;
            let (reach, tag) = (
                self.reach(&widened(aabb, margin), strides),
                slot + RESTLESS * u32::from(is_restless),
            );
            for z in 0..reach.further[1] + 1 {
                // Two are written and one perhaps dropped, which spares a guess for most boxes.
                for y in (0..reach.further[0] + 1).step_by(2) {
                    for (place, y) in [(len, y), (len + 1, y + 1)] {
                        let visit = Self::visit(&reach, strides, y, z);
                        visits[place] = Visit { tag: visit.tag | tag, ..visit };
                    }
                    len += 1 + usize::from(y < reach.further[0]);
                    if len + 2 > VISITS {
                        pay(&mut visits[..std::mem::take(&mut len)]);
                    }
                }
            }
        }
        pay(&mut visits[..len]);
    }

    /// In stages, so that the cache misses of many visits overlap.
    #[inline(always)]
    fn pay<S: Simd>(
        &self,
        simd: S,
        visits: &mut [Visit],
        (boxes, margin, calm): (&[Aabb<N>], f32, f32),
        outbox: &mut Outbox,
        tally: &mut Tally,
    ) {
        let (listings, starts, mut out) = (self.listings(), &self.sort.starts[..], outbox.writer());
        for Visit { start, end, .. } in &mut *visits {
            (*start, *end) = (starts[*start as usize], starts[*end as usize]);
        }
        // Safe Rust has no prefetch, but plain reads that nothing waits for do as well.
        let mut touched = 0;
        for at in visits.iter().map(|visit| visit.start as usize) {
            touched ^= listings.tags[at];
            for axis in 0..N {
                touched ^=
                    listings.boxes.min[axis][at].to_bits() ^ listings.boxes.max[axis][at].to_bits();
            }
        }
        std::hint::black_box(touched);
        let (mut tests, mut overlaps) = (0, 0);
        for &Visit { tag, start, end } in &*visits {
            let (aabb, own) =
                (widened(&boxes[(tag % MOST_PROXIES) as usize], margin), S::u32s::splat(simd, tag));
            let askers = Askers::new(Boxes::splat(simd, &aabb), own, calm);
            let (mut at, end) = (start as usize, end as usize);
            tests += (end - at) as u64;
            loop {
                let (others, meet, news) = listings.meet(simd, at, &askers, before(simd, at, end));
                out.push_lanes::<S>(own, others.compress(news), count::<S>(news));
                (overlaps, at) = (overlaps + count::<S>(meet), at + S::u32s::LEN);
                if at >= end {
                    break;
                }
            }
        }
        out.flush();
        (tally.tests, tally.overlaps) = (tally.tests + tests, tally.overlaps + overlaps);
    }
}
