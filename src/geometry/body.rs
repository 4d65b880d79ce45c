use super::{Disc, Groups, limits};
use crate::Error;
use crate::support::lanes::Words;
use crate::support::save::save_fields;

/// An entity as the exact layers see it: a disc that belongs to some groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub(crate) position: [f32; 2],
    pub(crate) radius: f32,
    pub(crate) groups: Groups,
}

save_fields!([] Body { position: Exact<[f32; 2]>, radius: Exact<f32>, groups: Groups });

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

    #[inline(always)]
    pub(crate) fn to_words(self) -> Words {
        let [x, y] = self.position;
        [x.to_bits(), y.to_bits(), self.radius.to_bits(), self.groups.bits()]
    }

    #[inline(always)]
    pub(crate) fn from_words([x, y, radius, groups]: Words) -> Self {
        Self {
            position: [f32::from_bits(x), f32::from_bits(y)],
            radius: f32::from_bits(radius),
            groups: Groups::from_bits(groups),
        }
    }

    #[inline]
    pub(crate) fn is_storable(&self) -> bool {
        limits::is_storable(self.position) && limits::is_extent(self.radius)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.disc().check("body")
    }
}
