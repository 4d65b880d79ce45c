//! Reading the bodies in a rectangle of one level's cells, row by row and a vector at a time.

use super::cell_lists::CellLists;
use super::listed_cells::{Record, SlotBuffer};
use super::occupancy_tree::OccupancyTree;
use super::sorted_cells::SortedLevel;
use crate::geometry::{BodyLanes, Groups};
use crate::grid::Rect;
use crate::support::simd::first_lanes;
use crate::support::work;
use fearless_simd::prelude::*;

pub(crate) trait Reader {
    /// The next bodies, and which of the lanes hold one of the wanted groups.
    fn next<S: Simd>(
        &self,
        simd: S,
        cursor: &mut Cursor,
        scratch: &mut Scratch,
    ) -> Option<(BodyLanes<S>, S::mask32s)>;
}

/// How far a [`Reader`] has come.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    /// The rows that are not begun yet.
    rect: Rect,
    /// What is left of the current run: of the sorted arrays, or of the [`Scratch`].
    at: usize,
    end: usize,
}

impl Cursor {
    #[inline(always)]
    pub fn new(rect: Rect) -> Self {
        Self { rect, at: 0, end: 0 }
    }

    #[inline(always)]
    fn has_rows(&self) -> bool {
        self.rect.bottom <= self.rect.top
    }

    /// Moves on by one vector, and returns which of its lanes were within the run.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S) -> S::mask32s {
        let are_in_run = first_lanes(simd, self.end - self.at);
        self.at += BodyLanes::<S>::LEN;
        are_in_run
    }
}

/// A [`ListedReader`]'s buffer. It is apart from the [`Cursor`] so that the cursor can stay in
/// registers. Read one cursor to its end before using the buffer with another.
pub(crate) type Scratch = Option<SlotBuffer>;

#[derive(Clone, Copy)]
pub(crate) struct SortedReader<'a> {
    pub cells: SortedLevel<'a>,
    pub groups: Groups,
}

impl Reader for SortedReader<'_> {
    #[inline(always)]
    fn next<S: Simd>(
        &self,
        simd: S,
        cursor: &mut Cursor,
        _: &mut Scratch,
    ) -> Option<(BodyLanes<S>, S::mask32s)> {
        while cursor.at >= cursor.end {
            if !cursor.has_rows() {
                return None;
            }
            (cursor.at, cursor.end) = self.cells.run(cursor.rect);
            // A run is read a vector at a time, which counts alike on every CPU.
            work::add(1 + (cursor.end - cursor.at) / 8);
            cursor.rect.bottom += 1;
        }
        let bodies = self.cells.load(simd, cursor.at);
        Some((bodies, bodies.in_groups(self.groups.bits()) & cursor.advance(simd)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ListedReader<'a> {
    pub key: usize,
    pub lists: &'a CellLists,
    pub tree: &'a OccupancyTree,
    pub records: &'a [Record],
    /// Larger bodies are skipped. The public sectors hold them too, but their own level reports
    /// them.
    pub max_radius: f32,
    pub groups: Groups,
}

impl Reader for ListedReader<'_> {
    #[inline(always)]
    fn next<S: Simd>(
        &self,
        simd: S,
        cursor: &mut Cursor,
        scratch: &mut Scratch,
    ) -> Option<(BodyLanes<S>, S::mask32s)> {
        if cursor.at >= cursor.end {
            if !cursor.has_rows() && scratch.as_ref().is_none_or(SlotBuffer::has_finished) {
                return None;
            }
            // The buffer takes over all the rows.
            (cursor.at, cursor.end) =
                (0, fill(scratch, self.lists, self.tree, self.key, cursor.rect));
            work::add(cursor.end);
            cursor.rect.bottom = cursor.rect.top + 1;
            if cursor.end == 0 {
                return None;
            }
        }
        let slots = &scratch.as_ref()?.slots[cursor.at..];
        let bodies = BodyLanes::gathered(simd, slots, |slot| self.records[slot as usize].body);
        let wanted = bodies.in_groups(self.groups.bits()) & bodies.radius.simd_le(self.max_radius);
        Some((bodies, wanted & cursor.advance(simd)))
    }
}

/// Not inlined: it gains nothing from SIMD, and every kernel would have a copy.
#[inline(never)]
fn fill(
    scratch: &mut Scratch,
    lists: &CellLists,
    tree: &OccupancyTree,
    key: usize,
    rect: Rect,
) -> usize {
    scratch.get_or_insert_with(SlotBuffer::new).fill(lists, tree, key, rect)
}

/// Either reader. A kernel that takes this is compiled once for both kinds of storage.
#[derive(Clone, Copy)]
pub(crate) enum AnyReader<'a> {
    Sorted(SortedReader<'a>),
    Listed(ListedReader<'a>),
}

impl Reader for AnyReader<'_> {
    #[inline(always)]
    fn next<S: Simd>(
        &self,
        simd: S,
        cursor: &mut Cursor,
        scratch: &mut Scratch,
    ) -> Option<(BodyLanes<S>, S::mask32s)> {
        match self {
            Self::Sorted(reader) => reader.next(simd, cursor, scratch),
            Self::Listed(reader) => reader.next(simd, cursor, scratch),
        }
    }
}
