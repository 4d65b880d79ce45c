//! An entity as a disc in some groups.

use super::body_simd::BodyBits;
use super::groups::Groups;
use super::limits::{EXTENT, is_valid_point};
use super::sphere::Disc;
use crate::error::Error;
use crate::support::float::greater;
use crate::support::save::save_fields;
use glam::Vec2;

/// An entity as the body layers see it: a disc that belongs to some groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub(crate) position: [f32; 2],
    pub(crate) radius: f32,
    pub(crate) groups: Groups,
}

save_fields!([] Body as "Saved" {
    "position" => position as Exact<[f32; 2]>,
    "radius" => radius as Exact<f32>,
    "groups" => groups,
});

impl Body {
    /// A body in group 0.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self { position: position.into(), radius, groups: Groups::bit(0) }
    }

    /// The same body in these groups, and no others.
    #[inline]
    #[must_use]
    pub fn in_groups(self, groups: Groups) -> Self {
        Self { groups, ..self }
    }

    /// The centre, which decides the body's sector.
    #[inline]
    pub fn position(&self) -> [f32; 2] {
        self.position
    }

    /// The radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The groups that it is in.
    #[inline]
    pub fn groups(&self) -> Groups {
        self.groups
    }

    /// Its shape.
    #[inline]
    pub fn disc(&self) -> Disc {
        Disc::new(self.position, self.radius)
    }

    /// `self.disc().distance_to(point)`, in fewer steps.
    #[inline(always)]
    pub(crate) fn distance_to(&self, point: [f32; 2]) -> f32 {
        greater(0.0, Vec2::from(self.position).distance(point.into()) - self.radius)
    }

    #[inline(always)]
    pub(crate) fn to_bits(self) -> BodyBits {
        let [x, y] = self.position;
        [x.to_bits(), y.to_bits(), self.radius.to_bits(), self.groups.bits()]
    }

    #[inline(always)]
    pub(crate) fn from_bits([x, y, radius, groups]: BodyBits) -> Self {
        Self {
            position: [f32::from_bits(x), f32::from_bits(y)],
            radius: f32::from_bits(radius),
            groups: Groups::from_bits(groups),
        }
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        is_valid_point(self.position) && EXTENT.contains(self.radius)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.disc().check("body")
    }
}
