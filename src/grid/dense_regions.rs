//! The sectors of a dense grid that are under an area, or within a range.

use super::coord::Coord;
use super::dense::Grid;
use super::layouts::{GridLayout, Ranged};
use super::range::InRange;
use super::rect::Rect;
use super::sector::Sector;
use crate::geometry::{Area, Shape};

impl<S: Sector, L: GridLayout> Grid<S, L> {
    /// The sectors of [`Layout::cover`](crate::Layout::cover): those under a disc or box.
    ///
    /// A hexagon is under whatever touches it. On a wrapping axis, what is wider than the world ends
    /// half way round from its centre.
    pub fn cover(&self, shape: impl Into<Shape>) -> impl Iterator<Item = (Coord, &S)> {
        self.select(self.layout.runs_under_shape(shape.into()))
    }

    /// [`cover`](Self::cover), for writing.
    pub fn cover_mut(&mut self, shape: impl Into<Shape>) -> impl Iterator<Item = (Coord, &mut S)> {
        self.select_mut(self.layout.runs_under_shape(shape.into()))
    }

    /// [`cover`](Self::cover), for any [`Area`]. Unless that is a disc or box, a hexagon may be given
    /// that is a hundredth of the spacing away.
    pub fn cover_area(&self, area: impl Area) -> impl Iterator<Item = (Coord, &S)> {
        self.select(self.layout.runs_under(area))
    }

    /// [`cover_area`](Self::cover_area), for writing.
    pub fn cover_area_mut(&mut self, area: impl Area) -> impl Iterator<Item = (Coord, &mut S)> {
        self.select_mut(self.layout.runs_under(area))
    }

    /// The sectors within a range of a position, row by row, with their distances.
    ///
    /// Those are from the centre of the position's sector to theirs, so the pattern is the same
    /// wherever in its sector a thing stands. The position may be outside the layout. With a NaN or
    /// a negative range there are none.
    ///
    /// ```
    /// # use sectorgrid::prelude::*;
    /// let mut light = Grid::<f32>::new(Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?);
    /// for (near, light) in light.in_range_mut([33.0, 38.0], 20.0) {
    ///     *light += 1.0 - near.distance() / 20.0;
    /// }
    /// assert_eq!([light[[3, 3]], light[[4, 3]], light[[5, 3]]], [1.0, 0.5, 0.0]);
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    #[inline]
    pub fn in_range(
        &self,
        position: impl Into<[f32; 2]>,
        range: f32,
    ) -> impl Iterator<Item = (InRange, &S)> {
        let range = self.layout.range(position.into(), range);
        self.select(range.runs()).map(move |(coord, sector)| (range.measure(coord), sector))
    }

    /// [`in_range`](Self::in_range), for writing.
    #[inline]
    pub fn in_range_mut(
        &mut self,
        position: impl Into<[f32; 2]>,
        range: f32,
    ) -> impl Iterator<Item = (InRange, &mut S)> {
        let range = self.layout.range(position.into(), range);
        self.select_mut(range.runs()).map(move |(coord, sector)| (range.measure(coord), sector))
    }

    #[inline]
    fn select(&self, runs: impl Iterator<Item = Rect>) -> impl Iterator<Item = (Coord, &S)> {
        runs.flat_map(|row| {
            let first = self.layout.lattice().index_of(Coord::new(row.left, row.top)).get();
            along(row, self.as_slice()[first..].iter())
        })
    }

    #[inline]
    fn select_mut(
        &mut self,
        runs: impl Iterator<Item = Rect>,
    ) -> impl Iterator<Item = (Coord, &mut S)> {
        let (layout, mut rest, mut passed) = (self.layout, self.as_mut_slice(), 0);
        runs.flat_map(move |row| {
            let [first, last] = [row.left, row.right]
                .map(|x| layout.lattice().index_of(Coord::new(x, row.top)).get());
            let (taken, after) = std::mem::take(&mut rest).split_at_mut(last + 1 - passed);
            let sectors = &mut taken[first - passed..];
            (rest, passed) = (after, last + 1);
            along(row, sectors.iter_mut())
        })
    }
}

/// Gives a row's sectors their coordinates.
#[inline(always)]
fn along<I: Iterator>(row: Rect, sectors: I) -> impl Iterator<Item = (Coord, I::Item)> {
    (row.left..row.right + 1).zip(sectors).map(move |(x, sector)| (Coord::new(x, row.top), sector))
}
