//! Saving the shapes that are more than their fields.

use super::aabb::Aabb2;
use super::any_area::AnyArea;
use super::cone::Cone;
use super::limits::{is_unit, rounding_margin};
use super::polygon::Polygon;
use super::ray::Ray;
use super::ray_cast::Aim;
use super::sphere::Disc;
use crate::error::Error;
use crate::support::save::{
    Exact, require, save_fields, save_through, save_transparent, save_variants,
};
use crate::support::vector::to_dvec2;

/// An area, in a field that may have been saved as a `Shape`. The first two variants are that
/// type's, and no `Shape` has the third.
#[expect(clippy::large_enum_variant, reason = "it lives only while one value is read or written")]
pub(crate) enum ShapeOrArea {
    Sphere(Disc),
    Aabb(Aabb2),
    Area(AnyArea),
}

save_variants!([] ShapeOrArea as "Shape" {
    "Sphere" => Sphere(value),
    "Aabb" => Aabb(value),
    "Area" => Area(value),
});

impl From<AnyArea> for ShapeOrArea {
    #[inline]
    fn from(area: AnyArea) -> Self {
        match area {
            AnyArea::Disc(disc) => Self::Sphere(disc),
            AnyArea::Aabb(aabb) => Self::Aabb(aabb),
            _ => Self::Area(area),
        }
    }
}

impl From<ShapeOrArea> for AnyArea {
    #[inline]
    fn from(saved: ShapeOrArea) -> Self {
        match saved {
            ShapeOrArea::Sphere(disc) => Self::Disc(disc),
            ShapeOrArea::Aabb(aabb) => Self::Aabb(aabb),
            ShapeOrArea::Area(area) => area,
        }
    }
}

save_fields!([const N: usize] Ray<N> as "Saved" {
    "origin" => origin as Exact<[f32; N]>,
    "aim" => aim as SavedAim<N>,
    "limit" => limit as Exact<f32>,
    "radius" => radius as Exact<f32>,
});

#[derive(Clone)]
enum SavedAim<const N: usize> {
    Along(Exact<[f32; N]>),
    To(Exact<[f32; N]>),
}

save_variants!([const N: usize] SavedAim<N> as "SavedAim" {
    "Along" => Along(value),
    "To" => To(value),
});

impl<const N: usize> From<Aim<N>> for SavedAim<N> {
    fn from(aim: Aim<N>) -> Self {
        match aim {
            Aim::Along(direction) => Self::Along(direction.into()),
            Aim::To(end) => Self::To(end.into()),
        }
    }
}

impl<const N: usize> From<SavedAim<N>> for Aim<N> {
    fn from(aim: SavedAim<N>) -> Self {
        match aim {
            SavedAim::Along(direction) => Self::Along(direction.0),
            SavedAim::To(end) => Self::To(end.0),
        }
    }
}

struct SavedCone {
    outer: Disc,
    direction: Exact<[f32; 2]>,
    cosine: Exact<f32>,
}

save_fields!([] SavedCone as "Saved" {
    "outer" => outer,
    "direction" => direction,
    "cosine" => cosine,
});

save_through!([] Cone as SavedCone);

impl Cone {
    #[inline]
    fn save(&self) -> SavedCone {
        SavedCone { outer: self.outer, direction: Exact(self.given.0), cosine: Exact(self.given.1) }
    }
}

impl SavedCone {
    #[inline]
    fn load(self) -> Result<Cone, Error> {
        Ok(Cone::new(self.outer.centre, self.direction, self.cosine.0, self.outer.radius))
    }
}

/// Each corner with the normal of the side that it starts. Moving a polygon rounds its corners and
/// keeps its normals, so they cannot be worked out again.
struct SavedPolygon(Vec<[Exact<[f32; 2]>; 2]>);

save_transparent!(SavedPolygon { 0 });

save_through!([] Polygon as SavedPolygon);

impl Polygon {
    #[inline]
    fn save(&self) -> SavedPolygon {
        let sides = self.corners().iter().zip(self.normals);
        SavedPolygon(sides.map(|(&corner, normal)| [Exact(corner), Exact(normal)]).collect())
    }
}

impl SavedPolygon {
    #[inline]
    fn load(self) -> Result<Polygon, Error> {
        let len = self.0.len();
        require(
            (3..=Polygon::MAX_CORNERS).contains(&len),
            "a polygon has too few or too many corners",
        )?;
        let mut polygon = Polygon { len: len as u8, ..Polygon::unchecked(&[]) };
        for (index, [Exact(corner), Exact(normal)]) in self.0.into_iter().enumerate() {
            let is_valid = corner.iter().all(|part| part.is_finite()) && is_unit(normal);
            require(is_valid, "a polygon has a bad corner or normal")?;
            (polygon.corners[index], polygon.normals[index]) = (corner, normal);
        }
        require(is_convex(&polygon), "a polygon is not convex, or its normals do not fit it")?;
        Ok(polygon)
    }
}

/// Whether each side runs anticlockwise along its normal's line, with every corner behind it.
#[inline]
fn is_convex(polygon: &Polygon) -> bool {
    // Each move has rounded the corners again, perhaps far from here, so this allows more than
    // `Polygon::new` does.
    let (aabb, corners) = (polygon.aabb(), polygon.corners());
    let size = (to_dvec2(aabb.max) - to_dvec2(aabb.min)).max_element();
    let tolerance = size / 64.0 + 4.0 * f64::from(rounding_margin(aabb.magnitude()));
    polygon.sides().zip(corners.iter().cycle().skip(1)).all(|((start, normal), &end)| {
        let side = to_dvec2(end) - start;
        side.dot(normal) >= -tolerance
            && side.dot(normal.perp()) >= -tolerance
            && corners.iter().all(|&corner| (to_dvec2(corner) - start).dot(normal) <= tolerance)
    })
}
