//! The shapes that contacts are found between, in the plane.

use super::manifold::{self, Manifold};
use crate::error::Error;
use crate::geometry::{Aabb2, Body, Disc, Groups, Polygon, RoundedBox, Shape};
use crate::support::save::save_variants;
use crate::support::vector::to_dvec2;
use glam::{DVec2, Vec2};
use std::borrow::Borrow;
use std::sync::Arc;

/// A disc, a box or a convex polygon. Calls take anything that turns into one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "shapes are plain `Copy` values")]
pub enum Collider {
    /// A disc.
    Disc(Disc),
    /// A box.
    Aabb(Aabb2),
    /// A convex polygon.
    Polygon(Polygon),
    /// A disc with groups, which a [`Physics`](crate::Physics) gives to the body that has it.
    Body(Body),
}

save_variants!([] Collider as "Collider" {
    "Disc" => Disc(value),
    "Aabb" => Aabb(value),
    "Polygon" => Polygon(value),
    "Body" => Body(value),
});

impl Collider {
    /// The box around it, for a broad phase.
    #[inline]
    pub fn aabb(&self) -> Aabb2 {
        self.shape().aabb()
    }

    /// The same shape, somewhere else.
    #[inline]
    #[must_use]
    pub fn moved_by(self, offset: impl Into<[f32; 2]>) -> Self {
        let offset = Vec2::from(offset.into());
        let moved = |point: [f32; 2]| Vec2::from(point) + offset;
        match self {
            Self::Disc(disc) => Disc::new(moved(disc.centre), disc.radius).into(),
            Self::Aabb(aabb) => Aabb2::new(moved(aabb.min), moved(aabb.max)).into(),
            Self::Polygon(polygon) => polygon.moved_by(offset).into(),
            Self::Body(body) => Body { position: moved(body.position).into(), ..body }.into(),
        }
    }

    #[inline]
    pub(crate) fn groups(&self) -> Option<Groups> {
        if let Self::Body(body) = self { Some(body.groups) } else { None }
    }

    #[inline]
    pub(crate) fn shape(&self) -> ColliderShape<&Polygon> {
        match self {
            Self::Disc(disc) => ColliderShape::Simple((*disc).into()),
            Self::Aabb(aabb) => ColliderShape::Simple((*aabb).into()),
            Self::Polygon(polygon) => ColliderShape::Polygon(polygon),
            Self::Body(body) => ColliderShape::Simple(body.disc().into()),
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
        Self::Body(body)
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

/// A collider that holds its polygon by pointer, and so is small enough to keep for every body.
#[derive(Clone, Copy)]
pub(crate) enum ColliderShape<P = Arc<Polygon>> {
    Simple(Shape),
    Polygon(P),
}

impl ColliderShape {
    pub fn new(collider: &Collider) -> Self {
        match collider.shape() {
            ColliderShape::Simple(shape) => Self::Simple(shape),
            ColliderShape::Polygon(polygon) => Self::Polygon(Arc::new(*polygon)),
        }
    }

    pub fn collider(&self) -> Collider {
        match self {
            Self::Simple(shape) => (*shape).into(),
            Self::Polygon(polygon) => (**polygon).into(),
        }
    }
}

impl<P: Borrow<Polygon>> ColliderShape<P> {
    #[inline]
    pub fn aabb(&self) -> Aabb2 {
        match self {
            Self::Simple(shape) => shape.aabb(),
            Self::Polygon(polygon) => polygon.borrow().aabb(),
        }
    }

    /// Whether [`Self::check`] passes, without the cost of its message.
    #[inline]
    pub fn is_valid(&self) -> bool {
        match self {
            Self::Simple(shape) => shape.is_valid(),
            Self::Polygon(_) => Shape::from(self.aabb()).is_valid(),
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        match self {
            Self::Simple(shape) => shape.check("collider"),
            Self::Polygon(_) => self.aabb().check("collider"),
        }
    }

    /// From its [centroid](Self::centroid) to its nearest edge.
    pub fn inner_radius(&self) -> f32 {
        match self {
            Self::Simple(shape) => {
                shape.aabb().size().into_iter().fold(f32::INFINITY, f32::min) * 0.5
            }
            Self::Polygon(polygon) => {
                let (centroid, sides) = (to_dvec2(self.centroid()), polygon.borrow().sides());
                sides
                    .map(|(start, normal)| (start - centroid).dot(normal))
                    .fold(f64::INFINITY, f64::min)
                    .max(0.0) as f32
            }
        }
    }

    /// A point well inside it. For a polygon it is the mean of the corners.
    fn centroid(&self) -> [f32; 2] {
        match self {
            Self::Simple(shape) => shape.centre(),
            Self::Polygon(polygon) => {
                let corners = polygon.borrow().corners();
                let sum: DVec2 = corners.iter().map(|&corner| to_dvec2(corner)).sum();
                (sum / corners.len() as f64).as_vec2().into()
            }
        }
    }

    /// The manifold with `other`, which is moved by `offset`.
    #[inline(always)]
    pub fn manifold(&self, other: &Self, offset: DVec2) -> Manifold<2> {
        match (self, other) {
            (Self::Simple(Shape::Sphere(a)), Self::Simple(Shape::Sphere(b))) => {
                manifold::discs(a, b, offset)
            }
            (Self::Simple(a), Self::Simple(b)) => {
                manifold::rounded_boxes(&RoundedBox::from(*a), &RoundedBox::from(*b), offset.into())
            }
            _ => self.manifold_with_polygon(other, offset),
        }
    }

    #[inline(never)]
    fn manifold_with_polygon(&self, other: &Self, offset: DVec2) -> Manifold<2> {
        let Self::Polygon(own) = self else {
            return other.manifold_with_polygon(self, -offset).reversed(offset.into());
        };
        match other {
            Self::Simple(Shape::Sphere(disc)) => {
                manifold::polygon_to_disc(own.borrow(), disc, offset)
            }
            Self::Simple(Shape::Aabb(aabb)) => {
                manifold::polygons(own.borrow(), &Polygon::from_aabb(aabb), offset)
            }
            Self::Polygon(other) => manifold::polygons(own.borrow(), other.borrow(), offset),
        }
    }
}
