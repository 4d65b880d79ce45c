//! A zone as the layer keeps and stamps it.

use super::meeting::Nearness;
use super::zone::{Zone, ZoneId};
use crate::error::Error;
use crate::geometry::{Aabb2, Area, Body, Disc, EXTENT, Groups, Shape, area_touches};
use crate::grid::{Layout, Rect, rows_near};
use crate::sectors::stamped::outline::Outline;
use crate::sectors::stamped::stamp::{MOST_CELLS_OF_AREA, Stamp};
use crate::sectors::stamped::store::StampStore;
use crate::support::vector::per_axis;

/// An envelope snaps to a lattice with at least this many steps across the zone. With fewer, more
/// bodies test the zone in vain. With more, it is stamped again more often.
const STEPS_ACROSS: f32 = 4.0;

/// Snapping moves a point by up to √½ of a step, and the rest is for rounding.
const SLACK_IN_STEPS: f32 = 0.75;

/// Further from the origin, rounding would take more than that rest.
const FURTHEST_STEP: f32 = (1 << 15) as f32;

pub(super) type ZoneStore<T> = StampStore<ZoneId, StoredZone, T>;

#[derive(Clone, Debug)]
pub(super) struct StoredZone {
    pub outline: Outline,
    pub groups: Groups,
    pub margin: f32,
    /// A box's size as it was given. Taken from its corners, it would drift with every move.
    pub half_size: [f32; 2],
    /// Where its centre was at the last update, if it has travelled away since.
    pub moved_from: Option<[f32; 2]>,
    /// Whether it has ever been moved, and so is stamped loosely. No answer depends on it.
    pub is_mobile: bool,
}

impl StoredZone {
    /// `outline` stands for the zone's area.
    #[inline]
    pub fn new(outline: Outline, zone: &Zone) -> Result<Self, Error> {
        let (groups, margin) = (zone.groups(), zone.margin());
        EXTENT.check("zone", "has margin", margin)?;
        let size = outline.as_shape().map_or([0.0; 2], |shape| shape.aabb().size());
        let half_size = size.map(|side| side * 0.5);
        Ok(Self { outline, groups, margin, half_size, moved_from: None, is_mobile: false })
    }

    #[inline]
    pub fn zone(&self) -> Zone {
        Zone::new(self.outline.area()).for_groups(self.groups).with_margin(self.margin)
    }

    #[inline(always)]
    pub fn notices(&self, body: Body) -> bool {
        self.groups.intersects(body.groups) && area_touches(&self.outline, body.into())
    }

    /// Whether a disc touches it or its margin.
    #[inline]
    pub fn holds(&self, disc: Disc) -> bool {
        area_touches(&self.outline, Disc::new(disc.centre, disc.radius + self.margin).into())
    }

    /// `None` for a body that is beyond its margin, or in none of its groups.
    #[inline]
    pub fn nearness(&self, body: Body) -> Option<Nearness> {
        if self.notices(body) {
            return Some(Nearness::Touching);
        }
        let may_stay = self.margin > 0.0 && self.groups.intersects(body.groups);
        (may_stay && self.holds(body.disc())).then_some(Nearness::InMargin)
    }
}

impl Stamp for StoredZone {
    const MOST_CELLS: u64 = MOST_CELLS_OF_AREA;

    #[inline]
    fn rows(&self, layout: Layout, reach: f32) -> impl Iterator<Item = Rect> {
        rows_near(layout.axes, &self.outline, reach + self.margin)
    }

    #[inline]
    fn bounds(&self) -> Aabb2 {
        self.outline.aabb().grown_for_culling(self.margin)
    }

    /// The disc or box, snapped to a lattice and grown by its margin and by what that has lost.
    #[inline]
    fn envelope(&self) -> Option<Shape> {
        let shape = self.outline.as_shape().filter(|_| self.is_mobile)?;
        // Not from the corners, whose rounding differs from place to place.
        let half_width = match shape {
            Shape::Sphere(disc) => disc.radius,
            Shape::Aabb(_) => self.half_size[0].min(self.half_size[1]),
        };
        let step = power_of_two_below(2.0 * (half_width + self.margin) / STEPS_ACROSS);
        if self.bounds().magnitude() >= step * FURTHEST_STEP {
            return None;
        }
        let snap = |point: [f32; 2]| {
            per_axis(|i| (point[i] / step + 0.5f32.copysign(point[i])) as i32 as f32 * step)
        };
        let growth = self.margin + SLACK_IN_STEPS * step;
        Some(match shape {
            Shape::Sphere(disc) => Disc::new(snap(disc.centre), disc.radius + growth).into(),
            Shape::Aabb(aabb) => Aabb2::new(snap(aabb.min), snap(aabb.max)).grown(growth).into(),
        })
    }
}

/// Or the number itself, if it is one.
#[inline]
fn power_of_two_below(value: f32) -> f32 {
    f32::from_bits(value.to_bits() & f32::INFINITY.to_bits())
}
