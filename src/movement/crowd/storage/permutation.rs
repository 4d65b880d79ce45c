//! Putting a column in the order that a sort has found.

use super::columns::Words;
use super::strips::READ_AHEAD;
use crate::support::simd::prefetch;
use crate::support::threads::run_parts;
use bytemuck::Pod;

/// Whole columns change places with the spare one, which saves copying them back.
#[inline(always)]
pub(super) fn permute<T: Pod>(
    column: &mut Vec<T>,
    base: usize,
    keys: &[u64],
    spare: &mut Vec<Words>,
    threads: usize,
) {
    let mut words = bytemuck::cast_vec(std::mem::take(column));
    permute_words(&mut words, base, keys, spare, threads);
    *column = bytemuck::cast_vec(words);
}

fn permute_words(
    column: &mut Vec<Words>,
    base: usize,
    keys: &[u64],
    spare: &mut Vec<Words>,
    threads: usize,
) {
    if spare.capacity() < column.capacity() {
        *spare = Vec::with_capacity(column.capacity());
    }
    spare.resize(spare.len().max(keys.len()), [0; 4]);
    let (old, share) = (&column[base..], keys.len().div_ceil(threads).max(1));
    run_parts(threads, spare.chunks_mut(share).zip(keys.chunks(share)), |(new, keys)| {
        for (new, keys) in new.chunks_mut(16).zip(keys.chunks(16)) {
            (0..4).for_each(|line| prefetch(old, keys[0] as u32 as usize + READ_AHEAD + 4 * line));
            new.iter_mut().zip(keys).for_each(|(new, &key)| *new = old[key as u32 as usize]);
        }
    });
    if base == 0 && spare.capacity() == column.capacity() {
        std::mem::swap(column, spare);
    } else {
        column[base..][..keys.len()].copy_from_slice(&spare[..keys.len()]);
    }
    column.truncate(base + keys.len());
}
