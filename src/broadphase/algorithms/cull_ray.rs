//! A ray made ready for culling: it errs towards a hit by more than rounding can.

use crate::geometry::{Aabb, PreparedRay, rounding_margin};
use crate::support::float::{greater, lesser};
use crate::support::vector::per_axis;

/// More than the relative error of a distance that was rounded to `f32`.
const STRETCH: f64 = 1e-6;

/// In place of a distance. It is within no limit, and its bits sort after those of every distance.
const MISS: f32 = f32::from_bits(0x7fc0_0000);

#[derive(Clone, Copy)]
pub(crate) struct CullRay<const N: usize> {
    origin: [f64; N],
    direction: [f64; N],
    inverse: [f64; N],
    pub radius: f32,
}

/// Distances along a ray, from and to.
pub(crate) type Span = (f64, f64);

impl<const N: usize> CullRay<N> {
    #[inline]
    pub fn new(ray: &PreparedRay<N>) -> Self {
        let direction =
            ray.delta.map(|delta| if delta == 0.0 { 0.0 } else { delta / ray.delta_length });
        let (origin, inverse) = (ray.origin.map(f64::from), direction.map(f64::recip));
        let radius = ray.radius_for_culling();
        Self { origin, direction, inverse, radius }.widened(0.0)
    }

    #[inline]
    pub fn widened(&self, by: f32) -> Self {
        Self { radius: self.radius + by + rounding_margin(self.radius + by), ..*self }
    }

    /// The span from the origin to `limit`.
    #[inline(always)]
    pub fn up_to(limit: f32) -> Span {
        (0.0, f64::from(limit) * (1.0 + STRETCH) + f64::from(f32::MIN_POSITIVE))
    }

    /// The part of the ray, up to `limit`, that may touch a box.
    #[inline(always)]
    pub fn span(&self, aabb: &Aabb<N>, limit: f32) -> Option<Span> {
        Some(self.clip_to_box(aabb, limit)).filter(|(from, to)| from <= to)
    }

    /// No more than the distance at which a box is hit, or [`MISS`].
    #[inline(always)]
    pub fn entry(&self, aabb: &Aabb<N>, limit: f32) -> f32 {
        let (from, to) = self.clip_to_box(aabb, limit);
        f32::from_bits(std::hint::select_unpredictable(
            from <= to,
            (from as f32).abs().to_bits(),
            MISS.to_bits(),
        ))
    }

    #[inline(always)]
    fn clip_to_box(&self, aabb: &Aabb<N>, limit: f32) -> Span {
        (0..N).fold(Self::up_to(limit), |span, i| self.clip(span, i, aabb.min[i], aabb.max[i]))
    }

    /// The part of a span that may touch what lies from `low` to `high` on an axis.
    #[inline(always)]
    pub fn clip(&self, (from, to): Span, axis: usize, low: f32, high: f32) -> Span {
        let at = |face: f32, radius: f32| {
            (f64::from(face) - self.origin[axis] + f64::from(radius)) * self.inverse[axis]
        };
        let (low, high) = (at(low, -self.radius), at(high, self.radius));
        let (near, far) =
            (lesser(low, high) * (1.0 - STRETCH), greater(low, high) * (1.0 + STRETCH));
        // The cap rejects a ray that is parallel to the faces and outside them, whose span would
        // run from infinity to infinity.
        (greater(near, from), lesser(lesser(far, to), f64::MAX))
    }

    /// A box that overlaps whatever the ray touches within a span.
    #[inline]
    pub fn region(&self, (from, to): Span) -> Aabb<N> {
        let point = |distance: f64| {
            let distance = lesser(distance, f64::MAX);
            per_axis(|i| (self.origin[i] + self.direction[i] * distance) as f32)
        };
        let region = Aabb::new(point(from * (1.0 - STRETCH)), point(to * (1.0 + STRETCH)));
        // Nothing is stored further out, and finite numbers keep a NaN out of the tests.
        let finite = |corner: [f32; N]| corner.map(|value| value.clamp(f32::MIN, f32::MAX));
        let Aabb { min, max } = Aabb { min: finite(region.min), max: finite(region.max) }
            .grown_for_culling(self.radius);
        Aabb { min: finite(min), max: finite(max) }
    }
}
