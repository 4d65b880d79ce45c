//! The shapes that contacts are found between, in the plane.

use super::Polygon;
use super::gap::{self, Gap, dot, minus, wide};
use crate::geometry::Rounded;
use crate::{Aabb2, Body, Disc, Error, Shape};
use std::borrow::Borrow;
use std::sync::Arc;

/// A disc, a box or a convex polygon. Calls take anything that turns into one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "shapes are plain `Copy` values")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Collider {
    /// A disc.
    Disc(Disc),
    /// A box.
    Aabb(Aabb2),
    /// A convex polygon.
    Polygon(Polygon),
}

impl Collider {
    /// The box around it, for a broad phase.
    #[inline]
    pub fn aabb(&self) -> Aabb2 {
        self.form().aabb()
    }

    /// The same shape, somewhere else.
    #[inline]
    #[must_use]
    pub fn moved_by(self, offset: impl Into<[f32; 2]>) -> Self {
        let offset @ [x, y] = offset.into();
        let moved = |point: [f32; 2]| [point[0] + x, point[1] + y];
        match self {
            Self::Disc(disc) => Disc::new(moved(disc.centre), disc.radius).into(),
            Self::Aabb(aabb) => Aabb2::new(moved(aabb.min), moved(aabb.max)).into(),
            Self::Polygon(polygon) => polygon.moved_by(offset).into(),
        }
    }

    #[inline]
    pub(super) fn form(&self) -> Form<&Polygon> {
        match self {
            Self::Disc(disc) => Form::Simple((*disc).into()),
            Self::Aabb(aabb) => Form::Simple((*aabb).into()),
            Self::Polygon(polygon) => Form::Polygon(polygon),
        }
    }
}

impl From<Disc> for Collider {
    #[inline]
    fn from(disc: Disc) -> Self {
        Self::Disc(disc)
    }
}

impl From<Aabb2> for Collider {
    #[inline]
    fn from(aabb: Aabb2) -> Self {
        Self::Aabb(aabb)
    }
}

impl From<Polygon> for Collider {
    #[inline]
    fn from(polygon: Polygon) -> Self {
        Self::Polygon(polygon)
    }
}

impl From<Body> for Collider {
    #[inline]
    fn from(body: Body) -> Self {
        Self::Disc(body.disc())
    }
}

impl From<Shape> for Collider {
    #[inline]
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Sphere(disc) => Self::Disc(disc),
            Shape::Aabb(aabb) => Self::Aabb(aabb),
        }
    }
}

/// A collider that is small, since its polygon is elsewhere.
#[derive(Clone, Copy)]
pub(super) enum Form<P = Arc<Polygon>> {
    Simple(Shape),
    Polygon(P),
}

impl Form {
    pub fn new(collider: &Collider) -> Self {
        match collider.form() {
            Form::Simple(shape) => Self::Simple(shape),
            Form::Polygon(polygon) => Self::Polygon(Arc::new(*polygon)),
        }
    }

    pub fn collider(&self) -> Collider {
        match self {
            Self::Simple(shape) => (*shape).into(),
            Self::Polygon(polygon) => (**polygon).into(),
        }
    }
}

impl<P: Borrow<Polygon>> Form<P> {
    #[inline]
    pub fn aabb(&self) -> Aabb2 {
        match self {
            Self::Simple(shape) => shape.aabb(),
            Self::Polygon(polygon) => polygon.borrow().aabb(),
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        match self {
            Self::Simple(shape) => shape.check("collider"),
            Self::Polygon(_) => self.aabb().check("collider"),
        }
    }

    /// From its middle to its nearest edge.
    pub fn thickness(&self) -> f32 {
        match self {
            Self::Simple(shape) => {
                shape.aabb().size().into_iter().fold(f32::INFINITY, f32::min) * 0.5
            }
            Self::Polygon(polygon) => {
                let (middle, sides) = (wide(self.middle()), polygon.borrow().sides());
                sides
                    .map(|(start, normal)| dot(minus(start, middle), normal))
                    .fold(f64::INFINITY, f64::min)
                    .max(0.0) as f32
            }
        }
    }

    /// A point well inside it.
    pub fn middle(&self) -> [f32; 2] {
        match self {
            Self::Simple(shape) => shape.centre(),
            Self::Polygon(polygon) => {
                let corners = polygon.borrow().corners();
                let sum =
                    |axis: usize| corners.iter().map(|corner| f64::from(corner[axis])).sum::<f64>();
                [0, 1].map(|axis| (sum(axis) / corners.len() as f64) as f32)
            }
        }
    }

    /// To `other`, which is moved by `offset`.
    #[inline(always)]
    pub fn gap(&self, other: &Self, offset: [f64; 2]) -> Gap<2> {
        match (self, other) {
            (Self::Simple(a), Self::Simple(b)) => {
                gap::rounded(&Rounded::from(*a), &Rounded::from(*b), offset)
            }
            _ => self.gap_with_polygon(other, offset),
        }
    }

    #[inline(never)]
    fn gap_with_polygon(&self, other: &Self, offset: [f64; 2]) -> Gap<2> {
        let Self::Polygon(own) = self else {
            return other.gap_with_polygon(self, offset.map(|part| -part)).reversed(offset);
        };
        match other {
            Self::Simple(Shape::Sphere(disc)) => gap::polygon_to_disc(own.borrow(), disc, offset),
            Self::Simple(Shape::Aabb(aabb)) => {
                gap::polygons(own.borrow(), &Polygon::from_aabb(aabb), offset)
            }
            Self::Polygon(other) => gap::polygons(own.borrow(), other.borrow(), offset),
        }
    }
}
