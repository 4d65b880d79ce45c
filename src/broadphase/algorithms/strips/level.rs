//! Sorting one level's boxes by strip and bucket.

use super::columns::Columns;
use super::plan::{Plan, Planner};
use crate::Aabb;
use crate::broadphase::finder::{COPY, Items};
use crate::broadphase::quads::shift;
use crate::support::bytes::bytes;
use crate::support::counting_sort::{CountingSort, make_room};
use crate::support::lanes::{self, count, lane_numbers, load};
use crate::support::reuse::reusing_clone;
use crate::support::simd::{MAX_LANES, with_simd};
use fearless_simd::prelude::*;
use std::array::from_fn;

/// Marks a tag. Nothing is a copy along x here, which leaves that bit free.
pub(super) const RESTLESS: u32 = COPY[0];

/// Few enough boxes to stay in the fastest cache.
const CHUNK: usize = 256;

pub(super) struct Level<const N: usize> {
    pub plan: Plan<N>,
    /// How the plan did when it was new.
    planned: Fit,
    /// The tags of the listings, by strip and then by the bucket of the low edge.
    pub sort: CountingSort,
    pub columns: Columns<N>,
    pub listings: usize,
    /// The most buckets that a box ends after its first.
    pub widest: u32,
    /// The slots for the next level.
    pub oversize: Vec<u32>,
    /// No edge has moved further since the last update, but for the boxes marked [`RESTLESS`].
    pub calm: f32,
    unsorted_tags: Vec<u32>,
}

reusing_clone!(
    [const N: usize] Level<N> { plan, planned, sort, columns, listings, widest, oversize, calm }
    scratch { unsorted_tags }
);

/// How well a plan suits the boxes.
#[derive(Clone, Copy, Default)]
struct Fit {
    len: usize,
    listings: usize,
    oversize: usize,
    /// How many listings share the bucket of the average one.
    crowding: usize,
}

impl Fit {
    /// A steady scene keeps its plan, and so its buffers.
    fn is_like(&self, planned: &Self) -> bool {
        self.listings.abs_diff(planned.listings) <= self.len / 8 + 8
            && self.oversize.abs_diff(planned.oversize) <= self.len / 16 + 4
            && self.crowding <= 2 * planned.crowding + 3
            && planned.crowding <= 2 * self.crowding + 3
            // Beside so many tests a new plan is free, and a pile may have spread.
            && self.crowding <= 64
    }
}

impl<const N: usize> Level<N> {
    pub fn new() -> Self {
        Self {
            plan: Plan::new(),
            planned: Fit::default(),
            sort: CountingSort::default(),
            columns: Columns::default(),
            listings: 0,
            widest: 0,
            oversize: Vec::new(),
            calm: f32::INFINITY,
            unsorted_tags: Vec::new(),
        }
    }

    /// Returns the box around the items, oversize ones included.
    pub fn build(
        &mut self,
        items: Items<N>,
        is_last: bool,
        calm: f32,
        planner: &mut Planner<N>,
    ) -> Aabb<N> {
        self.calm = calm;
        let mut is_fresh = items.len().abs_diff(self.planned.len) > items.len() / 4;
        loop {
            if is_fresh {
                planner.plan(&mut self.plan, items, is_last);
            }
            let bounds = with_simd!(simd => self.list(simd, items));
            self.sort.set_len(self.listings);
            let buckets = self.plan.strides().1 as usize;
            self.sort.sort_values(buckets - 1, self.unsorted_tags.iter().copied());
            let fit = self.fit(items.len());
            if is_fresh {
                self.planned = fit;
                // For as many listings as this plan will be kept for.
                let room = fit.listings + fit.len / 8 + MAX_LANES;
                let lists = [&mut self.sort.keys, &mut self.sort.order, &mut self.unsorted_tags];
                lists.into_iter().for_each(|list| make_room(list, room));
                self.columns.make_room(room);
            } else if !fit.is_like(&self.planned) {
                is_fresh = true;
                continue;
            }
            with_simd!(simd => self.columns.gather(simd, items.boxes, &self.sort.order[..self.listings]));
            return bounds;
        }
    }

    fn fit(&self, len: usize) -> Fit {
        let keys = self.sort.keys[..self.listings].iter().step_by(self.listings / 128 + 1);
        let sharers = keys.map(|&key| self.sort.run(key as usize, key as usize).len() as u64);
        let crowding = (sharers.clone().sum::<u64>() / sharers.len().max(1) as u64) as usize;
        Fit { len, listings: self.listings, oversize: self.oversize.len(), crowding }
    }

    /// Writes a key and a tag for each strip of each box.
    #[inline(always)]
    fn list<S: Simd>(&mut self, simd: S, items: Items<N>) -> Aabb<N> {
        let (rulers, (strides, _)) = (&self.plan.rulers, self.plan.strides());
        let mut least = [S::f32s::splat(simd, f32::INFINITY); N];
        let mut most = [S::f32s::splat(simd, f32::NEG_INFINITY); N];
        let (mut widest, mut len) = (S::u32s::splat(simd, 0), 0);
        let mut padded = [0; CHUNK + MAX_LANES];
        let (mut keys, mut tags) = ([padded; 4], [padded; 4]);
        self.oversize.clear();
        for slots in items.slots.chunks(CHUNK) {
            self.columns.gather(simd, items.boxes, slots);
            let boxes = self.columns.view(slots.len() + MAX_LANES);
            padded[..slots.len()].copy_from_slice(slots);
            for tag in padded[..slots.len()].iter_mut().take_while(|_| self.calm < f32::INFINITY) {
                let shift = shift(&items.boxes[*tag as usize], &items.before[*tag as usize]);
                *tag |= RESTLESS * u32::from(shift > self.calm);
            }
            let mut lens = [0; 4];
            for at in (0..slots.len()).step_by(S::u32s::LEN) {
                let is_real = lane_numbers(simd).simd_lt((slots.len() - at) as u32);
                let (mut key, mut spans) = (S::u32s::splat(simd, 0), [widest; N]);
                let mut fits = is_real;
                for axis in 0..N {
                    let (min, max): (S::f32s, S::f32s) =
                        (load(simd, boxes.min[axis], at), load(simd, boxes.max[axis], at));
                    (least[axis], most[axis]) = (least[axis].min(min), most[axis].max(max));
                    let first = rulers[axis].step_lanes::<S>(min);
                    spans[axis] = rulers[axis].step_lanes::<S>(max) - first;
                    fits &= spans[axis].simd_le(if axis == 0 { self.plan.widest } else { 1 });
                    key += first * strides[axis];
                }
                widest = fits.select(spans[0], widest).max(widest);
                let tag: S::u32s = load(simd, &padded, at);
                // Bit `i` of `copy` says that it is in the second strip along axis `i + 1`.
                for copy in 0..1 << (N - 1) {
                    let (mut key, mut tag, mut exists) = (key, tag, fits);
                    for axis in 1..N {
                        if copy >> (axis - 1) & 1 == 1 {
                            (key, tag) = (key + strides[axis], tag | COPY[axis]);
                            exists &= spans[axis].simd_eq(1);
                        }
                    }
                    lanes::store(key.compress(exists), &mut keys[copy], lens[copy]);
                    lanes::store(tag.compress(exists), &mut tags[copy], lens[copy]);
                    lens[copy] += count::<S>(exists);
                }
                let oversize = is_real & !fits;
                if oversize.any_true() {
                    self.oversize.extend_from_slice(
                        &(tag & !RESTLESS).compress(oversize).as_slice()[..count::<S>(oversize)],
                    );
                }
            }
            for copy in 0..1 << (N - 1) {
                for (all, new) in [(&mut self.sort.keys, &keys), (&mut self.unsorted_tags, &tags)] {
                    all.truncate(len);
                    make_room(all, len + lens[copy] + MAX_LANES);
                    all.extend_from_slice(&new[copy][..lens[copy]]);
                }
                len += lens[copy];
            }
        }
        (self.listings, self.widest) = (len, widest.reduce_max());
        let mut bounds = Aabb::EMPTY;
        for axis in 0..N {
            (bounds.min[axis], bounds.max[axis]) =
                (least[axis].reduce_min(), most[axis].reduce_max());
        }
        bounds
    }

    /// The strips that hold a box.
    pub fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        let (rulers, (strides, buckets)) = (&self.plan.rulers, self.plan.strides());
        for first in (0..buckets).step_by(strides[1] as usize) {
            let edge = |axis: usize, side: u32, rim: [f32; N]| {
                let step = first / strides[axis] % rulers[axis].steps() + side;
                let is_inner = axis > 0 && step > 0 && step < rulers[axis].steps();
                if is_inner { rulers[axis].edge(step) } else { rim[axis] }
            };
            if !self.sort.run(first as usize, (first + strides[1] - 1) as usize).is_empty() {
                visit(Aabb::new(
                    from_fn(|i| edge(i, 0, bounds.min)),
                    from_fn(|i| edge(i, 1, bounds.max)),
                ));
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let rulers: usize = self.plan.rulers.iter().map(|ruler| ruler.bytes()).sum();
        rulers
            + self.sort.bytes()
            + self.columns.bytes()
            + bytes(&self.oversize)
            + bytes(&self.unsorted_tags)
    }
}
