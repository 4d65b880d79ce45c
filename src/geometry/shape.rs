use super::{Aabb, Body, Sphere, limits};
use crate::Error;
use crate::support::order::greater;

/// A disc or a box (in 3D, a ball or a box). Tests and queries take anything that turns into one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Shape<const N: usize = 2> {
    /// A [`Disc`](crate::Disc) or a [`Ball`](crate::Ball).
    Sphere(Sphere<N>),
    /// An [`Aabb2`](crate::Aabb2) or an [`Aabb3`](crate::Aabb3).
    Aabb(Aabb<N>),
}

impl<const N: usize> Shape<N> {
    /// Whether the shapes share a point. Touching counts.
    #[inline]
    pub fn touches(&self, other: impl Into<Self>) -> bool {
        Rounded::from(*self).touches(&Rounded::from(other.into()))
    }

    /// The distance from the point to the shape: 0 inside, and NaN if either holds a NaN.
    #[inline]
    pub fn distance_to(&self, point: impl Into<[f32; N]>) -> f32 {
        Rounded::from(*self).distance_to(point.into())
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
    pub(crate) fn is_storable(&self) -> bool {
        let Rounded { core, radius } = (*self).into();
        limits::is_storable(core.min) && limits::is_storable(core.max) && limits::is_extent(radius)
    }

    pub(crate) fn check(&self, subject: &'static str) -> Result<(), Error> {
        match self {
            Self::Sphere(sphere) => sphere.check(subject),
            Self::Aabb(aabb) => aabb.check(subject),
        }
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

/// Every point within `radius` of `core`. Both kinds of shape are one, so each test is written
/// once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rounded<const N: usize> {
    pub core: Aabb<N>,
    pub radius: f32,
}

impl<const N: usize> From<Shape<N>> for Rounded<N> {
    #[inline(always)]
    fn from(shape: Shape<N>) -> Self {
        match shape {
            Shape::Sphere(Sphere { centre, radius }) => Self { core: Aabb::point(centre), radius },
            Shape::Aabb(core) => Self { core, radius: 0.0 },
        }
    }
}

impl<const N: usize> Rounded<N> {
    #[inline(always)]
    pub fn aabb(&self) -> Aabb<N> {
        self.core.grown(self.radius)
    }

    /// False with a NaN or a negative radius.
    #[inline(always)]
    pub fn has_points(&self) -> bool {
        let aabb = self.aabb();
        self.radius >= 0.0 && aabb.overlaps(&aabb)
    }

    /// In `f32` two discs can touch while their boxes don't. Testing the boxes too means that
    /// culling by boxes never changes an answer.
    #[inline(always)]
    pub fn touches(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        self.gap_squared(&other.core) <= reach * reach
            && self.aabb().overlaps(&other.aabb())
            && self.has_points()
            && other.has_points()
    }

    #[inline(always)]
    pub fn distance_to(&self, point: [f32; N]) -> f32 {
        let point = Aabb::point(point);
        if !(self.core.overlaps(&self.core) && point.overlaps(&point)) {
            return f32::NAN;
        }
        greater(0.0, self.gap_squared(&point).sqrt() - self.radius)
    }

    #[inline(always)]
    pub fn gap_squared(&self, other: &Aabb<N>) -> f32 {
        let Aabb { min, max } = self.core;
        (0..N).fold(0.0, |sum, i| {
            let gap = greater(greater(min[i] - other.max[i], other.min[i] - max[i]), 0.0);
            sum + gap * gap
        })
    }
}
