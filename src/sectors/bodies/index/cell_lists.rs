//! Cells that each list the ids of their members.

use super::cell_layout::{BoundedOrOpen, CellLayout};
use super::precise_sector::{BodyId, PreciseSector};
use crate::grid::{Coord, Grid, LayerStats, SparseGrid};
use crate::support::arena::slot;
use crate::support::id_list::BufferPool;

/// In an open world, only the cells that have a member exist.
pub(crate) type CellLists = BoundedOrOpen<Grid<PreciseSector>, SparseGrid<PreciseSector>>;

impl CellLists {
    pub fn new(cells: CellLayout) -> Self {
        match cells {
            BoundedOrOpen::Bounded(layout) => Self::Bounded(Grid::new(layout)),
            BoundedOrOpen::Open(axes) => Self::Open(SparseGrid::unchecked(axes.sector_size())),
        }
    }

    /// `clone_from`, with long lists' buffers taken from the pool and returned to it.
    #[inline]
    pub fn copy_from(&mut self, source: &Self, pool: &mut BufferPool<BodyId>) {
        let copy = |own: &mut PreciseSector, other: &PreciseSector| own.0.copy_from(&other.0, pool);
        match (self, source) {
            (Self::Bounded(own), Self::Bounded(other)) => own.copy_with(other, copy),
            (Self::Open(own), Self::Open(other)) => own.copy_with(other, copy),
            (own, other) => *own = other.clone(),
        }
    }

    /// Empties an open world's cells.
    pub fn clear(&mut self, pool: &mut BufferPool<BodyId>) {
        if let Self::Open(grid) = self {
            grid.iter_mut().for_each(|(_, sector)| sector.0.clear(pool));
            grid.clear();
        }
    }

    #[inline]
    pub fn stats(&self) -> LayerStats {
        let mut lists = 0;
        let count = |sector: &PreciseSector| {
            lists += sector.0.bytes();
            sector.len()
        };
        let stats = match self {
            Self::Bounded(grid) => grid.stats(count),
            Self::Open(grid) => grid.stats(count),
        };
        LayerStats { bytes: stats.bytes + lists, ..stats }
    }

    #[inline(always)]
    pub fn members(&self, cell: Coord) -> &[BodyId] {
        match self {
            Self::Bounded(grid) => &grid.as_slice()[grid.layout.index_unchecked(cell).get()].0,
            Self::Open(grid) => grid.get(cell).map_or(&[], |sector| &sector.0),
        }
    }

    #[inline(always)]
    pub fn get_or_default(&mut self, cell: Coord) -> &mut PreciseSector {
        match self {
            Self::Bounded(grid) => {
                let index = grid.layout.index_unchecked(cell).get();
                &mut grid.as_mut_slice()[index]
            }
            Self::Open(grid) => grid.get_or_default(cell),
        }
    }

    /// Takes a body out of one cell, if it is in any, and puts it last in another, if there is one.
    /// `records` is by slot, and `index_in_cell` finds in a record where its body is listed.
    #[inline(always)]
    pub fn move_between_cells<R>(
        &mut self,
        id: BodyId,
        [from, to]: [Option<Coord>; 2],
        records: &mut [R],
        index_in_cell: impl Fn(&mut R) -> &mut u32,
        pool: &mut BufferPool<BodyId>,
    ) {
        if from == to {
            return;
        }
        // Read first, so that the two cells are fetched from memory side by side.
        let new_index = to.map_or(0, |cell| self.members(cell).len() as u32);
        if let Some(cell) = from {
            let index = *index_in_cell(&mut records[slot(id) as usize]);
            let sector = self.get_or_default(cell);
            let moved = sector.swap_remove(index, pool);
            *index_in_cell(&mut records[slot(moved) as usize]) = index;
            if sector.is_empty()
                && let Self::Open(grid) = self
            {
                grid.remove(cell);
            }
        }
        if let Some(cell) = to {
            self.get_or_default(cell).0.push(id, pool);
        }
        *index_in_cell(&mut records[slot(id) as usize]) = new_index;
    }
}
