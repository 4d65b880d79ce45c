//! An iterator over slots that are found a buffer at a time.

use crate::broadphase::algorithms::SearchBuffer;

pub(super) struct Batches<F, const LEN: usize> {
    /// Replaces the buffer's contents, or gives `None` when the search is over.
    refill: F,
    found: SearchBuffer<[u32; LEN]>,
    next: usize,
}

impl<F, const LEN: usize> Batches<F, LEN> {
    #[inline(always)]
    pub fn new(refill: F) -> Self {
        Self { refill, found: SearchBuffer { slots: [0; LEN], len: 0, tests: 0 }, next: 0 }
    }
}

impl<F: FnMut(&mut SearchBuffer) -> Option<()>, const LEN: usize> Iterator for Batches<F, LEN> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        while self.next == self.found.len {
            (self.refill)(&mut self.found)?;
            self.next = 0;
        }
        self.next += 1;
        Some(self.found.slots[self.next - 1])
    }

    /// A plain loop over each buffer, in which the caller's cache misses overlap.
    #[inline(always)]
    fn fold<B, G: FnMut(B, u32) -> B>(mut self, mut total: B, mut add: G) -> B {
        loop {
            for &slot in &self.found.slots[self.next..self.found.len] {
                total = add(total, slot);
            }
            self.next = 0;
            if (self.refill)(&mut self.found).is_none() {
                return total;
            }
        }
    }
}
