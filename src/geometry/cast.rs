//! Where a ray first touches a shape.

use super::limits::{LIMIT, slack};
use super::ray::Aim;
use super::{Aabb, Ray, Rounded, Shape, Sphere};
use crate::support::order::{greater, lesser};
use std::array::from_fn;

/// A ray made ready for tests: the points `origin + t * delta`.
///
/// The work is in `f64`, where products of `f32` are exact, so a far target or a grazing shot is
/// judged as well as a near one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path<const N: usize> {
    pub origin: [f32; N],
    pub delta: [f64; N],
    /// The length of `delta`, which turns `t` into a distance.
    pub pace: f64,
    pub length: f32,
    pub radius: f32,
    /// The point that `delta` leads to, if the ray was given by one.
    pub target: Option<[f32; N]>,
}

impl<const N: usize> Path<N> {
    /// `None` for a ray that meets nothing.
    #[inline]
    pub fn new(ray: &Ray<N>) -> Option<Self> {
        let path = Self::unchecked(ray);
        let aimed = path.pace.is_finite() && (path.pace > 0.0 || path.target.is_some());
        let placed = path.origin.iter().all(|value| value.is_finite());
        (aimed && placed && path.length >= 0.0 && path.radius >= 0.0).then_some(path)
    }

    #[inline]
    pub(super) fn unchecked(ray: &Ray<N>) -> Self {
        let (delta, target) = match ray.aim {
            Aim::Along(direction) => (direction.map(f64::from), None),
            Aim::To(end) => (difference(end, ray.origin), Some(end)),
        };
        let pace = dot(delta, delta).sqrt();
        let length = if target.is_some() { lesser(pace as f32, ray.limit) } else { ray.limit };
        Self { origin: ray.origin, delta, pace, length, radius: ray.radius, target }
    }

    #[inline]
    pub fn direction(&self) -> [f32; N] {
        from_fn(|i| if self.pace == 0.0 { 0.0 } else { (self.delta[i] / self.pace) as f32 })
    }

    #[inline]
    pub fn point_at(&self, distance: f32) -> [f32; N] {
        match self.target {
            Some(target) if distance == self.pace as f32 => target,
            _ => from_fn(|i| {
                // An axis that the ray does not move along stays put, even at an infinite distance.
                if self.delta[i] == 0.0 {
                    return self.origin[i];
                }
                (f64::from(self.origin[i]) + f64::from(distance) * self.delta[i] / self.pace) as f32
            }),
        }
    }

    #[inline(always)]
    pub fn cast(&self, shape: Shape<N>) -> Option<f32> {
        match shape {
            Shape::Sphere(sphere) if self.passes_wide_of(sphere) => None,
            _ => self.cast_closely(shape),
        }
    }

    /// A quick test that rules out most misses, with a margin that leaves close calls alone.
    #[inline(always)]
    fn passes_wide_of(&self, sphere: Sphere<N>) -> bool {
        let reach = sphere.radius + self.radius;
        let room = f64::from(reach + slack(reach)) * self.pace;
        cross_squared(difference(sphere.centre, self.origin), self.delta) > room * room
            && reach <= LIMIT
    }

    #[inline]
    fn cast_closely(&self, shape: Shape<N>) -> Option<f32> {
        if shape.touches(Sphere::new(self.origin, self.radius)) {
            return Some(0.0);
        }
        let t = match shape {
            Shape::Aabb(aabb) => self.enter_box(&aabb)?,
            Shape::Sphere(sphere) => {
                let reach = f64::from(sphere.radius) + f64::from(self.radius);
                let (enter, exit) =
                    within(difference(sphere.centre, self.origin), self.delta, reach)?;
                if exit < 0.0 {
                    return None;
                }
                // As in `touches`, the box has a say, so that culling by boxes changes nothing.
                greater(enter, self.enter_box(&sphere.aabb())?)
            }
        };
        let distance = (t * self.pace) as f32;
        let reached = distance <= self.length && distance < f32::INFINITY;
        (reached && Rounded::from(shape).has_points()).then_some(distance)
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

    /// Between two crossings of face planes, the nearest part of the box stays one face, edge or
    /// corner. Each is a point when seen along the axes on which the line is between the faces.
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
            match within(offset, delta, self.radius.into()) {
                Some((enter, exit)) if enter <= until && from <= exit => {
                    return Some(greater(enter, from));
                }
                _ => from = until,
            }
        }
        None
    }
}

/// The range of `t` in which `t * delta` is within `reach` of `offset`.
#[inline(always)]
fn within<const N: usize>(offset: [f64; N], delta: [f64; N], reach: f64) -> Option<(f64, f64)> {
    let pace_squared = dot(delta, delta);
    if pace_squared == 0.0 {
        let inside = dot(offset, offset) <= reach * reach;
        return inside.then_some((f64::NEG_INFINITY, f64::INFINITY));
    }
    // The cross product, because the textbook discriminant cancels away for a far target.
    let room = reach * reach * pace_squared - cross_squared(offset, delta);
    (room >= 0.0).then(|| {
        let (along, half) = (dot(offset, delta), room.sqrt());
        ((along - half) / pace_squared, (along + half) / pace_squared)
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
    from_fn(|i| f64::from(a[i]) - f64::from(b[i]))
}

#[inline(always)]
fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    (0..N).fold(0.0, |sum, i| sum + a[i] * b[i])
}
