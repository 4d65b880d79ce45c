//! The area between two circles.

use super::sphere::Disc;
use crate::support::save::save_fields;

/// The points from a minimum to a maximum range around a centre: a mortar's reach.
///
/// ```
/// use sectorgrid::{Ring, prelude::*};
///
/// let mortar = Ring::new([0.0, 0.0], 10.0, 50.0);
/// assert!(!mortar.touches(Disc::new([6.0, 0.0], 1.0)));
/// assert!(mortar.touches(Disc::new([9.0, 0.0], 1.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ring {
    pub(super) outer: Disc,
    min_range: f32,
}

save_fields!([] Ring as "Saved" { "outer" => outer, "min_range" => min_range as Exact<f32> });

impl Ring {
    /// Both ranges are inclusive, and `max_range` may be infinite. With a NaN, or with the minimum
    /// above the maximum, the ring touches nothing.
    #[inline]
    pub fn new(centre: impl Into<[f32; 2]>, min_range: f32, max_range: f32) -> Self {
        Self { outer: Disc::new(centre, max_range), min_range }
    }

    /// The centre.
    #[doc(alias = "center")]
    #[inline]
    pub fn centre(&self) -> [f32; 2] {
        self.outer.centre
    }

    /// The radius of the hole.
    #[inline]
    pub fn min_range(&self) -> f32 {
        self.min_range
    }

    /// The outer radius.
    #[inline]
    pub fn max_range(&self) -> f32 {
        self.outer.radius
    }

    /// Whether a disc has a point in the ring.
    #[inline]
    pub fn touches(&self, disc: Disc) -> bool {
        let furthest = self.outer.offset_to(disc).length() + f64::from(disc.radius);
        self.min_range <= self.outer.radius
            && f64::from(self.min_range) <= furthest
            && self.outer.has_in_range(disc)
    }
}
