use super::limits::{self, Number, Tuple};
use super::{Path, Shape};
use crate::support::save::save_fields;
use crate::{Error, ErrorKind};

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

save_fields!([const N: usize] Ray<N> {
    origin: Exact<[f32; N]>,
    aim: SavedAim<N>,
    limit: Exact<f32>,
    radius: Exact<f32>,
});

/// Kept as given, not as a unit vector, whose rounding would miss exact corners and end points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim<const N: usize> {
    Along([f32; N]),
    To([f32; N]),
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
        Path::unchecked(self).direction()
    }

    /// Its length, which is infinite for an endless ray.
    #[inline]
    pub fn length(&self) -> f32 {
        Path::unchecked(self).length
    }

    /// The radius of the disc that sweeps it.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The point on the centre line at this distance from the origin, even past the ray's end.
    #[inline]
    pub fn point_at(&self, distance: f32) -> [f32; N] {
        Path::unchecked(self).point_at(distance)
    }

    /// How far the ray goes before it touches the shape: 0 if it starts inside.
    ///
    /// A ray with a radius meets a box's corners rounded. A ray with a NaN, no direction, or a
    /// negative length or radius meets nothing.
    #[inline]
    pub fn cast(&self, shape: impl Into<Shape<N>>) -> Option<f32> {
        Path::new(self)?.cast(shape.into())
    }

    /// The path of a ray that a layer may store.
    pub(crate) fn check(&self) -> Result<Path<N>, Error> {
        limits::check_point("ray", "origin", self.origin)?;
        limits::check_extent("ray", "radius", self.radius)?;
        if self.limit < 0.0 || self.limit.is_nan() {
            let complaint = format_args!("has length {}: it must be 0 or more", Number(self.limit));
            return Err(Error::new(ErrorKind::Extent, "ray", complaint));
        }
        if let Aim::To(end) = self.aim {
            limits::check_point("ray", "end", end)?;
        }
        Path::new(self).ok_or_else(|| {
            let (Aim::Along(aim) | Aim::To(aim)) = self.aim;
            let complaint =
                format_args!("has direction {}: it must be finite and not zero", Tuple(aim));
            Error::new(ErrorKind::Direction, "ray", complaint)
        })
    }
}

#[cfg(feature = "serde")]
#[derive(Clone, serde::Serialize, serde::Deserialize)]
enum SavedAim<const N: usize> {
    Along(crate::support::save::Exact<[f32; N]>),
    To(crate::support::save::Exact<[f32; N]>),
}

#[cfg(feature = "serde")]
impl<const N: usize> From<Aim<N>> for SavedAim<N> {
    fn from(aim: Aim<N>) -> Self {
        match aim {
            Aim::Along(direction) => Self::Along(direction.into()),
            Aim::To(end) => Self::To(end.into()),
        }
    }
}

#[cfg(feature = "serde")]
impl<const N: usize> From<SavedAim<N>> for Aim<N> {
    fn from(aim: SavedAim<N>) -> Self {
        match aim {
            SavedAim::Along(direction) => Self::Along(direction.0),
            SavedAim::To(end) => Self::To(end.0),
        }
    }
}
