//! Bodies in one array by slot, with cells that list their ids. A query copies the slots of many
//! cells into a buffer, and then gathers their bodies.

use super::cell_layout::BoundedOrOpen;
use super::cell_lists::CellLists;
use super::occupancy_tree::OccupancyTree;
use super::precise_sector::{INLINE_IDS, PreciseSector};
use crate::geometry::{BodyBits, Groups};
use crate::grid::{Coord, Rect};
use crate::support::arena::slot;
use crate::support::id_list::IdList;
use crate::support::simd::MAX_LANES;
use crate::support::work;

pub(crate) struct ListedCells {
    /// The public sectors, which are also the base level's cells. They list giants too, which a
    /// query must leave out, since it finds them in their own level.
    pub sectors: CellLists,
    /// By [`LevelKey`](super::LevelKey), the cells of the other levels, each made when it is first
    /// needed.
    pub other_levels: Vec<Option<CellLists>>,
    /// By slot.
    pub records: Vec<Record>,
}

#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub body: BodyBits,
    /// Stands for its sector, so that a move can tell cheaply whether it stays there.
    pub sector: u32,
    pub index_in_sector: u32,
}

impl ListedCells {
    #[inline(always)]
    pub fn level(&self, key: usize) -> &CellLists {
        self.other_levels.get(key).and_then(Option::as_ref).unwrap_or(&self.sectors)
    }
}

const CAPACITY: usize = 64;

/// With more cells than this left in a row of an open world, the empty ones are skipped. Far from
/// the origin, the margin for rounding alone makes a row millions long.
const LONG_ROW: i32 = 64;

/// The slots of some of the bodies in a rectangle of cells.
pub(crate) struct SlotBuffer {
    /// Padded with slots that exist, so that a whole vector can be gathered.
    pub slots: [u32; CAPACITY + MAX_LANES],
    /// The rows that are not done, and the next cell's column in the first of them.
    rest: Rect,
    column: i32,
    /// How many members of that cell have been given.
    taken: usize,
    /// The level and the cells whose slots it holds in full, and how many those are.
    held: (usize, Rect),
    held_len: usize,
}

impl SlotBuffer {
    #[inline(always)]
    pub fn new() -> Self {
        let (rest, held) = (Rect::EMPTY, (0, Rect::EMPTY));
        Self { slots: [0; _], rest, column: 0, taken: 0, held, held_len: 0 }
    }

    /// Whether it has given every slot of its rectangle.
    #[inline(always)]
    pub fn has_finished(&self) -> bool {
        self.rest.bottom > self.rest.top
    }

    /// Replaces the slots with the next ones, and returns how many there are. If it has finished
    /// its last rectangle, it starts on `rect`.
    #[inline(always)]
    pub fn fill(
        &mut self,
        lists: &CellLists,
        tree: &OccupancyTree,
        key: usize,
        rect: Rect,
    ) -> usize {
        let starts = self.has_finished();
        if starts {
            // In a join, the bodies of one cell ask for the same cells in turn.
            if self.held == (key, rect) {
                return self.held_len;
            }
            (self.rest, self.column) = (rect, rect.left);
        }
        let len = match lists {
            BoundedOrOpen::Bounded(grid) => {
                let (layout, sectors) = (grid.layout, grid.as_slice());
                let sector_at = |cell: Coord| sectors.get(layout.index_unchecked(cell).get());
                // Safe Rust has no prefetch, but reads that nothing waits for do as well.
                let Rect { left, right, bottom, top } = self.rest;
                for row in bottom..top.min(bottom + 3) + 1 {
                    for column in [left, left.midpoint(right), right] {
                        let sector = sector_at(Coord::new(column, row));
                        std::hint::black_box(
                            sector.map(|sector| matches!(sector.0, IdList::Spilled(_))),
                        );
                    }
                }
                self.copy_cells(sector_at, None)
            }
            BoundedOrOpen::Open(grid) => self.copy_cells(|cell| grid.get(cell), Some(tree)),
        };
        let padding = self.slots[0];
        self.slots[len..len + MAX_LANES].fill(padding);
        let is_whole = starts && self.has_finished();
        (self.held, self.held_len) =
            if is_whole { ((key, rect), len) } else { ((0, Rect::EMPTY), 0) };
        len
    }

    #[inline(always)]
    fn copy_cells<'a>(
        &mut self,
        sector_at: impl Fn(Coord) -> Option<&'a PreciseSector>,
        tree: Option<&OccupancyTree>,
    ) -> usize {
        let (Rect { left, right, bottom, top }, mut len) = (self.rest, 0);
        let mut cell = Coord::new(self.column, bottom);
        while cell.y <= top && len + INLINE_IDS <= CAPACITY {
            if cell.x > right {
                cell = Coord::new(left, cell.y + 1);
                continue;
            }
            work::add(1);
            match sector_at(cell) {
                // Copying the unused ids too spares a loop whose length is hard to predict.
                Some(PreciseSector(IdList::Inline { len: count, ids })) => {
                    for (to, &id) in self.slots[len..len + INLINE_IDS].iter_mut().zip(ids) {
                        *to = slot(id);
                    }
                    len += usize::from(*count);
                }
                Some(PreciseSector(IdList::Spilled(ids))) => {
                    let rest = &ids[self.taken..];
                    for (to, &id) in self.slots[len..CAPACITY].iter_mut().zip(rest) {
                        *to = slot(id);
                    }
                    if len + rest.len() > CAPACITY {
                        (self.taken, len) = (self.taken + CAPACITY - len, CAPACITY);
                        break;
                    }
                    (self.taken, len) = (0, len + rest.len());
                }
                None => {
                    if let Some(tree) = tree.filter(|_| right - cell.x > LONG_ROW) {
                        cell.x = last_empty_column(tree, cell, right);
                    }
                }
            }
            cell.x += 1;
        }
        (self.column, self.rest.bottom) = (cell.x, cell.y);
        len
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
