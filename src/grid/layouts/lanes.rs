//! Finding the sectors of many positions, a vector at a time.

use crate::support::simd::load;
use fearless_simd::prelude::*;

/// `owner` takes the x and y of some positions, and gives which are inside, and their columns and
/// rows. Those outside get the number of sectors. Returns whether all are inside.
#[inline(always)]
pub(super) fn index_lanes<S: Simd>(
    simd: S,
    [columns, rows]: [i32; 2],
    positions: &[[f32; 2]],
    indices: &mut [u32],
    owner: impl Fn(S::f32s, S::f32s) -> (S::mask32s, S::i32s, S::i32s),
) -> bool {
    let mut highest = S::u32s::splat(simd, 0);
    let (lanes, outside) = (S::f32s::LEN, S::u32s::splat(simd, (columns * rows) as u32));
    for (positions, indices) in
        positions.as_flattened().chunks_exact(2 * lanes).zip(indices.chunks_exact_mut(lanes))
    {
        let (first, second): (S::f32s, S::f32s) =
            (load(simd, positions, 0), load(simd, positions, lanes));
        let (x, y) = first.deinterleave(second);
        let (inside, column, row) = owner(x, y);
        let index = inside.select((row * columns + column).bitcast(), outside);
        index.store_slice(indices);
        highest = highest.max(index);
    }
    highest.simd_lt(outside).all_true()
}
