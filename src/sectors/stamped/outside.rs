//! A hierarchical grid for the shapes that reach beyond the layout, where there are no sectors.
//!
//! Each level's cells are four times as wide as those of the one before. A shape is listed in the
//! first level whose cells are as wide as its box, so in at most 2 × 2 of them.

use crate::geometry::Aabb2;
use crate::grid::{Axis, Coord, Rect};
use crate::support::bits::ones;
use crate::support::sorted_list::{ChunkPool, SortedList};

/// The last level is a single cell, for boxes that have no end or are too long for the others.
const LEVELS: usize = 32;

/// A level, a row and a column.
pub(super) type Cell = [i32; 3];

pub(super) struct OutsideIndex<K> {
    /// Of a cell of the first level.
    side: f32,
    listings: SortedList<(Cell, K)>,
    /// How many shapes each level has, and a bit for each that has any.
    counts: [u32; LEVELS],
    in_use: u32,
    pool: ChunkPool<(Cell, K)>,
}

impl<K: Copy + Default + Ord> OutsideIndex<K> {
    pub fn new(side: f32) -> Self {
        let (listings, pool) = Default::default();
        Self { side, listings, counts: [0; LEVELS], in_use: 0, pool }
    }

    #[inline(never)]
    pub fn insert(&mut self, id: K, aabb: &Aabb2) {
        let level = self.level_of(aabb);
        for cell in cells(level, self.rect(level, aabb)) {
            self.listings.insert((cell, id), &mut self.pool);
        }
        self.counts[level] += 1;
        self.in_use |= 1 << level;
    }

    /// The box is the one that it was inserted with.
    #[inline(never)]
    pub fn remove(&mut self, id: K, aabb: &Aabb2) {
        let level = self.level_of(aabb);
        // It may be missing, if a user's area panicked while it was being stamped.
        let mut was_listed = false;
        for cell in cells(level, self.rect(level, aabb)) {
            was_listed |= self.listings.remove((cell, id), &mut self.pool);
        }
        self.counts[level] -= u32::from(was_listed);
        self.in_use &= !(u32::from(self.counts[level] == 0) << level);
    }

    pub fn clear(&mut self) {
        self.listings.clear(&mut self.pool);
        (self.counts, self.in_use) = ([0; LEVELS], 0);
    }

    /// `clone_from`, which keeps the pool.
    pub fn copy_from(&mut self, source: &Self) {
        self.listings.copy_from(&source.listings, &mut self.pool);
        (self.side, self.counts, self.in_use) = (source.side, source.counts, source.in_use);
    }

    fn side_of(&self, level: usize) -> f32 {
        self.side * (1u64 << (2 * level)) as f32
    }

    fn level_of(&self, aabb: &Aabb2) -> usize {
        let longest = aabb.longest_side();
        let fits = |&level: &usize| (longest..=f32::MAX).contains(&self.side_of(level));
        (0..LEVELS - 1).find(fits).unwrap_or(LEVELS - 1)
    }

    fn rect(&self, level: usize, Aabb2 { min, max }: &Aabb2) -> Rect {
        if level == LEVELS - 1 {
            return Rect::of(Coord::new(0, 0));
        }
        let axis = Axis::endless(self.side_of(level));
        let [left, bottom, right, top] =
            [min[0], min[1], max[0], max[1]].map(|edge| axis.clamped(edge));
        Rect { left, right, bottom, top }
    }

    /// The cells that between them list every shape whose box overlaps this one.
    pub fn cells_under(&self, aabb: &Aabb2) -> impl Iterator<Item = Cell> {
        ones(self.in_use.into()).flat_map(|level| cells(level, self.rect(level, aabb)))
    }

    /// The number of [`Self::cells_under`] a box.
    pub fn count_cells_under(&self, aabb: &Aabb2) -> u64 {
        ones(self.in_use.into())
            .fold(0, |sum, level| self.rect(level, aabb).area().saturating_add(sum))
    }

    /// The ids in a cell that are above `last`, rising.
    pub fn ids_after(&self, cell: Cell, last: Option<K>) -> impl Iterator<Item = K> {
        let listings = self.listings.iter_after(move |&(at, id)| (at, Some(id)) <= (cell, last));
        listings.map_while(move |(at, id)| (at == cell).then_some(id))
    }

    pub fn bytes(&self) -> usize {
        self.listings.bytes() + self.pool.bytes()
    }
}

fn cells(level: usize, rect: Rect) -> impl Iterator<Item = Cell> {
    rect.coords().map(move |Coord { x, y }| [level as i32, y, x])
}

impl<K: Copy + Default + Ord> Clone for OutsideIndex<K> {
    fn clone(&self) -> Self {
        Self { listings: self.listings.clone(), pool: ChunkPool::default(), ..*self }
    }
}
