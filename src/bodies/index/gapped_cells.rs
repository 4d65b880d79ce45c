//! Bodies sorted by cell with holes between them, as in a packed-memory array. A row of cells is a
//! run or two of loads, and yet a body can come and go in constant time.
//!
//! A body that enters a full cell takes the nearest hole of its strip, and the entries between
//! shift by one. If none is near, the strip moves to the arena's end, with new holes. A cell's
//! bodies keep their order through both, so no answer depends on where the holes are.

use super::cell_layout::CellLayout;
use super::entry_arena::{EntryArena, OnMove, Owners};
use super::strip_table::{RecentStrips, Span, StripTable};
use crate::geometry::{BodyBits, BodyLanes};
use crate::grid::{Coord, Rect};
use crate::support::memory::reusing_clone;
use crate::support::simd::prefetch;
use fearless_simd::prelude::*;

/// The most entries that are shifted to bring a hole to a cell.
const MAX_SHIFT: usize = 256;

/// A strip that moves gets a hole for each so many bodies, and a few more.
const BODIES_PER_HOLE: u32 = 6;
const MIN_HOLES: u32 = 3;

/// Where a body is: its cell's number, and its entry in the arena.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub cell: u32,
    pub entry: u32,
}

#[derive(Default)]
pub(crate) struct GappedCells {
    table: StripTable,
    arena: EntryArena,
}

reusing_clone!([] GappedCells { table, arena });

impl GappedCells {
    /// Makes it empty, for these cells.
    pub fn reset(&mut self, layout: &CellLayout) {
        self.table.reset(layout);
        self.arena.clear();
    }

    /// A cell's number. `None` for one that has no body near.
    #[inline(always)]
    pub fn find(&self, at: Coord) -> Option<u32> {
        self.table.find(at)
    }

    /// How many bodies come before this one in its cell.
    #[inline(always)]
    pub fn rank(&self, place: Place) -> u32 {
        place.entry - self.table.cells[place.cell as usize].start
    }

    #[inline(always)]
    pub fn body(&self, place: Place) -> BodyBits {
        self.arena.bodies[place.entry as usize]
    }

    #[inline(always)]
    pub fn body_mut(&mut self, place: Place) -> &mut BodyBits {
        &mut self.arena.bodies[place.entry as usize]
    }

    #[inline(always)]
    pub fn set_position(&mut self, place: Place, position: [f32; 2]) {
        let entry = place.entry as usize;
        // Stores miss the cache one after another, and prefetches side by side.
        prefetch(&self.arena.bodies, entry);
        self.arena.bodies[entry][..2].copy_from_slice(&position.map(f32::to_bits));
    }

    /// The cell with this number.
    #[inline(always)]
    pub fn coord(&self, cell: u32) -> Coord {
        self.table.coord(cell)
    }

    /// The entries of the cells from `first` to the column `right`, or to the end of its strip, and
    /// the last column of those. `None` if the strip does not exist.
    #[inline(always)]
    pub fn run(
        &self,
        first: Coord,
        right: i32,
        recent: &RecentStrips,
    ) -> (Option<(usize, usize)>, i32) {
        let last = right.min(first.x | self.table.mask());
        let run = self.table.find_recent(first, recent).map(|cell| {
            let [from, to] =
                [cell, cell + (last - first.x) as u32].map(|cell| self.table.cells[cell as usize]);
            (from.start as usize, to.range().end)
        });
        (run, last)
    }

    /// Prefetches the first few rows of a rectangle, so that their cache misses overlap. Returns the
    /// length of the longest run that it has seen.
    #[inline(always)]
    pub fn prefetch(&self, rect: Rect, recent: &RecentStrips) -> usize {
        let mut longest = 0;
        for y in rect.bottom..rect.top.min(rect.bottom + 3) + 1 {
            if let (Some(run), _) = self.run(Coord::new(rect.left, y), rect.right, recent) {
                self.arena.prefetch(run);
                longest = longest.max(run.1.saturating_sub(run.0));
            }
        }
        longest
    }

    /// Prefetches what a push into a cell writes, or a removal from it reads.
    #[inline(always)]
    pub fn prefetch_end(&self, cell: u32) {
        self.prefetch_entry(self.table.cells[cell as usize].range().end);
    }

    #[inline(always)]
    pub fn prefetch_entry(&self, entry: usize) {
        prefetch(&self.arena.bodies, entry);
        prefetch(&self.arena.indices, entry);
    }

    /// The bodies and holes of a [`run`](Self::run), and its last column.
    #[inline]
    pub fn bodies(&self, first: Coord, right: i32) -> (&[BodyBits], i32) {
        let (run, last) = self.run(first, right, &RecentStrips::default());
        (run.map_or(&[], |(start, end)| &self.arena.bodies[start..end]), last)
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> BodyLanes<S> {
        self.arena.load(simd, at)
    }

    /// Puts a body last in a cell.
    #[inline(always)]
    pub fn push(&mut self, at: Coord, body: BodyBits, index: u32, on_move: OnMove) -> Place {
        let cell = self.find(at).unwrap_or_else(|| self.table.add_strip(at));
        let strip = cell >> self.table.shift;
        if !self.has_hole(cell as usize) && !self.borrow_hole(cell as usize, on_move) {
            self.move_strip(strip, Some(cell as usize), on_move);
        }
        let span = &mut self.table.cells[cell as usize];
        let entry = span.range().end;
        span.len += 1;
        self.table.strips[strip as usize].len += 1;
        self.arena.set(entry, body, index);
        Place { cell, entry: entry as u32 }
    }

    /// The cell's last body takes its place.
    #[inline(always)]
    pub fn swap_remove(&mut self, place: Place, on_move: &mut impl FnMut(u32, u32)) {
        let (span, strip) =
            (&mut self.table.cells[place.cell as usize], place.cell >> self.table.shift);
        span.len -= 1;
        // If it is the last itself, it is told of a move that no longer matters.
        on_move(self.arena.take(span.range().end, place.entry as usize), place.entry);
        let len = &mut self.table.strips[strip as usize].len;
        *len -= 1;
        if *len == 0 || 2 * (*len + 2 * MIN_HOLES) < self.table.region(strip).len() as u32 {
            self.move_strip(strip, None, on_move);
        }
    }

    /// For an owner that does not keep places. Returns whether the cell had this index.
    pub fn remove(&mut self, at: Coord, index: u32) -> bool {
        let place = self.find(at).and_then(|cell| {
            let mut entries = self.table.cells[cell as usize].range();
            let entry = entries.rfind(|&entry| self.arena.indices[entry] == index)?;
            Some(Place { cell, entry: entry as u32 })
        });
        place.map(|place| self.swap_remove(place, &mut |_, _| {})).is_some()
    }

    /// Gives memory back if an open world's bodies have gathered, or most have gone. `on_place` is
    /// then told every body's index and its new place.
    #[inline(always)]
    pub fn shrink(&mut self, layout: &CellLayout, mut on_place: impl FnMut(u32, Place)) {
        if self.table.is_mostly_free() {
            self.repack(layout, &mut on_place);
        }
    }

    #[cold]
    #[inline(never)]
    fn repack(&mut self, layout: &CellLayout, on_place: &mut dyn FnMut(u32, Place)) {
        let old = std::mem::take(self);
        self.reset(layout);
        for (index, place) in old.places() {
            self.push(old.coord(place.cell), old.body(place), index, &mut |_, _| {});
        }
        self.places().for_each(|(index, place)| on_place(index, place));
    }

    /// Each cell that has a body, and how many.
    #[inline]
    pub fn counts(&self) -> impl Iterator<Item = (Coord, usize)> {
        let used = self.table.cells.iter().zip(0..).filter(|(span, _)| span.len > 0);
        used.map(|(span, cell)| (self.coord(cell), span.len as usize))
    }

    /// Every body's index and place, cell by cell.
    pub fn places(&self) -> impl Iterator<Item = (u32, Place)> {
        self.table.cells.iter().zip(0..).flat_map(move |(span, cell)| {
            span.range()
                .map(move |entry| (self.arena.indices[entry], Place { cell, entry: entry as u32 }))
        })
    }

    #[inline(always)]
    fn has_hole(&self, cell: usize) -> bool {
        let is_last = cell as i32 & self.table.mask() == self.table.mask();
        let end = match is_last {
            true => self.table.strips[cell >> self.table.shift].end,
            false => self.table.cells[cell + 1].start,
        };
        self.table.cells[cell].range().end < end as usize
    }

    /// Brings a hole to the end of a full cell, if one is near.
    #[inline(never)]
    fn borrow_hole(&mut self, cell: usize, on_move: OnMove) -> bool {
        let strip = self.table.cells_of((cell >> self.table.shift) as u32);
        let end_of = |cell: usize| self.table.cells[cell].range().end;
        let (end, mut step) = (end_of(cell), 1isize);
        // To the right and to the left in turn.
        let lender = loop {
            let other = cell.wrapping_add_signed(step);
            if strip.contains(&other)
                && self.has_hole(other)
                && end_of(other).abs_diff(end) <= MAX_SHIFT
            {
                break other;
            } else if step.unsigned_abs() == strip.len() {
                return false;
            }
            step = isize::from(step < 0) - step;
        };
        let hole = end_of(lender);
        if lender > cell {
            self.arena.copy(end..hole, end + 1, on_move);
            self.table.cells[cell + 1..=lender].iter_mut().for_each(|span| span.start += 1);
        } else {
            let first = self.table.cells[lender + 1].start as usize;
            self.arena.copy(first..end, first - 1, on_move);
            self.table.cells[lender + 1..=cell].iter_mut().for_each(|span| span.start -= 1);
        }
        true
    }

    /// Gives a strip a new region, with room for one more in the cell that is `growing`.
    #[inline(never)]
    fn move_strip(&mut self, strip: u32, growing: Option<usize>, on_move: OnMove) {
        let (old_size, cells) = (self.table.region(strip).len(), self.table.cells_of(strip));
        let len = self.table.strips[strip as usize].len + u32::from(growing.is_some());
        if len == 0 {
            self.table.release(strip);
            return self.arena.free(old_size, &mut self.table, on_move);
        }
        let holes = len / BODIES_PER_HOLE + MIN_HOLES;
        let start = self.arena.allocate(strip, (len + holes) as usize) as u32;
        // Half of the holes go where the bodies are, and half to every cell alike. So neither a
        // crowded cell nor the quiet one beside it runs out soon.
        let (per_body, per_cell) =
            (0.5 * f64::from(holes) / f64::from(len), 0.5 * f64::from(holes) / cells.len() as f64);
        let mut before = 0;
        for (column, cell) in cells.enumerate() {
            let holes_before = (f64::from(before) * per_body + column as f64 * per_cell) as u32;
            let span = &mut self.table.cells[cell];
            let old =
                std::mem::replace(span, Span { start: start + before + holes_before, ..*span });
            self.arena.copy(old.range(), span.start as usize, on_move);
            before += old.len + u32::from(growing == Some(cell));
        }
        self.table.strips[strip as usize].end = start + len + holes;
        self.arena.free(old_size, &mut self.table, on_move);
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.table.bytes() + self.arena.bytes()
    }
}
