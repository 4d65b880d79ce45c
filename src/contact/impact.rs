//! Stage 2: when two shapes that move in straight lines first touch.

use super::Collider;
use super::gap::{self, Gap, along, dot, minus, narrow, wide};
use crate::Shape;
use crate::geometry::limits::is_storable;
use crate::support::save::save_fields;

/// The first touch of two shapes that move during a tick: see [`Impact2`] and [`Impact3`].
///
/// Ask about the pairs that [swept](crate::Proxy::swept) proxies give.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let (bullet, wall) = (Disc::new([0.0, 5.0], 0.5), Aabb2::new([2500.5, 0.0], [2500.6, 9.0]));
/// let impact = Impact2::between(bullet, [10_000.0, 0.0], wall, [0.0, 0.0]).unwrap();
/// assert_eq!((impact.time, impact.point), (0.25, [2500.5, 5.0]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<const N: usize> {
    /// The share of the tick that has passed, from 0 to 1. It is 0 if they touch at the start.
    pub time: f32,
    /// Where they touch then.
    pub point: [f32; N],
    /// A unit vector from the first shape to the second.
    pub normal: [f32; N],
}

save_fields!([const N: usize] Impact<N> {
    time: Exact<f32>,
    point: Exact<[f32; N]>,
    normal: Exact<[f32; N]>,
});

/// An impact in the plane. Its fields and methods are on [`Impact`].
pub type Impact2 = Impact<2>;

/// An impact in space. Its fields and methods are on [`Impact`].
pub type Impact3 = Impact<3>;

impl Impact<2> {
    /// For discs, boxes and convex polygons, each with how far it moves in the tick. `None` if they
    /// do not meet, or there is a NaN, a number beyond ±1e18 or a negative radius.
    pub fn between(
        a: impl Into<Collider>,
        a_motion: impl Into<[f32; 2]>,
        b: impl Into<Collider>,
        b_motion: impl Into<[f32; 2]>,
    ) -> Option<Self> {
        let (a, b) = (a.into(), b.into());
        let (a, b) = (a.form(), b.form());
        (a.is_sound() && b.is_sound()).then_some(())?;
        Self::new(a_motion.into(), b_motion.into(), |offset| a.gap(&b, offset))
    }
}

impl Impact<3> {
    /// For balls and boxes, as in 2D.
    pub fn between(
        a: impl Into<Shape<3>>,
        a_motion: impl Into<[f32; 3]>,
        b: impl Into<Shape<3>>,
        b_motion: impl Into<[f32; 3]>,
    ) -> Option<Self> {
        let (a, b) = (a.into(), b.into());
        (a.is_storable() && b.is_storable()).then_some(())?;
        Self::new(a_motion.into(), b_motion.into(), |offset| {
            gap::rounded(&a.into(), &b.into(), offset)
        })
    }
}

impl<const N: usize> Impact<N> {
    fn new(
        a_motion: [f32; N],
        b_motion: [f32; N],
        gap_at: impl Fn([f64; N]) -> Gap<N>,
    ) -> Option<Self> {
        (is_storable(a_motion) && is_storable(b_motion)).then_some(())?;
        let (time, gap) = first_touch(minus(wide(b_motion), wide(a_motion)), 0.0, gap_at)?;
        let point = narrow(along(gap.point, wide(a_motion), time));
        Some(Self { time: time as f32, point, normal: narrow(gap.normal) })
    }
}

/// The first time from 0 to 1 at which a shape that moves by `motion` is `depth` into one that stays
/// put. `gap_at` takes how far it has moved.
///
/// The separation of convex shapes is a convex function of time. So Newton's method never steps past
/// the first touch, and once the separation stops falling it never will again.
#[inline]
pub(super) fn first_touch<const N: usize>(
    motion: [f64; N],
    depth: f64,
    gap_at: impl Fn([f64; N]) -> Gap<N>,
) -> Option<(f64, Gap<N>)> {
    let (mut time, mut gap) = (0.0, gap_at([0.0; N]));
    let close_enough = (gap.separation + depth) * 1e-13;
    // A grazing disc halves its distance from the touch with each step, and all else is quicker.
    for _ in 0..64 {
        let (left, closing) = (gap.separation + depth, -dot(motion, gap.normal));
        if left <= 0.0 || left <= close_enough {
            break;
        }
        if left > closing * (1.0 - time) + close_enough {
            return None;
        }
        let last_normal = gap.normal;
        time = (time + left / closing).min(1.0);
        gap = gap_at(motion.map(|part| part * time));
        // Points and flat boxes have no inside to show which side they were met from.
        if dot(motion, gap.normal) >= 0.0 && gap.separation + depth <= close_enough {
            gap.normal = last_normal;
        }
    }
    Some((time, gap))
}
