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

/// The lanes that are set, moved to the front. The others hold anything.
#[inline(always)]
pub(crate) fn compress<S: Simd>(values: S::u32s, mask: S::mask32s) -> S::u32s {
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(avx2) = values.token().level()
        && let Ok(lanes) = values.as_slice().try_into()
    {
        return load(
            values.token(),
            &super::x86::compress(avx2, lanes, mask.to_bitmask() as u8),
            0,
        );
    }
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Sse2(_) = values.token().level()
        && let Ok(lanes) = values.as_slice().try_into()
    {
        return load(values.token(), &super::x86::compress_four(lanes, mask.to_bitmask() as u8), 0);
    }
    values.compress(mask)
}

/// Asks for an item to be brought into the cache. The index may be any.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    super::x86::prefetch(values.as_ptr().wrapping_add(index));
    // Elsewhere safe Rust has no such hint.
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (values, index);
}

/// The first rows, one to a lane, as a vector for each of their four columns.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, rows: &[[u32; 4]]) -> [S::u32s; 4] {
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(avx2) = simd.level() {
        let [a, b, c, d] = super::x86::transpose(avx2, &rows[..8]);
        return [load(simd, &a, 0), load(simd, &b, 0), load(simd, &c, 0), load(simd, &d, 0)];
    }
    let (words, len) = (rows[..S::u32s::LEN].as_flattened(), S::u32s::LEN);
    let (first, second): (S::u32s, S::u32s) = (load(simd, words, 0), load(simd, words, len));
    let (third, fourth): (S::u32s, S::u32s) =
        (load(simd, words, 2 * len), load(simd, words, 3 * len));
    let ((even, odd), (more_even, more_odd)) =
        (first.deinterleave(second), third.deinterleave(fourth));
    let ((a, c), (b, d)) = (even.deinterleave(more_even), odd.deinterleave(more_odd));
    [a, b, c, d]
}

/// The inverse of [`transpose`].
#[inline(always)]
pub(crate) fn store_transposed<S: Simd>([a, b, c, d]: [S::u32s; 4], rows: &mut [[u32; 4]]) {
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(avx2) = a.token().level()
        && let (Ok(a), Ok(b)) = (a.as_slice().try_into(), b.as_slice().try_into())
        && let (Ok(c), Ok(d)) = (c.as_slice().try_into(), d.as_slice().try_into())
    {
        return super::x86::store_transposed(avx2, [a, b, c, d], &mut rows[..8]);
    }
    let (words, len) = (rows[..S::u32s::LEN].as_flattened_mut(), S::u32s::LEN);
    let ((even, more_even), (odd, more_odd)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) = (even.interleave(odd), more_even.interleave(more_odd));
    store(first, words, 0);
    store(second, words, len);
    store(third, words, 2 * len);
    store(fourth, words, 3 * len);
}

/// [`transpose`] for a row that is fetched for each lane.
#[inline(always)]
pub(crate) fn gather_with<S: Simd>(simd: S, row: impl Fn(usize) -> [u32; 4]) -> [S::u32s; 4] {
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(_) = simd.level() {
        return transpose(simd, &[row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)]);
    }
    // Each row is loaded into the 128-bit block that it ends in, since shuffles across blocks are
    // slow. Then each block is a 4 × 4 transposition.
    let (len, mut rows) = (S::u32s::LEN, [[0; 4]; MAX_LANES]);
    for lane in 0..len {
        rows[lane % 4 * (len / 4) + lane / 4] = row(lane);
    }
    let words = rows.as_flattened();
    let (first, second) = swap_singles::<S>(load(simd, words, 0), load(simd, words, len));
    let (third, fourth) = swap_singles::<S>(load(simd, words, 2 * len), load(simd, words, 3 * len));
    let is_low = (lane_indices(simd) & 2).simd_eq(0);
    let (even, odd) =
        (first.slide_within_blocks::<2>(third), second.slide_within_blocks::<2>(fourth));
    [
        is_low.select(first, even),
        is_low.select(second, odd),
        is_low.select(even, third),
        is_low.select(odd, fourth),
    ]
}

/// Swaps the odd lanes of `a` with the even lanes of `b`.
#[inline(always)]
fn swap_singles<S: Simd>(a: S::u32s, b: S::u32s) -> (S::u32s, S::u32s) {
    let is_even = (lane_indices(a.token()) & 1).simd_eq(0);
    (
        is_even.select(a, b.slide_within_blocks::<3>(b)),
        is_even.select(a.slide_within_blocks::<1>(a), b),
    )
}
