//! Rays and segments.

use super::limits::{EXTENT, ValidRange, check_direction, check_point};
use super::ray_cast::{Aim, PreparedRay};
use super::shape::Shape;
use crate::error::{Error, ErrorKind};
use crate::support::vector::per_axis;

/// A half-line or a segment, thin or swept by a disc, in `N` dimensions: see [`Ray2`] and [`Ray3`].
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let ray = Ray2::new([0.0, 0.0], [2.0, 0.0]);
/// let target = Disc::new([10.0, 3.0], 1.0);
/// assert_eq!(ray.cast(target), None);
/// assert_eq!(ray.with_radius(4.0).cast(target), Some(6.0));
/// assert_eq!(ray.with_radius(4.0).up_to(5.0).cast(target), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray<const N: usize> {
    pub(super) origin: [f32; N],
    pub(super) aim: Aim<N>,
    pub(super) limit: f32,
    pub(super) radius: f32,
}

/// A ray in the plane. Its methods are on [`Ray`].
pub type Ray2 = Ray<2>;

/// A ray in space. Its methods are on [`Ray`].
pub type Ray3 = Ray<3>;

impl<const N: usize> Ray<N> {
    /// An endless ray. The direction may have any length but zero.
    #[inline]
    pub fn new(origin: impl Into<[f32; N]>, direction: impl Into<[f32; N]>) -> Self {
        Self::aimed(origin.into(), Aim::Along(direction.into()))
    }

    /// The segment between two points, which may be the same.
    #[inline]
    pub fn between(start: impl Into<[f32; N]>, end: impl Into<[f32; N]>) -> Self {
        Self::aimed(start.into(), Aim::To(end.into()))
    }

    #[inline]
    fn aimed(origin: [f32; N], aim: Aim<N>) -> Self {
        Self { origin, aim, limit: f32::INFINITY, radius: 0.0 }
    }

    /// The same ray, cut off after `length`. This never lengthens it.
    #[inline]
    #[must_use]
    pub fn up_to(self, length: f32) -> Self {
        let shorter = length < self.limit || length.is_nan();
        Self { limit: if shorter { length } else { self.limit }, ..self }
    }

    /// The same ray, swept by a disc (in 3D, a ball) of this radius.
    #[inline]
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Where it starts.
    #[inline]
    pub fn origin(&self) -> [f32; N] {
        self.origin
    }

    /// Its direction as a unit vector, or zero if it has none.
    #[inline]
    pub fn direction(&self) -> [f32; N] {
        self.prepare_unchecked().direction()
    }

    /// Its length, which is infinite for an endless ray.
    #[inline]
    pub fn length(&self) -> f32 {
        self.prepare_unchecked().length
    }

    /// The radius of the disc that sweeps it.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The point on the centre line at this distance from the origin, even past the ray's end.
    #[inline]
    pub fn point_at(&self, distance: f32) -> [f32; N] {
        self.prepare_unchecked().point_at(distance)
    }

    /// How far the ray goes before it touches the shape: 0 if it starts inside.
    ///
    /// A ray with a radius meets a box's corners rounded. A ray with a NaN, no direction, or a
    /// negative length or radius meets nothing.
    #[inline]
    pub fn cast(&self, shape: impl Into<Shape<N>>) -> Option<f32> {
        self.prepare()?.cast(shape.into())
    }

    /// Makes it ready for many tests. `None` for a ray that meets nothing.
    #[inline]
    pub(crate) fn prepare(&self) -> Option<PreparedRay<N>> {
        Some(self.prepare_unchecked()).filter(PreparedRay::is_well_formed)
    }

    #[inline]
    fn prepare_unchecked(&self) -> PreparedRay<N> {
        PreparedRay::new(self.origin, self.aim, self.limit, self.radius)
    }

    /// [`Self::prepare`] for a ray that a layer is to store.
    pub(crate) fn check(&self) -> Result<PreparedRay<N>, Error> {
        check_point("ray", "origin", self.origin)?;
        EXTENT.check("ray", "has radius", self.radius)?;
        ValidRange::new(ErrorKind::Extent, 0.0, f32::INFINITY, "0 or more").check(
            "ray",
            "has length",
            self.limit,
        )?;
        match self.aim {
            Aim::To(end) => check_point("ray", "end", end)?,
            Aim::Along(direction) => check_direction("ray", direction)?,
        }
        Ok(self.prepare_unchecked())
    }

    /// The same ray from another origin.
    pub(super) fn moved_to(self, origin: [f32; N]) -> Self {
        let aim = match self.aim {
            Aim::To(end) => Aim::To(per_axis(|i| origin[i] + (end[i] - self.origin[i]))),
            along => along,
        };
        Self { origin, aim, ..self }
    }
}
