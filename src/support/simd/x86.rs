//! The few operations for which x86-64 has something better than the portable code.

use fearless_simd::{Level, kernel, prelude::*, u32x4, u32x8};
use std::arch::x86_64::*;

#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    kernel!(
        #[inline(always)]
        fn prefetch(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address)
        }
    );
    if let Some(sse2) = Level::baseline().as_sse2() {
        prefetch(sse2, address.cast());
    }
}

kernel!(
    /// Rows `i` and `i + 4` share a register, so that no shuffle has to cross its halves.
    #[inline(always)]
    pub(super) fn transpose(avx2: Avx2, rows: &[[u32; 4]]) -> [[u32; 8]; 4] {
        let half = |row: usize| __m128i::from(u32x4::simd_from(avx2, rows[row]));
        let pair = |row: usize| _mm256_set_m128i(half(row + 4), half(row));
        let (a, b, c, d) = (pair(0), pair(1), pair(2), pair(3));
        let (low_ab, high_ab) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
        let (low_cd, high_cd) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
        let lanes = |vector: __m256i| <[u32; 8]>::from(u32x8::simd_from(avx2, vector));
        [
            lanes(_mm256_unpacklo_epi64(low_ab, low_cd)),
            lanes(_mm256_unpackhi_epi64(low_ab, low_cd)),
            lanes(_mm256_unpacklo_epi64(high_ab, high_cd)),
            lanes(_mm256_unpackhi_epi64(high_ab, high_cd)),
        ]
    }
);

kernel!(
    /// The inverse of [`transpose`].
    #[inline(always)]
    pub(super) fn store_transposed(avx2: Avx2, columns: [[u32; 8]; 4], rows: &mut [[u32; 4]]) {
        let column = |index: usize| __m256i::from(u32x8::simd_from(avx2, columns[index]));
        let (a, b, c, d) = (column(0), column(1), column(2), column(3));
        let (low_ab, high_ab) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
        let (low_cd, high_cd) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
        let mut store = |row: usize, pair: __m256i| {
            rows[row] = u32x4::simd_from(avx2, _mm256_castsi256_si128(pair)).into();
            rows[row + 4] = u32x4::simd_from(avx2, _mm256_extracti128_si256::<1>(pair)).into();
        };
        store(0, _mm256_unpacklo_epi64(low_ab, low_cd));
        store(1, _mm256_unpackhi_epi64(low_ab, low_cd));
        store(2, _mm256_unpacklo_epi64(high_ab, high_cd));
        store(3, _mm256_unpackhi_epi64(high_ab, high_cd));
    }
);

/// For each mask of eight lanes, the numbers of those that are set, four bits each. It is an eighth
/// of the portable table's size, and so stays in the fastest cache.
static SET_LANES: [u32; 256] = {
    let (mut table, mut mask) = ([0; 256], 1);
    while mask < 256 {
        table[mask] = table[mask & (mask - 1)] << 4 | mask.trailing_zeros();
        mask += 1;
    }
    table
};

kernel!(
    #[inline(always)]
    pub(super) fn compress(avx2: Avx2, values: [u32; 8], mask: u8) -> [u32; 8] {
        let numbers = _mm256_set1_epi32(SET_LANES[usize::from(mask)].cast_signed());
        let numbers = _mm256_srlv_epi32(numbers, _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
        let moved = _mm256_permutevar8x32_epi32(u32x8::simd_from(avx2, values).into(), numbers);
        u32x8::simd_from(avx2, moved).into()
    }
);

/// SSE2 has no shuffle by a variable, and the portable code is so long that it slows every build.
#[inline(always)]
pub(super) fn compress_four(values: [u32; 4], mask: u8) -> [u32; 4] {
    let numbers = SET_LANES[usize::from(mask)] as usize;
    let lane = |nth: usize| values[(numbers >> (4 * nth)) % 4];
    [lane(0), lane(1), lane(2), lane(3)]
}
