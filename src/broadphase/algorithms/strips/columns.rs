//! Boxes as one array for each coordinate, and the overlap kernel on them.

use crate::Aabb;
use crate::broadphase::finder::MOST_PROXIES;
use crate::support::bytes::bytes;
use crate::support::counting_sort::set_len;
use crate::support::lanes::{load, store};
use crate::support::simd::MAX_LANES;
use fearless_simd::{f32x4, prelude::*};
use std::array::from_fn;

/// Padded, so that a kernel masks the end of a run instead of looping over it.
#[derive(Clone, Default)]
pub(super) struct Columns<const N: usize> {
    values: Vec<f32>,
    stride: usize,
}

/// Slices of one length, so that one check covers a load from each.
#[derive(Clone, Copy)]
pub(super) struct View<'a, const N: usize> {
    pub min: [&'a [f32]; N],
    pub max: [&'a [f32]; N],
}

impl<const N: usize> Columns<N> {
    /// Takes the boxes of the first `len` tags. `tags` is padded.
    #[inline(always)]
    pub fn gather<S: Simd>(&mut self, simd: S, boxes: &[Aabb<N>], tags: &[u32]) {
        // An odd number of cache lines apart, or the columns would evict each other.
        self.stride = (tags.len() + MAX_LANES).next_multiple_of(16) | 16;
        set_len(&mut self.values, 2 * N * self.stride);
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
    let [a, b, c, d] = [0, 1, 2, 3].map(
        #[inline(always)]
        |i| &boxes[(tags[i] % MOST_PROXIES) as usize],
    );
    for first in (0..=2 * N - 4).step_by(2) {
        let [a, b, c, d] =
            [row(simd, a, first), row(simd, b, first), row(simd, c, first), row(simd, d, first)];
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

#[inline(always)]
fn row<S: Simd, const N: usize>(simd: S, aabb: &Aabb<N>, first: usize) -> f32x4<S> {
    let value = |i: usize| if i < N { aabb.min[i] } else { aabb.max[i - N] };
    f32x4::simd_from(simd, [value(first), value(first + 1), value(first + 2), value(first + 3)])
}

impl<const N: usize> View<'_, N> {
    #[inline(always)]
    pub fn get(&self, place: usize) -> Aabb<N> {
        Aabb {
            min: from_fn(|axis| self.min[axis][place]),
            max: from_fn(|axis| self.max[axis][place]),
        }
    }

    /// Which of the boxes from `at` on overlap `aabb`.
    #[inline(always)]
    pub fn overlapping<S: Simd>(&self, simd: S, at: usize, aabb: &Aabb<N>) -> S::mask32s {
        let mut all = S::mask32s::splat(simd, true);
        for axis in 0..N {
            let (min, max): (S::f32s, S::f32s) =
                (load(simd, self.min[axis], at), load(simd, self.max[axis], at));
            all &= min.simd_le(aabb.max[axis]) & max.simd_ge(aabb.min[axis]);
        }
        all
    }
}
