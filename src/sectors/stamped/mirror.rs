//! The public sectors of a stamped layer. No query reads them, so they are made only for a game
//! that asks for them.

use super::sector::{StampKey, StampedSector};
use super::stamp::Stamp;
use crate::grid::{Coord, Grid, Layout, Rect};
use crate::support::sorted_list::ChunkPool;

/// A shape that reaches this many sectors is listed in none.
const TOO_MANY_SECTORS: u64 = 4096;

pub(super) struct Mirror<K: StampKey> {
    pub grid: Grid<K::Sector>,
    pool: ChunkPool<K>,
}

/// The public sectors that list an item.
pub(super) fn sectors_of(
    item: &impl Stamp,
    layout: Layout,
    reach: f32,
) -> impl Iterator<Item = Coord> {
    let rows = item.count_sectors(layout, reach, TOO_MANY_SECTORS - 1);
    rows.map(|_| item.rows(layout, reach)).into_iter().flatten().flat_map(Rect::coords)
}

impl<K: StampKey> Mirror<K> {
    pub fn new(layout: Layout) -> Self {
        Self { grid: Grid::new(layout), pool: ChunkPool::default() }
    }

    #[inline(never)]
    pub fn insert(&mut self, id: K, item: &impl Stamp, reach: f32) {
        sectors_of(item, self.grid.layout(), reach)
            .for_each(|at| self.grid[at].list_mut().insert(id, &mut self.pool));
    }

    #[inline(never)]
    pub fn remove(&mut self, id: K, item: &impl Stamp, reach: f32) {
        sectors_of(item, self.grid.layout(), reach)
            .for_each(|at| _ = self.grid[at].list_mut().remove(id, &mut self.pool));
    }

    pub fn bytes(&self) -> usize {
        let lists = self.grid.as_slice().iter().map(|sector| sector.list().bytes());
        self.grid.bytes() + lists.sum::<usize>() + self.pool.bytes()
    }
}
