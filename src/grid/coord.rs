//! The two names of a sector: by column and row, and by number.

use crate::support::save::{save_fields, save_transparent};
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

/// A sector's column and row. `x` runs right and `y` runs up.
///
/// Coordinates sort row by row, as grids are laid out. They add and subtract, also with an
/// `[i32; 2]`, and overflow as an `i32` does.
///
/// ```
/// # use sectorgrid::prelude::*;
/// assert_eq!(-(Coord::new(3, 4) + [1, 0]) * 2, Coord::new(-8, -8));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Coord {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

save_fields!([] Coord as "Saved" { "x" => x, "y" => y });

/// The sides, then the corners, each anticlockwise from the right. The index of the opposite one is
/// `index ^ 2`.
pub(crate) const NEIGHBOUR_OFFSETS: [[i32; 2]; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

impl Coord {
    /// The sector in column `x` of row `y`.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The sectors that share a side: right, up, left, down.
    #[doc(alias = "neighbors4")]
    #[inline]
    pub fn neighbours4(self) -> impl Iterator<Item = Self> + Clone {
        self.around(&NEIGHBOUR_OFFSETS[..4])
    }

    /// The sectors that share a side, then those that share only a corner.
    #[doc(alias = "neighbors8")]
    #[inline]
    pub fn neighbours8(self) -> impl Iterator<Item = Self> + Clone {
        self.around(&NEIGHBOUR_OFFSETS)
    }

    /// So many steps away in the direction of `NEIGHBOUR_OFFSETS[way]`.
    #[inline(always)]
    pub(crate) fn stepped(self, way: usize, steps: i32) -> Self {
        self + Self::from(NEIGHBOUR_OFFSETS[way]) * steps
    }

    #[inline]
    fn around(self, steps: &'static [[i32; 2]]) -> impl Iterator<Item = Self> + Clone {
        steps.iter().filter_map(move |&step| self.checked_add(step))
    }

    #[inline]
    pub(super) fn checked_add(self, [x, y]: [i32; 2]) -> Option<Self> {
        Some(Self::new(self.x.checked_add(x)?, self.y.checked_add(y)?))
    }
}

impl<C: Into<Coord>> Add<C> for Coord {
    type Output = Self;

    #[inline]
    fn add(self, other: C) -> Self {
        let other = other.into();
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<C: Into<Coord>> Sub<C> for Coord {
    type Output = Self;

    #[inline]
    fn sub(self, other: C) -> Self {
        let other = other.into();
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<C: Into<Coord>> AddAssign<C> for Coord {
    #[inline]
    fn add_assign(&mut self, other: C) {
        *self = *self + other;
    }
}

impl<C: Into<Coord>> SubAssign<C> for Coord {
    #[inline]
    fn sub_assign(&mut self, other: C) {
        *self = *self - other;
    }
}

impl Mul<i32> for Coord {
    type Output = Self;

    #[inline]
    fn mul(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Coord {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Ord for Coord {
    #[inline]
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.y, self.x).cmp(&(other.y, other.x))
    }
}

impl PartialOrd for Coord {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl From<[i32; 2]> for Coord {
    #[inline]
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Coord> for [i32; 2] {
    #[inline]
    fn from(coord: Coord) -> Self {
        [coord.x, coord.y]
    }
}

/// A sector's number, valid in every grid of the layout that gave it. Look a position up once,
/// then read many layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectorIndex(pub(crate) u32);

save_transparent!(SectorIndex { 0 });

impl SectorIndex {
    /// The sector's index in [`Grid::as_slice`](crate::Grid::as_slice): `y * columns + x`.
    #[inline]
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

impl From<SectorIndex> for usize {
    #[inline]
    fn from(index: SectorIndex) -> Self {
        index.get()
    }
}
