//! Bodies in one array for each field, sorted by level and cell, so that a row of cells is one run.

use super::hashed_cells::HashedCells;
use super::size_level::{LevelKey, SizeLevel};
use crate::geometry::{BodyBits, BodyLanes};
use crate::grid::Rect;
use crate::support::counting_sort::CountingSort;
use crate::support::memory::{bytes, reusing_clone, set_len};
use crate::support::simd::{MAX_LANES, load, prefetch};
use fearless_simd::prelude::*;
use std::ops::Range;

#[derive(Default)]
pub(crate) struct SortedCells {
    /// Cells are numbered level by level. These are the numbers of each level's first.
    pub first_cells: [u32; LevelKey::COUNT],
    /// The bodies' indices by cell, and where each cell starts. Within a cell they rise.
    pub sort: CountingSort,
    // These are padded, so that a kernel masks the end of a run instead of looping over it.
    x: Vec<f32>,
    y: Vec<f32>,
    radius: Vec<f32>,
    pub groups: Vec<u32>,
    /// The groups of every body, if they are all the same. That spares a query one array.
    pub shared_groups: Option<u32>,
    /// A level whose cells are open is read from here instead.
    pub hashed: HashedCells,
}

reusing_clone!([] SortedCells { first_cells, sort, x, y, radius, groups, shared_groups, hashed });

impl SortedCells {
    /// Fills the arrays in the order that `sort` has found.
    pub fn gather(&mut self, bodies: &[BodyBits]) {
        let len = bodies.len();
        for floats in [&mut self.x, &mut self.y, &mut self.radius] {
            set_len(floats, len + MAX_LANES);
        }
        set_len(&mut self.groups, len + MAX_LANES);
        let (xs, ys, radii) = (&mut self.x[..len], &mut self.y[..len], &mut self.radius[..len]);
        let (all_groups, order) = (&mut self.groups[..len], &self.sort.order[..len]);
        for at in 0..len {
            let [x, y, radius, groups] = bodies[order[at] as usize];
            (xs[at], ys[at]) = (f32::from_bits(x), f32::from_bits(y));
            (radii[at], all_groups[at]) = (f32::from_bits(radius), groups);
        }
    }

    #[inline(always)]
    pub fn level(&self, key: usize, level: &SizeLevel) -> SortedLevel<'_> {
        // With one length for all, one bounds check serves every load.
        let len = self.sort.order.len();
        SortedLevel {
            starts: &self.sort.starts[self.first_cells[key % LevelKey::COUNT] as usize..],
            columns: level.cells.axes().x.last as u32 + 1,
            x: &self.x[..len],
            y: &self.y[..len],
            radius: &self.radius[..len],
            groups: &self.groups[..len],
            indices: &self.sort.order,
            shared_groups: self.shared_groups,
        }
    }

    /// Takes a body out of every group, so that no query finds it. Returns whether the cell had it.
    pub fn strike(&mut self, key: usize, cell: usize, index: u32) -> bool {
        let cell = self.first_cells[key] as usize + cell;
        let run = self.sort.run(cell, cell);
        let Ok(rank) = self.sort.order[run.clone()].binary_search(&index) else { return false };
        (self.groups[run.start + rank], self.shared_groups) = (0, None);
        true
    }

    /// A level's part of `sort.order`, which is `len` long.
    pub fn members(&self, key: usize, len: usize) -> Range<usize> {
        let start = self.sort.starts[self.first_cells[key] as usize] as usize;
        start..start + len
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.sort.bytes()
            + bytes(&self.x)
            + bytes(&self.y)
            + bytes(&self.radius)
            + bytes(&self.groups)
            + self.hashed.bytes()
    }
}

/// One level's part of the arrays.
#[derive(Clone, Copy)]
pub(crate) struct SortedLevel<'a> {
    starts: &'a [u32],
    columns: u32,
    x: &'a [f32],
    y: &'a [f32],
    radius: &'a [f32],
    groups: &'a [u32],
    indices: &'a [u32],
    shared_groups: Option<u32>,
}

impl SortedLevel<'_> {
    /// Where the bodies in the bottom row of a rectangle start and end.
    #[inline(always)]
    pub fn run(&self, rect: Rect) -> (usize, usize) {
        let first_in_row = rect.bottom as u32 * self.columns;
        let start = |column: i32| self.starts[(first_in_row + column as u32) as usize] as usize;
        (start(rect.left), start(rect.right + 1))
    }

    /// Prefetches both ends of a run.
    #[inline(always)]
    pub fn prefetch(&self, (start, end): (usize, usize)) {
        for at in [start, end] {
            prefetch(self.x, at);
            prefetch(self.y, at);
            prefetch(self.radius, at);
            prefetch(self.indices, at);
            if self.shared_groups.is_none() {
                prefetch(self.groups, at);
            }
        }
    }

    /// The bodies from `at` on, of which any past the end of the run are to be masked.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> BodyLanes<S> {
        BodyLanes {
            x: load(simd, self.x, at),
            y: load(simd, self.y, at),
            radius: load(simd, self.radius, at),
            groups: self.load_groups(simd, at),
            indices: load(simd, self.indices, at),
        }
    }

    #[inline(always)]
    pub fn load_groups<S: Simd>(&self, simd: S, at: usize) -> S::u32s {
        match self.shared_groups {
            Some(groups) => S::u32s::splat(simd, groups),
            None => load(simd, self.groups, at),
        }
    }
}
