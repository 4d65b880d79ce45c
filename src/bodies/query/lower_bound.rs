//! The two ways to measure how far a body is: from a point, and along a ray.
//!
//! A lower bound serves culling, so it errs on the near side by more than rounding can.

use crate::bodies::index::SizeLevel;
use crate::geometry::{Aabb2, Body, BodyLanes, PreparedRay, ROUNDING, UNDERFLOW, rounding_margin};
use crate::support::float::{greater, lesser};
use crate::support::vector::per_axis;
use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::Vec2;

pub(super) trait LowerBound: Copy {
    /// A box that touches every body within `limit`.
    fn region(&self, limit: f32) -> Aabb2;

    /// Whether a box around the bodies would narrow a search.
    #[inline(always)]
    fn gains_from(&self, _bounds: &Aabb2) -> bool {
        false
    }

    /// [`Self::region`] for bodies that lie wholly in a box.
    #[inline(always)]
    fn region_in(&self, limit: f32, _bounds: &Aabb2) -> Aabb2 {
        self.region(limit)
    }

    /// A bound whose regions also hold those bodies, and lie where the closest is likely to be.
    #[inline(always)]
    fn moved_towards(self, _bounds: &Aabb2) -> Self {
        self
    }

    /// How far to look at first: far enough that most searches end there.
    fn first_range(&self, level: &SizeLevel) -> f32;

    /// For boxes with these centres and half sizes: a bound on the distance of any body that has
    /// its centre in the box and at most this radius, and whether such a body can be found at all.
    fn for_boxes<S: Simd>(
        &self,
        centre: [f32x16<S>; 2],
        half_size: [f32x16<S>; 2],
        radius: f32x16<S>,
    ) -> (f32x16<S>, mask32x16<S>);

    /// A bound on the distance of each body, and whether it can be found at all.
    fn for_bodies<S: Simd>(&self, bodies: &BodyLanes<S>) -> (S::f32s, S::mask32s);

    /// A body's true distance, if it has one.
    fn distance(&self, body: Body) -> Option<f32>;

    /// Whether [`Self::for_bodies`] gives the true distances.
    const IS_EXACT: bool;

    /// Whether it passes most of the bodies near it by, so that a first scan often finds nothing.
    const IS_NARROW: bool;
}

/// How far a search from a point looks at first.
#[derive(Clone, Copy)]
pub(crate) enum FirstRange {
    /// As far as suits the cells and the number wanted.
    Usual,
    /// Eight times as far, which covers the whole of a range that the caller knows to be short.
    Whole,
}

#[derive(Clone, Copy)]
pub(super) struct FromPoint {
    point: [f32; 2],
    /// The first range, as a multiple of the level's.
    range_scale: f32,
}

impl FromPoint {
    /// For the `k` nearest bodies: the bound and the limit to start with, or `None` if the query
    /// can find nothing.
    #[inline(always)]
    pub fn new(
        point: [f32; 2],
        range: f32,
        k: usize,
        first_range: FirstRange,
    ) -> Option<(Self, f32)> {
        let is_valid = range >= 0.0 && !point[0].is_nan() && !point[1].is_nan();
        // Every distance from the largest finite point overflows, as from an infinite one, and no
        // NaN comes of it.
        let point = per_axis(|i| point[i].clamp(f32::MIN, f32::MAX));
        let range_scale = match first_range {
            FirstRange::Usual if k <= 2 => 1.0,
            FirstRange::Usual => (k as f32 * 0.25).sqrt(),
            FirstRange::Whole => 8.0,
        };
        is_valid.then_some((Self { point, range_scale }, range.abs()))
    }

    #[inline(always)]
    fn nearest_in(&self, Aabb2 { min, max }: &Aabb2) -> [f32; 2] {
        per_axis(|i| lesser(greater(self.point[i], min[i]), max[i]))
    }
}

impl LowerBound for FromPoint {
    const IS_EXACT: bool = true;
    const IS_NARROW: bool = false;

    #[inline(always)]
    fn region(&self, limit: f32) -> Aabb2 {
        Aabb2::point(self.point).grown(limit * (1.0 + ROUNDING))
    }

    #[inline(always)]
    fn gains_from(&self, bounds: &Aabb2) -> bool {
        bounds.separation(&Aabb2::point(self.point)) > 0.0
    }

    /// Around what the disc and the box have in common, which from far off is a sliver.
    #[inline(always)]
    fn region_in(&self, limit: f32, bounds: &Aabb2) -> Aabb2 {
        let (point, nearest) = (Vec2::from(self.point), Vec2::from(self.nearest_in(bounds)));
        let margin = 2.0 * rounding_margin(limit + bounds.magnitude());
        let (reach, gap) = (limit + margin, (point - nearest).abs());
        // Written so that a NaN, from numbers that overflow, keeps the whole box.
        let half_chord = |gap: f32| greater(0.0, (reach - gap) * (reach + gap)).sqrt() + margin;
        let half = Vec2::new(half_chord(gap.y), half_chord(gap.x));
        Aabb2 { min: (point - half).into(), max: (point + half).into() }.intersection(bounds)
    }

    /// No point of a box is further from the box's nearest point than from the point itself.
    #[inline(always)]
    fn moved_towards(self, bounds: &Aabb2) -> Self {
        Self { point: self.nearest_in(bounds), ..self }
    }

    #[inline(always)]
    fn first_range(&self, level: &SizeLevel) -> f32 {
        level.first_range * self.range_scale
    }

    #[inline(always)]
    fn for_boxes<S: Simd>(
        &self,
        centre: [f32x16<S>; 2],
        half_size: [f32x16<S>; 2],
        radius: f32x16<S>,
    ) -> (f32x16<S>, mask32x16<S>) {
        let dx = ((centre[0] - self.point[0]).abs() * (1.0 - ROUNDING) - half_size[0]).max(0.0);
        let dy = ((centre[1] - self.point[1]).abs() * (1.0 - ROUNDING) - half_size[1]).max(0.0);
        let bound = (dx * dx + dy * dy).sqrt() * (1.0 - ROUNDING) - (radius + UNDERFLOW);
        (bound, bound.simd_eq(bound))
    }

    #[inline(always)]
    fn for_bodies<S: Simd>(&self, bodies: &BodyLanes<S>) -> (S::f32s, S::mask32s) {
        (bodies.distances_to(self.point), S::mask32s::splat(bodies.x.token(), true))
    }

    #[inline(always)]
    fn distance(&self, body: Body) -> Option<f32> {
        Some(body.distance_to(self.point))
    }
}

/// Culls in `f32` with SIMD, and leaves the true distance to the ray's own `cast`.
#[derive(Clone, Copy)]
pub(super) struct AlongRay<'a> {
    ray: &'a PreparedRay<2>,
    origin: Vec2,
    /// A unit vector.
    direction: Vec2,
    radius: f32,
}

impl<'a> AlongRay<'a> {
    #[inline(always)]
    pub fn new(ray: &'a PreparedRay<2>) -> Self {
        // A ray of no length has no direction, and any will do.
        let direction = if ray.delta_length == 0.0 { Vec2::X } else { ray.direction().into() };
        Self { ray, origin: ray.origin.into(), direction, radius: ray.radius_for_culling() }
    }

    /// `extra` is how far a box reaches from its centre, along the ray and across it.
    #[inline(always)]
    fn bounds<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        centre: [V; 2],
        radius: V,
        extra: Option<[V; 2]>,
    ) -> (V, V::Mask) {
        let Vec2 { x: dx, y: dy } = self.direction;
        let (x, y) = (centre[0] - self.origin.x, centre[1] - self.origin.y);
        let (along, across) = (x * dx + y * dy, (x * dy - y * dx).abs());
        let reach = radius + self.radius;
        let reach = reach + (x.abs() + y.abs() + reach) * ROUNDING + UNDERFLOW;
        let (depth, width) = match extra {
            Some([depth, width]) => (reach + depth, reach + width),
            None => (reach, reach),
        };
        // Written so that a NaN, from numbers that overflow, keeps the box.
        let bound = along - depth;
        let bound = bound.simd_gt(0.0).select(bound, V::splat(bound.token(), 0.0));
        (bound, !(across.simd_gt(width) | (along + depth).simd_lt(0.0)))
    }
}

impl LowerBound for AlongRay<'_> {
    const IS_EXACT: bool = false;
    const IS_NARROW: bool = true;

    #[inline(always)]
    fn region(&self, limit: f32) -> Aabb2 {
        let limit = lesser(limit, f32::MAX);
        let margin = self.radius + rounding_margin(limit) + rounding_margin(self.radius);
        Aabb2::new(self.origin, self.origin + self.direction * limit).grown(margin)
    }

    #[inline(always)]
    fn first_range(&self, level: &SizeLevel) -> f32 {
        2.5 * level.first_range
    }

    #[inline(always)]
    fn for_boxes<S: Simd>(
        &self,
        centre: [f32x16<S>; 2],
        [half_x, half_y]: [f32x16<S>; 2],
        radius: f32x16<S>,
    ) -> (f32x16<S>, mask32x16<S>) {
        let Vec2 { x: dx, y: dy } = self.direction.abs() + ROUNDING;
        self.bounds(centre, radius, Some([half_x * dx + half_y * dy, half_x * dy + half_y * dx]))
    }

    #[inline(always)]
    fn for_bodies<S: Simd>(&self, bodies: &BodyLanes<S>) -> (S::f32s, S::mask32s) {
        self.bounds([bodies.x, bodies.y], bodies.radius, None)
    }

    #[inline(never)]
    fn distance(&self, body: Body) -> Option<f32> {
        self.ray.cast(body.into())
    }
}
