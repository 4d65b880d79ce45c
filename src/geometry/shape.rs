//! Either kind of shape, and the tests between any two.

use super::aabb::Aabb;
use super::body::Body;
use super::limits::{EXTENT, is_valid_point};
use super::sphere::{Disc, Sphere};
use crate::error::Error;
use crate::support::float::greater;
use crate::support::save::save_variants;
use crate::support::vector::to_dvec2;
use glam::DVec2;

/// A disc or a box (in 3D, a ball or a box). Tests and queries take anything that turns into one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape<const N: usize = 2> {
    /// A [`Disc`](crate::Disc) or a [`Ball`](crate::Ball).
    Sphere(Sphere<N>),
    /// An [`Aabb2`](crate::Aabb2) or an [`Aabb3`](crate::Aabb3).
    Aabb(Aabb<N>),
}

save_variants!([const N: usize] Shape<N> as "Shape" {
    "Sphere" => Sphere(value),
    "Aabb" => Aabb(value),
});

impl<const N: usize> Shape<N> {
    /// Whether the shapes share a point. Touching counts.
    #[inline]
    pub fn touches(&self, other: impl Into<Self>) -> bool {
        RoundedBox::from(*self).touches(&RoundedBox::from(other.into()))
    }

    /// The distance from the point to the shape: 0 inside, and NaN if either holds a NaN.
    #[inline]
    pub fn distance_to(&self, point: impl Into<[f32; N]>) -> f32 {
        RoundedBox::from(*self).distance_to(point.into())
    }

    /// The box around it.
    #[inline]
    pub fn aabb(&self) -> Aabb<N> {
        match self {
            Self::Sphere(sphere) => sphere.aabb(),
            Self::Aabb(aabb) => *aabb,
        }
    }

    /// The centre.
    #[doc(alias = "center")]
    #[inline]
    pub fn centre(&self) -> [f32; N] {
        match self {
            Self::Sphere(sphere) => sphere.centre,
            Self::Aabb(aabb) => aabb.centre(),
        }
    }

    /// Whether [`Self::check`] passes, without the cost of its message.
    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        let RoundedBox { core, radius } = (*self).into();
        is_valid_point(core.min) && is_valid_point(core.max) && EXTENT.contains(radius)
    }

    pub(crate) fn check(&self, subject: &'static str) -> Result<(), Error> {
        match self {
            Self::Sphere(sphere) => sphere.check(subject),
            Self::Aabb(aabb) => aabb.check(subject),
        }
    }
}

impl<const N: usize> Aabb<N> {
    /// Whether the shapes share a point. Touching counts.
    #[inline]
    pub fn touches(&self, other: impl Into<Shape<N>>) -> bool {
        Shape::from(*self).touches(other)
    }

    /// The distance from the point to the box: 0 inside, and NaN if either holds a NaN.
    #[inline]
    pub fn distance_to(&self, point: impl Into<[f32; N]>) -> f32 {
        RoundedBox::from(Shape::from(*self)).distance_to(point.into())
    }
}

impl<const N: usize> Sphere<N> {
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
        RoundedBox::from(Shape::from(*self)).distance_to(point.into())
    }
}

impl<const N: usize> From<Sphere<N>> for Shape<N> {
    #[inline]
    fn from(sphere: Sphere<N>) -> Self {
        Self::Sphere(sphere)
    }
}

impl<const N: usize> From<Aabb<N>> for Shape<N> {
    #[inline]
    fn from(aabb: Aabb<N>) -> Self {
        Self::Aabb(aabb)
    }
}

impl From<Body> for Shape<2> {
    #[inline]
    fn from(body: Body) -> Self {
        Self::Sphere(body.disc())
    }
}

/// Every point within `radius` of `core`. A sphere has a point as its core and a box has no
/// radius, so each test is written once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoundedBox<const N: usize> {
    pub core: Aabb<N>,
    pub radius: f32,
}

impl<const N: usize> From<Shape<N>> for RoundedBox<N> {
    #[inline(always)]
    fn from(shape: Shape<N>) -> Self {
        match shape {
            Shape::Sphere(Sphere { centre, radius }) => Self { core: Aabb::point(centre), radius },
            Shape::Aabb(core) => Self { core, radius: 0.0 },
        }
    }
}

impl<const N: usize> RoundedBox<N> {
    #[inline(always)]
    pub fn aabb(&self) -> Aabb<N> {
        self.core.grown(self.radius)
    }

    /// Whether it has no NaN and no negative radius. Otherwise it touches nothing.
    #[inline(always)]
    pub fn is_well_formed(&self) -> bool {
        let aabb = self.aabb();
        self.radius >= 0.0 && aabb.overlaps(&aabb)
    }

    /// In `f32` two discs can touch while their boxes don't. Testing the boxes too means that
    /// culling by boxes never changes an answer.
    #[inline(always)]
    pub fn touches(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        self.distance_squared_to_core(&other.core) <= reach * reach
            && self.aabb().overlaps(&other.aabb())
            && self.is_well_formed()
            && other.is_well_formed()
    }

    #[inline(always)]
    pub fn distance_to(&self, point: [f32; N]) -> f32 {
        let point = Aabb::point(point);
        if !(self.core.overlaps(&self.core) && point.overlaps(&point)) {
            return f32::NAN;
        }
        greater(0.0, self.distance_squared_to_core(&point).sqrt() - self.radius)
    }

    #[inline(always)]
    pub fn distance_squared_to_core(&self, other: &Aabb<N>) -> f32 {
        let Aabb { min, max } = self.core;
        (0..N).fold(0.0, |sum, i| {
            let gap = greater(greater(min[i] - other.max[i], other.min[i] - max[i]), 0.0);
            sum + gap * gap
        })
    }
}

impl Disc {
    /// Whether another disc is in range by both `touches` and `distance_to`. They can differ in the
    /// last bit, and queries cull with either.
    #[inline]
    pub(super) fn has_in_range(&self, other: Self) -> bool {
        self.touches(other) && other.distance_to(self.centre) <= self.radius
    }

    /// From its centre to another's.
    #[inline]
    pub(super) fn offset_to(&self, other: Self) -> DVec2 {
        to_dvec2(other.centre) - to_dvec2(self.centre)
    }
}
