//! Which sectors there are, and which of them are neighbours. It is all that a search, a set of
//! components or a rule over neighbours needs to know of a layout.

use super::coord::{Coord, NEIGHBOUR_OFFSETS};
use super::rect::Rect;
use crate::error::{Error, ErrorKind};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SectorShape {
    /// Or any rectangle.
    Square,
    /// Hexagons whose odd rows are shifted half a sector towards +x.
    PointyHexagon,
    /// Hexagons whose odd columns are shifted half a sector towards +y.
    FlatHexagon,
}

/// Anticlockwise from the right, for an even row and for an odd one.
const POINTY_OFFSETS: [[[i32; 2]; 6]; 2] = [
    [[1, 0], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1]],
    [[1, 0], [1, 1], [0, 1], [-1, 0], [0, -1], [1, -1]],
];

/// Anticlockwise from the upper right, for an even column and for an odd one.
const FLAT_OFFSETS: [[[i32; 2]; 6]; 2] = [
    [[1, 0], [0, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]],
    [[1, 1], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, 0]],
];

impl SectorShape {
    /// The offsets from a sector to those that share a side with it, anticlockwise, and then to
    /// those that share only a corner. A *way* is an index into them.
    #[inline(always)]
    pub fn offsets(self, at: Coord) -> &'static [[i32; 2]] {
        match self {
            Self::Square => &NEIGHBOUR_OFFSETS,
            Self::PointyHexagon => &POINTY_OFFSETS[(at.y & 1) as usize],
            Self::FlatHexagon => &FLAT_OFFSETS[(at.x & 1) as usize],
        }
    }

    #[inline(always)]
    pub fn side_count(self) -> usize {
        if self == Self::Square { 4 } else { 6 }
    }

    /// The offsets to the sectors that share a side.
    #[inline(always)]
    pub fn sides(self, at: Coord) -> &'static [[i32; 2]] {
        &self.offsets(at)[..self.side_count()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lattice {
    pub shape: SectorShape,
    /// Every sector. It starts at (0, 0), unless it is [endless](Self::ENDLESS).
    pub rect: Rect,
    /// By axis.
    pub wraps: [bool; 2],
}

impl Lattice {
    /// That of a sparse grid.
    pub const ENDLESS: Self =
        Self::of_squares(Rect { left: i32::MIN, right: i32::MAX, bottom: i32::MIN, top: i32::MAX });

    #[inline(always)]
    pub const fn of_squares(rect: Rect) -> Self {
        Self { shape: SectorShape::Square, rect, wraps: [false; 2] }
    }

    #[inline(always)]
    pub fn is_endless(&self) -> bool {
        self.rect.left < 0
    }

    /// The columns and the rows, if it is not endless.
    #[inline(always)]
    pub fn counts(&self) -> [i32; 2] {
        [self.rect.right + 1, self.rect.top + 1]
    }

    /// The sector that a coordinate names, which on a wrapping axis may be any number of laps away.
    #[inline(always)]
    pub fn resolve(&self, at: Coord) -> Option<Coord> {
        if self.rect.contains(at) {
            return Some(at);
        }
        if self.wraps == [false; 2] { None } else { self.resolve_far([at.x.into(), at.y.into()]) }
    }

    /// [`Self::resolve`], for a column and a row of any size. The lattice is not endless.
    pub fn resolve_far(&self, at: [i64; 2]) -> Option<Coord> {
        let within = |axis: usize| {
            let count = i64::from(self.counts()[axis]);
            let number = if self.wraps[axis] { at[axis].rem_euclid(count) } else { at[axis] };
            (0..count).contains(&number).then_some(number as i32)
        };
        Some(Coord::new(within(0)?, within(1)?))
    }

    /// The sector at an offset from another.
    #[inline(always)]
    pub fn step(&self, at: Coord, offset: [i32; 2]) -> Option<Coord> {
        self.resolve(at.checked_add(offset)?)
    }

    /// Shifted rows meet their like across a seam unless they are even in number.
    pub fn check_wraps(&self) -> Result<(), Error> {
        let (axis, name, lines) = match self.shape {
            SectorShape::Square => return Ok(()),
            SectorShape::PointyHexagon => (1, 'y', "rows"),
            SectorShape::FlatHexagon => (0, 'x', "columns"),
        };
        let count = self.counts()[axis];
        if !self.wraps[axis] || count % 2 == 0 {
            return Ok(());
        }
        let flat = Self { wraps: [false; 2], ..*self };
        let advice =
            format_args!("its odd {lines} are shifted, so it needs an even number of {lines}");
        let detail = format_args!("of {flat} cannot wrap in {name}: {advice}");
        Err(Error::new(ErrorKind::Layout, "a layout", detail))
    }
}

impl fmt::Display for Lattice {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_endless() {
            return f.write_str("squares without edges");
        }
        let shape = match self.shape {
            SectorShape::Square => "squares",
            SectorShape::PointyHexagon => "pointy hexagons",
            SectorShape::FlatHexagon => "flat hexagons",
        };
        let wraps = match self.wraps {
            [false, false] => "",
            [true, false] => " that wrap in x",
            [false, true] => " that wrap in y",
            [true, true] => " that wrap in x and y",
        };
        let [columns, rows] = self.counts();
        write!(f, "{columns} × {rows} {shape}{wraps}")
    }
}
