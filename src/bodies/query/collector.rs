//! What a search does with the bodies that it finds.

use super::lower_bound::LowerBound;
use crate::bodies::index::MAX_SMALL_GROUP;
use crate::geometry::{Body, BodyLanes, Hit};
use crate::support::float::take_nearest;
use crate::support::simd::{MAX_LANES, compress, count, store};
use fearless_simd::prelude::*;

pub(super) trait Collector<S: Simd> {
    /// Takes the bodies in the `wanted` lanes.
    fn add(&mut self, bodies: &BodyLanes<S>, wanted: S::mask32s);

    /// No body further away than this can change the result.
    fn limit(&self) -> f32;

    /// Tightens the limit by the bodies so far, and returns it. A search ends with a call of this.
    fn update_limit(&mut self) -> f32;
}

/// Finds the nearest body with no branch: each lane keeps its own best.
pub(super) struct NearestCollector<S: Simd> {
    point: [f32; 2],
    distances: S::f32s,
    indices: S::u32s,
    limit: f32,
}

const NOBODY: u32 = u32::MAX;

impl<S: Simd> NearestCollector<S> {
    #[inline(always)]
    pub fn new(simd: S, point: [f32; 2], range: f32) -> Self {
        let (distances, indices) = (S::f32s::splat(simd, range), S::u32s::splat(simd, NOBODY));
        Self { point, distances, indices, limit: range }
    }

    /// The result, once the search has ended.
    #[inline(always)]
    pub fn nearest(self) -> Option<Hit<u32>> {
        let nobody = S::u32s::splat(self.indices.token(), NOBODY);
        let id = self.distances.simd_eq(self.limit).select(self.indices, nobody).reduce_min();
        (id != NOBODY).then_some(Hit { id, distance: self.limit })
    }
}

impl<S: Simd> Collector<S> for NearestCollector<S> {
    #[inline(always)]
    fn add(&mut self, bodies: &BodyLanes<S>, wanted: S::mask32s) {
        let distances = bodies.distances_to(self.point);
        let wins_tie = distances.simd_eq(self.distances) & bodies.indices.simd_lt(self.indices);
        let better = wanted & (distances.simd_lt(self.distances) | wins_tie);
        self.distances = better.select(distances, self.distances);
        self.indices = better.select(bodies.indices, self.indices);
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn update_limit(&mut self) -> f32 {
        // Distances are not negative, so their bits sort as they do, and integers compare sooner.
        self.limit = f32::from_bits(self.distances.bitcast::<S::u32s>().reduce_min());
        self.limit
    }
}

/// Writes the `kept` lanes side by side, from `at` on.
#[inline(always)]
fn keep<S: Simd>(values: S::f32s, kept: S::mask32s, buffer: &mut [f32], at: usize) {
    store(compress::<S>(values.bitcast(), kept).bitcast::<S::f32s>(), buffer, at);
}

/// Takes a body that is within the limit, and returns the new limit.
pub(crate) type HitCallback<'a> = &'a mut dyn FnMut(Hit<u32>) -> f32;

/// Room for all the bodies of small groups.
const CAPACITY: usize = MAX_SMALL_GROUP as usize;

/// Hands each body within the limit to a callback, for a caller's filter to decide on.
///
/// Candidates wait in a buffer and go out nearest first, so the limit soon rules out the rest. They
/// then need neither an exact test nor a call of the filter.
pub(super) struct CallbackCollector<'a, B> {
    bound: B,
    limit: f32,
    callback: HitCallback<'a>,
    bounds: [f32; CAPACITY],
    indices: [u32; CAPACITY],
    /// For the exact test, if there is one. To fetch a body by its index would miss the cache.
    x: [f32; CAPACITY],
    y: [f32; CAPACITY],
    radius: [f32; CAPACITY],
    len: usize,
}

impl<'a, B: LowerBound> CallbackCollector<'a, B> {
    #[inline(always)]
    pub fn new(bound: B, limit: f32, callback: HitCallback<'a>) -> Self {
        let [bounds, x, y, radius] = [[0.0; CAPACITY]; 4];
        Self { bound, limit, callback, bounds, indices: [0; _], x, y, radius, len: 0 }
    }

    /// Takes a body of a small group. Call [`Self::flush`] after the last.
    #[inline(always)]
    pub fn add_one(&mut self, index: u32, body: Body) {
        if let Some(distance) = self.bound.distance(body) {
            (self.bounds[self.len], self.indices[self.len]) = (distance.abs(), index);
            [self.x[self.len], self.y[self.len]] = body.position;
            self.radius[self.len] = body.radius;
            self.len += usize::from(distance <= self.limit);
        }
    }

    #[inline(never)]
    pub fn flush(&mut self) {
        let bounds = &mut self.bounds[..std::mem::take(&mut self.len)];
        while let Some((at, bound)) = take_nearest(bounds, self.limit) {
            let (id, body) =
                (self.indices[at], Body::new([self.x[at], self.y[at]], self.radius[at]));
            let distance = if B::IS_EXACT { Some(bound) } else { self.bound.distance(body) };
            if let Some(distance) = distance
                && distance <= self.limit
            {
                self.limit = (self.callback)(Hit { id, distance }).min(self.limit);
            }
        }
    }
}

impl<S: Simd, B: LowerBound> Collector<S> for CallbackCollector<'_, B> {
    #[inline(always)]
    fn add(&mut self, bodies: &BodyLanes<S>, wanted: S::mask32s) {
        let (bounds, may_count) = self.bound.for_bodies(bodies);
        let kept = wanted & may_count & bounds.simd_le(self.limit);
        keep::<S>(bounds, kept, &mut self.bounds, self.len);
        if !B::IS_EXACT {
            keep::<S>(bodies.x, kept, &mut self.x, self.len);
            keep::<S>(bodies.y, kept, &mut self.y, self.len);
            keep::<S>(bodies.radius, kept, &mut self.radius, self.len);
        }
        store(compress::<S>(bodies.indices, kept), &mut self.indices, self.len);
        self.len += count::<S>(kept);
        if self.len > CAPACITY - MAX_LANES {
            self.flush();
        }
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn update_limit(&mut self) -> f32 {
        if self.len > 0 {
            self.flush();
        }
        self.limit
    }
}
