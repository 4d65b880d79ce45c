//! Where a ray first touches a shape.

use super::aabb::Aabb;
use super::limits::{LIMIT, rounding_margin};
use super::polygon::Polygon;
use super::shape::{RoundedBox, Shape};
use super::sphere::Sphere;
use crate::support::float::{greater, lesser};
use crate::support::vector::{dot, per_axis, sub, to_dvec2, to_f64};
use glam::DVec2;

/// A ray's direction or its end. It is kept as given, not as a unit vector, whose rounding
/// would miss exact corners and end points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim<const N: usize> {
    Along([f32; N]),
    To([f32; N]),
}

/// A ray made ready for tests: the points `origin + t * delta`.
///
/// The work is in `f64`, where products of `f32` are exact, so a far target or a grazing shot is
/// tested as exactly as a near one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PreparedRay<const N: usize> {
    pub origin: [f32; N],
    pub delta: [f64; N],
    /// The length of `delta`, which turns `t` into a distance.
    pub delta_length: f64,
    pub length: f32,
    pub radius: f32,
    /// The point that `delta` leads to, if the ray was given by one.
    pub target: Option<[f32; N]>,
}

impl<const N: usize> PreparedRay<N> {
    /// `limit` cuts it short.
    #[inline]
    pub(super) fn new(origin: [f32; N], aim: Aim<N>, limit: f32, radius: f32) -> Self {
        let (delta, target) = match aim {
            Aim::Along(direction) => (to_f64(direction), None),
            Aim::To(end) => (difference(end, origin), Some(end)),
        };
        let delta_length = dot(delta, delta).sqrt();
        let length = if target.is_some() { lesser(delta_length as f32, limit) } else { limit };
        Self { origin, delta, delta_length, length, radius, target }
    }

    /// Whether it has a direction or an end, no NaN, and no negative length or radius.
    #[inline]
    pub(super) fn is_well_formed(&self) -> bool {
        self.delta_length.is_finite()
            && (self.delta_length > 0.0 || self.target.is_some())
            && self.origin.iter().all(|value| value.is_finite())
            && self.length >= 0.0
            && self.radius >= 0.0
    }

    /// The square of a radius above the limit may overflow, and a shape test then takes the radius
    /// for infinite. Culling must do the same.
    #[inline]
    pub fn radius_for_culling(&self) -> f32 {
        if self.radius > LIMIT { f32::INFINITY } else { self.radius }
    }

    #[inline]
    pub fn direction(&self) -> [f32; N] {
        per_axis(|i| {
            if self.delta_length == 0.0 { 0.0 } else { (self.delta[i] / self.delta_length) as f32 }
        })
    }

    #[inline]
    pub fn point_at(&self, distance: f32) -> [f32; N] {
        match self.target {
            Some(target) if distance == self.delta_length as f32 => target,
            _ => per_axis(|i| {
                // An axis that the ray does not move along stays put, even at an infinite distance.
                if self.delta[i] == 0.0 {
                    return self.origin[i];
                }
                (f64::from(self.origin[i])
                    + f64::from(distance) * self.delta[i] / self.delta_length)
                    as f32
            }),
        }
    }

    /// Around every point that it touches.
    pub fn aabb(&self) -> Aabb<N> {
        // A cast rounds its distance, and so accepts a hit a little past the end.
        let past_end = if self.length.is_finite() { rounding_margin(self.length) } else { 0.0 };
        let margin = self.radius + past_end;
        Aabb::new(self.origin, self.point_at(self.length)).grown_for_culling(margin)
    }

    #[inline(always)]
    pub fn cast(&self, shape: Shape<N>) -> Option<f32> {
        match shape {
            Shape::Sphere(sphere) if self.surely_misses(sphere) => None,
            _ => self.cast_exactly(shape),
        }
    }

    /// A quick test that rules out most misses, with a margin so that it rules out no hit.
    #[inline(always)]
    fn surely_misses(&self, sphere: Sphere<N>) -> bool {
        let reach = sphere.radius + self.radius;
        let clearance = f64::from(reach + rounding_margin(reach)) * self.delta_length;
        cross_squared(difference(sphere.centre, self.origin), self.delta) > clearance * clearance
            && reach <= LIMIT
    }

    #[inline]
    fn cast_exactly(&self, shape: Shape<N>) -> Option<f32> {
        if shape.touches(Sphere::new(self.origin, self.radius)) {
            return Some(0.0);
        }
        let t = match shape {
            Shape::Aabb(aabb) => self.enter_box(&aabb)?,
            Shape::Sphere(sphere) => {
                let reach = f64::from(sphere.radius) + f64::from(self.radius);
                let (enter, exit) =
                    range_within(difference(sphere.centre, self.origin), self.delta, reach)?;
                if exit < 0.0 {
                    return None;
                }
                // The ray must also meet the box around the sphere, so that culling by boxes never
                // changes an answer.
                greater(enter, self.enter_box(&sphere.aabb())?)
            }
        };
        let distance = (t * self.delta_length) as f32;
        let reached = distance <= self.length && distance < f32::INFINITY;
        (reached && RoundedBox::from(shape).is_well_formed()).then_some(distance)
    }

    /// The range of `t` in which the centre line is between the box's faces on one axis.
    #[inline(always)]
    fn between_faces(&self, aabb: &Aabb<N>, axis: usize) -> (f64, f64) {
        let at = |face: f32| (f64::from(face) - f64::from(self.origin[axis])) / self.delta[axis];
        let (low, high) = (at(aabb.min[axis]), at(aabb.max[axis]));
        if self.delta[axis] > 0.0 { (low, high) } else { (high, low) }
    }

    /// The first `t` from 0 on at which the ray touches the box.
    #[inline]
    fn enter_box(&self, aabb: &Aabb<N>) -> Option<f64> {
        if self.radius > 0.0 {
            return self.enter_rounded_box(aabb);
        }
        let (mut enter, mut exit) = (0.0, f64::INFINITY);
        for axis in 0..N {
            if self.delta[axis] != 0.0 {
                let (near, far) = self.between_faces(aabb, axis);
                (enter, exit) = (greater(near, enter), lesser(far, exit));
            } else if !(aabb.min[axis]..=aabb.max[axis]).contains(&self.origin[axis]) {
                return None;
            }
        }
        (enter <= exit).then_some(enter)
    }

    /// [`Self::enter_box`] for a ray with a radius. The planes of the faces cut the ray into
    /// pieces, and in each the nearest part of the box is one face, edge or corner. Leaving out the
    /// axes on which the ray is between the faces makes that part a point, and the test that of a
    /// sphere.
    fn enter_rounded_box(&self, aabb: &Aabb<N>) -> Option<f64> {
        let (low, high) = (difference(aabb.min, self.origin), difference(aabb.max, self.origin));
        let mut from = 0.0;
        while from < f64::INFINITY {
            let (mut offset, mut delta, mut until) = ([0.0; N], self.delta, f64::INFINITY);
            for axis in 0..N {
                if delta[axis] == 0.0 {
                    offset[axis] = lesser(greater(0.0, low[axis]), high[axis]);
                    continue;
                }
                let (near, far) = self.between_faces(aabb, axis);
                let rising = delta[axis] > 0.0;
                if from < near {
                    offset[axis] = if rising { low[axis] } else { high[axis] };
                    until = lesser(near, until);
                } else if from < far {
                    delta[axis] = 0.0;
                    until = lesser(far, until);
                } else {
                    offset[axis] = if rising { high[axis] } else { low[axis] };
                }
            }
            match range_within(offset, delta, self.radius.into()) {
                Some((enter, exit)) if enter <= until && from <= exit => {
                    return Some(greater(enter, from));
                }
                _ => from = until,
            }
        }
        None
    }
}

impl PreparedRay<2> {
    /// [`Self::cast`] for a polygon. One that is widened by the ray's radius is itself, a strip on
    /// each side and a disc on each corner.
    pub fn cast_polygon(&self, polygon: &Polygon) -> Option<f32> {
        let (origin, delta) = (to_dvec2(self.origin), DVec2::from(self.delta));
        // The first `t` that is at most `reach` beyond each of these points, along its normal.
        let enter = |planes: &mut dyn Iterator<Item = (DVec2, DVec2, f64)>| {
            let (mut enter, mut exit) = (0.0, f64::INFINITY);
            for (point, normal, reach) in planes {
                let (room, rate) = ((point - origin).dot(normal) + reach, delta.dot(normal));
                if rate > 0.0 {
                    exit = lesser(room / rate, exit);
                } else if rate < 0.0 {
                    enter = greater(room / rate, enter);
                } else if room < 0.0 {
                    return None;
                }
            }
            (enter <= exit).then_some(enter)
        };
        let (corners, radius) = (polygon.corners(), f64::from(self.radius));
        let ends = corners.iter().cycle().skip(1).map(|&end| to_dvec2(end));
        let sides = polygon.sides().map(|(start, _)| start).zip(ends);
        // Not the stored normals, whose rounding would miss an exact corner.
        let core = enter(&mut sides.clone().map(|(start, end)| (start, (start - end).perp(), 0.0)));
        let rim = sides.filter(|_| radius > 0.0).flat_map(|(start, end)| {
            let along = (end - start).normalize_or_zero();
            let (across, back) = (along.perp(), -along);
            let strip = [
                (start, across, radius),
                (start, -across, radius),
                (start, back, 0.0),
                (end, along, 0.0),
            ];
            let disc = range_within((start - origin).into(), self.delta, radius);
            let disc = disc.filter(|&(_, exit)| exit >= 0.0).map(|(enter, _)| greater(enter, 0.0));
            [disc, enter(&mut strip.into_iter()).filter(|_| along != DVec2::ZERO)]
        });
        let t = rim.chain([core]).flatten().reduce(lesser)?;
        // As for a sphere, it must also meet the box around it.
        let distance = greater((t * self.delta_length) as f32, self.cast(polygon.aabb().into())?);
        (distance <= self.length && distance < f32::INFINITY).then_some(distance)
    }
}

/// The range of `t` in which `t * delta` is within `reach` of `offset`.
#[inline(always)]
fn range_within<const N: usize>(
    offset: [f64; N],
    delta: [f64; N],
    reach: f64,
) -> Option<(f64, f64)> {
    let delta_squared = dot(delta, delta);
    if delta_squared == 0.0 {
        let inside = dot(offset, offset) <= reach * reach;
        return inside.then_some((f64::NEG_INFINITY, f64::INFINITY));
    }
    // The cross product, because the textbook discriminant cancels away for a far target.
    let clearance = reach * reach * delta_squared - cross_squared(offset, delta);
    (clearance >= 0.0).then(|| {
        let (along, half) = (dot(offset, delta), clearance.sqrt());
        ((along - half) / delta_squared, (along + half) / delta_squared)
    })
}

#[inline(always)]
fn cross_squared<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    let mut sum = 0.0;
    for i in 0..N {
        for j in 0..i {
            let cross = a[i] * b[j] - a[j] * b[i];
            sum += cross * cross;
        }
    }
    sum
}

#[inline(always)]
fn difference<const N: usize>(a: [f32; N], b: [f32; N]) -> [f64; N] {
    sub(to_f64(a), to_f64(b))
}
