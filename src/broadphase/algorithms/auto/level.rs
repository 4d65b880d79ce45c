//! Sorting one level's boxes by strip and bucket.

use super::columns::{Columns, PADDING, STEPS};
use super::plan::{Plan, Planner};
use crate::broadphase::algorithms::entry::COPY;
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::geometry::{Aabb, aabb_simd};
use crate::support::counting_sort::CountingSort;
use crate::support::memory::{bytes, reserve, reusing_clone, set_len};
use crate::support::simd::{MAX_LANES, count, first_lanes, load, store, with_simd};
use crate::support::vector::per_axis;
use fearless_simd::prelude::*;

/// Flags a box that has moved more than its level's `slow_limit`. Strips never list a box twice
/// along x, so the flag for that is free to reuse.
pub(super) const MOVED_FAR: u32 = COPY[0];

/// Few enough boxes to stay in the fastest cache.
const CHUNK: usize = 256;

pub(super) struct StripLevel<const N: usize> {
    pub plan: Plan<N>,
    /// Whether the last build made it.
    pub has_new_plan: bool,
    /// How the plan did when it was new.
    planned: PlanFit,
    /// A listing is one box in one strip. These are their slots and flags, by strip and then by the
    /// bucket of the low edge.
    pub sort: CountingSort,
    pub columns: Columns<N>,
    pub listing_count: usize,
    /// The most buckets that a box ends after its first.
    pub widest_span: u32,
    /// The slots for the next level.
    pub oversize: Vec<u32>,
    /// No edge has moved further since the last update, but for the boxes flagged [`MOVED_FAR`].
    pub slow_limit: f32,
    /// How far the boxes were grown when they were listed. The columns hold their true sizes.
    pub margin: f32,
    /// For the sweep: each listing's first bucket, and the one after its last. A build borrows both
    /// as scratch, and sets `needs_keys`.
    pub keys: Vec<u32>,
    pub ends: Vec<u32>,
    pub needs_keys: bool,
}

reusing_clone!([const N: usize] StripLevel<N> {
    plan, has_new_plan, planned, sort, columns, listing_count, widest_span, oversize, slow_limit,
    margin, keys, ends, needs_keys
});

/// How well a plan suits the boxes.
#[derive(Clone, Copy, Default)]
struct PlanFit {
    len: usize,
    listings: usize,
    oversize: usize,
    /// How many listings share the bucket of the average one.
    crowding: usize,
}

impl PlanFit {
    /// Whether the plan still does about as well as when it was new. A steady scene then keeps its
    /// plan, and so its buffers.
    fn is_close_to(&self, planned: &Self) -> bool {
        self.listings.abs_diff(planned.listings) <= self.len / 8 + 8
            && self.oversize.abs_diff(planned.oversize) <= self.len / 16 + 4
            && self.crowding <= 2 * planned.crowding + 3
            && planned.crowding <= 2 * self.crowding + 3
            // Above 64 boxes a bucket, replanning costs little next to the sweep.
            && self.crowding <= 64
    }
}

impl<const N: usize> StripLevel<N> {
    pub fn new() -> Self {
        Self {
            plan: Plan::new(),
            has_new_plan: false,
            planned: PlanFit::default(),
            sort: CountingSort::default(),
            columns: Columns::default(),
            listing_count: 0,
            widest_span: 0,
            oversize: Vec::new(),
            slow_limit: f32::INFINITY,
            margin: 0.0,
            keys: Vec::new(),
            ends: Vec::new(),
            needs_keys: true,
        }
    }

    /// Returns a box around the items, oversize ones included.
    pub fn build(
        &mut self,
        items: ProxySlice<N>,
        is_last: bool,
        (slow_limit, margin): (f32, f32),
        planner: &mut Planner<N>,
    ) -> Aabb<N> {
        (self.slow_limit, self.margin, self.needs_keys) = (slow_limit, margin, true);
        std::mem::swap(&mut self.keys, &mut self.sort.keys);
        let mut is_fresh = items.len().abs_diff(self.planned.len) > items.len() / 4;
        loop {
            if is_fresh {
                planner.plan(&mut self.plan, items, is_last, margin);
                // Growing in small steps would copy them many times.
                reserve(&mut self.sort.keys, items.len() + items.len() / 4);
                reserve(&mut self.ends, items.len() + items.len() / 4);
            }
            let bounds = with_simd!(|simd| self.list(simd, items));
            self.sort.set_len(self.listing_count);
            let buckets = self.plan.strides().1 as usize;
            set_len(&mut self.ends, self.listing_count + PADDING);
            self.sort.sort_values(buckets - 1, self.ends.iter().copied());
            self.sort.set_len(self.listing_count + STEPS);
            let fit = self.measure_fit(items.len());
            if is_fresh {
                self.planned = fit;
                // For as many listings as this plan will be kept for.
                let room = fit.listings + fit.len / 8 + PADDING;
                let lists = [&mut self.sort.keys, &mut self.sort.order, &mut self.ends];
                lists.into_iter().for_each(|list| reserve(list, room));
                self.columns.reserve(room);
            } else if !fit.is_close_to(&self.planned) {
                is_fresh = true;
                continue;
            }
            self.columns.gather(items.boxes, &self.sort.order[..self.listing_count]);
            self.has_new_plan = is_fresh;
            std::mem::swap(&mut self.keys, &mut self.sort.keys);
            return bounds;
        }
    }

    /// Reads the boxes again, which must still be within the margin of where they were listed.
    pub fn refit(&mut self, boxes: &[Aabb<N>], slow_limit: f32) {
        (self.slow_limit, self.has_new_plan) = (slow_limit, false);
        self.columns.gather(boxes, &self.sort.order[..self.listing_count]);
    }

    fn measure_fit(&self, len: usize) -> PlanFit {
        let keys =
            self.sort.keys[..self.listing_count].iter().step_by(self.listing_count / 128 + 1);
        let sharers = keys.map(|&key| self.sort.run(key as usize, key as usize).len() as u64);
        let crowding = (sharers.clone().sum::<u64>() / sharers.len().max(1) as u64) as usize;
        PlanFit { len, listings: self.listing_count, oversize: self.oversize.len(), crowding }
    }

    /// Writes each listing's bucket and index, and returns a box around the items.
    #[inline(always)]
    fn list<S: Simd>(&mut self, simd: S, items: ProxySlice<N>) -> Aabb<N> {
        let (quantisers, (strides, _)) = (&self.plan.quantisers, self.plan.strides());
        let mut least = [S::f32s::splat(simd, f32::INFINITY); N];
        let mut most = [S::f32s::splat(simd, f32::NEG_INFINITY); N];
        let (mut widest_span, mut len) = (S::u32s::splat(simd, 0), 0);
        let mut padded = [0; CHUNK + MAX_LANES];
        let (mut keys, mut indices) = ([padded; 4], [padded; 4]);
        self.oversize.clear();
        for slots in items.slots.chunks(CHUNK) {
            self.columns.gather(items.boxes, slots);
            let boxes = self.columns.view(slots.len() + MAX_LANES);
            padded[..slots.len()].copy_from_slice(slots);
            if self.slow_limit < items.max_displacement {
                flag_moved_far(&mut padded[..slots.len()], items, self.slow_limit);
            }
            let mut lens = [0; 4];
            for at in (0..slots.len()).step_by(S::u32s::LEN) {
                let is_real = first_lanes(simd, slots.len() - at);
                let (mut key, mut spans) = (S::u32s::splat(simd, 0), [widest_span; N]);
                let mut fits = is_real;
                for axis in 0..N {
                    let (min, max): (S::f32s, S::f32s) =
                        (load(simd, boxes.min[axis], at), load(simd, boxes.max[axis], at));
                    let (min, max) = (min - self.margin, max + self.margin);
                    (least[axis], most[axis]) = (least[axis].min(min), most[axis].max(max));
                    let first = quantisers[axis].step_lanes::<S>(min);
                    spans[axis] = quantisers[axis].step_lanes::<S>(max) - first;
                    fits &=
                        spans[axis].simd_le(if axis == 0 { self.plan.max_bucket_span } else { 1 });
                    key += first * strides[axis];
                }
                widest_span = fits.select(spans[0], widest_span).max(widest_span);
                let index: S::u32s = load(simd, &padded, at);
                // Bit `i` of `copy` says that it is in the second strip along axis `i + 1`.
                for copy in 0..1 << (N - 1) {
                    let (mut key, mut index, mut exists) = (key, index, fits);
                    for axis in 1..N {
                        if copy >> (axis - 1) & 1 == 1 {
                            (key, index) = (key + strides[axis], index | COPY[axis]);
                            exists &= spans[axis].simd_eq(1);
                        }
                    }
                    store(key.compress(exists), &mut keys[copy], lens[copy]);
                    store(index.compress(exists), &mut indices[copy], lens[copy]);
                    lens[copy] += count::<S>(exists);
                }
                let oversize = is_real & !fits;
                if oversize.any_true() {
                    self.oversize.extend_from_slice(
                        &(index & !MOVED_FAR).compress(oversize).as_slice()[..count::<S>(oversize)],
                    );
                }
            }
            for copy in 0..1 << (N - 1) {
                write_from(&mut self.sort.keys, len, &keys[copy][..lens[copy]]);
                write_from(&mut self.ends, len, &indices[copy][..lens[copy]]);
                len += lens[copy];
            }
        }
        (self.listing_count, self.widest_span) = (len, widest_span.reduce_max());
        let mut bounds = Aabb::EMPTY;
        for axis in 0..N {
            (bounds.min[axis], bounds.max[axis]) =
                (least[axis].reduce_min(), most[axis].reduce_max());
        }
        bounds
    }

    /// The strips that hold a box.
    pub fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        let (quantisers, (strides, buckets)) = (&self.plan.quantisers, self.plan.strides());
        for first in (0..buckets).step_by(strides[1] as usize) {
            let edge = |axis: usize, side: u32, rim: [f32; N]| {
                let step = first / strides[axis] % quantisers[axis].steps() + side;
                let is_inner = axis > 0 && step > 0 && step < quantisers[axis].steps();
                if is_inner { quantisers[axis].edge(step) } else { rim[axis] }
            };
            if !self.sort.run(first as usize, (first + strides[1] - 1) as usize).is_empty() {
                visit(Aabb::new(
                    per_axis(|i| edge(i, 0, bounds.min)),
                    per_axis(|i| edge(i, 1, bounds.max)),
                ));
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let quantisers: usize =
            self.plan.quantisers.iter().map(|quantiser| quantiser.bytes()).sum();
        quantisers
            + self.sort.bytes()
            + self.columns.bytes()
            + bytes(&self.oversize)
            + bytes(&self.keys)
            + bytes(&self.ends)
    }
}

#[inline(never)]
fn flag_moved_far<const N: usize>(slots: &mut [u32], items: ProxySlice<N>, slow_limit: f32) {
    for slot in slots {
        let moved =
            aabb_simd::displacement(&items.boxes[*slot as usize], &items.before[*slot as usize]);
        *slot |= MOVED_FAR * u32::from(moved > slow_limit);
    }
}

/// Replaces whatever `values` has from `start` on.
#[inline(never)]
fn write_from(values: &mut Vec<u32>, start: usize, new: &[u32]) {
    values.truncate(start);
    reserve(values, start + new.len() + MAX_LANES);
    values.extend_from_slice(new);
}
