//! One level of a hierarchical grid, whose cells list the shapes that are stamped into them.

use super::sector::StampList;
use crate::grid::{Coord, Layout, Rect};
use crate::support::bits::ones;
use crate::support::memory::bytes;
use crate::support::sorted_list::ChunkPool;

/// A cell has 2^2 subcells along each side, and so as many cells of the level before.
pub(super) const LEVEL_SHIFT: u32 = 2;

#[derive(Clone)]
pub(super) struct Level<K> {
    pub cells: Layout,
    /// The cells, each cut into 4 × 4, unless there would be too many to number.
    pub subcells: Layout,
    subcell_shift: u32,
    /// For each cell, a bit for each subcell that a shape reaches, or has reached since the cell
    /// was last empty. Most bodies find their bit clear, and read nothing else.
    masks: Vec<u16>,
    lists: Vec<StampList<K>>,
    /// The cells that list a shape.
    occupied: usize,
}

/// The cells of the level that follows one with these.
pub(super) fn coarser(cells: &Layout) -> Layout {
    let count = [cells.columns(), cells.rows()].map(|count| count.div_ceil(1 << LEVEL_SHIFT));
    // Scaling by a power of two is exact, so a cell lies within one of the next level.
    let size = cells.sector_size().map(|side| side * (1 << LEVEL_SHIFT) as f32);
    Layout::unchecked(cells.origin(), size, count)
}

impl<K: Copy + Default + Ord> Level<K> {
    /// The first level, whose cells are the sectors.
    pub fn finest(layout: Layout) -> Self {
        let count = [layout.columns(), layout.rows()];
        let shift = if count.iter().all(|&count| count < 1 << 22) { LEVEL_SHIFT } else { 0 };
        let size = layout.sector_size().map(|side| side / (1 << shift) as f32);
        let subcells = Layout::unchecked(layout.origin(), size, count.map(|count| count << shift));
        Self::new(layout, subcells, shift)
    }

    /// The level whose subcells are the cells of another.
    pub fn above(subcells: Layout) -> Self {
        Self::new(coarser(&subcells), subcells, LEVEL_SHIFT)
    }

    fn new(cells: Layout, subcells: Layout, subcell_shift: u32) -> Self {
        let len = cells.sector_count();
        let lists = std::iter::repeat_with(StampList::default).take(len).collect();
        Self { cells, subcells, subcell_shift, masks: vec![0; len], lists, occupied: 0 }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.occupied == 0
    }

    #[inline(always)]
    pub fn cell_of(&self, subcell: Coord) -> Coord {
        Coord::new(subcell.x >> self.subcell_shift, subcell.y >> self.subcell_shift)
    }

    #[inline(always)]
    pub fn list(&self, cell: Coord) -> &StampList<K> {
        &self.lists[self.cells.index_unchecked(cell).get()]
    }

    /// The list of a subcell's cell, unless no shape reaches that subcell.
    #[inline(always)]
    pub fn list_at(&self, subcell: Coord) -> Option<&StampList<K>> {
        let index = self.cells.index_unchecked(self.cell_of(subcell)).get();
        (u32::from(self.masks[index]) & subcell_bit(subcell) != 0).then(|| &self.lists[index])
    }

    /// Lists an id in the cells of these rows of subcells.
    #[inline(always)]
    pub fn insert(&mut self, id: K, rows: impl Iterator<Item = Rect>, pool: &mut ChunkPool<K>) {
        self.each_cell(rows, |level, index, subcells, is_repeat| {
            if !is_repeat {
                level.occupied += usize::from(level.masks[index] == 0);
                level.lists[index].insert(id, pool);
            }
            level.masks[index] |= subcells;
        });
    }

    /// The rows are those that it was inserted with.
    #[inline(always)]
    pub fn remove(&mut self, id: K, rows: impl Iterator<Item = Rect>, pool: &mut ChunkPool<K>) {
        self.each_cell(rows, |level, index, _, is_repeat| {
            if !is_repeat && level.lists[index].remove(id, pool) && level.lists[index].is_empty() {
                level.masks[index] = 0;
                level.occupied -= 1;
            }
        });
    }

    /// Visits the cells of each row of subcells. It gives a cell's index, the bits of the row
    /// there, and whether the row before was in that cell too.
    #[inline(always)]
    fn each_cell(
        &mut self,
        rows: impl Iterator<Item = Rect>,
        mut visit: impl FnMut(&mut Self, usize, u16, bool),
    ) {
        let (shift, mut before) = (self.subcell_shift, 0..0);
        rows.for_each(|Rect { left, right, bottom: y, .. }| {
            let start = self.cells.index_unchecked(Coord::new(0, y >> shift)).get();
            let columns = (left >> shift)..(right >> shift) + 1;
            for x in columns.clone() {
                let (first, last) = (left.max(x << shift), right.min(((x + 1) << shift) - 1));
                let subcells =
                    2 * subcell_bit(Coord::new(last, y)) - subcell_bit(Coord::new(first, y));
                let index = start + x as usize;
                visit(self, index, subcells as u16, before.contains(&index));
            }
            before = start + columns.start as usize..start + columns.end as usize;
        });
    }

    pub fn clear(&mut self, pool: &mut ChunkPool<K>) {
        if std::mem::take(&mut self.occupied) == 0 {
            return;
        }
        for (masks, lists) in self.masks.chunks_mut(64).zip(self.lists.chunks_mut(64)) {
            let used = masks.iter().rev().fold(0, |used, &mask| used << 1 | u64::from(mask != 0));
            ones(used).for_each(|at| lists[at].clear(pool));
            masks.fill(0);
        }
    }

    /// `clone_from`, which takes buffers from the pool where it needs them.
    pub fn copy_from(&mut self, source: &Self, pool: &mut ChunkPool<K>) {
        if !(self.is_empty() && source.is_empty() && self.lists.len() == source.lists.len()) {
            self.lists.resize_with(source.lists.len(), StampList::default);
            for (own, other) in self.lists.iter_mut().zip(&source.lists) {
                own.copy_from(other, pool);
            }
            self.masks.clone_from(&source.masks);
        }
        (self.cells, self.subcells) = (source.cells, source.subcells);
        (self.subcell_shift, self.occupied) = (source.subcell_shift, source.occupied);
    }

    pub fn bytes(&self) -> usize {
        let spilled: usize = self.lists.iter().map(StampList::bytes).sum();
        bytes(&self.masks) + bytes(&self.lists) + spilled
    }
}

#[inline(always)]
fn subcell_bit(subcell: Coord) -> u32 {
    1 << ((subcell.y & 3) * 4 + (subcell.x & 3))
}
