//! Steps to the 8 neighbours, in an array of rows that has a rim. They come in the order of
//! [`NEIGHBOUR_OFFSETS`].

use super::coord::NEIGHBOUR_OFFSETS;
use crate::support::vector::per_axis;

/// How far each step goes in an array with this many items to a row.
#[inline(always)]
pub(crate) fn neighbour_strides(row: usize) -> [isize; 8] {
    per_axis(|way| {
        NEIGHBOUR_OFFSETS[way][0] as isize + NEIGHBOUR_OFFSETS[way][1] as isize * row as isize
    })
}

/// The neighbours of an item that is not on the rim.
#[inline(always)]
pub(crate) fn around<T: Copy>(values: &[T], index: usize, row: usize) -> [T; 8] {
    let three = |middle: usize| &values[middle - 1..][..3];
    let (below, own, above) = (three(index - row), three(index), three(index + row));
    [own[2], above[1], own[0], below[1], above[2], above[0], below[0], below[2]]
}

/// Takes a bit for each neighbour that is open, and drops the diagonal ones that lack an open
/// neighbour on either side.
#[inline(always)]
pub(crate) fn without_corner_cuts(open: u64) -> u64 {
    let sides = open & 0x0f;
    open & (0x0f | (sides & (sides >> 1 | sides << 3)) << 4)
}
