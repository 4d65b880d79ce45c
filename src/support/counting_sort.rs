//! Sorting places by small keys, in buffers that are reused.

use super::bytes::bytes;
use super::simd::MAX_LANES;
use crate::support::reuse::reusing_clone;

#[derive(Debug, Default)]
pub(crate) struct CountingSort {
    /// The input: a key for each place. Padded.
    pub keys: Vec<u32>,
    /// The places, by key and then rising. Padded.
    pub order: Vec<u32>,
    /// Where each key starts in `order`, and then where the last one ends.
    pub starts: Vec<u32>,
}

reusing_clone!([] CountingSort { order, starts } scratch { keys });

impl CountingSort {
    /// Makes room for `len` keys, for the caller to write.
    pub fn set_len(&mut self, len: usize) {
        set_len(&mut self.keys, len + MAX_LANES);
        set_len(&mut self.order, len + MAX_LANES);
    }

    /// Keys are at most `last_key`. Only the places move: gathering the rest afterwards is quicker
    /// than scattering it.
    pub fn sort(&mut self, last_key: usize) {
        self.sort_values(last_key, 0..);
    }

    /// [`Self::sort`], with a value in place of each place.
    #[inline(always)]
    pub fn sort_values(&mut self, last_key: usize, values: impl Iterator<Item = u32>) {
        self.starts.clear();
        set_len(&mut self.starts, last_key + 3);
        let (keys, order) = (&self.keys[..self.keys.len() - MAX_LANES], &mut self.order[..]);
        let counts = &mut self.starts[2..];
        for &key in keys {
            counts[key as usize] += 1;
        }
        let mut total = 0;
        for count in counts {
            total += *count;
            *count = total;
        }
        // Each start is read one place late, and ends up as the start of the next key.
        let next = &mut self.starts[1..];
        for (&key, value) in keys.iter().zip(values) {
            let next = &mut next[key as usize];
            order[*next as usize] = value;
            *next += 1;
        }
    }

    /// The places in `order` of the keys `first..=last`.
    #[inline(always)]
    pub fn run(&self, first: usize, last: usize) -> std::ops::Range<usize> {
        self.starts[first] as usize..self.starts[last + 1] as usize
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.keys) + bytes(&self.order) + bytes(&self.starts)
    }
}

/// Grows by an eighth, where `Vec` would double, for arrays that are most of a layer's memory.
pub(crate) fn make_room<T>(values: &mut Vec<T>, len: usize) {
    if len > values.capacity() {
        let grown = values.capacity() + values.capacity() / 8;
        // The constant spares a short array from growing for every few items.
        values.reserve_exact(len.max(grown) + 128 - values.len());
    }
}

/// The contents are left over, to be written again.
pub(crate) fn set_len<T: Copy + Default>(values: &mut Vec<T>, len: usize) {
    make_room(values, len);
    values.resize(len, T::default());
}
