//! Kernels write their results here without branches, and the caller's closure then runs over them.

use crate::support::lanes;
use crate::support::simd::MAX_LANES;
use fearless_simd::prelude::*;

/// Takes two columns of equal length.
pub(crate) type Deliver<'a> = &'a mut dyn FnMut(&[u32], &[u32]);

const ROWS: usize = 512;

pub(crate) struct Outbox<'a> {
    columns: [[u32; ROWS + MAX_LANES]; 2],
    deliver: Deliver<'a>,
}

impl<'a> Outbox<'a> {
    #[inline(always)]
    pub fn new(deliver: Deliver<'a>) -> Self {
        Self { columns: [[0; ROWS + MAX_LANES]; 2], deliver }
    }

    /// The count of rows is kept apart, so that it can live in a register.
    #[inline(always)]
    pub fn writer(&mut self) -> Writer<'_, 'a> {
        Writer { outbox: self, len: 0 }
    }

    #[cold]
    #[inline(never)]
    fn deliver(&mut self, len: usize) {
        (self.deliver)(&self.columns[0][..len], &self.columns[1][..len]);
    }
}

pub(crate) struct Writer<'a, 'b> {
    outbox: &'a mut Outbox<'b>,
    len: usize,
}

impl Writer<'_, '_> {
    /// Adds the first `count` lanes.
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, first: S::u32s, second: S::u32s, count: usize) {
        lanes::store(first, &mut self.outbox.columns[0], self.len % ROWS);
        lanes::store(second, &mut self.outbox.columns[1], self.len % ROWS);
        self.advance(count);
    }

    #[inline(always)]
    pub fn push(&mut self, first: u32, second: u32) {
        self.outbox.columns[0][self.len % ROWS] = first;
        self.outbox.columns[1][self.len % ROWS] = second;
        self.advance(1);
    }

    #[inline(always)]
    fn advance(&mut self, count: usize) {
        self.len += count;
        if self.len >= ROWS {
            self.flush();
        }
    }

    #[inline(always)]
    pub fn flush(&mut self) {
        self.outbox.deliver(std::mem::take(&mut self.len));
    }
}
