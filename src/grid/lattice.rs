//! Which sectors there are, and which of them are neighbours. It is all that a search, a set of
//! components or a rule over neighbours needs to know of a layout.

use super::coord::{Coord, NEIGHBOUR_OFFSETS, SectorIndex};
use super::rect::Rect;
use crate::error::{Error, ErrorKind};
use crate::support::vector::per_axis;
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

    /// 1 in a shifted row or column, and otherwise 0.
    #[inline(always)]
    pub fn parity(self, at: Coord) -> usize {
        let [right, up] = self.shift([at.x.into(), at.y.into()]);
        (right | up) as usize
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

    /// How many half sectors a column and row are shifted by, on each axis.
    #[inline(always)]
    pub fn shift(self, [x, y]: [i64; 2]) -> [i64; 2] {
        [y & i64::from(self == Self::PointyHexagon), x & i64::from(self == Self::FlatHexagon)]
    }

    /// Where a sector's centre is, in half columns and half rows.
    #[inline(always)]
    pub fn in_halves(self, at: Coord) -> [i64; 2] {
        let (x, y) = (i64::from(at.x), i64::from(at.y));
        let [right, up] = self.shift([x, y]);
        [2 * x + right, 2 * y + up]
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

    /// The sectors of a layout that are on no edge. An endless lattice has none.
    #[inline(always)]
    pub fn interior(&self) -> Rect {
        if self.is_endless() { Rect::EMPTY } else { self.rect.grown(-1) }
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
    #[inline]
    pub fn resolve_far(&self, at: [i64; 2]) -> Option<Coord> {
        let ([x, y], [columns, rows]) = (self.first_lap(at), self.counts().map(i64::from));
        ((0..columns).contains(&x) && (0..rows).contains(&y))
            .then(|| Coord::new(x as i32, y as i32))
    }

    /// A column and a row, less the whole laps on the axes that wrap.
    #[inline]
    pub fn first_lap(&self, at: [i64; 2]) -> [i64; 2] {
        per_axis(|axis| match self.wraps[axis] {
            true => at[axis].rem_euclid(self.counts()[axis].into()),
            false => at[axis],
        })
    }

    /// The index of one of its sectors. The lattice is not endless.
    #[inline(always)]
    pub fn index_of(&self, at: Coord) -> SectorIndex {
        SectorIndex(at.y as u32 * self.counts()[0] as u32 + at.x as u32)
    }

    /// How far each way from a sector goes among the indices.
    #[inline(always)]
    pub fn strides(&self, at: Coord) -> [i32; 8] {
        let columns = self.rect.right.wrapping_add(1);
        per_axis(|way| {
            self.shape
                .offsets(at)
                .get(way)
                .map_or(0, |&[x, y]| y.wrapping_mul(columns).wrapping_add(x))
        })
    }

    /// The sector at an offset from another.
    #[inline(always)]
    pub fn step(&self, at: Coord, offset: [i32; 2]) -> Option<Coord> {
        self.resolve(at.checked_add(offset)?)
    }

    /// The sectors that share a side with this one.
    #[inline(always)]
    pub fn neighbours(self, at: Coord) -> impl Iterator<Item = Coord> + Clone {
        self.others_at(at, self.shape.sides(at))
    }

    /// The sectors that share a side or a corner with this one.
    #[inline(always)]
    pub fn around(self, at: Coord) -> impl Iterator<Item = Coord> + Clone {
        self.others_at(at, self.shape.offsets(at))
    }

    #[inline(always)]
    fn others_at(
        self,
        at: Coord,
        offsets: &'static [[i32; 2]],
    ) -> impl Iterator<Item = Coord> + Clone {
        let wraps = self.wraps != [false; 2];
        let is_narrow = wraps && self.rect.right.min(self.rect.top) < 2;
        let at = if wraps { self.resolve(at).unwrap_or(at) } else { at };
        let mut way = 0;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    let near = self.step(at, *offsets.get(way)?);
                    way += 1;
                    if near.is_some_and(|near| {
                        !is_narrow || self.is_new(near, at, &offsets[..way - 1])
                    }) {
                        return near;
                    }
                }
            },
        )
    }

    /// Round a world that is one or two sectors wide, two ways lead to one sector, or a way leads back.
    #[cold]
    fn is_new(self, near: Coord, from: Coord, earlier: &[[i32; 2]]) -> bool {
        near != from && earlier.iter().all(|&offset| self.step(from, offset) != Some(near))
    }

    /// The fewest steps through sides from one coordinate to another.
    #[inline]
    pub fn steps_between(&self, from: Coord, to: Coord) -> u32 {
        let [from, to] = [from, to].map(|at| self.shape.in_halves(at));
        let [x, y] = per_axis(|axis| {
            let apart = (to[axis] - from[axis]).abs();
            if !self.wraps[axis] {
                return apart;
            }
            let lap = 2 * i64::from(self.counts()[axis]);
            (apart % lap).min(lap - apart % lap)
        });
        // A step to the next row of pointy hexagons also goes half a column.
        let halves = match self.shape {
            SectorShape::Square => x + y,
            SectorShape::PointyHexagon => y + (x - y / 2).max(0),
            SectorShape::FlatHexagon => x + (y - x / 2).max(0),
        };
        u32::try_from(halves / 2).unwrap_or(u32::MAX)
    }

    /// Shifted rows meet their like across a seam unless they are even in number.
    #[inline]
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
