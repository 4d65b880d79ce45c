//! A convex shape as seen along a direction: how far it reaches, and with which face or corner.

use super::collider::ColliderShape;
use super::manifold::project;
use crate::geometry::{Aabb2, Polygon, Shape};
use crate::support::float::{greater, lesser};
use crate::support::vector::to_dvec2;
use glam::DVec2;

/// Any collider, as a convex hull that is rounded by a radius.
pub(crate) struct Hull<'a> {
    /// Anticlockwise. A disc has one.
    corners: &'a [[f32; 2]],
    /// Outwards from the side that starts at each corner. A disc has none.
    pub normals: &'a [[f32; 2]],
    radius: f64,
}

impl ColliderShape {
    /// Lends the shape as a hull. A box's corners exist only during the call.
    #[inline]
    pub fn with_hull<R>(&self, read: impl FnOnce(&Hull) -> R) -> R {
        let box_corners;
        read(&match self {
            Self::Simple(Shape::Sphere(disc)) => Hull {
                corners: std::slice::from_ref(&disc.centre),
                normals: &[],
                radius: disc.radius.into(),
            },
            Self::Simple(Shape::Aabb(aabb)) => {
                box_corners = Aabb2::corners(aabb);
                Hull { corners: &box_corners, normals: &Polygon::BOX_NORMALS, radius: 0.0 }
            }
            Self::Polygon(polygon) => {
                Hull { corners: polygon.corners(), normals: polygon.normals(), radius: 0.0 }
            }
        })
    }

    /// The least and the most that it reaches along a unit vector.
    pub fn extent(&self, direction: DVec2) -> (f64, f64) {
        self.with_hull(|hull| {
            let (low, high) = project(hull.corners(), DVec2::ZERO, direction);
            (low - hull.radius, high + hull.radius)
        })
    }

    /// The face that has this normal, as a range along `normal.perp()`. If there is none, the range
    /// is the one point that reaches furthest.
    pub fn feature(&self, normal: DVec2) -> (f64, f64) {
        self.with_hull(|hull| {
            let (left, right) = project(hull.corners(), DVec2::ZERO, normal.perp());
            // A polygon's normals are rounded, so the ends of a face are not quite level.
            let level = project(hull.corners(), DVec2::ZERO, normal).1 - 1e-6 * (right - left);
            let furthest = hull.corners().filter(|corner| corner.dot(normal) >= level);
            project(furthest, DVec2::ZERO, normal.perp())
        })
    }

    /// If a point is within `margin` of the shape, how far it can go along a unit vector and stay
    /// so.
    pub fn distance_to_exit(&self, point: DVec2, direction: DVec2, margin: f64) -> Option<f64> {
        self.with_hull(|hull| {
            if hull.normals.is_empty() {
                let from_centre = point - to_dvec2(hull.corners[0]);
                let (radius, along) = (hull.radius + margin, from_centre.dot(direction));
                let room = radius * radius - from_centre.length_squared();
                return (room >= 0.0).then(|| (room + along * along).sqrt() - along);
            }
            hull.corners().zip(hull.normals).try_fold(f64::INFINITY, |least, (start, &normal)| {
                let normal = to_dvec2(normal);
                let room = margin - (point - start).dot(normal);
                let distance = room / greater(direction.dot(normal), 0.0);
                (room >= 0.0).then(|| lesser(distance, least))
            })
        })
    }
}

impl Hull<'_> {
    fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.corners.iter().map(|&corner| to_dvec2(corner))
    }
}
