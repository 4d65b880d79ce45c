//! The ground that a zone has swept over in a straight move.

use crate::geometry::{Aabb2, Area, Disc, Ray2, Shape, rounding_margin};
use crate::sectors::stamped::outline::Outline;
use glam::Vec2;

/// As an [`Area`] it errs on the wide side, and serves only to be stamped.
#[derive(Clone)]
pub(super) struct Trail {
    /// Where the move ended.
    pub outline: Outline,
    pub motion: Vec2,
    /// More than adding the motion to a position can round by.
    margin: f32,
}

impl Trail {
    /// `from` is where the outline's centre was.
    pub fn new(outline: Outline, from: [f32; 2]) -> Self {
        let to = outline.centre();
        let margin = 2.0 * rounding_margin(Aabb2::new(from, to).magnitude());
        Self { outline, motion: Vec2::from(to) - Vec2::from(from), margin }
    }

    /// Around a box on its way by an offset.
    fn swept(&self, aabb: Aabb2, offset: Vec2) -> Aabb2 {
        let moved = Aabb2::new(Vec2::from(aabb.min) + offset, Vec2::from(aabb.max) + offset);
        aabb.union(&moved).grown_for_culling(self.margin)
    }
}

impl Area for Trail {
    fn aabb(&self) -> Aabb2 {
        self.swept(self.outline.aabb(), -self.motion)
    }

    fn touches_disc(&self, disc: Disc) -> bool {
        self.touches_aabb(disc.aabb())
    }

    /// Seen from the zone, it is the box that moves. The first test follows the line of the move,
    /// and the second the zone's shape.
    fn touches_aabb(&self, aabb: Aabb2) -> bool {
        let own = self.outline.aabb().grown_for_culling(self.margin);
        let minkowski_difference = Aabb2::new(
            Vec2::from(own.min) - Vec2::from(aabb.max),
            Vec2::from(own.max) - Vec2::from(aabb.min),
        );
        Ray2::between([0.0; 2], self.motion).cast(minkowski_difference).is_some()
            && self.outline.touches_aabb(self.swept(aabb, self.motion))
    }

    fn centre(&self) -> [f32; 2] {
        self.outline.centre()
    }

    /// A disc or box that moves by less than its size fills most of the box around its trail.
    fn as_shape(&self) -> Option<Shape> {
        let size = Vec2::from(self.outline.as_shape()?.aabb().size());
        self.motion.abs().cmple(size).all().then(|| self.aabb().into())
    }
}
