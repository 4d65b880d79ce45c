//! Tests on boxes that take four coordinates at a time, and have no branch.

use super::aabb::Aabb;
use super::limits::LIMIT;
use crate::support::simd::with_baseline;
use fearless_simd::{f32x4, prelude::*};

/// Four of a box's coordinates, counting from the low corner's to the high one's. In 3D, the loads
/// from 0 and from 2 cover all six.
#[inline(always)]
pub(crate) fn load_four<S: Simd, const N: usize>(
    simd: S,
    aabb: &Aabb<N>,
    first: usize,
) -> f32x4<S> {
    let value = |i: usize| if i < N { aabb.min[i] } else { aabb.max[i - N] };
    f32x4::simd_from(simd, [value(first), value(first + 1), value(first + 2), value(first + 3)])
}

#[inline(always)]
pub(crate) fn overlap<const N: usize>(a: &Aabb<N>, b: &Aabb<N>) -> bool {
    with_baseline!(|simd| {
        let in_order = |first: usize| {
            let low = [a.min[first], a.min[first + 1], b.min[first], b.min[first + 1]];
            let high = [b.max[first], b.max[first + 1], a.max[first], a.max[first + 1]];
            f32x4::simd_from(simd, low).simd_le(f32x4::simd_from(simd, high))
        };
        (in_order(0) & in_order(N - 2)).all_true()
    })
}

#[inline(always)]
pub(crate) fn is_valid<const N: usize>(aabb: &Aabb<N>) -> bool {
    with_baseline!(|simd| {
        let are_within = |first: usize| load_four(simd, aabb, first).abs().simd_le(LIMIT);
        (are_within(0) & are_within(2 * N - 4)).all_true()
    })
}

/// The furthest that an edge has moved from one box to the other. It is infinite if one box is
/// empty.
#[inline(always)]
pub(crate) fn displacement<const N: usize>(a: &Aabb<N>, b: &Aabb<N>) -> f32 {
    with_baseline!(|simd| {
        let apart = |first: usize| (load_four(simd, a, first) - load_four(simd, b, first)).abs();
        if N == 2 { apart(0) } else { apart(0).max(apart(2 * N - 4)) }.reduce_max()
    })
}

/// [`displacement`] for four boxes at once.
#[inline(always)]
pub(crate) fn displacements<const N: usize>(a: &[Aabb<N>; 4], b: &[Aabb<N>; 4]) -> [f32; 4] {
    with_baseline!(|simd| {
        let edges = |nth: usize| {
            let apart =
                |first| (load_four(simd, &a[nth], first) - load_four(simd, &b[nth], first)).abs();
            if N == 2 { apart(0) } else { apart(0).max(apart(2 * N - 4)) }
        };
        let halve = |p: f32x4<_>, q| {
            let (even, odd) = p.deinterleave(q);
            even.max(odd)
        };
        *halve(halve(edges(0), edges(1)), halve(edges(2), edges(3)))
    })
}
