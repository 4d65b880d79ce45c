//! Whether a disc touches an area anywhere on a straight move.

use super::any_area::AnyArea;
use super::cone::Cone;
use super::ray::Ray2;
use super::ray_cast::PreparedRay;
use super::ring::Ring;
use super::sphere::Disc;
use crate::support::vector::{nearest_along, to_dvec2};
use glam::DVec2;

/// `path` is a segment, whose radius is that of the disc.
pub(crate) fn sweep_touches(path: &PreparedRay<2>, area: &AnyArea) -> bool {
    match area {
        AnyArea::Disc(disc) => path.cast((*disc).into()).is_some(),
        AnyArea::Aabb(aabb) => path.cast((*aabb).into()).is_some(),
        AnyArea::Polygon(polygon) => path.cast_polygon(polygon).is_some(),
        AnyArea::Ring(ring) => touches_ring(path, ring),
        AnyArea::Cone(cone) => touches_cone(path, cone),
        AnyArea::Ray(ray) => touches_ray(path, ray),
    }
}

/// The swept disc covers every distance from its nearest to its furthest, which is at an end.
fn touches_ring(path: &PreparedRay<2>, ring: &Ring) -> bool {
    let (line, centre) = (Segment::of(path), to_dvec2(ring.centre()));
    let furthest = centre.distance(line.start).max(centre.distance(line.end()));
    f64::from(ring.min_range()) <= furthest + f64::from(path.radius)
        && path.cast(ring.outer.into()).is_some()
}

/// What is in range of a swept disc that meets neither side is all within the angle, or all beyond.
fn touches_cone(path: &PreparedRay<2>, cone: &Cone) -> bool {
    let (line, apex) = (Segment::of(path), to_dvec2(cone.apex()));
    let meets_side = |delta: DVec2| {
        line.distance(&Segment { start: apex, delta, last: cone.range().into() })
            <= f64::from(path.radius)
    };
    cone.touches(Disc::new(line.nearest_to(apex).as_vec2(), path.radius))
        || cone.sides().into_iter().any(meets_side)
}

fn touches_ray(path: &PreparedRay<2>, ray: &Ray2) -> bool {
    ray.prepare().is_some_and(|ray| {
        Segment::of(path).distance(&Segment::of(&ray))
            <= f64::from(path.radius) + f64::from(ray.radius)
    })
}

/// The points `start + t * delta`, for `t` from 0 to `last`, which may be infinite.
struct Segment {
    start: DVec2,
    delta: DVec2,
    last: f64,
}

impl Segment {
    fn of(ray: &PreparedRay<2>) -> Self {
        let is_whole = ray.target.is_some() && ray.length == ray.delta_length as f32;
        let last = if is_whole { 1.0 } else { f64::from(ray.length) / ray.delta_length };
        Self { start: to_dvec2(ray.origin), delta: ray.delta.into(), last }
    }

    /// An endless one has only its start.
    fn end(&self) -> DVec2 {
        if self.last.is_finite() { self.start + self.delta * self.last } else { self.start }
    }

    fn nearest_to(&self, point: DVec2) -> DVec2 {
        self.start + self.delta * nearest_along(point - self.start, self.delta, self.last)
    }

    /// Two that do not cross are nearest at an end of one.
    fn distance(&self, other: &Self) -> f64 {
        let (offset, turn) = (other.start - self.start, self.delta.perp_dot(other.delta));
        if turn != 0.0
            && (0.0..=self.last).contains(&(offset.perp_dot(other.delta) / turn))
            && (0.0..=other.last).contains(&(offset.perp_dot(self.delta) / turn))
        {
            return 0.0;
        }
        [(self, other.start), (self, other.end()), (other, self.start), (other, self.end())]
            .map(|(segment, point)| segment.nearest_to(point).distance(point))
            .into_iter()
            .fold(f64::INFINITY, f64::min)
    }
}
