//! A stable counting sort of indices by small keys, in buffers that are reused.

use super::memory::{bytes, reusing_clone, set_len};
use super::simd::MAX_LANES;
use super::work;

/// Keys are read this many at a time, ahead of their writes. A read may have to wait until the
/// address of every earlier write is known, and here those addresses come from reads.
const BATCH: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct CountingSort {
    /// The input: a key for each item, and [`MAX_LANES`] of padding.
    pub keys: Vec<u32>,
    /// The output: the items' indices, by key and then rising. Padded likewise.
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

    /// Keys are at most `last_key`. Only indices move, since gathering the items afterwards is
    /// quicker than scattering them.
    pub fn sort(&mut self, last_key: usize) {
        self.sort_values(last_key, 0..);
    }

    /// [`Self::sort`], which puts these values in `order` instead of the indices.
    #[inline(always)]
    pub fn sort_values(&mut self, last_key: usize, mut values: impl Iterator<Item = u32>) {
        work::add(self.keys.len() + last_key);
        self.starts.clear();
        set_len(&mut self.starts, last_key + 3);
        let (keys, order) = (&self.keys[..self.keys.len() - MAX_LANES], &mut self.order[..]);
        let counts = &mut self.starts[2..];
        let (batches, rest) = keys.as_chunks::<BATCH>();
        for &batch in batches {
            batch.into_iter().for_each(|key| counts[key as usize] += 1);
        }
        rest.iter().for_each(|&key| counts[key as usize] += 1);
        let mut total = 0;
        for count in counts {
            total += *count;
            *count = total;
        }
        // `starts[key + 1]` serves as the key's write cursor, and so ends as the next key's start.
        let next = &mut self.starts[1..];
        let mut take_place = |key: u32| {
            next[key as usize] += 1;
            next[key as usize] - 1
        };
        for mut places in batches.iter().copied() {
            places.iter_mut().for_each(|place| *place = take_place(*place));
            for place in places {
                order[place as usize] = values.next().unwrap_or_default();
            }
        }
        for (&key, value) in rest.iter().zip(values) {
            order[take_place(key) as usize] = value;
        }
    }

    /// The part of `order` that has the keys `first..=last`.
    #[inline(always)]
    pub fn run(&self, first: usize, last: usize) -> std::ops::Range<usize> {
        self.starts[first] as usize..self.starts[last + 1] as usize
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.keys) + bytes(&self.order) + bytes(&self.starts)
    }
}

/// A comparison sort, for keys that are too large to count. Each use of `sort_unstable` compiles a
/// large copy of it, so callers pack what they sort into these numbers and share this one.
#[inline(never)]
pub(crate) fn sort_keys(keys: &mut [u64]) {
    keys.sort_unstable();
}
