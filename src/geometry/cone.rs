//! A wedge of a disc.

use super::aabb::Aabb2;
use super::sphere::Disc;
use crate::support::vector::to_dvec2;
use glam::DVec2;

/// The points within a range of an apex, and within an angle of a direction: a field of view, or a
/// flame.
///
/// The angle is given by its cosine, because trigonometry differs from machine to machine.
///
/// ```
/// use sectorgrid::{Cone, prelude::*};
///
/// let view = Cone::new([0.0, 0.0], [1.0, 0.0], 0.5, 20.0); // 60° to either side
/// assert!(view.touches(Disc::new([10.0, 10.0], 0.0)));
/// assert!(!view.touches(Disc::new([0.0, 10.0], 4.0)));
/// assert!(view.touches(Disc::new([0.0, 10.0], 6.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    pub(super) outer: Disc,
    /// The direction and the cosine as they were given.
    pub(super) given: ([f32; 2], f32),
    /// A unit vector.
    direction: DVec2,
    cosine: f64,
    sine: f64,
    aabb: Aabb2,
}

impl Cone {
    /// `cosine` is that of the angle between `direction` and either side: 1 makes a line, 0 a half
    /// disc and -1 a whole one. `direction` may have any length, and `range` may be infinite. With
    /// a NaN, no direction or a cosine above 1, the cone touches nothing.
    pub fn new(
        apex: impl Into<[f32; 2]>,
        direction: impl Into<[f32; 2]>,
        cosine: f32,
        range: f32,
    ) -> Self {
        let given = (direction.into(), cosine);
        let (outer, direction) = (Disc::new(apex, range), to_dvec2(given.0));
        let direction @ DVec2 { x, y } = direction / direction.length();
        let cosine = if cosine < -1.0 { -1.0 } else { f64::from(cosine) };
        let sine = (1.0 - cosine * cosine).sqrt();
        // How far it reaches along an axis: all the way, as far as its nearer side, or not at all.
        let reach = |along: f64, across: f64| {
            let share = if along >= cosine { 1.0 } else { along * cosine + across.abs() * sine };
            (share.max(0.0) + 1e-6) as f32 * range
        };
        let ([apex_x, apex_y], is_valid) = (outer.centre, (x + y + sine).is_finite());
        let min = [apex_x - reach(-x, y), apex_y - reach(-y, x)];
        let aabb = Aabb2 { min, max: [apex_x + reach(x, y), apex_y + reach(y, x)] };
        let aabb = if is_valid { aabb.grown_for_culling(0.0) } else { Aabb2::point([f32::NAN; 2]) };
        Self { outer, given, direction, cosine, sine, aabb }
    }

    /// Where it starts.
    #[inline]
    pub fn apex(&self) -> [f32; 2] {
        self.outer.centre
    }

    /// Its direction as a unit vector, or NaNs if it has none.
    #[inline]
    pub fn direction(&self) -> [f32; 2] {
        self.direction.as_vec2().into()
    }

    /// The cosine of the angle between its direction and either side.
    #[inline]
    pub fn cosine(&self) -> f32 {
        self.given.1
    }

    /// How far it reaches.
    #[inline]
    pub fn range(&self) -> f32 {
        self.outer.radius
    }

    /// Whether a disc has a point in the cone.
    pub fn touches(&self, disc: Disc) -> bool {
        let offset = self.outer.offset_to(disc);
        // The cone is its own mirror image, so only the side that the disc is on matters.
        let (along, across) = (offset.dot(self.direction), offset.perp_dot(self.direction).abs());
        let on_side = along * self.cosine + across * self.sine;
        let past_side = across * self.cosine - along * self.sine;
        let is_in_angle = past_side < 0.0 || along >= offset.length() * self.cosine;
        let past_ends = on_side - on_side.min(self.outer.radius.into()).max(0.0);
        (is_in_angle || DVec2::new(past_ends, past_side).length() <= f64::from(disc.radius))
            && self.outer.has_in_range(disc)
            && self.aabb.touches(disc)
    }

    /// Whether a box has a point in the cone.
    pub(super) fn touches_box(&self, aabb: Aabb2) -> bool {
        let apex = to_dvec2(self.apex());
        let (min, max) = (to_dvec2(aabb.min) - apex, to_dvec2(aabb.max) - apex);
        let meets_side = |side: DVec2| {
            let (mut enter, mut exit) = (0.0, f64::from(self.range()));
            for axis in 0..2 {
                if side[axis] != 0.0 {
                    let (low, high) = (min[axis] / side[axis], max[axis] / side[axis]);
                    (enter, exit) = (low.min(high).max(enter), low.max(high).min(exit));
                } else if min[axis] > 0.0 || max[axis] < 0.0 {
                    return false;
                }
            }
            enter <= exit
        };
        // What is in range of a box that meets neither side is all within the angle, or all beyond.
        let nearest = DVec2::ZERO.max(min).min(max);
        let is_in_angle = nearest.dot(self.direction) >= nearest.length() * self.cosine;
        self.aabb.overlaps(&aabb)
            && self.outer.touches(aabb)
            && (is_in_angle || self.cosine == -1.0 || self.sides().into_iter().any(meets_side))
    }

    /// The unit vectors along its two sides.
    pub(super) fn sides(&self) -> [DVec2; 2] {
        [self.sine, -self.sine].map(|sine| self.direction.rotate(DVec2::new(self.cosine, sine)))
    }

    /// A box around it. A disc that touches the cone touches the box.
    #[inline]
    pub fn aabb(&self) -> Aabb2 {
        self.aabb
    }
}
