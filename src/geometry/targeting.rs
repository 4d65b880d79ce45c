//! Where a weapon can reach: no nearer than a minimum range, or within an arc.

use super::{Aabb2, Disc};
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
    outer: Disc,
    min_range: f32,
}

save_fields!([] Ring { outer: Disc, min_range: Exact<f32> });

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
        let furthest = length(offset(self.outer, disc)) + f64::from(disc.radius);
        self.min_range <= self.outer.radius
            && f64::from(self.min_range) <= furthest
            && is_within(self.outer, disc)
    }
}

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
    outer: Disc,
    /// The direction and the cosine as they were given.
    given: ([f32; 2], f32),
    /// A unit vector.
    direction: [f64; 2],
    cosine: f64,
    sine: f64,
    aabb: Aabb2,
}

impl Cone {
    /// `cosine` is that of the angle between `direction` and either side: 1 makes a line, 0 a half
    /// disc and -1 a whole one. `direction` may have any length, and `range` may be infinite. With a
    /// NaN, no direction or a cosine above 1, the cone touches nothing.
    pub fn new(
        apex: impl Into<[f32; 2]>,
        direction: impl Into<[f32; 2]>,
        cosine: f32,
        range: f32,
    ) -> Self {
        let given = (direction.into(), cosine);
        let (outer, direction) = (Disc::new(apex, range), given.0.map(f64::from));
        let [x, y] = direction.map(|part| part / length(direction));
        let cosine = if cosine < -1.0 { -1.0 } else { f64::from(cosine) };
        let sine = (1.0 - cosine * cosine).sqrt();
        // How far it reaches along an axis: all the way, as far as its nearer side, or not at all.
        let reach = |along: f64, across: f64| {
            let share = if along >= cosine { 1.0 } else { along * cosine + across.abs() * sine };
            (share.max(0.0) + 1e-6) as f32 * range
        };
        let ([apex_x, apex_y], is_sound) = (outer.centre, (x + y + sine).is_finite());
        let min = [apex_x - reach(-x, y), apex_y - reach(-y, x)];
        let aabb = Aabb2 { min, max: [apex_x + reach(x, y), apex_y + reach(y, x)] };
        let aabb = if is_sound { aabb.safely_grown(0.0) } else { Aabb2::point([f32::NAN; 2]) };
        Self { outer, given, direction: [x, y], cosine, sine, aabb }
    }

    /// Where it starts.
    #[inline]
    pub fn apex(&self) -> [f32; 2] {
        self.outer.centre
    }

    /// Its direction as a unit vector, or NaNs if it has none.
    #[inline]
    pub fn direction(&self) -> [f32; 2] {
        self.direction.map(|part| part as f32)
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
        let ([x, y], [dx, dy]) = (offset(self.outer, disc), self.direction);
        // The cone is its own mirror image, so only the side that the disc is on matters.
        let (along, across) = (x * dx + y * dy, (x * dy - y * dx).abs());
        let on_side = along * self.cosine + across * self.sine;
        let past_side = across * self.cosine - along * self.sine;
        let is_in_angle = past_side < 0.0 || along >= length([x, y]) * self.cosine;
        let past_ends = on_side - on_side.min(self.outer.radius.into()).max(0.0);
        (is_in_angle || length([past_ends, past_side]) <= f64::from(disc.radius))
            && is_within(self.outer, disc)
            && self.aabb.touches(disc)
    }

    /// A box around it. A disc that touches the cone touches the box.
    #[inline]
    pub fn aabb(&self) -> Aabb2 {
        self.aabb
    }
}

/// By both measures that queries cull with, which can differ in the last bit.
#[inline]
fn is_within(outer: Disc, disc: Disc) -> bool {
    outer.touches(disc) && disc.distance_to(outer.centre) <= outer.radius
}

#[inline]
fn offset(from: Disc, to: Disc) -> [f64; 2] {
    [0, 1].map(|axis| f64::from(to.centre[axis]) - f64::from(from.centre[axis]))
}

#[inline]
fn length([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y).sqrt()
}

#[cfg(feature = "serde")]
mod save {
    use super::Cone;
    use crate::support::save::{Exact, save_through};
    use crate::{Disc, Error};

    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Saved {
        outer: Disc,
        direction: Exact<[f32; 2]>,
        cosine: Exact<f32>,
    }

    save_through!([] Cone as Saved);

    impl Cone {
        fn save(&self) -> Saved {
            Saved { outer: self.outer, direction: Exact(self.given.0), cosine: Exact(self.given.1) }
        }
    }

    impl Saved {
        fn load(self) -> Result<Cone, Error> {
            Ok(Cone::new(self.outer.centre, self.direction, self.cosine.0, self.outer.radius))
        }
    }
}
