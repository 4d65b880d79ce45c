//! Convex polygons.

use super::gap::{dot, minus, wide};
use crate::geometry::limits::{self, Tuple};
use crate::{Aabb2, Error, ErrorKind};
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
    corners: [[f32; 2]; Self::MAX_CORNERS],
    /// Outwards from the side that starts at each corner.
    normals: [[f32; 2]; Self::MAX_CORNERS],
    len: u8,
}

impl Polygon {
    /// The most corners that a polygon may have.
    pub const MAX_CORNERS: usize = 16;

    /// The polygon through these corners, clockwise or anticlockwise. A corner that repeats the one
    /// before is dropped, and so is a last one that repeats the first.
    ///
    /// # Errors
    /// If it is not convex, has no area or too many corners, or a corner has a NaN or is beyond
    /// ±1e18.
    pub fn new(corners: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Result<Self, Error> {
        let refuse = |complaint: fmt::Arguments| {
            Err(Error::new(ErrorKind::Polygon, "the polygon", complaint))
        };
        let (mut given, mut len) = ([[0.0; 2]; Self::MAX_CORNERS + 2], 0);
        for (count, corner) in corners.into_iter().map(Into::into).enumerate() {
            limits::check_point("the polygon", "corner", corner)?;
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
        let from_first = |i: usize| minus(wide(corners[i]), wide(corners[0]));
        let area: f64 = (2..len)
            .map(|i| (from_first(i - 1), from_first(i)))
            .map(|(a, b)| a[0] * b[1] - a[1] * b[0])
            .sum();
        if area == 0.0 {
            return refuse(format_args!(
                "has no area: it needs 3 corners that are not in a line, in order"
            ));
        } else if area < 0.0 {
            corners.reverse();
        }
        let polygon = Self::unchecked(corners);
        // Rounding may have put a corner in the middle of a side a hair's breadth inside.
        let tolerance = f64::from(limits::ROUNDING * polygon.aabb().magnitude());
        let is_outside = |corner: &&[f32; 2]| {
            polygon
                .sides()
                .any(|(start, normal)| dot(minus(wide(**corner), start), normal) > tolerance)
        };
        match polygon.corners().iter().find(is_outside) {
            Some(&corner) => refuse(format_args!(
                "is not convex near {}: cut it into convex parts",
                Tuple(corner)
            )),
            None => Ok(polygon),
        }
    }

    /// From corners that run anticlockwise.
    fn unchecked(corners: &[[f32; 2]]) -> Self {
        let zeros = [[0.0; 2]; Self::MAX_CORNERS];
        let mut polygon = Self { corners: zeros, normals: zeros, len: corners.len() as u8 };
        for (place, &corner) in corners.iter().enumerate() {
            let side @ [x, y] = minus(wide(corners[(place + 1) % corners.len()]), wide(corner));
            let length = dot(side, side).sqrt();
            polygon.corners[place] = corner;
            polygon.normals[place] = [(y / length) as f32, (-x / length) as f32];
        }
        polygon
    }

    /// It may have no area.
    pub(super) fn from_aabb(&Aabb2 { min, max }: &Aabb2) -> Self {
        let mut polygon = Self::unchecked(&[]);
        polygon.corners[..4].copy_from_slice(&[min, [max[0], min[1]], max, [min[0], max[1]]]);
        polygon.normals[..4].copy_from_slice(&[[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]]);
        Self { len: 4, ..polygon }
    }

    /// Its corners, anticlockwise where y runs up.
    #[inline]
    pub fn corners(&self) -> &[[f32; 2]] {
        &self.corners[..self.len.into()]
    }

    /// The box around it.
    pub fn aabb(&self) -> Aabb2 {
        let first = Aabb2::point(self.corners[0]);
        self.corners().iter().fold(first, |all, &corner| Aabb2::point(corner).union(&all))
    }

    pub(super) fn moved_by(mut self, [x, y]: [f32; 2]) -> Self {
        for corner in &mut self.corners[..self.len.into()] {
            *corner = [corner[0] + x, corner[1] + y];
        }
        self
    }

    /// Where each side starts, and its normal.
    #[inline]
    pub(super) fn sides(&self) -> impl Iterator<Item = ([f64; 2], [f64; 2])> {
        self.corners()
            .iter()
            .zip(&self.normals)
            .map(|(&corner, &normal)| (wide(corner), wide(normal)))
    }
}

impl fmt::Debug for Polygon {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Polygon").field(&self.corners()).finish()
    }
}

#[cfg(feature = "serde")]
mod save {
    use super::Polygon;
    use crate::Error;
    use crate::support::save::{Exact, require, save_through};

    /// Each corner with the normal of the side that it starts. Moving a polygon rounds its corners
    /// and keeps its normals, so they cannot be worked out again.
    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(transparent)]
    struct Saved(Vec<[Exact<[f32; 2]>; 2]>);

    save_through!([] Polygon as Saved);

    impl Polygon {
        fn save(&self) -> Saved {
            Saved(
                self.corners()
                    .iter()
                    .zip(self.normals)
                    .map(|(&corner, normal)| [Exact(corner), Exact(normal)])
                    .collect(),
            )
        }
    }

    impl Saved {
        fn load(self) -> Result<Polygon, Error> {
            require(
                (3..=Polygon::MAX_CORNERS).contains(&self.0.len()),
                "a polygon has too few or too many corners",
            )?;
            let mut polygon = Polygon { len: self.0.len() as u8, ..Polygon::unchecked(&[]) };
            for (place, [Exact(corner), Exact(normal @ [x, y])]) in self.0.into_iter().enumerate() {
                let is_sound = corner.iter().all(|part| part.is_finite())
                    && (0.999..=1.001).contains(&(x * x + y * y));
                require(is_sound, "a polygon has a bad corner or normal")?;
                (polygon.corners[place], polygon.normals[place]) = (corner, normal);
            }
            Ok(polygon)
        }
    }
}
