//! Boxes as one array for each coordinate, and the overlap kernel on them.

use crate::Aabb;
use crate::broadphase::finder::MOST_PROXIES;
use crate::broadphase::quads::quad;
use crate::support::bytes::bytes;
use crate::support::counting_sort::set_len;
use crate::support::lanes::{load, store};
use crate::support::reuse::reusing_clone;
use crate::support::simd::MAX_LANES;
use fearless_simd::prelude::*;
use std::array::from_fn;

/// Padded, so that a kernel masks the end of a run instead of looping over it.
#[derive(Default)]
pub(super) struct Columns<const N: usize> {
    values: Vec<f32>,
    stride: usize,
}

reusing_clone!([const N: usize] Columns<N> { values, stride });

/// Slices of one length, so that one check covers a load from each.
#[derive(Clone, Copy)]
pub(super) struct View<'a, const N: usize> {
    pub min: [&'a [f32]; N],
    pub max: [&'a [f32]; N],
}

impl<const N: usize> Columns<N> {
    /// An odd number of cache lines, or the columns would evict each other.
    fn stride(len: usize) -> usize {
        (len + MAX_LANES).next_multiple_of(16) | 16
    }

    pub fn make_room(&mut self, len: usize) {
        let len = self.values.len().max(2 * N * Self::stride(len));
        set_len(&mut self.values, len);
    }

    /// Takes the boxes of some tags.
    #[inline(always)]
    pub fn gather<S: Simd>(&mut self, simd: S, boxes: &[Aabb<N>], tags: &[u32]) {
        self.stride = Self::stride(tags.len());
        self.make_room(tags.len());
        let mut columns = self.values.chunks_exact_mut(self.stride);
        let mut columns: [&mut [f32]; 6] = from_fn(|_| columns.next().unwrap_or_default());
        let (fours, rest) = tags.as_chunks::<4>();
        // Repeating a box leaves the bounds of the last lanes as they are.
        let last = tags.last().map(|&last| from_fn(|i| *rest.get(i).unwrap_or(&last)));
        for (at, four) in (0..).step_by(4).zip(fours) {
            transpose(simd, boxes, four, &mut columns, at);
        }
        if let Some(last) = &last {
            for at in (fours.len() * 4..tags.len() + MAX_LANES - 4).step_by(4) {
                transpose(simd, boxes, last, &mut columns, at);
            }
        }
    }

    #[inline(always)]
    pub fn view(&self, len: usize) -> View<'_, N> {
        let column = |number: usize| &self.values[number * self.stride..][..len];
        View { min: from_fn(column), max: from_fn(|axis| column(N + axis)) }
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
    tags: &[u32; 4],
    columns: &mut [&mut [f32]; 6],
    at: usize,
) {
    let aabb = |i: usize| &boxes[(tags[i] % MOST_PROXIES) as usize];
    let [a, b, c, d] = [aabb(0), aabb(1), aabb(2), aabb(3)];
    for first in (0..=2 * N - 4).step_by(2) {
        let [a, b, c, d] = [
            quad(simd, a, first),
            quad(simd, b, first),
            quad(simd, c, first),
            quad(simd, d, first),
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
pub(super) struct Boxes<S: Simd, const N: usize> {
    pub min: [S::f32s; N],
    pub max: [S::f32s; N],
}

impl<const N: usize> View<'_, N> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> Boxes<S, N> {
        let mut boxes = Boxes::splat(simd, &Aabb::EMPTY);
        for axis in 0..N {
            boxes.min[axis] = load(simd, self.min[axis], at);
            boxes.max[axis] = load(simd, self.max[axis], at);
        }
        boxes
    }
}

impl<S: Simd, const N: usize> Boxes<S, N> {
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
