//! Reading the bodies in a rectangle of one level's cells, row by row and a vector at a time.

use super::gapped_cells::GappedCells;
use super::occupancy_tree::OccupancyTree;
use super::sorted_cells::SortedLevel;
use super::strip_table::RecentStrips;
use crate::geometry::{BodyLanes, Groups};
use crate::grid::{Coord, Rect};
use crate::support::simd::first_lanes;
use crate::support::work;
use fearless_simd::prelude::*;

pub(crate) trait Reader {
    /// For a query that has nothing in the cache. Asking for its first rows together is quicker
    /// than waiting for each in turn. Returns about how many entries the longest of those has.
    fn prefetch(&self, rect: Rect) -> usize;

    /// Takes the cursor to its next run, which may be empty. It has rows left.
    fn next_run(&self, cursor: &mut Cursor);

    /// The entries from `at` on, and which of them are in a wanted group.
    fn load<S: Simd>(&self, simd: S, at: usize) -> (BodyLanes<S>, S::mask32s);

    /// A cursor that leaves out the entries up to one in the rectangle's first cell.
    #[inline(always)]
    fn start_after(&self, rect: Rect, entry: usize) -> Cursor {
        let mut cursor = Cursor::new(rect);
        self.next_run(&mut cursor);
        Cursor { at: entry + 1, ..cursor }
    }

    /// The next bodies, and which of the lanes hold one of the wanted groups.
    #[inline(always)]
    fn next<S: Simd>(&self, simd: S, cursor: &mut Cursor) -> Option<(BodyLanes<S>, S::mask32s)> {
        while cursor.at >= cursor.end {
            if cursor.rect.bottom > cursor.rect.top {
                return None;
            }
            self.next_run(cursor);
            // A run is read a vector at a time, which counts alike on every CPU.
            work::add(1 + cursor.end.saturating_sub(cursor.at) / 8);
        }
        let (bodies, wanted) = self.load(simd, cursor.at);
        let are_in_run = first_lanes(simd, cursor.end - cursor.at);
        cursor.at += BodyLanes::<S>::LEN;
        Some((bodies, wanted & are_in_run))
    }
}

/// How far a [`Reader`] has come.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    /// The rows that are not done, and the column to go on from in the first of them.
    rect: Rect,
    column: i32,
    /// What is left of the current run.
    at: usize,
    end: usize,
}

impl Cursor {
    #[inline(always)]
    pub const fn new(rect: Rect) -> Self {
        Self { rect, column: rect.left, at: 0, end: 0 }
    }

    /// The entry that the next vector starts with, if the run goes on.
    #[inline(always)]
    pub fn at(&self) -> usize {
        self.at
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SortedReader<'a> {
    pub cells: SortedLevel<'a>,
    pub groups: Groups,
}

impl Reader for SortedReader<'_> {
    #[inline(always)]
    fn prefetch(&self, rect: Rect) -> usize {
        let mut longest = 0;
        for bottom in rect.bottom..rect.top.min(rect.bottom + 3) + 1 {
            let (start, end) = self.cells.run(Rect { bottom, ..rect });
            self.cells.bodies.prefetch((start, end));
            longest = longest.max(end.saturating_sub(start));
        }
        longest
    }

    #[inline(always)]
    fn next_run(&self, cursor: &mut Cursor) {
        (cursor.at, cursor.end) = self.cells.run(cursor.rect);
        cursor.rect.bottom += 1;
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> (BodyLanes<S>, S::mask32s) {
        let bodies = self.cells.bodies.load(simd, at);
        (bodies, bodies.in_groups(self.groups.bits()))
    }
}

/// With more cells than this left in a row of an open world, the empty ones are skipped. Far from
/// the origin, the margin for rounding alone makes a row millions long.
const LONG_ROW: i32 = 256;

pub(crate) struct GappedReader<'a> {
    pub cells: &'a GappedCells,
    pub tree: &'a OccupancyTree,
    pub groups: Groups,
    pub recent: &'a RecentStrips,
}

impl Reader for GappedReader<'_> {
    #[inline(always)]
    fn prefetch(&self, rect: Rect) -> usize {
        self.cells.prefetch(rect, self.recent)
    }

    #[inline(always)]
    fn next_run(&self, cursor: &mut Cursor) {
        let Rect { left, right, bottom, .. } = cursor.rect;
        let (run, mut last) = self.cells.run(Coord::new(cursor.column, bottom), right, self.recent);
        if run.is_none() && right - last > LONG_ROW {
            last = last_empty_column(self.tree, Coord::new(last, bottom), right);
        }
        (cursor.at, cursor.end) = run.unwrap_or_default();
        cursor.column = if last < right { last + 1 } else { left };
        cursor.rect.bottom += i32::from(last >= right);
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> (BodyLanes<S>, S::mask32s) {
        let bodies = self.cells.load(simd, at);
        (bodies, bodies.in_groups(self.groups.bits()))
    }
}

/// How far towards `right` the cells after an empty one are known to be empty too.
#[cold]
#[inline(never)]
fn last_empty_column(tree: &OccupancyTree, empty: Coord, right: i32) -> i32 {
    let rest = Rect { left: empty.x + 1, right, ..Rect::of(empty) };
    let leaf = tree.next_leaf(None, &rest, Groups::ALL);
    leaf.map_or(right, |leaf| empty.x.max(tree.cells_of(0, leaf).left - 1))
}

/// Either reader. A kernel that takes this is compiled once for both kinds of storage.
pub(crate) enum AnyReader<'a> {
    Sorted(SortedReader<'a>),
    Gapped(GappedReader<'a>),
}

impl Reader for AnyReader<'_> {
    #[inline(always)]
    fn prefetch(&self, rect: Rect) -> usize {
        match self {
            Self::Sorted(reader) => reader.prefetch(rect),
            Self::Gapped(reader) => reader.prefetch(rect),
        }
    }

    #[inline(always)]
    fn next_run(&self, cursor: &mut Cursor) {
        match self {
            Self::Sorted(reader) => reader.next_run(cursor),
            Self::Gapped(reader) => reader.next_run(cursor),
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> (BodyLanes<S>, S::mask32s) {
        match self {
            Self::Sorted(reader) => reader.load(simd, at),
            Self::Gapped(reader) => reader.load(simd, at),
        }
    }
}
