//! Cells in a hash map, for a sorted level whose bodies are too far apart for an array.
//!
//! An array has a few cells for each body. So one stray can stretch them until a whole crowd shares
//! a cell. Such a level is listed again here, as in an open world, and read from here.

use super::cell_layout::{BoundedOrOpen, CellLayout};
use super::gapped_cells::GappedCells;
use super::occupancy_tree::OccupancyTree;
use super::size_level::SizeLevel;
use crate::geometry::{Body, BodyBits};
use crate::support::memory::{bytes, reusing_clone};

#[derive(Default)]
pub(crate) struct HashedCells {
    /// By [`LevelKey`](super::LevelKey), up to the last that has been hashed.
    pub levels: Vec<GappedCells>,
    /// For each level, the kind of tree that it is not using, so that neither is allocated again.
    spare_trees: Vec<OccupancyTree>,
}

reusing_clone!([] HashedCells { levels } scratch { spare_trees });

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
        self.levels.resize_with(self.levels.len().max(key + 1), GappedCells::default);
        self.levels[key].reset(&level.cells);
        for &index in members {
            self.add((key, level), index, &Body::from_bits(bodies[index as usize]));
        }
    }

    /// Lists a body in a level that has been taken over.
    pub fn add(&mut self, (key, level): (usize, &mut SizeLevel), index: u32, body: &Body) {
        let cell = level.cells.axes().clamped(body.position);
        self.levels[key].push(cell, body.to_bits(), index, &mut |_, _| {});
        level.tree.add(level.tree.node_of(0, cell), body.groups);
    }

    /// Gives each level that was taken over these cells, and its own tree back.
    pub fn release(&mut self, levels: &mut [SizeLevel], cells: CellLayout) {
        for (key, level) in levels.iter_mut().enumerate().take(self.levels.len()) {
            if let BoundedOrOpen::Open(_) = level.cells {
                level.cells = cells;
                self.swap_trees(key, level);
            }
        }
    }

    fn swap_trees(&mut self, key: usize, level: &mut SizeLevel) {
        self.spare_trees.resize_with(self.spare_trees.len().max(key + 1), OccupancyTree::new);
        std::mem::swap(&mut self.spare_trees[key], &mut level.tree);
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let cells: usize = self.levels.iter().map(GappedCells::bytes).sum();
        let trees: usize = self.spare_trees.iter().map(OccupancyTree::bytes).sum();
        cells + trees + bytes(&self.levels) + bytes(&self.spare_trees)
    }
}
