//! The parts of a rectangle of cells that are worth reading: all of a small one, and of a large one
//! the stretches of rows that hold the wanted groups.

use super::cell_layout::BoundedOrOpen;
use super::occupancy_tree::OccupancyTree;
use super::size_level::{SMALL_SIDES, SizeLevel};
use crate::geometry::Groups;
use crate::grid::{Coord, Rect};

/// Up to this many cells, reading them is quicker than asking the occupancy tree.
const SMALL_AREA: u64 = 256;

/// The order of the cells does not depend on which are skipped. It goes row by
/// row, except over a large part of an open world, which has too many rows. There it goes leaf by
/// leaf of the occupancy tree.
#[derive(Clone, Copy)]
pub(crate) struct RowScan {
    /// Its `bottom` rises as rows are done.
    rect: Rect,
    /// Where the search of the current row goes on.
    column: i32,
    /// When going leaf by leaf, the row that was given last.
    row: Option<i32>,
    /// Whether to give the whole rectangle, and not ask the tree.
    is_small: bool,
}

impl RowScan {
    #[inline(always)]
    pub fn new(rect: Rect) -> Self {
        // The first test spares most queries the second.
        let sides = (rect.right - rect.left) | (rect.top - rect.bottom);
        Self::sized(rect, sides < SMALL_AREA.isqrt() as i32 || rect.area() <= SMALL_AREA)
    }

    #[inline(always)]
    pub const fn sized(rect: Rect, is_small: bool) -> Self {
        Self { rect, column: rect.left, row: None, is_small }
    }

    #[inline(always)]
    pub fn next(&mut self, level: &SizeLevel, groups: Groups) -> Option<Rect> {
        if self.rect.bottom > self.rect.top {
            return None;
        }
        if self.is_small {
            return Some(self.take_all());
        }
        // On a copy, so that the common case can keep `self` in registers.
        let mut copy = *self;
        let found = copy.seek(level, groups);
        *self = copy;
        found
    }

    #[inline(always)]
    fn take_all(&mut self) -> Rect {
        std::mem::replace(&mut self.rect, Rect::EMPTY)
    }

    #[cold]
    #[inline(never)]
    fn seek(&mut self, level: &SizeLevel, groups: Groups) -> Option<Rect> {
        match level.cells {
            BoundedOrOpen::Bounded(_) => self.seek_by_row(&level.tree, groups),
            BoundedOrOpen::Open(_) => self.seek_by_leaf(&level.tree, groups),
        }
    }

    fn seek_by_leaf(&mut self, tree: &OccupancyTree, groups: Groups) -> Option<Rect> {
        let Rect { left, right, bottom, top } = self.rect;
        // A caller may decide `is_small` for a whole vector of rectangles. Deciding again for this
        // one keeps the order the same at every SIMD width.
        if right - left <= SMALL_SIDES[0] && top - bottom <= SMALL_SIDES[1] {
            return Some(self.take_all());
        }
        let cells = |leaf: Coord| tree.cells_of(0, leaf).intersection(&self.rect);
        let leaf = self.row.map(|row| tree.node_of(0, Coord::new(self.column, row)));
        let rest = leaf.zip(self.row).map(|(leaf, row)| Rect { bottom: row + 1, ..cells(leaf) });
        let rest = match rest {
            Some(rest) if rest.bottom <= rest.top => rest,
            _ => cells(tree.next_leaf(leaf, &self.rect, groups)?),
        };
        (self.column, self.row) = (rest.left, Some(rest.bottom));
        Some(Rect { top: rest.bottom, ..rest })
    }

    fn seek_by_row(&mut self, tree: &OccupancyTree, groups: Groups) -> Option<Rect> {
        let Rect { left, right, top, .. } = self.rect;
        while self.rect.bottom <= top {
            let row = self.rect.bottom;
            // If this whole row is empty, so is every row up to the lowest top of its empty nodes.
            let mut last_empty_row = if self.column == left { top } else { row };
            let mut start = None;
            while self.column <= right {
                let cell = Coord::new(self.column, row);
                let is_empty = |&height: &usize| {
                    !tree.groups_in(height, tree.node_of(height, cell)).intersects(groups)
                };
                let highest_empty = (0..tree.height()).take_while(is_empty).last();
                match highest_empty {
                    Some(_) if start.is_some() => break,
                    Some(_) => {}
                    None => start = start.or(Some(self.column)),
                }
                let height = highest_empty.unwrap_or(0);
                let node = tree.cells_of(height, tree.node_of(height, cell));
                last_empty_row = last_empty_row.min(node.top);
                self.column = node.right.min(right) + 1;
            }
            if let Some(start) = start {
                return Some(Rect { left: start, right: self.column - 1, bottom: row, top: row });
            }
            (self.rect.bottom, self.column) = (last_empty_row + 1, left);
        }
        None
    }
}
