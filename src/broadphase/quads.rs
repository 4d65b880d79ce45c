//! Tests on whole boxes, four coordinates at a time and without a branch.

use crate::Aabb;
use crate::geometry::limits::LIMIT;
use crate::support::simd::with_baseline;
use fearless_simd::{f32x4, prelude::*};

/// Four of the coordinates, low corner first. In 3D, those from 0 and those from 2 are all six.
#[inline(always)]
pub(super) fn quad<S: Simd, const N: usize>(simd: S, aabb: &Aabb<N>, first: usize) -> f32x4<S> {
    let value = |i: usize| if i < N { aabb.min[i] } else { aabb.max[i - N] };
    f32x4::simd_from(simd, [value(first), value(first + 1), value(first + 2), value(first + 3)])
}

#[inline(always)]
pub(super) fn overlap<const N: usize>(a: &Aabb<N>, b: &Aabb<N>) -> bool {
    with_baseline!(simd => {
        let in_order = |first: usize| {
            let low = [a.min[first], a.min[first + 1], b.min[first], b.min[first + 1]];
            let high = [b.max[first], b.max[first + 1], a.max[first], a.max[first + 1]];
            f32x4::simd_from(simd, low).simd_le(f32x4::simd_from(simd, high))
        };
        (in_order(0) & in_order(N - 2)).all_true()
    })
}

#[inline(always)]
pub(super) fn is_storable<const N: usize>(aabb: &Aabb<N>) -> bool {
    with_baseline!(simd => {
        let are_within = |first: usize| quad(simd, aabb, first).abs().simd_le(LIMIT);
        (are_within(0) & are_within(2 * N - 4)).all_true()
    })
}

/// The furthest that an edge has moved. It is infinite if one box is empty.
#[inline(always)]
pub(super) fn shift<const N: usize>(a: &Aabb<N>, b: &Aabb<N>) -> f32 {
    with_baseline!(simd => {
        let apart = |first: usize| (quad(simd, a, first) - quad(simd, b, first)).abs();
        if N == 2 { apart(0) } else { apart(0).max(apart(2 * N - 4)) }.reduce_max()
    })
}
