//! The two ways to measure how far a body is: from a point, and along a ray.
//!
//! A gauge serves culling, so it errs on the near side by more than rounding can.

use super::Tier;
use crate::Aabb2;
use crate::geometry::Path;
use crate::geometry::limits::{LIMIT, ROUNDING, UNDERFLOW, slack};
use crate::support::order::lesser;
use fearless_simd::prelude::*;

pub(super) trait Gauge {
    /// A box that touches every body within `limit`.
    fn region(&self, limit: f32) -> Aabb2;

    /// How far to look at first: far enough that most searches end there.
    fn first_look(&self, tier: &Tier) -> f32;

    /// For points, or boxes around them of these half sizes, a distance that no body which is centred
    /// in the box and no larger than `reach` is below, and whether such a body may count at all.
    fn bounds<S: Simd, V: Floats<S>>(
        &self,
        centre: [V; 2],
        half: Option<[V; 2]>,
        reach: V,
    ) -> (V, V::Mask);
}

pub(super) trait Floats<S: Simd>: SimdFloat<S, Element = f32> {}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Floats<S> for V {}

pub(super) struct FromPoint {
    point: [f32; 2],
    /// How much further than usual to look at first.
    stretch: f32,
}

impl FromPoint {
    /// The gauge and the limit to start with, or `None` if the query can find nothing.
    #[inline(always)]
    pub fn new(point: [f32; 2], range: f32, wanted: usize) -> Option<(Self, f32)> {
        let is_sound = range >= 0.0 && !point[0].is_nan() && !point[1].is_nan();
        // All is infinitely far from an infinite point, as it is from the largest finite one.
        let point = point.map(|value| value.clamp(f32::MIN, f32::MAX));
        let stretch = if wanted <= 2 { 1.0 } else { (wanted as f32 * 0.25).sqrt() };
        is_sound.then_some((Self { point, stretch }, range.abs()))
    }

    #[inline(always)]
    pub fn at_once(self) -> Self {
        Self { stretch: 8.0, ..self }
    }
}

impl Gauge for FromPoint {
    #[inline(always)]
    fn region(&self, limit: f32) -> Aabb2 {
        Aabb2::point(self.point).grown(limit * (1.0 + ROUNDING))
    }

    #[inline(always)]
    fn first_look(&self, tier: &Tier) -> f32 {
        tier.first_look * self.stretch
    }

    #[inline(always)]
    fn bounds<S: Simd, V: Floats<S>>(
        &self,
        centre: [V; 2],
        half: Option<[V; 2]>,
        reach: V,
    ) -> (V, V::Mask) {
        let half = half.unwrap_or([V::splat(reach.token(), 0.0); 2]);
        let dx = ((centre[0] - self.point[0]).abs() * (1.0 - ROUNDING) - half[0]).max(0.0);
        let dy = ((centre[1] - self.point[1]).abs() * (1.0 - ROUNDING) - half[1]).max(0.0);
        let bound = (dx * dx + dy * dy).sqrt() * (1.0 - ROUNDING) - (reach + UNDERFLOW);
        (bound, bound.simd_eq(bound))
    }
}

#[derive(Clone, Copy)]
pub(super) struct AlongRay {
    origin: [f32; 2],
    direction: [f32; 2],
    radius: f32,
}

impl AlongRay {
    #[inline(always)]
    pub fn new(path: &Path<2>) -> Self {
        // A ray of no length has no direction, and any will do.
        let direction = if path.pace == 0.0 { [1.0, 0.0] } else { path.direction() };
        // The square of a larger radius may overflow, and then `touches` takes it for infinite.
        let radius = if path.radius > LIMIT { f32::INFINITY } else { path.radius };
        Self { origin: path.origin, direction, radius }
    }
}

impl Gauge for AlongRay {
    #[inline(always)]
    fn region(&self, limit: f32) -> Aabb2 {
        let [x, y] = self.origin;
        let limit = lesser(limit, f32::MAX);
        let end = [x + self.direction[0] * limit, y + self.direction[1] * limit];
        let margin = self.radius + slack(limit) + slack(self.radius);
        Aabb2::new(self.origin, end).grown(margin)
    }

    #[inline(always)]
    fn first_look(&self, tier: &Tier) -> f32 {
        2.5 * tier.first_look
    }

    #[inline(always)]
    fn bounds<S: Simd, V: Floats<S>>(
        &self,
        centre: [V; 2],
        half: Option<[V; 2]>,
        reach: V,
    ) -> (V, V::Mask) {
        let [dx, dy] = self.direction;
        let (x, y) = (centre[0] - self.origin[0], centre[1] - self.origin[1]);
        let reach = reach + self.radius;
        let (along, across) = (x * dx + y * dy, (x * dy - y * dx).abs());
        let mut depth = reach + (x.abs() + y.abs() + reach) * ROUNDING + UNDERFLOW;
        let mut width = depth;
        if let Some([half_x, half_y]) = half {
            let (dx, dy) = (dx.abs() + ROUNDING, dy.abs() + ROUNDING);
            (depth, width) = (depth + half_x * dx + half_y * dy, width + half_x * dy + half_y * dx);
        }
        // Written so that a NaN, from numbers that overflow, keeps the box.
        let bound = along - depth;
        let bound = bound.simd_gt(0.0).select(bound, V::splat(bound.token(), 0.0));
        (bound, !(across.simd_gt(width) | (along + depth).simd_lt(0.0)))
    }
}
