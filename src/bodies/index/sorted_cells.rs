//! Bodies in one array for each field, sorted by level and cell, so that a row of cells is one run.

use super::hashed_cells::HashedCells;
use super::size_level::{LevelKey, SizeLevel};
use crate::grid::{BodyColumns, ColumnView, Rect};
use crate::support::counting_sort::CountingSort;
use crate::support::memory::reusing_clone;
use std::ops::Range;

#[derive(Default)]
pub(crate) struct SortedCells {
    /// Cells are numbered level by level. These are the numbers of each level's first.
    pub first_cells: [u32; LevelKey::COUNT],
    /// The bodies' indices by cell, and where each cell starts. Within a cell they rise.
    pub sort: CountingSort,
    pub columns: BodyColumns,
    /// The groups of every body, if they are all the same.
    pub shared_groups: Option<u32>,
    /// A level whose cells are open is read from here instead.
    pub hashed: HashedCells,
}

reusing_clone!([] SortedCells { first_cells, sort, columns, shared_groups, hashed });

impl SortedCells {
    #[inline(always)]
    pub fn level(&self, key: usize, level: &SizeLevel) -> SortedLevel<'_> {
        SortedLevel {
            starts: &self.sort.starts[self.first_cells[key % LevelKey::COUNT] as usize..],
            columns: level.cells.axes().x.last as u32 + 1,
            bodies: self.columns.view(&self.sort.order, self.shared_groups),
        }
    }

    /// Takes a body out of every group, so that no query finds it. Returns whether the cell had it.
    pub fn strike(&mut self, key: usize, cell: usize, index: u32) -> bool {
        let cell = self.first_cells[key] as usize + cell;
        let run = self.sort.run(cell, cell);
        let Ok(rank) = self.sort.order[run.clone()].binary_search(&index) else { return false };
        (self.columns.groups[run.start + rank], self.shared_groups) = (0, None);
        true
    }

    /// A level's part of `sort.order`, which is `len` long.
    pub fn members(&self, key: usize, len: usize) -> Range<usize> {
        let start = self.sort.starts[self.first_cells[key] as usize] as usize;
        start..start + len
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.sort.bytes() + self.columns.bytes() + self.hashed.bytes()
    }
}

/// One level's part of the arrays.
#[derive(Clone, Copy)]
pub(crate) struct SortedLevel<'a> {
    starts: &'a [u32],
    columns: u32,
    pub bodies: ColumnView<'a>,
}

impl SortedLevel<'_> {
    /// Where the bodies in the bottom row of a rectangle start and end.
    #[inline(always)]
    pub fn run(&self, rect: Rect) -> (usize, usize) {
        let first_in_row = rect.bottom as u32 * self.columns;
        let start = |column: i32| self.starts[(first_in_row + column as u32) as usize] as usize;
        (start(rect.left), start(rect.right + 1))
    }
}
