//! The public sectors, which each list the ids of their members. No query reads them.

use crate::bodies::index::{BodyId, BoundedOrOpen, CellLayout, PreciseSector};
use crate::grid::{Coord, Grid, LayerStats, SparseGrid};
use crate::support::id_list::BufferPool;
use crate::support::simd::prefetch;

/// In an open world, only the sectors that have a member exist.
pub(super) type SectorLists = BoundedOrOpen<Grid<PreciseSector>, SparseGrid<PreciseSector>>;

impl SectorLists {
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
    fn get_or_default(&mut self, cell: Coord) -> &mut PreciseSector {
        match self {
            Self::Bounded(grid) => {
                let index = grid.layout.index_unchecked(cell).get();
                &mut grid.as_mut_slice()[index]
            }
            Self::Open(grid) => grid.get_or_default(cell),
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, at: Coord) {
        if let Self::Bounded(grid) = self {
            prefetch(grid.as_slice(), grid.layout.index_unchecked(at).get());
        }
    }

    #[inline(always)]
    pub fn push(&mut self, at: Coord, id: BodyId, pool: &mut BufferPool<BodyId>) {
        self.get_or_default(at).0.push(id, pool);
    }

    #[inline(always)]
    pub fn swap_remove(&mut self, at: Coord, rank: u32, pool: &mut BufferPool<BodyId>) {
        let sector = self.get_or_default(at);
        sector.swap_remove(rank, pool);
        if sector.is_empty()
            && let Self::Open(grid) = self
        {
            grid.remove(at);
        }
    }
}
