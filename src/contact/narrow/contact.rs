//! Where two shapes touch, and how deep.

use super::collider::{Collider, ColliderShape};
use super::manifold::{self, Manifold};
use crate::geometry::Shape;
use crate::support::float::greater;
use crate::support::save::save_fields;
use crate::support::vector::to_f32;
use glam::DVec2;

/// Where two shapes touch, in `N` dimensions: see [`Contact2`] and [`Contact3`].
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let floor = Aabb2::new([-9.0, -1.0], [9.0, 0.0]);
/// let contact = Contact2::between(floor, Disc::new([2.0, 0.5], 1.0)).unwrap();
/// assert_eq!((contact.normal, contact.depth, contact.point), ([0.0, 1.0], 0.5, [2.0, -0.25]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<const N: usize> {
    /// Halfway between the two surfaces. Where two sides meet, in the middle of what they share.
    pub point: [f32; N],
    /// A unit vector from the first shape to the second. For discs with one centre it is +x.
    pub normal: [f32; N],
    /// The least distance that would part them, by moving the second along the normal.
    pub depth: f32,
}

save_fields!([const N: usize] Contact<N> as "Saved" {
    "point" => point as Exact<[f32; N]>,
    "normal" => normal as Exact<[f32; N]>,
    "depth" => depth as Exact<f32>,
});

/// A contact in the plane. Its fields and methods are on [`Contact`].
pub type Contact2 = Contact<2>;

/// A contact in space. Its fields and methods are on [`Contact`].
pub type Contact3 = Contact<3>;

impl Contact<2> {
    /// The contact between discs, boxes and convex polygons. `None` if they do not touch, or one
    /// has a NaN, a number beyond ±1e18 or a negative radius.
    #[inline]
    pub fn between(a: impl Into<Collider>, b: impl Into<Collider>) -> Option<Self> {
        let (a, b) = (a.into(), b.into());
        match (a.shape(), b.shape()) {
            (ColliderShape::Simple(a), ColliderShape::Simple(b)) => Self::between_shapes(a, b),
            (a, b) => {
                let may_touch = a.aabb().overlaps(&b.aabb()) && a.is_valid() && b.is_valid();
                may_touch
                    .then(|| a.manifold(&b, DVec2::ZERO))
                    .filter(|manifold| manifold.separation <= 0.0)
                    .map(Self::new)
            }
        }
    }
}

impl Contact<3> {
    /// The contact between balls and boxes. `None` as in 2D.
    #[inline]
    pub fn between(a: impl Into<Shape<3>>, b: impl Into<Shape<3>>) -> Option<Self> {
        Self::between_shapes(a.into(), b.into())
    }
}

impl<const N: usize> Contact<N> {
    /// A contact that was found some other way, for [`Contacts`](crate::Contacts).
    #[inline]
    pub fn from_parts(point: impl Into<[f32; N]>, normal: impl Into<[f32; N]>, depth: f32) -> Self {
        Self { point: point.into(), normal: normal.into(), depth }
    }

    /// `touches` decides, so that this agrees with every query.
    #[inline]
    fn between_shapes(a: Shape<N>, b: Shape<N>) -> Option<Self> {
        (a.touches(b) && a.is_valid() && b.is_valid())
            .then(|| Self::new(manifold::rounded_boxes(&a.into(), &b.into(), [0.0; N])))
    }

    #[inline]
    fn new(Manifold { separation, normal, point, .. }: Manifold<N>) -> Self {
        Self {
            point: to_f32(point),
            normal: to_f32(normal),
            depth: greater(-separation, 0.0) as f32,
        }
    }
}
