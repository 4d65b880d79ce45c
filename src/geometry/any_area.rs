//! One type for every shipped area.

use super::aabb::Aabb2;
use super::area::{Area, forward_area};
use super::cone::Cone;
use super::polygon::Polygon;
use super::ray::Ray2;
use super::ring::Ring;
use super::shape::Shape;
use super::sphere::Disc;
use crate::support::save::save_variants;
use glam::Vec2;

/// Any of the shipped [`Area`]s, for a layer that holds several kinds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum AnyArea {
    /// A disc.
    Disc(Disc),
    /// A box.
    Aabb(Aabb2),
    /// A ring.
    Ring(Ring),
    /// A cone.
    Cone(Cone),
    /// A convex polygon.
    Polygon(Polygon),
    /// A ray or a segment, of any width.
    Ray(Ray2),
}

save_variants!([] AnyArea as "AnyArea" {
    "Disc" => Disc(value),
    "Aabb" => Aabb(value),
    "Ring" => Ring(value),
    "Cone" => Cone(value),
    "Polygon" => Polygon(value),
    "Ray" => Ray(value),
});

/// A disc, a box, a body, or whatever else turns into a [`Shape`].
impl<S: Into<Shape>> From<S> for AnyArea {
    #[inline]
    fn from(shape: S) -> Self {
        match shape.into() {
            Shape::Sphere(disc) => Self::Disc(disc),
            Shape::Aabb(aabb) => Self::Aabb(aabb),
        }
    }
}

macro_rules! from_areas {
    ($($Variant:ident($Type:ty)),*) => {$(
        impl From<$Type> for AnyArea {
            #[inline]
            fn from(area: $Type) -> Self {
                Self::$Variant(area)
            }
        }
    )*};
}

from_areas!(Ring(Ring), Cone(Cone), Polygon(Polygon), Ray(Ray2));

forward_area!([] AnyArea, |area| area.inner());

impl AnyArea {
    #[inline]
    fn inner(&self) -> &dyn Area {
        match self {
            Self::Disc(disc) => disc,
            Self::Aabb(aabb) => aabb,
            Self::Ring(ring) => ring,
            Self::Cone(cone) => cone,
            Self::Polygon(polygon) => polygon,
            Self::Ray(ray) => ray,
        }
    }

    /// The same area with another [centre](Area::centre). It keeps its direction.
    #[must_use]
    pub fn moved_to(&self, centre: impl Into<[f32; 2]>) -> Self {
        let centre = centre.into();
        match *self {
            Self::Disc(disc) => Disc::new(centre, disc.radius).into(),
            Self::Aabb(aabb) => Aabb2::around(centre, aabb.size().map(|side| side * 0.5)).into(),
            Self::Ring(ring) => Ring::new(centre, ring.min_range(), ring.max_range()).into(),
            Self::Cone(cone) => Cone::new(centre, cone.given.0, cone.cosine(), cone.range()).into(),
            Self::Polygon(polygon) => {
                polygon.moved_by(-Vec2::from(self.centre())).moved_by(centre.into()).into()
            }
            Self::Ray(ray) => ray.moved_to(centre).into(),
        }
    }
}
