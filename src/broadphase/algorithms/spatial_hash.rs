//! A spatial hash: a grid without bounds, in which only the cells that hold a box exist.

use super::cells::{Cells, Numbering};
use super::uniform_grid::Grid;
use crate::CellSize;
use crate::broadphase::finder::Items;
use crate::grid::Axis;
use crate::support::reuse::Map;
use crate::support::reuse::reusing_clone;

pub(super) type SpatialHash<const N: usize> = Grid<N, Hashed<N>>;

impl<const N: usize> SpatialHash<N> {
    pub fn new(size: CellSize) -> Self {
        Self { size, cells: Cells::new(Hashed { numbers: Map::default() }) }
    }
}

/// Cells are numbered as they are met, so nothing depends on the order of the map.
pub(super) struct Hashed<const N: usize> {
    numbers: Map<[i32; N], u32>,
}

reusing_clone!([const N: usize] Hashed<N> { numbers });

impl<const N: usize> Numbering<N> for Hashed<N> {
    fn reset(&mut self, side: f32, _: Items<N>) -> [Axis; N] {
        self.numbers.clear();
        [Axis::endless(side); N]
    }

    #[inline(always)]
    fn issue(&mut self, cell: [i32; N]) -> u32 {
        let next = self.numbers.len() as u32;
        *self.numbers.entry(cell).or_insert(next)
    }

    #[inline(always)]
    fn find(&self, cell: [i32; N]) -> Option<u32> {
        self.numbers.get(&cell).copied()
    }

    fn count(&self) -> usize {
        self.numbers.len()
    }

    fn bytes(&self) -> usize {
        self.numbers.allocation_size()
    }
}
