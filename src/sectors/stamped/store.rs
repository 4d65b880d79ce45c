//! Shapes with ids and payloads, and the sectors that each is stamped into.

use super::outside::OutsideIndex;
use super::sector::{StampKey, StampList, StampedSector};
use crate::error::Error;
use crate::geometry::{Aabb2, Area, EXTENT};
use crate::grid::{Coord, Grid, LayerStats, Layout, Rect, rows_near};
use crate::sectors::sector_size;
use crate::support::arena::Arena;
use crate::support::bits::ones;
use crate::support::memory::bytes;
use crate::support::sorted_list::ChunkPool;
use std::fmt;

/// Something that can be stamped: any area, or a ray in space.
pub(super) trait Stamp: Clone {
    /// Row by row, at least the sectors that own the centre of a body of radius `reach` that the
    /// item touches. They must be the same on every call, so that the stamp can be erased.
    fn rows(&self, layout: Layout, reach: f32) -> impl Iterator<Item = Rect>;

    /// Around every point that the item touches, however the test rounds.
    fn bounds(&self) -> Aabb2;
}

impl<A: Area + Clone> Stamp for A {
    #[inline]
    fn rows(&self, layout: Layout, reach: f32) -> impl Iterator<Item = Rect> {
        rows_near(layout.axes, self, reach)
    }

    #[inline]
    fn bounds(&self) -> Aabb2 {
        self.aabb().grown_for_culling(0.0)
    }
}

pub(super) struct StampStore<K: StampKey, M, T> {
    pub grid: Grid<K::Sector>,
    pub items: Arena<K, (M, T)>,
    pub reach: f32,
    /// The layout, with each sector cut into 4 × 4 subcells, unless there would be too many to
    /// number.
    pub subcells: Layout,
    pub subcell_shift: u32,
    /// For each sector, a bit for each subcell that an item reaches, or has reached since the
    /// sector was last empty. Most bodies find their bit clear, and read nothing else.
    pub masks: Vec<u16>,
    /// Items that reach too many sectors to be worth stamping. Every query tests them.
    pub oversize: StampList<K>,
    pub has_oversize: bool,
    /// The other items that are not wholly within the layout.
    pub outside: OutsideIndex<K>,
    pool: ChunkPool<K>,
}

impl<K: StampKey, M: Stamp, T> StampStore<K, M, T> {
    pub fn new(subject: &'static str, layout: Layout, reach: f32) -> Result<Self, Error> {
        EXTENT.check(subject, "has reach", reach)?;
        let (grid, items) = (Grid::new(layout), Arena::new());
        let count = [layout.columns(), layout.rows()];
        let subcell_shift = if count.iter().all(|&count| count < 1 << 22) { 2 } else { 0 };
        // Scaling by a power of two is exact, so a subcell lies within one sector.
        let size = layout.sector_size().map(|side| side / (1 << subcell_shift) as f32);
        Ok(Self {
            grid,
            items,
            reach,
            subcells: Layout::unchecked(
                layout.origin(),
                size,
                count.map(|count| count << subcell_shift),
            ),
            subcell_shift,
            masks: vec![0; layout.sector_count()],
            oversize: StampList::default(),
            has_oversize: false,
            outside: OutsideIndex::new(
                layout.sector_size().into_iter().fold(2.0 * reach, f32::max),
            ),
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
        self.erase(id, &old);
        self.stamp(id, &item);
        Some(old)
    }

    /// How many sectors would list an item, or `None` if that is too many. The limit lets a ray
    /// some sectors wide cross the whole layout, up to a cap that keeps memory from growing as
    /// items times sectors. It depends on no other item, so a load lists the same ones.
    pub fn count_sectors(&self, item: &M) -> Option<u64> {
        let (most, mut rows) = (self.most_sectors(), item.rows(self.grid.layout, self.reach));
        rows.try_fold(0, |sum, row| Some(sum + row.area()).filter(|&sum| sum <= most))
    }

    fn most_sectors(&self) -> u64 {
        let layout = &self.grid.layout;
        (8 * u64::from(layout.columns() + layout.rows())).clamp(4096, 16_384)
    }

    /// Whether a box is within the layout, clear of its edges.
    #[inline]
    pub fn surrounds(&self, aabb: &Aabb2) -> bool {
        self.grid.layout.bounds().surrounds(aabb)
    }

    #[inline(always)]
    pub fn list(&self, index: usize) -> &StampList<K> {
        self.grid.as_slice()[index].list()
    }

    pub fn stamp(&mut self, id: K, item: &M) {
        let aabb = item.bounds();
        // Most boxes are small enough to spare counting the sectors row by row.
        let under_box = self.grid.layout.axes.rect(&aabb.grown_for_culling(self.reach));
        if under_box.grown(1).area() > self.most_sectors() && self.count_sectors(item).is_none() {
            self.has_oversize = true;
            return self.oversize.insert(id, &mut self.pool);
        }
        if !self.surrounds(&aabb) {
            self.outside.insert(id, &aabb);
        }
        self.each_sector(item, |ids, masks, subcells, pool| {
            ids.insert(id, pool);
            *masks |= subcells;
        });
    }

    /// Visits an item's sectors, some more than once, with the bits of its subcells there.
    #[inline(always)]
    fn each_sector(
        &mut self,
        item: &M,
        visit: impl Fn(&mut StampList<K>, &mut u16, u16, &mut ChunkPool<K>),
    ) {
        let (layout, shift) = (self.grid.layout(), self.subcell_shift);
        item.rows(self.subcells, self.reach).for_each(|Rect { left, right, bottom: y, .. }| {
            for x in (left >> shift)..(right >> shift) + 1 {
                let (first, last) = (left.max(x << shift), right.min(((x + 1) << shift) - 1));
                let subcells =
                    2 * subcell_bit(Coord::new(last, y)) - subcell_bit(Coord::new(first, y));
                let index = layout.index_unchecked(Coord::new(x, y >> shift)).get();
                let ids = self.grid.as_mut_slice()[index].list_mut();
                visit(ids, &mut self.masks[index], subcells as u16, &mut self.pool);
            }
        });
    }

    pub fn remove(&mut self, id: K) -> Option<T> {
        let (item, payload) = self.items.remove(id)?;
        self.erase(id, &item);
        Some(payload)
    }

    fn erase(&mut self, id: K, item: &M) {
        if self.oversize.remove(id, &mut self.pool) {
            self.has_oversize = !self.oversize.is_empty();
            return;
        }
        let aabb = item.bounds();
        if !self.surrounds(&aabb) {
            self.outside.remove(id, &aabb);
        }
        self.each_sector(item, |ids, masks, _, pool| {
            ids.remove(id, pool);
            *masks *= u16::from(!ids.is_empty());
        });
    }

    pub fn clear(&mut self) {
        // Walking an item's sectors again costs about as much as reading this many masks.
        if self.items.len() * 1024 < self.masks.len() {
            while let Some(id) = self.items.last() {
                self.remove(id);
            }
            return;
        }
        for (masks, sectors) in
            self.masks.chunks_mut(64).zip(self.grid.as_mut_slice().chunks_mut(64))
        {
            let used = masks.iter().rev().fold(0, |used, &mask| used << 1 | u64::from(mask != 0));
            ones(used).for_each(|at| sectors[at].list_mut().clear(&mut self.pool));
            masks.fill(0);
        }
        self.oversize.clear(&mut self.pool);
        self.has_oversize = false;
        self.outside.clear();
        self.items.clear();
    }

    /// `width` says how large a sector suits an item.
    pub fn stats(&self, width: impl Fn(&M) -> f32) -> LayerStats {
        let (layout, items) = (&self.grid.layout, self.items.iter().map(|(_, (item, _))| item));
        let mut lists = self.oversize.bytes() + self.outside.bytes() + self.pool.bytes();
        let stats = self.grid.stats(|sector| {
            lists += sector.list().bytes();
            sector.list().len()
        });
        let is_outside = |item: &&M| item.rows(*layout, self.reach).all(|row| row.area() == 0);
        LayerStats {
            items: self.items.len(),
            outside: items.clone().filter(is_outside).count(),
            bytes: stats.bytes + lists + self.items.bytes() + bytes(&self.masks),
            suggested_sector_size: sector_size::for_stamps(
                layout.bounds().size(),
                self.reach,
                items.map(width),
            ),
            ..stats
        }
    }
}

impl<K: StampKey, M: Clone, T: Clone> Clone for StampStore<K, M, T> {
    fn clone(&self) -> Self {
        let (grid, items, masks) = (self.grid.clone(), self.items.clone(), self.masks.clone());
        Self {
            grid,
            items,
            masks,
            oversize: self.oversize.clone(),
            outside: self.outside.clone(),
            pool: ChunkPool::default(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        let pool = &mut self.pool;
        self.grid
            .copy_with(&source.grid, |own, other| own.list_mut().copy_from(other.list(), pool));
        self.oversize.copy_from(&source.oversize, pool);
        self.has_oversize = source.has_oversize;
        self.outside.copy_from(&source.outside);
        self.masks.clone_from(&source.masks);
        (self.reach, self.subcells, self.subcell_shift) =
            (source.reach, source.subcells, source.subcell_shift);
        self.items.clone_from(&source.items);
    }
}

#[inline(always)]
pub(super) fn subcell_bit(subcell: Coord) -> u32 {
    1 << ((subcell.y & 3) * 4 + (subcell.x & 3))
}

impl<K: StampKey, M: fmt::Debug, T: fmt::Debug> fmt::Debug for StampStore<K, M, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Stamps")
            .field("layout", &self.grid.layout)
            .field("reach", &self.reach)
            .field("items", &fmt::from_fn(|f| f.debug_map().entries(self.items.iter()).finish()))
            .finish()
    }
}
