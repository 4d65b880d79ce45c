//! Convex polygons.

use super::aabb::Aabb2;
use super::limits::{DisplayVector, ROUNDING, check_point};
use crate::error::{Error, ErrorKind};
use crate::support::vector::{nearest_along, to_dvec2};
use glam::{DVec2, Vec2};
use std::fmt;

/// A convex polygon with from 3 to 16 corners.
///
/// ```
/// use sectorgrid::Polygon;
///
/// let ramp = Polygon::new([[0.0, 0.0], [4.0, 3.0], [4.0, 0.0]])?;
/// assert_eq!(ramp.corners(), [[4.0, 0.0], [4.0, 3.0], [0.0, 0.0]]);
/// assert!(Polygon::new([[0.0, 0.0], [4.0, 0.0], [1.0, 1.0], [0.0, 4.0]]).is_err());
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Polygon {
    pub(super) corners: [[f32; 2]; Self::MAX_CORNERS],
    /// Outwards from the side that starts at each corner.
    pub(super) normals: [[f32; 2]; Self::MAX_CORNERS],
    pub(super) len: u8,
}

impl Polygon {
    /// The most corners that a polygon may have.
    pub const MAX_CORNERS: usize = 16;

    /// Those of the sides that start at a box's `corners`.
    pub(crate) const BOX_NORMALS: [[f32; 2]; 4] =
        [[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]];

    /// The polygon through these corners, clockwise or anticlockwise. A corner that repeats the one
    /// before is dropped, and so is a last one that repeats the first.
    ///
    /// # Errors
    /// If it is not convex, has no area or too many corners, or a corner has a NaN or is beyond
    /// ±1e18.
    pub fn new(corners: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Result<Self, Error> {
        let refuse =
            |detail: fmt::Arguments| Err(Error::new(ErrorKind::Polygon, "the polygon", detail));
        let (mut given, mut len) = ([[0.0; 2]; Self::MAX_CORNERS + 2], 0);
        for (count, corner) in corners.into_iter().map(Into::into).enumerate() {
            check_point("the polygon", "corner", corner)?;
            if len == 0 || given[len - 1] != corner {
                (given[len], len) = (corner, len + 1);
            }
            if len == given.len() || count > 1000 {
                len = given.len();
                break;
            }
        }
        len -= usize::from(len > 1 && given[len - 1] == given[0]);
        if len > Self::MAX_CORNERS {
            return refuse(format_args!("has over 16 corners: cut it into several"));
        }
        let corners = &mut given[..len];
        let from_first = |i: usize| to_dvec2(corners[i]) - to_dvec2(corners[0]);
        let area: f64 = (2..len).map(|i| from_first(i - 1).perp_dot(from_first(i))).sum();
        if area == 0.0 {
            return refuse(format_args!(
                "has no area: it needs 3 corners that are not in a line, in order"
            ));
        } else if area < 0.0 {
            corners.reverse();
        }
        let polygon = Self::unchecked(corners);
        // Rounding may have put a corner in the middle of a side slightly inside.
        let tolerance = f64::from(ROUNDING * polygon.aabb().magnitude());
        let is_outside = |corner: &&[f32; 2]| {
            polygon
                .sides()
                .any(|(start, normal)| (to_dvec2(**corner) - start).dot(normal) > tolerance)
        };
        match polygon.corners().iter().find(is_outside) {
            Some(&corner) => refuse(format_args!(
                "is not convex near {}: cut it into convex parts",
                DisplayVector(corner)
            )),
            None => Ok(polygon),
        }
    }

    /// From corners that run anticlockwise.
    pub(super) fn unchecked(corners: &[[f32; 2]]) -> Self {
        let zeros = [[0.0; 2]; Self::MAX_CORNERS];
        let mut polygon = Self { corners: zeros, normals: zeros, len: corners.len() as u8 };
        for (index, &corner) in corners.iter().enumerate() {
            let side = to_dvec2(corners[(index + 1) % corners.len()]) - to_dvec2(corner);
            polygon.corners[index] = corner;
            polygon.normals[index] = (-side.perp() / side.length()).as_vec2().into();
        }
        polygon
    }

    /// A box as a polygon, even if it has no area.
    pub(crate) fn from_aabb(aabb: &Aabb2) -> Self {
        let mut polygon = Self::unchecked(&[]);
        polygon.corners[..4].copy_from_slice(&aabb.corners());
        polygon.normals[..4].copy_from_slice(&Self::BOX_NORMALS);
        Self { len: 4, ..polygon }
    }

    /// Its corners, anticlockwise where y runs up.
    #[inline]
    pub fn corners(&self) -> &[[f32; 2]] {
        &self.corners[..self.len.into()]
    }

    /// Outwards from the side that starts at each corner.
    #[inline]
    pub(crate) fn normals(&self) -> &[[f32; 2]] {
        &self.normals[..self.len.into()]
    }

    /// The box around it.
    pub fn aabb(&self) -> Aabb2 {
        let first = Aabb2::point(self.corners[0]);
        self.corners().iter().fold(first, |all, &corner| Aabb2::point(corner).union(&all))
    }

    pub(crate) fn moved_by(mut self, offset: Vec2) -> Self {
        for corner in &mut self.corners[..self.len.into()] {
            *corner = (Vec2::from(*corner) + offset).into();
        }
        self
    }

    /// Where each side starts, and the way to its end. Unlike the normals, these are exact.
    pub(super) fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let corners = self.corners().iter().map(|&corner| to_dvec2(corner));
        corners.clone().zip(corners.cycle().skip(1)).map(|(start, end)| (start, end - start))
    }

    /// 0 inside.
    pub(super) fn distance_to(&self, point: [f32; 2]) -> f64 {
        let (point, mut is_inside, mut least) = (to_dvec2(point), true, f64::INFINITY);
        for (start, edge) in self.edges() {
            let offset = point - start;
            is_inside &= edge.perp_dot(offset) >= 0.0;
            least = least.min((offset - edge * nearest_along(offset, edge, 1.0)).length_squared());
        }
        if is_inside { 0.0 } else { least.sqrt() }
    }

    /// Where each side starts, and its normal.
    #[inline]
    pub(crate) fn sides(&self) -> impl Iterator<Item = (DVec2, DVec2)> + Clone {
        self.corners()
            .iter()
            .zip(&self.normals)
            .map(|(&corner, &normal)| (to_dvec2(corner), to_dvec2(normal)))
    }
}

impl fmt::Debug for Polygon {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Polygon").field(&self.corners()).finish()
    }
}
