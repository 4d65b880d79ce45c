//! What dense grids, sparse grids and fields have in common, so that a layer is written once.

use super::axis::Axes;
use super::coord::Coord;
use super::dense::Grid;
use super::lattice::Lattice;
use super::layouts::GridLayout;
use super::range::InRange;
use super::sector::Sector;
use super::sparse::SparseGrid;
use crate::error::Error;
use crate::geometry::{Area, Disc};

/// What the library's own algorithms ask of any grid. The methods are those of a layout.
pub(crate) trait Sealed {
    fn lattice(&self) -> Lattice;

    fn step_lengths(&self) -> [f32; 2];

    fn nearest_copy(&self, from: [f32; 2], to: [f32; 2]) -> [f32; 2];
}

impl<S: Sector, L: GridLayout> Sealed for Grid<S, L> {
    #[inline(always)]
    fn lattice(&self) -> Lattice {
        self.layout.lattice()
    }

    #[inline(always)]
    fn step_lengths(&self) -> [f32; 2] {
        self.layout.step_lengths()
    }

    #[inline(always)]
    fn nearest_copy(&self, from: [f32; 2], to: [f32; 2]) -> [f32; 2] {
        self.layout.nearest_copy(from, to)
    }
}

impl<S: Sector> Sealed for SparseGrid<S> {
    #[inline(always)]
    fn lattice(&self) -> Lattice {
        Lattice::ENDLESS
    }

    #[inline(always)]
    fn step_lengths(&self) -> [f32; 2] {
        self.sector_size()
    }

    #[inline(always)]
    fn nearest_copy(&self, _: [f32; 2], to: [f32; 2]) -> [f32; 2] {
        to
    }
}

/// Gives a grid of flat squares and a sparse one the same inherent methods, in which `S` is the
/// sector. Unlike a trait's, they need no import.
macro_rules! on_both_grids {
    ($($method:item)*) => {
        impl<S: Sector> Grid<S> {
            $($method)*
        }

        impl<S: Sector> SparseGrid<S> {
            $($method)*
        }
    };
}

pub(super) use on_both_grids;

impl<S: Sector> Grid<S> {
    #[inline]
    pub(super) fn axes(&self) -> &Axes {
        &self.layout.axes
    }
}

impl<S: Sector> SparseGrid<S> {
    #[inline]
    pub(super) fn axes(&self) -> &Axes {
        &self.axes
    }
}

/// Reading a [`Grid`], a [`SparseGrid`] or a [`Field`](crate::Field) of either. A function that
/// takes one of these serves them all, as the shipped counters do. This trait is sealed.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Sectors: Sealed {
    /// What each sector holds.
    type Sector: Sector;

    /// The coordinate of the sector that owns a position, if there can be one.
    fn coord_of(&self, position: [f32; 2]) -> Option<Coord>;

    /// The centre of a sector.
    #[doc(alias = "sector_center")]
    fn sector_centre(&self, coord: Coord) -> [f32; 2];

    /// Whether there can be a sector at a coordinate. In a sparse grid there always can.
    fn is_in_bounds(&self, coord: Coord) -> bool;

    /// As [`Grid::get`].
    fn get(&self, coord: Coord) -> Option<&Self::Sector>;

    /// As [`Grid::sector_at`].
    fn sector_at(&self, position: [f32; 2]) -> Option<&Self::Sector>;

    /// The sector at this place in [`iter`](Self::iter).
    #[doc(hidden)]
    fn at_index(&self, index: usize) -> &Self::Sector;

    /// As [`Grid::neighbours`].
    #[doc(alias = "neighbors")]
    #[inline]
    fn neighbours(&self, coord: Coord) -> impl Iterator<Item = (Coord, &Self::Sector)> {
        self.lattice().neighbours(coord).filter_map(|near| Some((near, self.get(near)?)))
    }

    /// As [`Grid::iter`].
    fn iter(&self) -> impl Iterator<Item = (Coord, &Self::Sector)>;

    /// As [`Grid::cover_area`].
    fn cover_area(&self, area: impl Area) -> impl Iterator<Item = (Coord, &Self::Sector)>;

    /// As [`Grid::in_range`].
    fn in_range(
        &self,
        position: [f32; 2],
        range: f32,
    ) -> impl Iterator<Item = (InRange, &Self::Sector)>;

    /// As [`SparseGrid::nearest_unused`]. A dense grid has none.
    fn nearest_unused(
        &self,
        position: [f32; 2],
        range: f32,
        accept: impl FnMut(Coord) -> bool,
    ) -> Option<InRange>;
}

/// Writing to a [`Grid`], a [`SparseGrid`] or a [`FieldMut`](crate::FieldMut) of either. This trait
/// is sealed.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait SectorsMut: Sealed {
    /// What each sector holds.
    type Sector: Sector;

    /// As [`Grid::clear`]. A field's leaves the other fields, and so every sector in use.
    fn clear(&mut self);

    /// As [`Grid::iter_mut`].
    fn iter_mut(&mut self) -> impl Iterator<Item = (Coord, &mut Self::Sector)>;

    /// As [`Grid::accumulate`].
    ///
    /// # Errors
    /// Names the first bad position.
    fn accumulate<V: Copy>(
        &mut self,
        items: impl IntoIterator<Item = ([f32; 2], V)>,
        add: impl FnMut(&mut Self::Sector, V),
    ) -> Result<usize, Error>;

    /// As [`SparseGrid::cover_or_default`], or [`Grid::cover_area_mut`] after the same check.
    ///
    /// # Errors
    /// If the area is bad.
    fn cover_or_default(
        &mut self,
        area: impl Area,
    ) -> Result<impl Iterator<Item = (Coord, &mut Self::Sector)>, Error>;

    /// As [`SparseGrid::in_range_or_default`], or [`Grid::in_range_mut`] after the same checks.
    ///
    /// # Errors
    /// If the position or the range is bad.
    fn in_range_or_default(
        &mut self,
        position: [f32; 2],
        range: f32,
    ) -> Result<impl Iterator<Item = (InRange, &mut Self::Sector)>, Error>;
}

/// Implements the methods that a grid already has under the same names, and takes the others.
macro_rules! implement {
    ([$($L:ident)?] $Grid:ident reads { $($reads:item)* } writes { $($writes:item)* }) => {
        impl<S: Sector $(, $L: GridLayout)?> Sectors for $Grid<S $(, $L)?> {
            type Sector = S;

            #[inline]
            fn get(&self, coord: Coord) -> Option<&S> {
                self.get(coord)
            }

            #[inline]
            fn sector_at(&self, position: [f32; 2]) -> Option<&S> {
                self.sector_at(position)
            }

            #[inline(always)]
            fn at_index(&self, index: usize) -> &S {
                &self.sectors[index]
            }

            #[inline]
            fn iter(&self) -> impl Iterator<Item = (Coord, &S)> {
                self.iter()
            }

            #[inline]
            fn in_range(&self, position: [f32; 2], range: f32) -> impl Iterator<Item = (InRange, &S)> {
                self.in_range(position, range)
            }

            #[inline]
            fn cover_area(&self, area: impl Area) -> impl Iterator<Item = (Coord, &S)> {
                self.cover_area(area)
            }

            $(#[inline] $reads)*
        }

        impl<S: Sector $(, $L: GridLayout)?> SectorsMut for $Grid<S $(, $L)?> {
            type Sector = S;

            #[inline]
            fn clear(&mut self) {
                self.clear();
            }

            #[inline]
            fn iter_mut(&mut self) -> impl Iterator<Item = (Coord, &mut S)> {
                self.iter_mut()
            }

            #[inline]
            fn accumulate<V: Copy>(
                &mut self,
                items: impl IntoIterator<Item = ([f32; 2], V)>,
                add: impl FnMut(&mut S, V),
            ) -> Result<usize, Error> {
                self.accumulate(items, add)
            }

            $(#[inline] $writes)*
        }
    };
}

implement!([L] Grid reads {
    fn coord_of(&self, position: [f32; 2]) -> Option<Coord> {
        self.layout.coord_of(position)
    }

    fn sector_centre(&self, coord: Coord) -> [f32; 2] {
        self.layout.sector_centre(coord)
    }

    fn is_in_bounds(&self, coord: Coord) -> bool {
        self.layout.lattice().resolve(coord).is_some()
    }

    fn nearest_unused(&self, _: [f32; 2], _: f32, _: impl FnMut(Coord) -> bool) -> Option<InRange> {
        None
    }
} writes {
    fn cover_or_default(
        &mut self,
        area: impl Area,
    ) -> Result<impl Iterator<Item = (Coord, &mut S)>, Error> {
        area.check().map(|()| self.cover_area_mut(area))
    }

    fn in_range_or_default(
        &mut self,
        position: [f32; 2],
        range: f32,
    ) -> Result<impl Iterator<Item = (InRange, &mut S)>, Error> {
        Disc::new(position, range).check("area").map(|()| self.in_range_mut(position, range))
    }
});

implement!([] SparseGrid reads {
    fn coord_of(&self, position: [f32; 2]) -> Option<Coord> {
        self.coord_of(position)
    }

    fn sector_centre(&self, coord: Coord) -> [f32; 2] {
        self.sector_centre(coord)
    }

    fn is_in_bounds(&self, _: Coord) -> bool {
        true
    }

    fn nearest_unused(
        &self,
        position: [f32; 2],
        range: f32,
        accept: impl FnMut(Coord) -> bool,
    ) -> Option<InRange> {
        self.nearest_unused(position, range, accept)
    }
} writes {
    fn cover_or_default(
        &mut self,
        area: impl Area,
    ) -> Result<impl Iterator<Item = (Coord, &mut S)>, Error> {
        self.cover_or_default(area)
    }

    fn in_range_or_default(
        &mut self,
        position: [f32; 2],
        range: f32,
    ) -> Result<impl Iterator<Item = (InRange, &mut S)>, Error> {
        self.in_range_or_default(position, range)
    }
});
