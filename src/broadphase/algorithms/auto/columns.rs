//! Boxes as one array for each coordinate, and the overlap kernel on them.

use crate::broadphase::algorithms::entry::slot_of;
use crate::geometry::{Aabb, aabb_simd};
use crate::support::memory::{bytes, reusing_clone, set_len};
use crate::support::simd::{MAX_LANES, load, store, with_baseline};
use crate::support::vector::per_axis;
use fearless_simd::prelude::*;

/// The sweep takes this many steps before it asks whether it is done, which is hard to predict.
pub(super) const STEPS: usize = 4;

/// How far past the last listing the sweep may read.
pub(super) const PADDING: usize = MAX_LANES + STEPS;

/// Padded, so that a kernel masks the end of a run instead of looping over it.
#[derive(Default)]
pub(super) struct Columns<const N: usize> {
    values: Vec<f32>,
    stride: usize,
}

reusing_clone!([const N: usize] Columns<N> { values, stride });

/// Slices of one length, so that one check covers a load from each.
#[derive(Clone, Copy)]
pub(super) struct ColumnSlices<'a, const N: usize> {
    pub min: [&'a [f32]; N],
    pub max: [&'a [f32]; N],
}

impl<const N: usize> Columns<N> {
    /// An odd number of cache lines, so that the columns do not evict each other from the cache.
    fn stride(len: usize) -> usize {
        (len + PADDING).next_multiple_of(16) | 16
    }

    pub fn reserve(&mut self, len: usize) {
        let len = self.values.len().max(2 * N * Self::stride(len));
        set_len(&mut self.values, len);
    }

    /// Replaces the boxes with those of some slots, which may have flags. It moves four floats at a
    /// time on any CPU, so it is compiled only once.
    #[inline(never)]
    pub fn gather(&mut self, boxes: &[Aabb<N>], indices: &[u32]) {
        with_baseline!(|simd| self.gather_with(simd, boxes, indices));
    }

    #[inline(always)]
    fn gather_with<S: Simd>(&mut self, simd: S, boxes: &[Aabb<N>], indices: &[u32]) {
        self.stride = Self::stride(indices.len());
        self.reserve(indices.len());
        let mut columns = self.values.chunks_exact_mut(self.stride);
        let mut columns: [&mut [f32]; 6] =
            std::array::from_fn(|_| columns.next().unwrap_or_default());
        let (fours, rest) = indices.as_chunks::<4>();
        // The padding repeats the last box, so that it changes no bounds taken over whole vectors.
        let last = indices.last().map(|&last| per_axis(|i| *rest.get(i).unwrap_or(&last)));
        for (at, four) in (0..).step_by(4).zip(fours) {
            transpose(simd, boxes, four, &mut columns, at);
        }
        if let Some(last) = &last {
            for at in (fours.len() * 4..indices.len() + MAX_LANES - 4).step_by(4) {
                transpose(simd, boxes, last, &mut columns, at);
            }
        }
    }

    #[inline(always)]
    pub fn view(&self, len: usize) -> ColumnSlices<'_, N> {
        let column = |number: usize| &self.values[number * self.stride..][..len];
        ColumnSlices { min: per_axis(column), max: per_axis(|axis| column(N + axis)) }
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.values)
    }
}

/// Writes four boxes to the columns, four coordinates at a time.
#[inline(always)]
fn transpose<S: Simd, const N: usize>(
    simd: S,
    boxes: &[Aabb<N>],
    indices: &[u32; 4],
    columns: &mut [&mut [f32]; 6],
    at: usize,
) {
    let aabb = |i: usize| &boxes[slot_of(indices[i]) as usize];
    let [a, b, c, d] = [aabb(0), aabb(1), aabb(2), aabb(3)];
    for first in (0..=2 * N - 4).step_by(2) {
        let [a, b, c, d] = [
            aabb_simd::load_four(simd, a, first),
            aabb_simd::load_four(simd, b, first),
            aabb_simd::load_four(simd, c, first),
            aabb_simd::load_four(simd, d, first),
        ];
        let ((low, high), (more_low, more_high)) = (a.interleave(c), b.interleave(d));
        let ((p, q), (r, s)) = (low.interleave(more_low), high.interleave(more_high));
        if first == 0 {
            store(p, columns[0], at);
            store(q, columns[1], at);
        }
        store(r, columns[first + 2], at);
        store(s, columns[first + 3], at);
    }
}

/// A box in each lane.
#[derive(Clone, Copy)]
pub(super) struct BoxLanes<S: Simd, const N: usize> {
    pub min: [S::f32s; N],
    pub max: [S::f32s; N],
}

impl<const N: usize> ColumnSlices<'_, N> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> BoxLanes<S, N> {
        let mut boxes = BoxLanes::splat(simd, &Aabb::EMPTY);
        for axis in 0..N {
            boxes.min[axis] = load(simd, self.min[axis], at);
            boxes.max[axis] = load(simd, self.max[axis], at);
        }
        boxes
    }
}

impl<S: Simd, const N: usize> BoxLanes<S, N> {
    #[inline(always)]
    pub fn splat(simd: S, aabb: &Aabb<N>) -> Self {
        let zero = [S::f32s::splat(simd, 0.0); N];
        let mut boxes = Self { min: zero, max: zero };
        for axis in 0..N {
            boxes.min[axis] = S::f32s::splat(simd, aabb.min[axis]);
            boxes.max[axis] = S::f32s::splat(simd, aabb.max[axis]);
        }
        boxes
    }

    /// [`Aabb::separation`], lane by lane.
    #[inline(always)]
    pub fn separation(&self, other: &Self) -> S::f32s {
        let mut most = (self.min[0] - other.max[0]).max(other.min[0] - self.max[0]);
        for axis in 1..N {
            most =
                most.max((self.min[axis] - other.max[axis]).max(other.min[axis] - self.max[axis]));
        }
        most
    }
}
