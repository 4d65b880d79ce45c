//! What every layout tells a game, and what it tells the library.

use super::neighbourhood::Neighbourhood;
use crate::geometry::{Aabb2, Area, Shape};
use crate::grid::coord::{Coord, SectorIndex};
use crate::grid::key::SectorKey;
use crate::grid::lattice::Lattice;
use crate::grid::range::InRange;
use crate::grid::rect::Rect;
use std::fmt::Debug;

/// What a [`Grid`](crate::Grid) can lie on: a [`Layout`](crate::Layout) of squares, a
/// [`HexLayout`](crate::HexLayout), or either [`Wrapping`](crate::Wrapping). This trait is sealed.
///
/// On a wrapping axis every position and every coordinate is inside, distances go the short way
/// round, and no answer holds a sector twice.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait GridLayout: Copy + PartialEq + Debug + Geometry {
    /// A sector and those around it, as [`map_neighbourhoods`](crate::Grid::map_neighbourhoods)
    /// gives them.
    ///
    /// On squares it is `[[T; 3]; 3]`: the low row first, each from left to right. On hexagons it is
    /// `(T, [T; 6])`: the sector, and then the six in the order of
    /// [`neighbours`](Self::neighbours). Both are a [`Neighbourhood`].
    type Neighbourhood<T: Copy>: Neighbourhood<T>;

    /// The number of sectors in a row.
    #[inline]
    fn columns(&self) -> u32 {
        self.lattice().counts()[0] as u32
    }

    /// The number of rows.
    #[inline]
    fn rows(&self) -> u32 {
        self.lattice().counts()[1] as u32
    }

    /// Columns times rows.
    #[inline]
    fn sector_count(&self) -> usize {
        self.columns() as usize * self.rows() as usize
    }

    /// The box around all sectors.
    fn bounds(&self) -> Aabb2;

    /// The coordinate of the sector that owns a position, or `None` outside the layout.
    fn coord_of(&self, position: impl Into<[f32; 2]>) -> Option<Coord>;

    /// The index of the sector that owns a position, or `None` outside the layout.
    #[inline]
    fn index_of(&self, position: impl Into<[f32; 2]>) -> Option<SectorIndex> {
        self.coord_of(position).map(|coord| self.lattice().index_of(coord))
    }

    /// A sector's index, or `None` if the layout has no such sector.
    #[inline]
    fn index(&self, sector: impl SectorKey) -> Option<SectorIndex> {
        sector.locate(&self.lattice())
    }

    /// A sector's coordinate, or `None` if the layout has no such sector. On a wrapping axis it is
    /// from 0 to the last column or row.
    #[inline]
    fn coord(&self, sector: impl SectorKey) -> Option<Coord> {
        let SectorIndex(index) = self.index(sector)?;
        Some(Coord::new((index % self.columns()) as i32, (index / self.columns()) as i32))
    }

    /// The centre of a sector. Beyond the last column or row, the centre that it would have.
    #[doc(alias = "sector_center")]
    fn sector_centre(&self, coord: impl Into<Coord>) -> [f32; 2];

    /// Every sector, row by row from the bottom: the order of indices.
    #[inline]
    fn coords(self) -> impl Iterator<Item = Coord> + Clone {
        self.lattice().rect.coords()
    }

    /// The sectors that share a side with this one: up to four squares, or six hexagons. They come
    /// anticlockwise from the right or, around a flat hexagon, from the upper right.
    #[doc(alias = "neighbors")]
    #[inline]
    fn neighbours(self, coord: impl Into<Coord>) -> impl Iterator<Item = Coord> + Clone {
        self.lattice().neighbours(coord.into())
    }

    /// The fewest steps from one sector to another, each to one of its
    /// [`neighbours`](Self::neighbours). It stops at `u32::MAX`.
    #[inline]
    fn steps_between(&self, from: impl Into<Coord>, to: impl Into<Coord>) -> u32 {
        self.lattice().steps_between(from.into(), to.into())
    }
}

/// What a grid asks of its layout.
pub(crate) trait Geometry: Copy {
    fn lattice(&self) -> Lattice;

    /// The distance between the centres of two sectors that share a side, across and up. On
    /// hexagons those are the same.
    fn step_lengths(&self) -> [f32; 2];

    /// [`GridLayout::index_of`] for each position, with the number of sectors for `None`. The lengths
    /// are a multiple of the widest vector's. Returns whether all are inside.
    fn index_each(&self, positions: &[[f32; 2]], indices: &mut [u32]) -> bool;

    /// The sectors within a range of a position's sector.
    fn range(self, position: [f32; 2], range: f32) -> impl Ranged;

    /// The sectors under an area, as runs within rows, in the order of coordinates.
    fn runs_under(self, area: impl Area) -> impl Iterator<Item = Rect>;

    /// [`Self::runs_under`], for a disc or box.
    fn runs_under_shape(self, shape: Shape) -> impl Iterator<Item = Rect> {
        self.runs_under(shape)
    }

    /// Whether no wall is on the line between two finite points, ends included.
    fn is_line_open(&self, ends: [[f32; 2]; 2], is_wall: impl FnMut(Coord) -> bool) -> bool;

    /// Whether the second of two sectors of the layout, which may be a wall, is seen from the first.
    fn is_seen(&self, ends: [Coord; 2], is_wall: impl FnMut(Coord) -> bool) -> bool;

    /// The copy of `to` that is nearest to `from`. Only a world that wraps has more than one.
    #[inline(always)]
    fn nearest_copy(&self, _from: [f32; 2], to: [f32; 2]) -> [f32; 2] {
        to
    }
}

/// The sectors within a range of another.
pub(crate) trait Ranged: Copy {
    /// Runs within rows, none empty, in the order of coordinates.
    fn runs(self) -> impl Iterator<Item = Rect>;

    fn measure(&self, coord: Coord) -> InRange;
}

/// A layout that does not wrap, seen as part of a plane of sectors that goes on for ever.
pub(crate) trait Plane: GridLayout {
    /// The column and row that own a position that has no NaN, within ±2^62.
    fn locate(&self, position: [f32; 2]) -> [i64; 2];

    /// The centre of any column and row.
    fn centre_of(&self, sector: [i64; 2]) -> [f64; 2];

    /// From one column to the next, and from one row to the next.
    fn pitch(&self) -> [f64; 2];

    /// Whether an area touches a sector of the layout, once that is moved by `shift`.
    fn is_under(&self, at: Coord, shift: [f64; 2], area: &dyn Area) -> bool;
}
