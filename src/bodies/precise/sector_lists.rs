//! The public sectors, which each list the ids of their members. No query reads them, so in a world
//! with a layout they are made only for a game that asks for them.

use crate::bodies::index::{BodyId, BoundedOrOpen, CellLayout, GappedCells, PreciseSector};
use crate::grid::{Coord, Grid, LayerStats, Layout, SparseGrid};
use crate::support::id_list::BufferPool;
use crate::support::simd::prefetch;
use std::sync::OnceLock;

/// Boxed, or a loop of queries must allow for the layer to change, and reads it all again.
type LazyGrid = Box<OnceLock<Grid<PreciseSector>>>;

/// In an open world, only the sectors that have a member exist. The order in which they came is
/// public, so they cannot be made later.
pub(super) type SectorLists = BoundedOrOpen<LazyGrid, SparseGrid<PreciseSector>>;

impl SectorLists {
    pub fn new(cells: CellLayout) -> Self {
        match cells {
            BoundedOrOpen::Bounded(_) => Self::Bounded(LazyGrid::default()),
            BoundedOrOpen::Open(axes) => Self::Open(SparseGrid::unchecked(axes.sector_size())),
        }
    }

    /// The sectors of a layout, which list what its cells hold. `ids` is by slot.
    #[inline]
    pub fn mirror(layout: Layout, cells: &GappedCells, ids: &[BodyId]) -> Grid<PreciseSector> {
        let (mut grid, mut pool) = (Grid::<PreciseSector>::new(layout), BufferPool::new());
        for (slot, place) in cells.places() {
            grid[cells.coord(place.cell)].0.push(ids[slot as usize], &mut pool);
        }
        grid
    }

    /// `clone_from`, with long lists' buffers taken from the pool and returned to it.
    #[inline]
    pub fn copy_from(&mut self, source: &Self, pool: &mut BufferPool<BodyId>) {
        let copy = |own: &mut PreciseSector, other: &PreciseSector| own.0.copy_from(&other.0, pool);
        match (self, source) {
            (Self::Bounded(own), Self::Bounded(other)) => match (own.get_mut(), other.get()) {
                (Some(own), Some(other)) => own.copy_with(other, copy),
                _ => **own = OnceLock::clone(other),
            },
            (Self::Open(own), Self::Open(other)) => own.copy_with(other, copy),
            (own, other) => *own = other.clone(),
        }
    }

    /// `base` holds the members of the sectors, which are `cells`.
    #[inline]
    pub fn stats(&self, cells: &CellLayout, base: &GappedCells) -> LayerStats {
        let (sectors, bytes) = match self {
            Self::Open(grid) => (grid.len(), bytes_of(|count| grid.stats(count))),
            Self::Bounded(lazy) => {
                let made = lazy.get().map_or(0, |grid| bytes_of(|count| grid.stats(count)));
                (cells.axes().all_sectors().area() as usize, size_of_val(&**lazy) + made)
            }
        };
        LayerStats::of_sectors(sectors, base.counts(), bytes)
    }

    /// Whether a change of sector has to be made here too.
    #[inline(always)]
    pub fn exist(&mut self) -> bool {
        match self {
            Self::Bounded(lazy) => lazy.get_mut().is_some(),
            Self::Open(_) => true,
        }
    }

    #[inline(always)]
    fn get_or_default(&mut self, cell: Coord) -> Option<&mut PreciseSector> {
        match self {
            Self::Bounded(lazy) => {
                let grid = lazy.get_mut()?;
                let index = grid.layout.index_unchecked(cell).get();
                Some(&mut grid.as_mut_slice()[index])
            }
            Self::Open(grid) => Some(grid.get_or_default(cell)),
        }
    }

    #[inline(always)]
    pub fn prefetch(&mut self, sectors: [Coord; 2]) {
        if let Self::Bounded(lazy) = self
            && let Some(grid) = lazy.get_mut()
        {
            for at in sectors {
                prefetch(grid.as_slice(), grid.layout.index_unchecked(at).get());
            }
        }
    }

    /// Takes a body from its rank in one sector, if it is in any, to another, if there is one.
    #[inline(never)]
    pub fn change(
        &mut self,
        id: BodyId,
        (from, rank): (Option<Coord>, u32),
        to: Option<Coord>,
        pool: &mut BufferPool<BodyId>,
    ) {
        if let Some(at) = from
            && let Some(sector) = self.get_or_default(at)
        {
            sector.swap_remove(rank, pool);
            if sector.is_empty()
                && let Self::Open(grid) = self
            {
                grid.remove(at);
            }
        }
        if let Some(sector) = to.and_then(|at| self.get_or_default(at)) {
            sector.0.push(id, pool);
        }
    }
}

/// Of a grid and its long lists. `stats` is the grid's method.
#[inline]
fn bytes_of(stats: impl FnOnce(&mut dyn FnMut(&PreciseSector) -> usize) -> LayerStats) -> usize {
    let mut lists = 0;
    let grid = stats(&mut |sector| {
        lists += sector.0.bytes();
        0
    });
    grid.bytes + lists
}
