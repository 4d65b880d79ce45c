//! A buffer between a kernel that finds pairs and the closure that takes them. The kernel writes
//! without a branch for each pair, and the closure runs over hundreds at a time.

use super::simd::{MAX_LANES, store};
use fearless_simd::prelude::*;

/// Takes the first and the second numbers of some pairs, as slices of one length.
pub(crate) type PairSink<'a> = &'a mut dyn FnMut(&[u32], &[u32]);

const CAPACITY: usize = 512;

pub(crate) struct PairBuffer<'a> {
    columns: [[u32; CAPACITY + MAX_LANES]; 2],
    sink: PairSink<'a>,
}

impl<'a> PairBuffer<'a> {
    #[inline(always)]
    pub fn new(sink: PairSink<'a>) -> Self {
        Self { columns: [[0; CAPACITY + MAX_LANES]; 2], sink }
    }

    /// The writer holds the length, so that the compiler can keep it in a register.
    #[inline(always)]
    pub fn writer(&mut self) -> PairWriter<'_, 'a> {
        PairWriter { buffer: self, len: 0 }
    }

    #[cold]
    #[inline(never)]
    fn send(&mut self, len: usize) {
        (self.sink)(&self.columns[0][..len], &self.columns[1][..len]);
    }
}

pub(crate) struct PairWriter<'a, 'b> {
    buffer: &'a mut PairBuffer<'b>,
    len: usize,
}

impl PairWriter<'_, '_> {
    /// Adds the first `count` lanes.
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, first: S::u32s, second: S::u32s, count: usize) {
        store(first, &mut self.buffer.columns[0], self.len % CAPACITY);
        store(second, &mut self.buffer.columns[1], self.len % CAPACITY);
        self.advance(count);
    }

    #[inline(always)]
    pub fn push(&mut self, first: u32, second: u32) {
        self.buffer.columns[0][self.len % CAPACITY] = first;
        self.buffer.columns[1][self.len % CAPACITY] = second;
        self.advance(1);
    }

    #[inline(always)]
    fn advance(&mut self, count: usize) {
        self.len += count;
        if self.len >= CAPACITY {
            self.flush();
        }
    }

    #[inline(always)]
    pub fn flush(&mut self) {
        self.buffer.send(std::mem::take(&mut self.len));
    }
}
