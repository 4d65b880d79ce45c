//! Shapes with ids and payloads, and the cells that each is stamped into.

use super::level::{Level, coarser};
use super::mirror::{Mirror, sectors_of};
use super::outside::OutsideIndex;
use super::sector::StampKey;
use super::stamp::{MOST_CELLS_OF_AREA, Stamp};
use crate::error::Error;
use crate::geometry::{Aabb2, EXTENT};
use crate::grid::{Grid, LayerStats, Layout};
use crate::sectors::sector_size;
use crate::support::arena::Arena;
use crate::support::memory::bytes;
use crate::support::sorted_list::ChunkPool;
use std::fmt;
use std::sync::OnceLock;

pub(super) struct StampStore<K: StampKey, M, T> {
    pub items: Arena<K, (M, T)>,
    pub reach: f32,
    /// The level whose cells are the sectors.
    pub fine: Level<K>,
    /// The levels above it, each with cells four times as wide as those of the one before.
    pub coarse: Vec<Level<K>>,
    /// A bit for each coarse level that lists an item.
    pub coarse_in_use: u32,
    /// The items that are not wholly within the layout.
    pub outside: OutsideIndex<K>,
    /// Boxed, or a loop of queries must allow for the store to change, and reads it all again.
    mirror: Box<OnceLock<Mirror<K>>>,
    pool: ChunkPool<K>,
}

/// The cells of each level. The last has so few that anything may be listed in them all.
pub(super) fn cells_of_levels(layout: Layout) -> impl Iterator<Item = Layout> {
    std::iter::successors(Some(layout), |cells| {
        (cells.sector_count() as u64 > MOST_CELLS_OF_AREA).then(|| coarser(cells))
    })
}

impl<K: StampKey, M, T> StampStore<K, M, T> {
    #[inline]
    pub fn layout(&self) -> Layout {
        self.fine.cells
    }

    /// Whether a box is within the layout, clear of its edges.
    #[inline]
    pub fn surrounds(&self, aabb: &Aabb2) -> bool {
        self.fine.cells.bounds().surrounds(aabb)
    }

    /// From the finest.
    #[inline]
    pub fn levels(&self) -> impl Iterator<Item = &Level<K>> {
        std::iter::once(&self.fine).chain(&self.coarse)
    }
}

impl<K: StampKey, M: Stamp, T> StampStore<K, M, T> {
    pub fn new(subject: &'static str, layout: Layout, reach: f32) -> Result<Self, Error> {
        EXTENT.check(subject, "has reach", reach)?;
        let levels_below = cells_of_levels(layout).count() - 1;
        Ok(Self {
            items: Arena::new(),
            reach,
            fine: Level::finest(layout),
            coarse: cells_of_levels(layout).take(levels_below).map(Level::above).collect(),
            coarse_in_use: 0,
            outside: OutsideIndex::new(
                layout.sector_size().into_iter().fold(2.0 * reach, f32::max),
            ),
            mirror: Box::default(),
            pool: ChunkPool::default(),
        })
    }

    pub fn insert(&mut self, item: M, payload: T) -> K {
        let id = self.items.insert((item.clone(), payload));
        self.stamp(id, &item);
        id
    }

    /// Returns the old item. Does nothing if the id is stale.
    pub fn replace(&mut self, id: K, item: M) -> Option<M> {
        let old = std::mem::replace(&mut self.items.get_mut(id)?.0, item.clone());
        if old.envelope().is_none_or(|envelope| Some(envelope) != item.envelope()) {
            self.erase(id, &old);
            self.stamp(id, &item);
        } else if let Some(mirror) = self.mirror.get_mut() {
            mirror.remove(id, &old, self.reach);
            mirror.insert(id, &item, self.reach);
        }
        Some(old)
    }

    /// The first coarse level in which few enough cells list an item, or `None` if few enough
    /// sectors do. It depends on no other item, so it is found again when the item is erased.
    #[inline(always)]
    fn coarse_level_of<S: Stamp>(&self, item: &S, bounds: &Aabb2) -> Option<usize> {
        let near = bounds.grown_for_culling(self.reach);
        // Most boxes are small enough to spare counting the sectors row by row.
        if self.fine.cells.axes.rect(&near).area() <= S::MOST_CELLS {
            return None;
        }
        self.coarse_level_of_large(item, &near)
    }

    #[inline(never)]
    fn coarse_level_of_large<S: Stamp>(&self, item: &S, near: &Aabb2) -> Option<usize> {
        let is_too_fine = |Level { cells, .. }: &&Level<K>| {
            cells.axes.rect(near).area() > S::MOST_CELLS
                && item.count_sectors(*cells, self.reach, S::MOST_CELLS).is_none()
        };
        self.levels().take_while(is_too_fine).count().checked_sub(1)
    }

    /// How many cells would list an item.
    #[cfg(feature = "serde")]
    pub fn count_cells(&self, item: &M) -> u64 {
        let count = |level: &Level<K>| match item.envelope() {
            Some(envelope) => envelope.count_sectors(level.cells, self.reach, M::MOST_CELLS),
            None => item.count_sectors(level.cells, self.reach, M::MOST_CELLS),
        };
        self.levels().find_map(count).unwrap_or(M::MOST_CELLS)
    }

    pub fn stamp(&mut self, id: K, item: &M) {
        match item.envelope() {
            Some(envelope) => self.list(id, &envelope),
            None => self.list(id, item),
        }
        if let Some(mirror) = self.mirror.get_mut() {
            mirror.insert(id, item, self.reach);
        }
    }

    #[inline]
    fn list(&mut self, id: K, item: &impl Stamp) {
        let aabb = item.bounds();
        if !self.surrounds(&aabb) {
            self.outside.insert(id, &aabb);
        }
        let level = match self.coarse_level_of(item, &aabb) {
            None => &mut self.fine,
            Some(index) => {
                self.coarse_in_use |= 1 << index;
                &mut self.coarse[index]
            }
        };
        level.insert(id, item.rows(level.subcells, self.reach), &mut self.pool);
    }

    pub fn remove(&mut self, id: K) -> Option<T> {
        let (item, payload) = self.items.remove(id)?;
        self.erase(id, &item);
        Some(payload)
    }

    fn erase(&mut self, id: K, item: &M) {
        match item.envelope() {
            Some(envelope) => self.unlist(id, &envelope),
            None => self.unlist(id, item),
        }
        if let Some(mirror) = self.mirror.get_mut() {
            mirror.remove(id, item, self.reach);
        }
    }

    #[inline]
    fn unlist(&mut self, id: K, item: &impl Stamp) {
        let aabb = item.bounds();
        if !self.surrounds(&aabb) {
            self.outside.remove(id, &aabb);
        }
        let index = self.coarse_level_of(item, &aabb);
        let level = index.map_or(&mut self.fine, |index| &mut self.coarse[index]);
        level.remove(id, item.rows(level.subcells, self.reach), &mut self.pool);
        if let Some(index) = index.filter(|_| level.is_empty()) {
            self.coarse_in_use &= !(1 << index);
        }
    }

    pub fn clear(&mut self) {
        // Walking an item's cells again costs about as much as reading this many masks.
        let is_sparse = self.items.len() * 1024 < self.layout().sector_count();
        if is_sparse || self.mirror.get().is_some() {
            while let Some(id) = self.items.last() {
                self.remove(id);
            }
            return;
        }
        self.fine.clear(&mut self.pool);
        self.coarse.iter_mut().for_each(|level| level.clear(&mut self.pool));
        self.coarse_in_use = 0;
        self.outside.clear();
        self.items.clear();
    }

    /// The public sectors. The first call makes them, and writes then keep them up to date.
    #[inline]
    pub fn grid(&self) -> &Grid<K::Sector> {
        let make = || {
            let mut mirror = Mirror::new(self.layout());
            self.items.iter().for_each(|(id, (item, _))| mirror.insert(id, item, self.reach));
            mirror
        };
        &self.mirror.get_or_init(make).grid
    }

    pub fn bytes(&self) -> usize {
        let levels = bytes(&self.coarse) + self.levels().map(Level::bytes).sum::<usize>();
        let mirror = size_of_val(&*self.mirror) + self.mirror.get().map_or(0, Mirror::bytes);
        self.items.bytes() + levels + self.outside.bytes() + mirror + self.pool.bytes()
    }

    /// The longest side of a box, or of the layout if the box has no end.
    pub fn width_of(&self, aabb: Aabb2) -> f32 {
        let width = aabb.longest_side();
        if width.is_finite() { width } else { self.layout().bounds().longest_side() }
    }

    /// `width` says how large a sector suits an item.
    pub fn stats(&self, width: impl Fn(&M) -> f32) -> LayerStats {
        let (layout, items) = (self.layout(), self.items.iter().map(|(_, (item, _))| item));
        let mut counts = Grid::<u32>::new(layout);
        let listings = items.clone().flat_map(|item| sectors_of(item, layout, self.reach));
        listings.for_each(|at| counts[at] += 1);
        let is_outside = |item: &&M| item.count_sectors(layout, self.reach, 0).is_some();
        LayerStats {
            items: self.items.len(),
            outside: items.clone().filter(is_outside).count(),
            bytes: self.bytes(),
            suggested_sector_size: sector_size::for_stamps(
                layout.bounds().size(),
                self.reach,
                items.map(width),
            ),
            ..counts.stats(|&count| count as usize)
        }
    }
}

impl<K: StampKey, M: Clone, T: Clone> Clone for StampStore<K, M, T> {
    fn clone(&self) -> Self {
        Self {
            items: self.items.clone(),
            fine: self.fine.clone(),
            coarse: self.coarse.clone(),
            outside: self.outside.clone(),
            mirror: Box::default(),
            pool: ChunkPool::default(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.fine.copy_from(&source.fine, &mut self.pool);
        if self.coarse.len() == source.coarse.len() {
            for (own, other) in self.coarse.iter_mut().zip(&source.coarse) {
                own.copy_from(other, &mut self.pool);
            }
        } else {
            self.coarse = source.coarse.clone();
        }
        self.outside.copy_from(&source.outside);
        (self.reach, self.coarse_in_use) = (source.reach, source.coarse_in_use);
        self.mirror.take();
        self.items.clone_from(&source.items);
    }
}

impl<K: StampKey, M: fmt::Debug, T: fmt::Debug> fmt::Debug for StampStore<K, M, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Stamps")
            .field("layout", &self.layout())
            .field("reach", &self.reach)
            .field("items", &fmt::from_fn(|f| f.debug_map().entries(self.items.iter()).finish()))
            .finish()
    }
}
