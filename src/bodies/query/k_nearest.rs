//! Finding a few nearest bodies with a rank sort: each candidate counts those that are nearer. That
//! takes no branch which depends on a distance, as a heap or a quicksort would.

use super::collector::Collector;
use crate::geometry::{BodyLanes, Hit};
use crate::support::simd::{MAX_LANES, count, load, store, with_chosen_simd};
use fearless_simd::prelude::*;

/// A rank sort is quadratic, so it is for short lists only.
const MAX_K: usize = 32;

const CAPACITY: usize = 64;

/// Candidates for the nearest bodies. When a search has ended, they are the result, in order.
pub(crate) struct NearestList {
    distances: [f32; CAPACITY + MAX_LANES],
    indices: [u32; CAPACITY + MAX_LANES],
    pub len: usize,
}

impl NearestList {
    #[inline(always)]
    pub fn new() -> Self {
        Self { distances: [0.0; _], indices: [0; _], len: 0 }
    }

    #[inline(always)]
    pub fn can_hold(k: usize) -> bool {
        (1..=MAX_K).contains(&k)
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn hits(&self) -> impl DoubleEndedIterator<Item = Hit<u32>> {
        let candidates = self.indices[..self.len].iter().zip(&self.distances);
        candidates.map(|(&id, &distance)| Hit { id, distance })
    }

    /// Adds a candidate, if it is in range.
    #[inline(always)]
    pub fn push_within(&mut self, index: u32, distance: f32, range: f32) {
        (self.indices[self.len], self.distances[self.len]) = (index, distance);
        self.len += usize::from(distance <= range);
    }

    /// Sorts the candidates, and keeps the first `k`.
    #[inline(never)]
    pub fn keep_nearest<S: Simd>(&mut self, simd: S, k: usize) {
        with_chosen_simd!(simd, {
            let Self { distances, indices, len } = *self;
            let mut ranks = [0; CAPACITY + MAX_LANES];
            for at in (0..len).step_by(BodyLanes::<S>::LEN) {
                let own: S::f32s = load(simd, &distances, at);
                let own_indices: S::u32s = load(simd, &indices, at);
                let mut rank = S::u32s::splat(simd, 0);
                for (&distance, &index) in distances[..len].iter().zip(&indices) {
                    let loses_tie = own.simd_eq(distance) & own_indices.simd_gt(index);
                    rank = (own.simd_gt(distance) | loses_tie).select(rank + 1, rank);
                }
                store(rank, &mut ranks, at);
            }
            for (at, &rank) in ranks[..len].iter().enumerate() {
                self.distances[rank as usize % CAPACITY] = distances[at];
                self.indices[rank as usize % CAPACITY] = indices[at];
            }
            self.len = len.min(k);
        });
    }
}

pub(super) struct KNearestCollector<'a, S: Simd> {
    simd: S,
    point: [f32; 2],
    k: usize,
    limit: f32,
    list: &'a mut NearestList,
    /// The list's length, which is kept here so that it can stay in a register.
    len: usize,
}

impl<'a, S: Simd> KNearestCollector<'a, S> {
    /// `list` is empty, and [can hold](NearestList::can_hold) `k`.
    #[inline(always)]
    pub fn new(simd: S, point: [f32; 2], k: usize, range: f32, list: &'a mut NearestList) -> Self {
        Self { simd, point, k, limit: range, list, len: 0 }
    }
}

impl<S: Simd> Collector<S> for KNearestCollector<'_, S> {
    #[inline(always)]
    fn add(&mut self, bodies: &BodyLanes<S>, wanted: S::mask32s) {
        let distances = bodies.distances_to(self.point);
        let kept = wanted & distances.simd_le(self.limit);
        store(distances.compress(kept), &mut self.list.distances, self.len % CAPACITY);
        store(bodies.indices.compress(kept), &mut self.list.indices, self.len % CAPACITY);
        self.len += count::<S>(kept);
        // In a crowd, an early sort lowers the limit, and so keeps the later ones short.
        if self.len > (2 * self.k + 8).min(CAPACITY - MAX_LANES) {
            self.update_limit();
        }
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn update_limit(&mut self) -> f32 {
        if self.len > self.list.len {
            self.list.len = self.len;
            self.list.keep_nearest(self.simd, self.k);
            self.len = self.list.len;
            if self.len == self.k {
                self.limit = self.list.distances[self.len - 1];
            }
        }
        self.limit
    }
}
