//! Cells in a hash map, for a sorted level whose bodies are too far apart for an array.
//!
//! An array has a few cells for each body. So one stray can stretch them until a whole crowd shares
//! a cell. Such a level is listed again here, as in an open world, and read from here.

use super::cell_layout::{BoundedOrOpen, CellLayout};
use super::cell_lists::CellLists;
use super::listed_cells::Record;
use super::occupancy_tree::OccupancyTree;
use super::precise_sector::BodyId;
use super::size_level::SizeLevel;
use crate::geometry::{Body, BodyBits};
use crate::support::arena::first_id;
use crate::support::id_list::BufferPool;
use crate::support::memory::bytes;

#[derive(Default)]
pub(crate) struct HashedCells {
    /// By [`LevelKey`](super::LevelKey), up to the last that has been hashed.
    pub levels: Vec<CellLists>,
    /// By index.
    pub records: Vec<Record>,
    /// For each level, the kind of tree that it is not using, so that neither is allocated again.
    spare_trees: Vec<OccupancyTree>,
    pool: BufferPool<BodyId>,
}

impl HashedCells {
    /// Gives a level open cells of this size, and lists its `members` among the `bodies`.
    #[cold]
    pub fn take_over(
        &mut self,
        (key, level): (usize, &mut SizeLevel),
        size: [f32; 2],
        members: &[u32],
        bodies: &[BodyBits],
    ) {
        level.cells = CellLayout::open(size);
        self.swap_trees(key, level);
        level.tree.reset(&level.cells, 4);
        self.grow_to(key + 1);
        // An earlier level may have copied them already.
        let record = |&body: &BodyBits| Record { body, sector: 0, index_in_sector: 0 };
        self.records.extend(bodies[self.records.len()..].iter().map(record));
        for &index in members {
            let body = Body::from_bits(bodies[index as usize]);
            let cell = level.cells.axes().clamped(body.position);
            self.levels[key].get_or_default(cell).0.push(first_id(index), &mut self.pool);
            level.tree.add(level.tree.node_of(0, cell), body.groups);
        }
    }

    /// Gives each level that was taken over these cells, and its own tree back.
    pub fn release(&mut self, levels: &mut [SizeLevel], cells: CellLayout) {
        self.records.clear();
        for (key, level) in levels.iter_mut().enumerate().take(self.levels.len()) {
            if let BoundedOrOpen::Open(_) = level.cells {
                level.cells = cells;
                self.swap_trees(key, level);
            }
            self.levels[key].clear(&mut self.pool);
        }
    }

    fn swap_trees(&mut self, key: usize, level: &mut SizeLevel) {
        self.spare_trees.resize_with(self.spare_trees.len().max(key + 1), OccupancyTree::new);
        std::mem::swap(&mut self.spare_trees[key], &mut level.tree);
    }

    /// Lists do not use the size of their cells.
    fn grow_to(&mut self, len: usize) {
        let new = || CellLists::new(CellLayout::open([1.0; 2]));
        self.levels.resize_with(self.levels.len().max(len), new);
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let lists: usize = self.levels.iter().map(|lists| lists.stats().bytes).sum();
        let trees: usize = self.spare_trees.iter().map(OccupancyTree::bytes).sum();
        let arrays = bytes(&self.levels) + bytes(&self.records) + bytes(&self.spare_trees);
        lists + trees + arrays + self.pool.bytes()
    }
}

impl Clone for HashedCells {
    #[inline]
    fn clone(&self) -> Self {
        Self { levels: self.levels.clone(), records: self.records.clone(), ..Self::default() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.grow_to(source.levels.len());
        for (own, other) in self.levels.iter_mut().zip(&source.levels) {
            own.copy_from(other, &mut self.pool);
        }
        self.records.clone_from(&source.records);
    }
}
