//! Loading, storing and masking vectors.

use super::dispatch::MAX_LANES;
use fearless_simd::prelude::*;

/// 0, 1, 2 and so on.
#[inline(always)]
pub(crate) fn lane_indices<S: Simd>(simd: S) -> S::u32s {
    const NUMBERS: [u32; MAX_LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    load(simd, &NUMBERS, 0)
}

/// The first `count` lanes, or all if there are no more. `count` is below 2^31.
#[inline(always)]
pub(crate) fn first_lanes<S: Simd>(simd: S, count: usize) -> S::mask32s {
    lane_indices(simd).bitcast::<S::i32s>().simd_lt(count as i32)
}

/// The vector that starts at `at`.
#[inline(always)]
pub(crate) fn load<S: Simd, V: SimdBase<S>>(simd: S, values: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &values[at..at + V::LEN])
}

/// Writes a vector from `at` on.
#[inline(always)]
pub(crate) fn store<S: Simd, V: SimdBase<S>>(vector: V, values: &mut [V::Element], at: usize) {
    vector.store_slice(&mut values[at..at + V::LEN]);
}

/// The number of lanes that are set.
#[inline(always)]
pub(crate) fn count<S: Simd>(mask: S::mask32s) -> usize {
    mask.to_bitmask().count_ones() as usize
}
