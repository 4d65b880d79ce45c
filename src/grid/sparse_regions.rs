//! The sectors of a sparse grid that are under an area, or within a range.

use super::area_cover::AreaCover;
use super::coord::Coord;
use super::cover::Cover;
use super::layouts::Layout;
use super::range::{InRange, SectorRange};
use super::rect::Rect;
use super::region::Region;
use super::sector::Sector;
use super::sparse::SparseGrid;
use crate::error::{Error, ErrorKind};
use crate::geometry::{Area, Disc, Shape};

/// These give sectors in no promised order. Among those in use, a huge region costs no more than
/// [`iter`](Self::iter).
impl<S: Sector> SparseGrid<S> {
    /// The sectors in use that own a point of a disc or box.
    pub fn cover(&self, shape: impl Into<Shape>) -> impl Iterator<Item = (Coord, &S)> {
        self.select(Cover::new(self.axes, shape.into()))
    }

    /// [`cover`](Self::cover), for writing.
    pub fn cover_mut(&mut self, shape: impl Into<Shape>) -> impl Iterator<Item = (Coord, &mut S)> {
        self.select_mut(Cover::new(self.axes, shape.into()))
    }

    /// [`cover`](Self::cover), for any [`Area`].
    pub fn cover_area(&self, area: impl Area) -> impl Iterator<Item = (Coord, &S)> {
        self.select(AreaCover::new(self.axes, area))
    }

    /// [`cover_area`](Self::cover_area), for writing.
    pub fn cover_area_mut(&mut self, area: impl Area) -> impl Iterator<Item = (Coord, &mut S)> {
        self.select_mut(AreaCover::new(self.axes, area))
    }

    /// Every sector under an area, made if it is not in use yet.
    ///
    /// # Errors
    /// If the area [is bad](Area::check), or the box around it has over 2^26 sectors.
    pub fn cover_or_default(
        &mut self,
        area: impl Area,
    ) -> Result<impl Iterator<Item = (Coord, &mut S)>, Error> {
        area.check()?;
        self.select_or_default(AreaCover::new(self.axes, area))
    }

    /// As [`Grid::in_range`](crate::Grid::in_range), among the sectors in use.
    pub fn in_range(
        &self,
        position: impl Into<[f32; 2]>,
        range: f32,
    ) -> impl Iterator<Item = (InRange, &S)> {
        let range = SectorRange::new(&self.axes, position.into(), range);
        self.select(range).map(move |(coord, sector)| (range.measure(coord), sector))
    }

    /// [`in_range`](Self::in_range), for writing.
    pub fn in_range_mut(
        &mut self,
        position: impl Into<[f32; 2]>,
        range: f32,
    ) -> impl Iterator<Item = (InRange, &mut S)> {
        let range = SectorRange::new(&self.axes, position.into(), range);
        self.select_mut(range).map(move |(coord, sector)| (range.measure(coord), sector))
    }

    /// Every sector within range, made if it is not in use yet.
    ///
    /// # Errors
    /// If there is a NaN, a number beyond ±1e18 or a negative range, or the box around the range
    /// has over 2^26 sectors.
    pub fn in_range_or_default(
        &mut self,
        position: impl Into<[f32; 2]>,
        range: f32,
    ) -> Result<impl Iterator<Item = (InRange, &mut S)>, Error> {
        let disc = Disc::new(position, range);
        disc.check("area")?;
        let range = SectorRange::new(&self.axes, disc.centre, range);
        let sectors = self.select_or_default(range)?;
        Ok(sectors.map(move |(coord, sector)| (range.measure(coord), sector)))
    }

    /// The nearest sector [within range](Self::in_range) that is not in use, and that `accept` is
    /// true for. The lower coordinate wins a tie. It gives up after 2^26 sectors.
    pub fn nearest_unused(
        &self,
        position: impl Into<[f32; 2]>,
        range: f32,
        mut accept: impl FnMut(Coord) -> bool,
    ) -> Option<InRange> {
        let (position, [width, height]) = (position.into(), self.sector_size());
        let (mut searched, mut reach) = (None::<SectorRange>, width.min(height));
        loop {
            let ring =
                SectorRange::new(&self.axes, position, if reach < range { reach } else { range });
            if ring.rect().area() > Layout::MAX_SECTORS as u64 {
                return None;
            }
            let mut best: Option<InRange> = None;
            for near in ring.rows().flat_map(Rect::coords).map(|coord| ring.measure(coord)) {
                if best.is_none_or(|best| near.distance_squared() < best.distance_squared())
                    && self.get(near.coord).is_none()
                    && !searched.is_some_and(|searched| searched.includes(near.coord))
                    && accept(near.coord)
                {
                    best = Some(near);
                }
            }
            if best.is_some() || reach >= range || range.is_nan() {
                return best;
            }
            (searched, reach) = (Some(ring), 2.0 * reach);
        }
    }

    /// Looks up the sectors of a small region, and scans those in use for a large one.
    fn indices_in(&self, region: impl Region) -> impl Iterator<Item = usize> {
        let is_small = region.rect().area() <= self.len() as u64;
        let (small, large) = if is_small { (Some(region), None) } else { (None, Some(region)) };
        let coords = small.into_iter().flat_map(Region::rows).flat_map(Rect::coords);
        let scanned = large.into_iter().flat_map(move |region| {
            (0..self.len()).filter(move |&index| region.includes(self.coords[index]))
        });
        coords.filter_map(|coord| self.indices.get(&coord).copied()).chain(scanned)
    }

    pub(super) fn select(&self, region: impl Region) -> impl Iterator<Item = (Coord, &S)> {
        self.indices_in(region).map(|index| (self.coords[index], &self.sectors[index]))
    }

    fn select_mut(&mut self, region: impl Region) -> impl Iterator<Item = (Coord, &mut S)> {
        let mut selected = std::mem::take(&mut self.selected);
        selected.clear();
        selected.extend(self.indices_in(region));
        self.selected = selected;
        self.lend_selected()
    }

    fn select_or_default(
        &mut self,
        region: impl Region,
    ) -> Result<impl Iterator<Item = (Coord, &mut S)>, Error> {
        let count = region.rect().area();
        if count > Layout::MAX_SECTORS as u64 {
            let detail =
                format_args!("spans {count} sectors, and the limit is 2^26: use larger sectors");
            return Err(Error::new(ErrorKind::Capacity, "area", detail));
        }
        self.selected.clear();
        for coord in region.rows().flat_map(Rect::coords) {
            let index = self.index_or_default(coord);
            self.selected.push(index);
        }
        Ok(self.lend_selected())
    }

    /// In the order in which they are stored, which is how the borrows are known to be apart.
    fn lend_selected(&mut self) -> impl Iterator<Item = (Coord, &mut S)> {
        self.selected.sort_unstable();
        let (coords, mut rest, mut passed) = (&self.coords, self.sectors.iter_mut(), 0);
        self.selected.iter().map_while(move |&index| {
            let sector = rest.nth(index - passed)?;
            passed = index + 1;
            Some((coords[index], sector))
        })
    }
}
