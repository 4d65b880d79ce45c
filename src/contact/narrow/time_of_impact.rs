//! When two shapes that move in straight lines first touch.

use super::collider::Collider;
use super::manifold::{self, Manifold};
use crate::geometry::{Shape, is_valid_point};
use crate::support::save::save_fields;
use crate::support::vector::{add, dot, scale, sub, to_f32, to_f64};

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

save_fields!([const N: usize] Impact<N> as "Saved" {
    "time" => time as Exact<f32>,
    "point" => point as Exact<[f32; N]>,
    "normal" => normal as Exact<[f32; N]>,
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
        let (a, b) = (a.shape(), b.shape());
        if !(a.is_valid() && b.is_valid()) {
            return None;
        }
        Self::new(a_motion.into(), b_motion.into(), |offset| a.manifold(&b, offset.into()))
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
        if !(a.is_valid() && b.is_valid()) {
            return None;
        }
        Self::new(a_motion.into(), b_motion.into(), |offset| {
            manifold::rounded_boxes(&a.into(), &b.into(), offset)
        })
    }
}

impl<const N: usize> Impact<N> {
    fn new(
        a_motion: [f32; N],
        b_motion: [f32; N],
        manifold_at: impl Fn([f64; N]) -> Manifold<N>,
    ) -> Option<Self> {
        if !(is_valid_point(a_motion) && is_valid_point(b_motion)) {
            return None;
        }
        let (time, manifold) =
            time_of_impact(sub(to_f64(b_motion), to_f64(a_motion)), 0.0, manifold_at)?;
        let point = to_f32(add(manifold.point, scale(to_f64(a_motion), time)));
        Some(Self { time: time as f32, point, normal: to_f32(manifold.normal) })
    }
}

/// The first time from 0 to 1 at which a shape that moves by `motion` is `depth` into one that
/// stays put. `manifold_at` takes how far it has moved.
///
/// The separation of convex shapes is a convex function of time. So Newton's method never steps
/// past the first touch, and once the separation stops falling it never will again.
#[inline]
pub(crate) fn time_of_impact<const N: usize>(
    motion: [f64; N],
    depth: f64,
    manifold_at: impl Fn([f64; N]) -> Manifold<N>,
) -> Option<(f64, Manifold<N>)> {
    let (mut time, mut manifold) = (0.0, manifold_at([0.0; N]));
    let close_enough = (manifold.separation + depth) * 1e-13;
    // A grazing disc halves its distance from the touch with each step, and all else is quicker.
    for _ in 0..64 {
        let (left, closing) = (manifold.separation + depth, -dot(motion, manifold.normal));
        if left <= 0.0 || left <= close_enough {
            break;
        }
        if left > closing * (1.0 - time) + close_enough {
            return None;
        }
        let last_normal = manifold.normal;
        time = (time + left / closing).min(1.0);
        manifold = manifold_at(scale(motion, time));
        // Points and flat boxes have no inside to show which side they were met from.
        if dot(motion, manifold.normal) >= 0.0 && manifold.separation + depth <= close_enough {
            manifold.normal = last_normal;
        }
    }
    Some((time, manifold))
}
