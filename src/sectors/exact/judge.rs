//! What a search does with the bodies that it meets.

use super::Store;
use super::gauge::{AlongRay, Gauge};
use crate::geometry::Path;
use crate::support::bits::ones;
use crate::support::lanes::Lanes;
use crate::{Body, Hit};
use fearless_simd::prelude::*;

pub(super) trait Judge<S: Simd> {
    fn consider(&mut self, lanes: &Lanes<S>, wanted: S::mask32s);

    /// No body further away than this can change the outcome. A search ends with this call.
    fn limit(&mut self) -> f32;
}

/// Takes a body that is within the limit, and returns the new limit.
pub(super) type Offer<'a> = &'a mut dyn FnMut(Hit<u32>) -> f32;

/// Finds the nearest body with no branch: each lane keeps its own best.
pub(super) struct Nearest<S: Simd> {
    point: [f32; 2],
    distances: S::f32s,
    tags: S::u32s,
    limit: f32,
}

const NOBODY: u32 = u32::MAX;

impl<S: Simd> Nearest<S> {
    #[inline(always)]
    pub fn new(simd: S, point: [f32; 2], range: f32) -> Self {
        let (distances, tags) = (S::f32s::splat(simd, range), S::u32s::splat(simd, NOBODY));
        Self { point, distances, tags, limit: range }
    }

    #[inline(always)]
    pub fn winner(&self) -> Option<Hit<u32>> {
        let nobody = S::u32s::splat(self.tags.token(), NOBODY);
        let id = self.distances.simd_eq(self.limit).select(self.tags, nobody).reduce_min();
        (id != NOBODY).then_some(Hit { id, distance: self.limit })
    }
}

impl<S: Simd> Judge<S> for Nearest<S> {
    #[inline(always)]
    fn consider(&mut self, lanes: &Lanes<S>, wanted: S::mask32s) {
        let distances = lanes.distances_to(self.point);
        let wins_tie = distances.simd_eq(self.distances) & lanes.tags.simd_lt(self.tags);
        let better = wanted & (distances.simd_lt(self.distances) | wins_tie);
        self.distances = better.select(distances, self.distances);
        self.tags = better.select(lanes.tags, self.tags);
    }

    #[inline(always)]
    fn limit(&mut self) -> f32 {
        self.limit = self.distances.reduce_min();
        self.limit
    }
}

/// Offers each body that is within the limit of a point.
pub(super) struct NearPoint<'a> {
    pub point: [f32; 2],
    pub limit: f32,
    pub offer: Offer<'a>,
}

impl<S: Simd> Judge<S> for NearPoint<'_> {
    #[inline(always)]
    fn consider(&mut self, lanes: &Lanes<S>, wanted: S::mask32s) {
        let distances = lanes.distances_to(self.point);
        for lane in ones((wanted & distances.simd_le(self.limit)).to_bitmask()) {
            let hit = Hit { id: lanes.tags.as_slice()[lane], distance: distances.as_slice()[lane] };
            if hit.distance <= self.limit {
                self.limit = (self.offer)(hit).min(self.limit);
            }
        }
    }

    #[inline(always)]
    fn limit(&mut self) -> f32 {
        self.limit
    }
}

/// Offers each body that a ray hits within the limit. SIMD culls, and the scalar cast decides.
pub(super) struct OnRay<'a, M> {
    pub store: &'a M,
    pub path: &'a Path<2>,
    pub gauge: &'a AlongRay,
    pub limit: f32,
    pub offer: Offer<'a>,
}

impl<S: Simd, M: Store> Judge<S> for OnRay<'_, M> {
    #[inline(always)]
    fn consider(&mut self, lanes: &Lanes<S>, wanted: S::mask32s) {
        let zero = S::f32s::splat(lanes.x.token(), 0.0);
        let (bounds, reachable) = self.gauge.bounds([lanes.x, lanes.y], [zero; 2], lanes.radius);
        for lane in ones((wanted & reachable & bounds.simd_le(self.limit)).to_bitmask()) {
            if bounds.as_slice()[lane] <= self.limit {
                let id = lanes.tags.as_slice()[lane];
                let distance = self.path.cast(Body::from_words(self.store.body(id)).into());
                if let Some(distance) = distance.filter(|&distance| distance <= self.limit) {
                    self.limit = (self.offer)(Hit { id, distance }).min(self.limit);
                }
            }
        }
    }

    #[inline(always)]
    fn limit(&mut self) -> f32 {
        self.limit
    }
}

/// The closest hit so far that a filter accepts.
pub(crate) struct Shortlist<Id>(pub Option<Hit<Id>>);

impl<Id: Copy + Ord> Shortlist<Id> {
    /// Asks the filter only about a hit that would win.
    #[inline]
    pub fn offer(&mut self, hit: Hit<Id>, accept: impl FnOnce(Id) -> bool) -> f32 {
        let wins = self.0.is_none_or(|best| (hit.distance, hit.id) < (best.distance, best.id));
        if wins && accept(hit.id) {
            self.0 = Some(hit);
        }
        self.0.map_or(f32::INFINITY, |best| best.distance)
    }
}
