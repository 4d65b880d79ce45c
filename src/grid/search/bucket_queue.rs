//! A bucket queue, as in Dial's algorithm: a priority queue for distances that only rise.
//!
//! A bucket is normally no wider than the cheapest step, so no sector in it can improve on another in
//! it, and the distances come out right with no order within it.

use crate::support::memory::bytes;

const MAX_BUCKETS: usize = 1024;

/// A ring of buckets by distance, which is long enough for the dearest step.
#[derive(Default)]
pub(super) struct BucketQueue<N> {
    buckets: Vec<Vec<(N, f64)>>,
    /// One less than the length of the ring, which is a power of two.
    mask: usize,
    buckets_per_unit: f64,
    /// The bucket that is being emptied, and how far that has come.
    current: usize,
    taken: usize,
    len: usize,
}

impl<N: Copy> BucketQueue<N> {
    /// Shows `visit` what was left. It takes time only for the buckets that are in use.
    #[inline]
    pub fn clear(&mut self, mut visit: impl FnMut(N)) {
        let mut left = self.len + self.taken;
        while left > 0 {
            let bucket = &mut self.buckets[self.current];
            left -= bucket.len();
            bucket.iter().for_each(|&(node, _)| visit(node));
            bucket.clear();
            self.current = (self.current + 1) & self.mask;
        }
        (self.current, self.taken, self.len) = (0, 0, 0);
    }

    /// The queue is clear. With very oblong sectors a bucket is wider than the cheapest step. Without
    /// an order some sectors are then improved more than once, and the result is the same.
    #[inline]
    pub fn set_steps(&mut self, cheapest: f64, dearest: f64) {
        self.buckets_per_unit = cheapest.max(dearest / (MAX_BUCKETS - 4) as f64).recip();
        let len = ((dearest * self.buckets_per_unit) as usize + 3).next_power_of_two();
        self.buckets.resize_with(self.buckets.len().max(len), Vec::new);
        self.mask = len - 1;
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.buckets) + self.buckets.iter().map(bytes).sum::<usize>()
    }

    #[inline(always)]
    fn bucket_of(&self, distance: f64) -> usize {
        (distance * self.buckets_per_unit) as i64 as usize & self.mask
    }

    /// The distance is within the dearest step of the last one that was taken.
    #[inline(always)]
    pub fn push(&mut self, node: N, distance: f64) {
        let bucket = self.bucket_of(distance);
        self.buckets[bucket].push((node, distance));
        self.len += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(N, f64)> {
        self.len = self.len.checked_sub(1)?;
        while self.taken == self.buckets[self.current].len() {
            self.buckets[self.current].clear();
            (self.current, self.taken) = ((self.current + 1) & self.mask, 0);
        }
        self.taken += 1;
        Some(self.buckets[self.current][self.taken - 1])
    }

    /// Whether a distance belongs in the current bucket or the one after it.
    #[inline(always)]
    pub fn is_next(&self, distance: f64) -> bool {
        self.bucket_of(distance).wrapping_sub(self.current) & self.mask <= 1
    }

    /// Takes all of those two buckets, for a caller that never pops.
    #[inline(always)]
    pub fn pop_next(&mut self, mut visit: impl FnMut((N, f64))) {
        for bucket in [self.current, (self.current + 1) & self.mask] {
            let bucket = &mut self.buckets[bucket];
            self.len -= bucket.len();
            bucket.iter().for_each(|&entry| visit(entry));
            bucket.clear();
        }
    }

    /// Turns the ring until the next bucket is in use. False if none is.
    #[inline(always)]
    pub fn skip_empty(&mut self) -> bool {
        while self.len > 0 && self.buckets[(self.current + 1) & self.mask].is_empty() {
            self.current = (self.current + 1) & self.mask;
        }
        self.len > 0
    }

    /// Turns the ring to a distance, when nothing nearer is queued and none was popped.
    #[inline(always)]
    pub fn turn_to(&mut self, distance: f64) {
        self.current = self.bucket_of(distance);
    }
}
