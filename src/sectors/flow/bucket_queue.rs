//! A bucket queue, as in Dial's algorithm: a priority queue for distances that only rise.

use crate::support::memory::bytes;

const MAX_BUCKETS: usize = 1024;

/// A ring of buckets by distance, which is long enough for the dearest step.
#[derive(Default)]
pub(super) struct BucketQueue {
    buckets: Vec<Vec<(u32, f64)>>,
    /// One less than the length of the ring, which is a power of two.
    mask: usize,
    buckets_per_unit: f64,
    /// The bucket that is being emptied, and how far that has come.
    current: usize,
    taken: usize,
    len: usize,
}

impl BucketQueue {
    /// With very oblong sectors a bucket is wider than the cheapest step. Some sectors are then
    /// improved more than once, and the result is the same.
    pub fn reset(&mut self, cheapest_step: f64, dearest_step: f64) {
        self.buckets_per_unit = cheapest_step.max(dearest_step / (MAX_BUCKETS - 4) as f64).recip();
        let len = ((dearest_step * self.buckets_per_unit) as usize + 3).next_power_of_two();
        self.buckets.resize_with(self.buckets.len().max(len), Vec::new);
        self.buckets.iter_mut().for_each(Vec::clear);
        (self.mask, self.current, self.taken, self.len) = (len - 1, 0, 0, 0);
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.buckets) + self.buckets.iter().map(bytes).sum::<usize>()
    }

    #[inline(always)]
    pub fn push(&mut self, index: u32, distance: f64) {
        let bucket = (distance * self.buckets_per_unit) as i64 as usize & self.mask;
        self.buckets[bucket].push((index, distance));
        self.len += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u32, f64)> {
        self.len = self.len.checked_sub(1)?;
        while self.taken == self.buckets[self.current].len() {
            self.buckets[self.current].clear();
            (self.current, self.taken) = ((self.current + 1) & self.mask, 0);
        }
        self.taken += 1;
        Some(self.buckets[self.current][self.taken - 1])
    }
}
