//! What a search does with the bodies that it meets.

use super::Store;
use super::gauge::{AlongRay, Gauge};
use crate::geometry::Path;
use crate::support::lanes::{self, Lanes};
use crate::support::order::take_least;
use crate::support::simd::MAX_LANES;
use crate::{Body, Hit};
use fearless_simd::prelude::*;

pub(super) trait Judge<S: Simd> {
    type Verdict;

    /// The limit before any body was considered.
    fn range(&self) -> f32;

    fn consider(&mut self, lanes: &Lanes<S>, wanted: S::mask32s);

    /// No body further away than this can change the verdict.
    fn limit(&mut self) -> f32;

    /// Follows a call of [`Self::limit`].
    fn verdict(self) -> Self::Verdict;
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
}

impl<S: Simd> Judge<S> for Nearest<S> {
    type Verdict = Option<Hit<u32>>;

    #[inline(always)]
    fn range(&self) -> f32 {
        self.limit
    }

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
        // Distances are not negative, so their bits sort as they do, and integers compare sooner.
        self.limit = f32::from_bits(self.distances.bitcast::<S::u32s>().reduce_min());
        self.limit
    }

    #[inline(always)]
    fn verdict(self) -> Option<Hit<u32>> {
        let nobody = S::u32s::splat(self.tags.token(), NOBODY);
        let id = self.distances.simd_eq(self.limit).select(self.tags, nobody).reduce_min();
        (id != NOBODY).then_some(Hit { id, distance: self.limit })
    }
}

/// Offers each body that is within the limit, for a caller's filter to decide on.
pub(super) struct Offering<'a, M> {
    pub measure: M,
    pub limit: f32,
    pub offer: Offer<'a>,
}

pub(super) trait Measure {
    /// A distance that each body is not below, and whether it may count at all.
    fn bounds<S: Simd>(&self, lanes: &Lanes<S>) -> (S::f32s, S::mask32s);

    fn distance(&self, tag: u32, bound: f32) -> Option<f32>;
}

impl Measure for [f32; 2] {
    #[inline(always)]
    fn bounds<S: Simd>(&self, lanes: &Lanes<S>) -> (S::f32s, S::mask32s) {
        (lanes.distances_to(*self), S::mask32s::splat(lanes.x.token(), true))
    }

    #[inline(always)]
    fn distance(&self, _: u32, bound: f32) -> Option<f32> {
        Some(bound)
    }
}

/// SIMD culls, and the scalar cast decides.
pub(super) struct Cast<'a, M> {
    pub store: &'a M,
    pub path: &'a Path<2>,
    pub gauge: &'a AlongRay,
}

impl<M: Store> Measure for Cast<'_, M> {
    #[inline(always)]
    fn bounds<S: Simd>(&self, lanes: &Lanes<S>) -> (S::f32s, S::mask32s) {
        self.gauge.bounds([lanes.x, lanes.y], None, lanes.radius)
    }

    #[inline(never)]
    fn distance(&self, tag: u32, _: f32) -> Option<f32> {
        self.path.cast(Body::from_words(self.store.body(tag)).into())
    }
}

/// Bodies that may be within the limit. They wait, so that the closest can be measured first and
/// the rest seldom need to be.
const WAITING: usize = 48;

pub(super) struct Offerer<'a, M> {
    offering: Offering<'a, M>,
    bounds: [f32; WAITING],
    tags: [u32; WAITING],
    len: usize,
}

impl<'a, M: Measure> Offering<'a, M> {
    #[inline(always)]
    pub fn judge(self) -> Offerer<'a, M> {
        Offerer { offering: self, bounds: [0.0; WAITING], tags: [0; WAITING], len: 0 }
    }
}

impl<M: Measure> Offerer<'_, M> {
    #[inline(never)]
    fn settle(&mut self) {
        let Offering { measure, limit, offer } = &mut self.offering;
        let len = std::mem::take(&mut self.len);
        let bounds = &mut self.bounds[..len];
        while let Some((place, bound)) = take_least(bounds, *limit) {
            let id = self.tags[place];
            if let Some(distance) = measure.distance(id, bound).filter(|distance| distance <= limit)
            {
                *limit = offer(Hit { id, distance }).min(*limit);
            }
        }
    }
}

impl<S: Simd, M: Measure> Judge<S> for Offerer<'_, M> {
    type Verdict = ();

    #[inline(always)]
    fn range(&self) -> f32 {
        self.offering.limit
    }

    #[inline(always)]
    fn consider(&mut self, lanes: &Lanes<S>, wanted: S::mask32s) {
        let (bounds, reachable) = self.offering.measure.bounds(lanes);
        let kept = wanted & reachable & bounds.simd_le(self.offering.limit);
        lanes::store(bounds.compress(kept), &mut self.bounds, self.len);
        lanes::store(lanes.tags.compress(kept), &mut self.tags, self.len);
        self.len += lanes::count::<S>(kept);
        if self.len > WAITING - MAX_LANES {
            self.settle();
        }
    }

    #[inline(always)]
    fn limit(&mut self) -> f32 {
        if self.len > 0 {
            self.settle();
        }
        self.offering.limit
    }

    #[inline(always)]
    fn verdict(self) {}
}
