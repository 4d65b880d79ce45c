//! Values for only the sectors in use, in a world without edges.

use super::axis::{Axes, Axis};
use super::coord::Coord;
use super::sector::Sector;
use super::stats::LayerStats;
use super::trace::{Step, Trace};
use crate::error::{Error, ErrorKind};
use crate::geometry::{Aabb2, DisplayVector, Ray2, check_point, is_valid_point};
use crate::support::memory::{ReusedMap, bytes, reusing_clone};
use std::ops::{Index, IndexMut};
use std::{fmt, iter, slice, vec};

/// Sectors at any `i32` coordinate, of which only those in use take memory.
///
/// Sector (0, 0) has its low corner at the world's origin. The order of iteration follows from the
/// calls made, and never from a hash.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let mut gold = SparseGrid::<u32>::new([10.0, 10.0])?;
/// *gold.sector_at_or_default([-3.0, 2.0])? += 5;
/// *gold.sector_at_or_default([9.0e6, 0.0])? += 1;
/// assert_eq!((gold.len(), gold[[-1, 0]]), (2, 5));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct SparseGrid<S: Sector> {
    pub(super) axes: Axes,
    /// Where each sector is in `coords` and `sectors`.
    pub(super) indices: ReusedMap<Coord, usize>,
    pub(super) coords: Vec<Coord>,
    pub(super) sectors: Vec<S>,
    /// The indices of the sectors that were last lent out for writing.
    pub(super) selected: Vec<usize>,
}

/// Room for this many sectors is never worth giving back.
const MIN_CAPACITY: usize = 64;

impl<S: Sector> SparseGrid<S> {
    /// An empty grid.
    ///
    /// # Errors
    /// If a side of a sector is not above 0, or is beyond 1e18.
    pub fn new(sector_size: impl Into<[f32; 2]>) -> Result<Self, Error> {
        let size = sector_size.into();
        Axes::check_size("a sparse grid", size)?;
        Ok(Self::unchecked(size))
    }

    pub(crate) fn unchecked(size: [f32; 2]) -> Self {
        let axes = Axes { x: Axis::endless(size[0]), y: Axis::endless(size[1]) };
        let (indices, coords, sectors, selected) = Default::default();
        Self { axes, indices, coords, sectors, selected }
    }

    /// The width and height of a sector.
    pub fn sector_size(&self) -> [f32; 2] {
        self.axes.sector_size()
    }

    /// The number of sectors in use.
    pub fn len(&self) -> usize {
        self.sectors.len()
    }

    /// Whether no sector is in use.
    pub fn is_empty(&self) -> bool {
        self.sectors.is_empty()
    }

    /// The coordinate that owns a position, in use or not. `None` for a NaN, and beyond ±1e18 or
    /// the last `i32` coordinate.
    #[inline]
    pub fn coord_of(&self, position: impl Into<[f32; 2]>) -> Option<Coord> {
        let position = position.into();
        (self.axes.contains(position) && is_valid_point(position))
            .then(|| self.axes.clamped(position))
    }

    /// The box of a sector, in use or not.
    pub fn sector_bounds(&self, coord: impl Into<Coord>) -> Aabb2 {
        self.axes.bounds(coord.into())
    }

    /// The centre of a sector, in use or not.
    #[doc(alias = "sector_center")]
    pub fn sector_centre(&self, coord: impl Into<Coord>) -> [f32; 2] {
        self.sector_bounds(coord).centre()
    }

    /// The sector at a coordinate, if it is in use.
    #[inline]
    pub fn get(&self, coord: impl Into<Coord>) -> Option<&S> {
        self.indices.get(&coord.into()).map(|&index| &self.sectors[index])
    }

    /// [`get`](Self::get), for writing.
    #[inline]
    pub fn get_mut(&mut self, coord: impl Into<Coord>) -> Option<&mut S> {
        self.indices.get(&coord.into()).map(|&index| &mut self.sectors[index])
    }

    /// The sector at a coordinate, made if it is not in use yet.
    pub fn get_or_default(&mut self, coord: impl Into<Coord>) -> &mut S {
        let index = self.index_or_default(coord.into());
        &mut self.sectors[index]
    }

    pub(super) fn index_or_default(&mut self, coord: Coord) -> usize {
        *self.indices.entry(coord).or_insert_with(|| {
            self.sectors.push(S::default());
            self.coords.push(coord);
            self.sectors.len() - 1
        })
    }

    /// The sector that owns a position, if it is in use.
    #[inline]
    pub fn sector_at(&self, position: impl Into<[f32; 2]>) -> Option<&S> {
        self.get(self.coord_of(position)?)
    }

    /// [`sector_at`](Self::sector_at), for writing.
    #[inline]
    pub fn sector_at_mut(&mut self, position: impl Into<[f32; 2]>) -> Option<&mut S> {
        self.get_mut(self.coord_of(position)?)
    }

    /// The sector that owns a position, made if it is not in use yet.
    ///
    /// # Errors
    /// If [`coord_of`](Self::coord_of) has no coordinate for the position.
    pub fn sector_at_or_default(&mut self, position: impl Into<[f32; 2]>) -> Result<&mut S, Error> {
        let position = position.into();
        check_point("a sector", "position", position)?;
        let Some(coord) = self.coord_of(position) else {
            let advice = "it is over 2^31 sectors from the origin, so use larger sectors";
            let detail = format_args!("has position {}: {advice}", DisplayVector(position));
            return Err(Error::new(ErrorKind::Coordinate, "a sector", detail));
        };
        Ok(self.get_or_default(coord))
    }

    /// Puts a sector at a coordinate, and returns the one that was there.
    pub fn insert(&mut self, coord: impl Into<Coord>, sector: S) -> Option<S> {
        let before = self.len();
        let old = std::mem::replace(self.get_or_default(coord), sector);
        (self.len() == before).then_some(old)
    }

    /// Takes a sector out of use. The last sector takes its place in the order of iteration.
    pub fn remove(&mut self, coord: impl Into<Coord>) -> Option<S> {
        let index = self.indices.remove(&coord.into())?;
        self.coords.swap_remove(index);
        if let Some(&moved) = self.coords.get(index) {
            self.indices.insert(moved, index);
        }
        let sector = self.sectors.swap_remove(index);
        self.shrink_around(self.len());
        Some(sector)
    }

    /// Removes the sectors for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(Coord, &mut S) -> bool) {
        let mut index = 0;
        while let Some(&coord) = self.coords.get(index) {
            if keep(coord, &mut self.sectors[index]) {
                index += 1;
            } else {
                self.remove(coord);
            }
        }
    }

    /// Removes every sector, and keeps room for about as many as there were.
    pub fn clear(&mut self) {
        let used = self.len();
        self.indices.clear();
        self.coords.clear();
        self.sectors.clear();
        self.shrink_around(used);
    }

    /// Gives memory back only when three quarters are idle, so that a count which wavers does not
    /// reallocate each time.
    fn shrink_around(&mut self, used: usize) {
        let wanted = 2 * used.max(MIN_CAPACITY);
        if self.coords.capacity() > 2 * wanted {
            self.indices.shrink_to(wanted);
            self.coords.shrink_to(wanted);
            self.sectors.shrink_to(wanted);
            self.selected = Vec::new();
        }
    }

    /// Every sector in use, with its coordinate.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Coord, &S)> + Clone {
        self.into_iter()
    }

    /// [`iter`](Self::iter), for writing.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (Coord, &mut S)> {
        self.into_iter()
    }

    /// As [`Grid::neighbours`](crate::Grid::neighbours), among the sectors in use.
    #[doc(alias = "neighbors")]
    pub fn neighbours(&self, coord: impl Into<Coord>) -> impl Iterator<Item = (Coord, &S)> {
        self.neighbours4(coord)
    }

    /// The sectors in use among [`Coord::neighbours4`].
    #[doc(alias = "neighbors4")]
    pub fn neighbours4(&self, coord: impl Into<Coord>) -> impl Iterator<Item = (Coord, &S)> {
        self.in_use(coord.into().neighbours4())
    }

    /// The sectors in use among [`Coord::neighbours8`].
    #[doc(alias = "neighbors8")]
    pub fn neighbours8(&self, coord: impl Into<Coord>) -> impl Iterator<Item = (Coord, &S)> {
        self.in_use(coord.into().neighbours8())
    }

    fn in_use(&self, coords: impl Iterator<Item = Coord>) -> impl Iterator<Item = (Coord, &S)> {
        coords.filter_map(|coord| Some((coord, self.get(coord)?)))
    }

    /// The sectors in use along a ray, in the order of [`Layout::trace`](crate::Layout::trace).
    /// An empty stretch, however long, costs no more than [`iter`](Self::iter).
    pub fn trace(&self, ray: Ray2) -> impl Iterator<Item = (Step, &S)> {
        let mut walk = Trace::new(self.axes, &ray);
        iter::from_fn(move || {
            let found = self.next_in_use(walk.as_mut()?);
            walk.take_if(|_| found.is_none());
            found
        })
    }

    fn next_in_use(&self, trace: &mut Trace) -> Option<(Step, &S)> {
        for _ in 0..self.len() {
            let step = trace.next()?;
            if let Some(sector) = self.get(step.coord) {
                return Some((step, sector));
            }
        }
        let (_, coord) = self.coords.iter().filter_map(|&at| Some((trace.rank(at)?, at))).min()?;
        trace.jump_to(coord);
        Some((trace.next()?, self.get(coord)?))
    }

    /// Figures for tuning. `count` says how many items a sector holds.
    pub fn stats(&self, mut count: impl FnMut(&S) -> usize) -> LayerStats {
        let counts = self.iter().map(|(coord, sector)| (coord, count(sector)));
        LayerStats::of_sectors(self.len(), counts, self.bytes())
    }

    pub(crate) fn bytes(&self) -> usize {
        self.indices.allocation_size()
            + bytes(&self.coords)
            + bytes(&self.sectors)
            + bytes(&self.selected)
    }

    /// `clone_from`, with `copy` for each sector. A surplus sector is first copied from a default
    /// one, which lets `copy` recover its buffer.
    pub(crate) fn copy_with(&mut self, source: &Self, mut copy: impl FnMut(&mut S, &S)) {
        self.sectors.iter_mut().skip(source.len()).for_each(|gone| copy(gone, &S::default()));
        self.sectors.resize_with(source.len(), S::default);
        self.sectors.iter_mut().zip(&source.sectors).for_each(|(own, other)| copy(own, other));
        self.indices.clone_from(&source.indices);
        self.coords.clone_from(&source.coords);
        self.axes = source.axes;
    }

    /// Where a sector comes in the order of iteration.
    #[cfg(feature = "serde")]
    pub(crate) fn iteration_index(&self, coord: Coord) -> Option<usize> {
        self.indices.get(&coord).copied()
    }

    /// Makes every sector in use a copy of `value`.
    pub fn fill(&mut self, value: S)
    where
        S: Clone,
    {
        self.sectors.fill(value);
    }

    /// A grid with the same sectors in use, each converted.
    pub fn map<T: Sector>(&self, convert: impl FnMut(&S) -> T) -> SparseGrid<T> {
        SparseGrid {
            axes: self.axes,
            indices: self.indices.clone(),
            coords: self.coords.clone(),
            sectors: self.sectors.iter().map(convert).collect(),
            selected: Vec::new(),
        }
    }
}

reusing_clone!([S: Sector + Clone] SparseGrid<S> { axes, indices, coords, sectors } scratch { selected });

/// Grids are equal when they hold equal sectors at the same coordinates, in any order.
impl<S: Sector + PartialEq> PartialEq for SparseGrid<S> {
    fn eq(&self, other: &Self) -> bool {
        self.axes == other.axes
            && self.len() == other.len()
            && self.iter().all(|(coord, sector)| other.get(coord) == Some(sector))
    }
}

impl<S: Sector + fmt::Debug> fmt::Debug for SparseGrid<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SparseGrid")
            .field("sector_size", &self.sector_size())
            .field("sectors", &fmt::from_fn(|f| f.debug_map().entries(self.iter()).finish()))
            .finish()
    }
}

impl<S: Sector, C: Into<Coord>> Index<C> for SparseGrid<S> {
    type Output = S;

    #[track_caller]
    fn index(&self, coord: C) -> &S {
        self.get(coord).expect("the sector is not in use")
    }
}

impl<S: Sector, C: Into<Coord>> IndexMut<C> for SparseGrid<S> {
    #[track_caller]
    fn index_mut(&mut self, coord: C) -> &mut S {
        self.get_mut(coord).expect("the sector is not in use")
    }
}

impl<S: Sector, C: Into<Coord>> Extend<(C, S)> for SparseGrid<S> {
    fn extend<I: IntoIterator<Item = (C, S)>>(&mut self, sectors: I) {
        for (coord, sector) in sectors {
            self.insert(coord, sector);
        }
    }
}

/// The sectors in use, with their coordinates. Public only because `IntoIterator` must name it.
#[derive(Clone, Debug)]
pub struct InUse<I>(I);

impl<I: Iterator> Iterator for InUse<I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for InUse<I> {}

impl<'a, S: Sector> IntoIterator for &'a SparseGrid<S> {
    type Item = (Coord, &'a S);
    type IntoIter = InUse<iter::Zip<iter::Copied<slice::Iter<'a, Coord>>, slice::Iter<'a, S>>>;

    fn into_iter(self) -> Self::IntoIter {
        InUse(self.coords.iter().copied().zip(&self.sectors))
    }
}

impl<'a, S: Sector> IntoIterator for &'a mut SparseGrid<S> {
    type Item = (Coord, &'a mut S);
    type IntoIter = InUse<iter::Zip<iter::Copied<slice::Iter<'a, Coord>>, slice::IterMut<'a, S>>>;

    fn into_iter(self) -> Self::IntoIter {
        InUse(self.coords.iter().copied().zip(&mut self.sectors))
    }
}

impl<S: Sector> IntoIterator for SparseGrid<S> {
    type Item = (Coord, S);
    type IntoIter = InUse<iter::Zip<vec::IntoIter<Coord>, vec::IntoIter<S>>>;

    fn into_iter(self) -> Self::IntoIter {
        InUse(self.coords.into_iter().zip(self.sectors))
    }
}
