//! The rows of a window, less the stretches that hold nobody of interest.

use super::{Cells, Pyramid, Run};
use crate::grid::Window;
use crate::{Coord, Groups};

/// Up to this many cells, looking is quicker than asking the pyramid.
const SMALL_WINDOW: u64 = 256;

/// The same, as how far the last column and row may be from the first.
pub(super) const SMALL_SIDES: [i32; 2] = [32, 16];

/// The order of results does not depend on what the pyramid lets it skip. It goes row by row, or
/// leaf by leaf over a large part of an open world, which has too many rows.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    /// Its `bottom` rises as rows are done.
    window: Window,
    /// Where the search of the current row goes on.
    column: i32,
    /// Leaf by leaf, the row that was given last.
    row: Option<i32>,
    is_small: bool,
}

impl Sweep {
    #[inline(always)]
    pub fn new(window: Window) -> Self {
        Self::sized(window, window.area() <= SMALL_WINDOW)
    }

    #[inline(always)]
    pub fn sized(window: Window, is_small: bool) -> Self {
        Self { window, column: window.left, row: None, is_small }
    }

    /// Whether a window may hold a body of these groups.
    pub fn finds(window: Window, pyramid: &Pyramid, groups: Groups) -> bool {
        window.area() > 0 && pyramid.next_leaf(None, &window, groups).is_some()
    }

    #[inline(always)]
    pub fn next_run(
        &mut self,
        cells: &impl Cells,
        pyramid: &Pyramid,
        groups: Groups,
    ) -> Option<Run> {
        let Window { left, right, bottom, .. } = self.next(pyramid, groups)?;
        Some(cells.run(bottom, left, right))
    }

    /// The next stretch of one row.
    #[inline(always)]
    pub fn next(&mut self, pyramid: &Pyramid, groups: Groups) -> Option<Window> {
        if self.window.bottom > self.window.top {
            return None;
        }
        if !self.is_small {
            // On a copy, so that the common case can keep `self` in registers.
            let mut copy = *self;
            let found = if pyramid.is_open() {
                copy.seek_in_open(pyramid, groups)
            } else {
                copy.seek(pyramid, groups)
            };
            *self = copy;
            return found;
        }
        let row = Window { top: self.window.bottom, ..self.window };
        self.window.bottom += 1;
        Some(row)
    }

    #[inline(never)]
    fn seek_in_open(&mut self, pyramid: &Pyramid, groups: Groups) -> Option<Window> {
        let Window { left, right, bottom, top } = self.window;
        // Whether a small window is known to be so depends on the SIMD width, and the order may not.
        if right - left <= SMALL_SIDES[0] && top - bottom <= SMALL_SIDES[1] {
            self.is_small = true;
            return self.next(pyramid, groups);
        }
        let cells = |leaf: Coord| pyramid.cells_of(0, leaf).intersection(&self.window);
        let leaf = self.row.map(|row| pyramid.node_of(0, Coord::new(self.column, row)));
        let rest = leaf.zip(self.row).map(|(leaf, row)| Window { bottom: row + 1, ..cells(leaf) });
        let rest = match rest.filter(|rest| rest.bottom <= rest.top) {
            Some(rest) => rest,
            None => cells(pyramid.next_leaf(leaf, &self.window, groups)?),
        };
        (self.column, self.row) = (rest.left, Some(rest.bottom));
        Some(Window { top: rest.bottom, ..rest })
    }

    #[cold]
    #[inline(never)]
    fn seek(&mut self, pyramid: &Pyramid, groups: Groups) -> Option<Window> {
        let Window { left, right, top, .. } = self.window;
        while self.window.bottom <= top {
            let row = self.window.bottom;
            // If the whole row is empty, so are those that its empty nodes share.
            let mut last_empty_row = if self.column == left { top } else { row };
            let mut start = None;
            while self.column <= right {
                let cell = Coord::new(self.column, row);
                let is_empty = |level: &usize| {
                    !pyramid.groups_in(*level, pyramid.node_of(*level, cell)).intersects(groups)
                };
                let empty_level = (0..pyramid.height()).take_while(is_empty).last();
                match empty_level {
                    Some(_) if start.is_some() => break,
                    Some(_) => {}
                    None => start = start.or(Some(self.column)),
                }
                let level = empty_level.unwrap_or(0);
                let node = pyramid.cells_of(level, pyramid.node_of(level, cell));
                last_empty_row = last_empty_row.min(node.top);
                self.column = node.right.min(right) + 1;
            }
            if let Some(start) = start {
                return Some(Window { left: start, right: self.column - 1, bottom: row, top: row });
            }
            (self.window.bottom, self.column) = (last_empty_row + 1, left);
        }
        None
    }
}
