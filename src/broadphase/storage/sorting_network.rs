//! Sorting a few hundred slots with SIMD, and with no branch that depends on them.
//!
//! It is a bitonic sort. A block is eight rows of eight lanes, and its order runs down each lane in
//! turn, so that most comparisons are between whole rows and need no shuffle.

use crate::support::simd::with_narrow_simd;
use fearless_simd::{i32x8, prelude::*, u32x8};

pub(super) const BLOCK: usize = 64;

/// Sorts after every slot.
const PADDING: u32 = i32::MAX as u32;

/// Puts the lower of each pair of rows first. A loop over a table would not be unrolled, and the
/// rows would leave their registers.
macro_rules! order_rows {
    ($rows:ident: $($low:literal $high:literal),*) => {
        $(($rows[$low], $rows[$high]) = min_max($rows[$low], $rows[$high]);)*
    };
}

/// Signed, since only those have a comparison on every CPU.
type Rows<S> = [i32x8<S>; 8];

/// Sorts the first `len` slots, which all differ, and overwrites others. `slots` is whole blocks.
#[inline(always)]
pub(super) fn sort_slots(slots: &mut [u32], len: usize) {
    match len {
        0..=4 => sort_four(slots, len),
        5..=16 => sort_few(slots, len),
        _ => sort_many(slots, len),
    }
}

/// Scalar, since a vector would have to wait for the stores that it spans.
#[inline(always)]
fn sort_four(slots: &mut [u32], len: usize) {
    let four: &mut [u32; 4] = slots.first_chunk_mut().expect("a block is longer");
    let slot = |nth: usize| std::hint::select_unpredictable(nth < len, four[nth], PADDING);
    let [a, b, c, d] = [slot(0), slot(1), slot(2), slot(3)];
    let order = |a: u32, b: u32| (a.min(b), a.max(b));
    let ((a, b), (c, d)) = (order(a, b), order(c, d));
    let ((a, c), (b, d)) = (order(a, c), order(b, d));
    let (b, c) = order(b, c);
    *four = [a, b, c, d];
}

/// Two rows, whose order runs along them.
#[inline(never)]
fn sort_few(slots: &mut [u32], len: usize) {
    with_narrow_simd!(|simd| {
        let [first, second, ..] = slots.as_chunks_mut().0 else {
            unreachable!("a block is longer")
        };
        let low = sort_row(simd, first, len as i32);
        if len <= 8 {
            return low.bitcast::<u32x8<_>>().store_array(first);
        }
        let (low, high) = min_max(low, shuffle(sort_row(simd, second, len as i32 - 8), 7));
        for (row, slots) in [(low, first), (high, second)] {
            let row = order_lanes(order_lanes(order_lanes(row, 4), 2), 1);
            row.bitcast::<u32x8<_>>().store_array(slots);
        }
    });
}

/// The first `len` lanes, with padding after them.
#[inline(always)]
fn sort_row<S: Simd>(simd: S, slots: &[u32; 8], len: i32) -> i32x8<S> {
    let row: i32x8<S> = u32x8::load_array_ref(simd, slots).bitcast();
    let row = lanes(simd).simd_lt(len).select(row, i32x8::splat(simd, PADDING.cast_signed()));
    let fours = order_lanes(order_lanes(order_lanes(row, 1), 3), 1);
    order_lanes(order_lanes(order_lanes(fours, 7), 2), 1)
}

#[inline(never)]
fn sort_many(slots: &mut [u32], len: usize) {
    slots[len..len.next_multiple_of(BLOCK)].fill(PADDING);
    let blocks = &mut slots.as_chunks_mut().0[..len.div_ceil(BLOCK)];
    with_narrow_simd!(|simd| sort_blocks(simd, blocks));
}

/// Blocks that are missing from a power of two count as padding, which no comparison would move.
#[inline(always)]
fn sort_blocks<S: Simd>(simd: S, blocks: &mut [[u32; BLOCK]]) {
    for block in &mut *blocks {
        let mut rows = load(simd, block);
        order_rows!(rows: 0 1, 2 3, 4 5, 6 7, 0 2, 1 3, 4 6, 5 7, 1 2, 5 6);
        order_rows!(rows: 0 4, 1 5, 2 6, 3 7, 2 4, 3 5, 1 2, 3 4, 5 6);
        mirror_lanes::<S, 2>(&mut rows);
        merge_rows(&mut rows);
        mirror_lanes::<S, 4>(&mut rows);
        merge_lanes::<S, 1>(&mut rows);
        merge_rows(&mut rows);
        mirror_lanes::<S, 8>(&mut rows);
        merge_lanes::<S, 2>(&mut rows);
        merge_lanes::<S, 1>(&mut rows);
        merge_rows(&mut rows);
        store(rows, block);
    }
    for level in 0..blocks.len().next_power_of_two().ilog2() {
        compare_blocks::<S, true>(simd, blocks, (2 << level) - 1);
        for finer in (0..level).rev() {
            compare_blocks::<S, false>(simd, blocks, 1 << finer);
        }
        for block in &mut *blocks {
            let mut rows = load(simd, block);
            merge_lanes::<S, 4>(&mut rows);
            merge_lanes::<S, 2>(&mut rows);
            merge_lanes::<S, 1>(&mut rows);
            merge_rows(&mut rows);
            store(rows, block);
        }
    }
    for block in blocks {
        store(interleave(interleave(interleave(load(simd, block)))), block);
    }
}

/// Compares each block with the one whose index differs in `bits`, end to end if `MIRRORED`.
#[inline(always)]
fn compare_blocks<S: Simd, const MIRRORED: bool>(
    simd: S,
    blocks: &mut [[u32; BLOCK]],
    bits: usize,
) {
    for second in (1..blocks.len()).filter(|&second| second ^ bits < second) {
        let (mut low, mut high) = (load(simd, &blocks[second ^ bits]), load(simd, &blocks[second]));
        for row in 0..8 {
            if MIRRORED {
                let (least, most) = min_max(low[row], shuffle(high[7 - row], 7));
                (low[row], high[7 - row]) = (least, shuffle(most, 7));
            } else {
                (low[row], high[row]) = min_max(low[row], high[row]);
            }
        }
        store(low, &mut blocks[second ^ bits]);
        store(high, &mut blocks[second]);
    }
}

/// Compares each run of `LANES` lanes with itself, end to end.
#[inline(always)]
fn mirror_lanes<S: Simd, const LANES: usize>(rows: &mut Rows<S>) {
    for row in 0..4 {
        let (least, most) = min_max(rows[row], shuffle(rows[7 - row], LANES - 1));
        rows[row] = blend(least, most, LANES / 2);
        rows[7 - row] = shuffle(blend(most, least, LANES / 2), LANES - 1);
    }
}

/// Compares the lanes that are `APART`.
#[inline(always)]
fn merge_lanes<S: Simd, const APART: usize>(rows: &mut Rows<S>) {
    for row in rows {
        *row = order_lanes(*row, APART);
    }
}

/// Puts the lower first of each two lanes whose indices differ in `bits`.
#[inline(always)]
fn order_lanes<S: Simd>(row: i32x8<S>, bits: usize) -> i32x8<S> {
    let (least, most) = min_max(row, shuffle(row, bits));
    blend(least, most, 1 << bits.ilog2())
}

/// Sorts each lane, given that it is bitonic.
#[inline(always)]
fn merge_rows<S: Simd>(rows: &mut Rows<S>) {
    order_rows!(rows: 0 4, 1 5, 2 6, 3 7, 0 2, 1 3, 4 6, 5 7, 0 1, 2 3, 4 5, 6 7);
}

/// Three of these transpose a block.
#[inline(always)]
fn interleave<S: Simd>(rows: Rows<S>) -> Rows<S> {
    let mut mixed = rows;
    for row in 0..4 {
        (mixed[2 * row], mixed[2 * row + 1]) = rows[row].interleave(rows[row + 4]);
    }
    mixed
}

#[inline(always)]
fn min_max<S: Simd>(a: i32x8<S>, b: i32x8<S>) -> (i32x8<S>, i32x8<S>) {
    (a.min(b), a.max(b))
}

/// Swaps the lanes whose indices differ in `bits`.
#[inline(always)]
fn shuffle<S: Simd>(row: i32x8<S>, bits: usize) -> i32x8<S> {
    i32x8::from_fn(row.token(), |lane| row[lane ^ bits])
}

/// Takes from `high` the lanes whose index has `bit`.
#[inline(always)]
fn blend<S: Simd>(low: i32x8<S>, high: i32x8<S>, bit: usize) -> i32x8<S> {
    (lanes(low.token()) & bit as i32).simd_eq(0).select(low, high)
}

#[inline(always)]
fn lanes<S: Simd>(simd: S) -> i32x8<S> {
    i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

#[inline(always)]
fn load<S: Simd>(simd: S, block: &[u32; BLOCK]) -> Rows<S> {
    let mut rows = [i32x8::splat(simd, 0); 8];
    for (row, slots) in rows.iter_mut().zip(block.as_chunks().0) {
        *row = u32x8::load_array_ref(simd, slots).bitcast();
    }
    rows
}

#[inline(always)]
fn store<S: Simd>(rows: Rows<S>, block: &mut [u32; BLOCK]) {
    for (row, slots) in rows.iter().zip(block.as_chunks_mut().0) {
        row.bitcast::<u32x8<S>>().store_array(slots);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::simd::same_on_every_instruction_set;

    #[test]
    fn every_length_is_sorted() {
        for len in 0..=5 * BLOCK {
            let slot = |nth: usize| ((nth + 7 * len) as u32).wrapping_mul(0x9e37_79b1) % (1 << 29);
            let slots: Vec<_> = (0..5 * BLOCK).map(slot).collect();
            let sorted = same_on_every_instruction_set(|| {
                let mut slots = slots.clone();
                sort_slots(&mut slots, len);
                slots[..len].to_vec()
            });
            let mut expected = slots[..len].to_vec();
            expected.sort();
            assert_eq!(sorted, expected);
        }
    }
}
