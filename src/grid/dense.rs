//! A value for every sector of a layout.

use super::coord::Coord;
use super::key::SectorKey;
use super::layouts::{GridLayout, Layout};
use super::sector::Sector;
use super::stats::LayerStats;
use super::trace::Step;
use crate::error::{Error, ErrorKind};
use crate::geometry::Ray2;
use crate::support::memory::bytes;
use std::ops::{Index, IndexMut};

/// One `S` for every sector of a [`Layout`], or of [another layout](GridLayout): hexagons, or a world
/// that wraps.
///
/// [`get`](Self::get) and `[]` take any [`SectorKey`]: an index or a coordinate. For a position
/// there is [`sector_at`](Self::sector_at). `[]` panics outside the layout, and nothing else here
/// does.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [8, 8])?;
/// let mut gold = Grid::<u32>::new(layout);
/// gold[[1, 0]] = 5;
/// for (_, sector) in gold.cover_mut(Disc::new([10.0, 5.0], 3.0)) {
///     *sector += 1;
/// }
/// assert_eq!(gold.sector_at([15.0, 5.0]), Some(&6));
/// assert_eq!(gold.get([8, 0]), None);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Debug, PartialEq)]
pub struct Grid<S: Sector, L: GridLayout = Layout> {
    pub(crate) layout: L,
    pub(super) sectors: Vec<S>,
}

impl<S: Sector, L: GridLayout> Grid<S, L> {
    /// A grid of default sectors.
    pub fn new(layout: L) -> Self {
        let sectors = (0..layout.sector_count()).map(|_| S::default()).collect();
        Self { layout, sectors }
    }

    /// A grid whose sectors are made from their coordinates, row by row from the bottom.
    pub fn from_fn(layout: L, make: impl FnMut(Coord) -> S) -> Self {
        let mut sectors = Vec::with_capacity(layout.sector_count());
        sectors.extend(layout.coords().map(make));
        Self { layout, sectors }
    }

    /// A grid from rows in the order of a file or a picture: the first is the top one, with the
    /// greatest y.
    ///
    /// ```
    /// # use sectorgrid::prelude::*;
    /// let layout = Layout::new([0.0, 0.0], [16.0, 16.0], [4, 3])?;
    /// let rows = [".#..", "....", "...."].map(|row| row.chars().map(|tile| tile == '#'));
    /// let walls = Grid::from_rows(layout, rows)?;
    /// assert!(walls[[1, 2]]);
    /// # Ok::<(), sectorgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are more or fewer rows or columns than the layout has.
    pub fn from_rows(
        layout: L,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = S>>,
    ) -> Result<Self, Error> {
        let (width, height) = (layout.columns() as usize, layout.rows() as usize);
        let mut sectors = Vec::with_capacity(layout.sector_count());
        // Taking one too many shows an excess, without following an endless iterator.
        for (index, row) in rows.into_iter().take(height + 1).enumerate() {
            let start = sectors.len();
            sectors.extend(row.into_iter().take(width + 1));
            check_fit("row", "columns", sectors.len() - start, width).map_err(|e| e.at(index))?;
            sectors[start..].reverse();
        }
        check_fit("the input", "rows", sectors.len() / width, height)?;
        sectors.reverse();
        Ok(Self { layout, sectors })
    }

    /// The layout.
    #[inline]
    pub fn layout(&self) -> L {
        self.layout
    }

    /// The sector with this index or coordinate, or `None` outside the layout.
    #[inline]
    pub fn get(&self, key: impl SectorKey) -> Option<&S> {
        self.sectors.get(self.layout.index(key)?.get())
    }

    /// [`get`](Self::get), for writing.
    #[inline]
    pub fn get_mut(&mut self, key: impl SectorKey) -> Option<&mut S> {
        self.sectors.get_mut(self.layout.index(key)?.get())
    }

    /// The sector that owns a position, or `None` outside the layout.
    #[inline]
    pub fn sector_at(&self, position: impl Into<[f32; 2]>) -> Option<&S> {
        self.get(self.layout.index_of(position)?)
    }

    /// [`sector_at`](Self::sector_at), for writing.
    #[inline]
    pub fn sector_at_mut(&mut self, position: impl Into<[f32; 2]>) -> Option<&mut S> {
        self.get_mut(self.layout.index_of(position)?)
    }

    /// Every sector with its coordinate, row by row from the bottom.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Coord, &S)> + Clone {
        self.into_iter()
    }

    /// [`iter`](Self::iter), for writing.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (Coord, &mut S)> {
        self.into_iter()
    }

    /// The sectors that [share a side](GridLayout::neighbours) with this one.
    #[doc(alias = "neighbors")]
    pub fn neighbours(&self, coord: impl Into<Coord>) -> impl Iterator<Item = (Coord, &S)> {
        self.layout.neighbours(coord).map(|near| (near, &self[near]))
    }

    /// Calls [`Sector::clear`] on every sector.
    pub fn clear(&mut self) {
        self.sectors.iter_mut().for_each(S::clear);
    }

    /// Makes every sector a copy of `value`.
    pub fn fill(&mut self, value: S)
    where
        S: Clone,
    {
        self.sectors.fill(value);
    }

    /// A grid on the same layout, with each sector converted.
    pub fn map<T: Sector>(&self, convert: impl FnMut(&S) -> T) -> Grid<T, L> {
        Grid { layout: self.layout, sectors: self.sectors.iter().map(convert).collect() }
    }

    /// Every sector, row by row from the bottom.
    #[inline]
    pub fn as_slice(&self) -> &[S] {
        &self.sectors
    }

    /// [`as_slice`](Self::as_slice), for writing.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [S] {
        &mut self.sectors
    }

    /// Each row as a slice, from the bottom. Reverse it for the order of a file.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[S]> + ExactSizeIterator {
        self.sectors.chunks_exact(self.layout.columns() as usize)
    }

    /// Figures for tuning. `count` says how many items a sector holds.
    pub fn stats(&self, mut count: impl FnMut(&S) -> usize) -> LayerStats {
        let counts = self.iter().map(|(coord, sector)| (coord, count(sector)));
        LayerStats::of_sectors(self.sectors.len(), counts, self.bytes())
    }

    pub(crate) fn bytes(&self) -> usize {
        bytes(&self.sectors)
    }

    /// `clone_from`, with `copy` for each sector.
    #[inline]
    pub(crate) fn copy_with(&mut self, source: &Self, mut copy: impl FnMut(&mut S, &S)) {
        self.sectors.resize_with(source.sectors.len(), S::default);
        self.sectors.iter_mut().zip(&source.sectors).for_each(|(own, other)| copy(own, other));
        self.layout = source.layout;
    }
}

/// These are for flat squares.
impl<S: Sector> Grid<S> {
    /// The sectors of [`Layout::neighbours4`].
    #[doc(alias = "neighbors4")]
    pub fn neighbours4(&self, coord: impl Into<Coord>) -> impl Iterator<Item = (Coord, &S)> {
        self.layout.neighbours4(coord).map(|near| (near, &self[near]))
    }

    /// The sectors of [`Layout::neighbours8`].
    #[doc(alias = "neighbors8")]
    pub fn neighbours8(&self, coord: impl Into<Coord>) -> impl Iterator<Item = (Coord, &S)> {
        self.layout.neighbours8(coord).map(|near| (near, &self[near]))
    }

    /// The sectors of [`Layout::trace`]: those along a ray.
    pub fn trace(&self, ray: Ray2) -> impl Iterator<Item = (Step, &S)> {
        self.layout.trace(ray).map(|step| (step, &self[step.coord]))
    }
}

fn check_fit(subject: &'static str, what: &str, found: usize, wanted: usize) -> Result<(), Error> {
    if found == wanted {
        return Ok(());
    }
    let (more, found) = if found > wanted { ("more than ", wanted) } else { ("", found) };
    let detail = format_args!("has {more}{found} {what}, but the layout has {wanted}");
    Err(Error::new(ErrorKind::Layout, subject, detail))
}

impl<S: Sector + Clone, L: GridLayout> Clone for Grid<S, L> {
    fn clone(&self) -> Self {
        Self { layout: self.layout, sectors: self.sectors.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.sectors.clone_from(&source.sectors);
        self.layout = source.layout;
    }
}

impl<S: Sector, K: SectorKey, L: GridLayout> Index<K> for Grid<S, L> {
    type Output = S;

    #[inline]
    #[track_caller]
    fn index(&self, key: K) -> &S {
        &self.sectors[index_or_panic(&self.layout, key)]
    }
}

impl<S: Sector, K: SectorKey, L: GridLayout> IndexMut<K> for Grid<S, L> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, key: K) -> &mut S {
        &mut self.sectors[index_or_panic(&self.layout, key)]
    }
}

#[inline]
#[track_caller]
fn index_or_panic(layout: &impl GridLayout, key: impl SectorKey) -> usize {
    match layout.index(key) {
        Some(index) => index.get(),
        None => panic!("{key:?} is outside {layout:?}"),
    }
}

/// A grid's sectors with their coordinates. Public only because `IntoIterator` must name it.
#[derive(Clone, Debug)]
pub struct WithCoords<I> {
    sectors: I,
    next: Coord,
    columns: i32,
}

impl<I> WithCoords<I> {
    fn new(layout: &impl GridLayout, sectors: I) -> Self {
        Self { sectors, next: Coord::default(), columns: layout.columns() as i32 }
    }
}

impl<I: Iterator> Iterator for WithCoords<I> {
    type Item = (Coord, I::Item);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (sector, coord) = (self.sectors.next()?, self.next);
        let wraps = coord.x + 1 == self.columns;
        self.next =
            if wraps { Coord::new(0, coord.y + 1) } else { Coord::new(coord.x + 1, coord.y) };
        Some((coord, sector))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.sectors.size_hint()
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for WithCoords<I> {}

impl<'a, S: Sector, L: GridLayout> IntoIterator for &'a Grid<S, L> {
    type Item = (Coord, &'a S);
    type IntoIter = WithCoords<std::slice::Iter<'a, S>>;

    fn into_iter(self) -> Self::IntoIter {
        WithCoords::new(&self.layout, self.sectors.iter())
    }
}

impl<'a, S: Sector, L: GridLayout> IntoIterator for &'a mut Grid<S, L> {
    type Item = (Coord, &'a mut S);
    type IntoIter = WithCoords<std::slice::IterMut<'a, S>>;

    fn into_iter(self) -> Self::IntoIter {
        WithCoords::new(&self.layout, self.sectors.iter_mut())
    }
}

impl<S: Sector, L: GridLayout> IntoIterator for Grid<S, L> {
    type Item = (Coord, S);
    type IntoIter = WithCoords<std::vec::IntoIter<S>>;

    fn into_iter(self) -> Self::IntoIter {
        WithCoords::new(&self.layout, self.sectors.into_iter())
    }
}
