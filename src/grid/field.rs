//! One field of every sector, seen as a grid of its own.

use super::coord::Coord;
use super::dense::Grid;
use super::lattice::Lattice;
use super::layouts::GridLayout;
use super::range::InRange;
use super::sector::Sector;
use super::sectors::{Sealed, Sectors, SectorsMut};
use super::sparse::SparseGrid;
use crate::error::Error;
use crate::geometry::Area;
use std::fmt;
use std::marker::PhantomData;

/// One field `T` of every sector of a grid `G`, for reading: see [`Grid::field`].
pub struct Field<'a, G, T, F> {
    grid: &'a G,
    project: F,
    field: PhantomData<fn() -> T>,
}

/// One field `T` of every sector of a grid `G`, for writing: see [`Grid::field_mut`].
pub struct FieldMut<'a, G, T, F> {
    pub(super) grid: &'a mut G,
    pub(super) project: F,
    field: PhantomData<fn() -> T>,
}

impl<S: Sector, L: GridLayout> Grid<S, L> {
    /// One field of every sector, as if it had a grid to itself. A [`CrowdSector`], an
    /// [`ArmySector`] or an [`InfluenceSector`] in your own struct keeps its methods this way, at
    /// no cost.
    ///
    /// ```
    /// use sectorgrid::prelude::*;
    ///
    /// #[derive(Default)]
    /// struct Mine {
    ///     gold: u32,
    ///     diggers: CrowdSector,
    /// }
    ///
    /// impl Sector for Mine {}
    ///
    /// let mut mines = Grid::<Mine>::new(Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?);
    /// mines[[0, 0]].gold = 50;
    /// mines.field_mut(|mine| &mut mine.diggers).recount([[3.0, 4.0], [5.0, 5.0]])?;
    /// assert_eq!(mines.field(|mine| &mine.diggers).count_at([1.0, 1.0]), 2);
    /// assert_eq!(mines[[0, 0]].gold, 50);
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// [`CrowdSector`]: crate::CrowdSector
    /// [`ArmySector`]: crate::ArmySector
    /// [`InfluenceSector`]: crate::InfluenceSector
    #[inline]
    pub fn field<T, F: Fn(&S) -> &T>(&self, project: F) -> Field<'_, Self, T, F> {
        Field { grid: self, project, field: PhantomData }
    }

    /// [`field`](Self::field), for the methods that write.
    #[inline]
    pub fn field_mut<T, F: Fn(&mut S) -> &mut T>(
        &mut self,
        project: F,
    ) -> FieldMut<'_, Self, T, F> {
        FieldMut { grid: self, project, field: PhantomData }
    }
}

impl<S: Sector> SparseGrid<S> {
    /// As [`Grid::field`].
    #[inline]
    pub fn field<T, F: Fn(&S) -> &T>(&self, project: F) -> Field<'_, Self, T, F> {
        Field { grid: self, project, field: PhantomData }
    }

    /// As [`Grid::field_mut`].
    #[inline]
    pub fn field_mut<T, F: Fn(&mut S) -> &mut T>(
        &mut self,
        project: F,
    ) -> FieldMut<'_, Self, T, F> {
        FieldMut { grid: self, project, field: PhantomData }
    }
}

macro_rules! seal {
    ($($Field:ident),*) => {$(
        impl<G: Sealed, T, F> Sealed for $Field<'_, G, T, F> {
            #[inline(always)]
            fn lattice(&self) -> Lattice {
                self.grid.lattice()
            }

            #[inline(always)]
            fn step_lengths(&self) -> [f32; 2] {
                self.grid.step_lengths()
            }

            #[inline(always)]
            fn nearest_copy(&self, from: [f32; 2], to: [f32; 2]) -> [f32; 2] {
                self.grid.nearest_copy(from, to)
            }
        }
    )*};
}

seal!(Field, FieldMut);

impl<G: Sectors, T: Sector, F: Fn(&G::Sector) -> &T> Sectors for Field<'_, G, T, F> {
    type Sector = T;

    #[inline]
    fn coord_of(&self, position: [f32; 2]) -> Option<Coord> {
        self.grid.coord_of(position)
    }

    #[inline]
    fn sector_centre(&self, coord: Coord) -> [f32; 2] {
        self.grid.sector_centre(coord)
    }

    #[inline]
    fn is_in_bounds(&self, coord: Coord) -> bool {
        self.grid.is_in_bounds(coord)
    }

    #[inline]
    fn get(&self, coord: Coord) -> Option<&T> {
        self.grid.get(coord).map(&self.project)
    }

    #[inline]
    fn sector_at(&self, position: [f32; 2]) -> Option<&T> {
        self.grid.sector_at(position).map(&self.project)
    }

    #[inline(always)]
    fn at_index(&self, index: usize) -> &T {
        (self.project)(self.grid.at_index(index))
    }

    #[inline]
    fn iter(&self) -> impl Iterator<Item = (Coord, &T)> {
        self.grid.iter().map(|(coord, sector)| (coord, (self.project)(sector)))
    }

    #[inline]
    fn cover_area(&self, area: impl Area) -> impl Iterator<Item = (Coord, &T)> {
        self.grid.cover_area(area).map(|(coord, sector)| (coord, (self.project)(sector)))
    }

    #[inline]
    fn in_range(&self, position: [f32; 2], range: f32) -> impl Iterator<Item = (InRange, &T)> {
        self.grid.in_range(position, range).map(|(near, sector)| (near, (self.project)(sector)))
    }

    #[inline]
    fn nearest_unused(
        &self,
        position: [f32; 2],
        range: f32,
        accept: impl FnMut(Coord) -> bool,
    ) -> Option<InRange> {
        self.grid.nearest_unused(position, range, accept)
    }
}

impl<G: SectorsMut, T: Sector, F: Fn(&mut G::Sector) -> &mut T> SectorsMut
    for FieldMut<'_, G, T, F>
{
    type Sector = T;

    #[inline]
    fn clear(&mut self) {
        self.iter_mut().for_each(|(_, field)| field.clear());
    }

    #[inline]
    fn iter_mut(&mut self) -> impl Iterator<Item = (Coord, &mut T)> {
        self.grid.iter_mut().map(|(coord, sector)| (coord, (self.project)(sector)))
    }

    #[inline]
    fn accumulate<V: Copy>(
        &mut self,
        items: impl IntoIterator<Item = ([f32; 2], V)>,
        mut add: impl FnMut(&mut T, V),
    ) -> Result<usize, Error> {
        self.grid.accumulate(items, |sector, value| add((self.project)(sector), value))
    }

    #[inline]
    fn cover_or_default(
        &mut self,
        area: impl Area,
    ) -> Result<impl Iterator<Item = (Coord, &mut T)>, Error> {
        let sectors = self.grid.cover_or_default(area)?;
        Ok(sectors.map(|(coord, sector)| (coord, (self.project)(sector))))
    }

    #[inline]
    fn in_range_or_default(
        &mut self,
        position: [f32; 2],
        range: f32,
    ) -> Result<impl Iterator<Item = (InRange, &mut T)>, Error> {
        let sectors = self.grid.in_range_or_default(position, range)?;
        Ok(sectors.map(|(near, sector)| (near, (self.project)(sector))))
    }
}

impl<G, T, F> fmt::Debug for Field<'_, G, T, F> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Field").finish_non_exhaustive()
    }
}

impl<G, T, F> fmt::Debug for FieldMut<'_, G, T, F> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("FieldMut").finish_non_exhaustive()
    }
}

/// Gives a shipped sector's methods to both grids and to a field of either, as `impl Sectors for`
/// or `impl SectorsMut for` it. Their bodies may use that trait.
///
/// A trait of their own would do the same, but would need an import.
macro_rules! on_every_grid {
    (impl $(<const $N:ident: usize>)? Sectors for $T:ty { $($methods:item)* }) => {
        $crate::grid::on_every_grid!([$($N)?] Field Sectors [&] $T { $($methods)* });
    };
    (impl $(<const $N:ident: usize>)? SectorsMut for $T:ty { $($methods:item)* }) => {
        $crate::grid::on_every_grid!([$($N)?] FieldMut SectorsMut [&mut] $T { $($methods)* });
    };
    ([$($N:ident)?] $Field:ident $Trait:ident [$($borrow:tt)*] $T:ty { $($methods:item)* }) => {
        impl<L: $crate::grid::GridLayout, $(const $N: usize)?> $crate::grid::Grid<$T, L> {
            $($methods)*
        }

        impl<$(const $N: usize)?> $crate::grid::SparseGrid<$T> {
            $($methods)*
        }

        impl<G: $Trait, F: Fn($($borrow)* G::Sector) -> $($borrow)* $T, $(const $N: usize)?>
            $crate::grid::$Field<'_, G, $T, F>
        {
            $($methods)*
        }
    };
}

pub(crate) use on_every_grid;
