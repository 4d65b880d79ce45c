use super::{Aabb, Rounded, Shape, limits};
use crate::Error;
use crate::support::save::save_fields;

/// Every point within a radius of a centre, in `N` dimensions: see [`Disc`] and [`Ball`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere<const N: usize> {
    pub(crate) centre: [f32; N],
    pub(crate) radius: f32,
}

save_fields!([const N: usize] Sphere<N> { centre: Exact<[f32; N]>, radius: Exact<f32> });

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

    /// Whether the point is inside or on the edge.
    #[inline]
    pub fn contains(&self, point: impl Into<[f32; N]>) -> bool {
        self.touches(Self::new(point, 0.0))
    }

    /// Whether the shapes share a point. Touching counts.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// let disc = Disc::new([7.0, 8.0], 5.0);
    /// assert!(disc.touches(Aabb2::new([0.0, 0.0], [4.0, 4.0])));
    /// assert!(!disc.touches(Disc::new([0.0, 0.0], 5.0)));
    /// ```
    #[inline]
    pub fn touches(&self, other: impl Into<Shape<N>>) -> bool {
        Shape::from(*self).touches(other)
    }

    /// The distance from the point to the edge: 0 inside, and NaN if either holds a NaN.
    #[inline]
    pub fn distance_to(&self, point: impl Into<[f32; N]>) -> f32 {
        Rounded::from(Shape::from(*self)).distance_to(point.into())
    }

    #[inline]
    pub(crate) fn check(&self, subject: &'static str) -> Result<(), Error> {
        limits::check_point(subject, "position", self.centre)?;
        limits::check_extent(subject, "radius", self.radius)
    }
}
