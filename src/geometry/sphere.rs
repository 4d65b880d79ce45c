//! Discs and balls.

use super::aabb::Aabb;
use super::limits::{EXTENT, check_point};
use crate::error::Error;
use crate::support::save::save_fields;

/// Every point within a radius of a centre, in `N` dimensions: see [`Disc`] and [`Ball`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere<const N: usize> {
    pub(crate) centre: [f32; N],
    pub(crate) radius: f32,
}

save_fields!([const N: usize] Sphere<N> as "Saved" {
    "centre" => centre as Exact<[f32; N]>,
    "radius" => radius as Exact<f32>,
});

/// A filled circle. Its methods are on [`Sphere`].
#[doc(alias = "Circle")]
pub type Disc = Sphere<2>;

/// A solid sphere in space. Its methods are on [`Sphere`].
pub type Ball = Sphere<3>;

impl<const N: usize> Sphere<N> {
    /// A radius of 0 makes a point. With a negative radius or a NaN, the shape touches nothing.
    #[inline]
    pub fn new(centre: impl Into<[f32; N]>, radius: f32) -> Self {
        Self { centre: centre.into(), radius }
    }

    /// The centre.
    #[doc(alias = "center")]
    #[inline]
    pub fn centre(&self) -> [f32; N] {
        self.centre
    }

    /// The radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The box around it. Shapes that touch always have boxes that touch.
    #[inline]
    pub fn aabb(&self) -> Aabb<N> {
        Aabb::point(self.centre).grown(self.radius)
    }

    #[inline]
    pub(crate) fn check(&self, subject: &'static str) -> Result<(), Error> {
        check_point(subject, "position", self.centre)?;
        EXTENT.check(subject, "has radius", self.radius)
    }
}
