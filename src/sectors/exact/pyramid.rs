//! Which groups are where, at ever coarser scales, so that a wide search skips what is empty.

use crate::grid::Window;
use crate::{Coord, Groups, Layout};

/// The groups in each of 4 × 4 nodes, row by row.
pub(crate) type Block = [u32; 16];

/// Enough for a single row of 2^28 cells.
pub(crate) const MAX_LEVELS: usize = 14;

/// A node of level 0 is a leaf: a small window of cells. A node of each higher level is a
/// [`Block`] of the level below. A node may claim a group that it lacks, but never the reverse.
#[derive(Clone)]
pub(crate) struct Pyramid {
    blocks: Vec<Block>,
    levels: [Level; MAX_LEVELS],
    height: usize,
    /// A leaf is `1 << leaf_shift` cells wide, and 4 high.
    leaf_shift: u32,
    groups: u32,
}

#[derive(Clone, Copy, Default)]
struct Level {
    first_block: u32,
    blocks_in_row: u32,
}

impl Pyramid {
    pub fn new() -> Self {
        let levels = [Level::default(); MAX_LEVELS];
        Self { blocks: vec![[0; 16]], levels, height: 1, leaf_shift: 2, groups: 0 }
    }

    /// Makes it empty, for these cells.
    pub fn reset(&mut self, cells: &Layout, leaf_width: u32) {
        self.leaf_shift = leaf_width.ilog2();
        let (mut columns, mut rows) =
            (cells.columns().div_ceil(leaf_width), cells.rows().div_ceil(4));
        let mut blocks = 0;
        for level in 0..MAX_LEVELS {
            (columns, rows) = (columns.div_ceil(4), rows.div_ceil(4));
            self.levels[level] = Level { first_block: blocks, blocks_in_row: columns };
            (blocks, self.height) = (blocks + columns * rows, level + 1);
            if columns * rows == 1 {
                break;
            }
        }
        self.blocks.clear();
        self.blocks.resize(blocks as usize, [0; 16]);
        self.groups = 0;
    }

    /// The number of levels. The highest is a single block.
    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height
    }

    #[inline(always)]
    pub fn groups(&self) -> Groups {
        Groups::from_bits(self.groups)
    }

    /// A node of this level is `1 << shifts[0]` cells wide, and `1 << shifts[1]` high.
    #[inline(always)]
    pub fn shifts(&self, level: usize) -> [u32; 2] {
        [self.leaf_shift + 2 * level as u32, 2 + 2 * level as u32]
    }

    /// The node of this level that holds a cell.
    #[inline(always)]
    pub fn node_of(&self, level: usize, cell: Coord) -> Coord {
        let [x, y] = self.shifts(level);
        Coord::new(cell.x >> x, cell.y >> y)
    }

    /// The cells of a node, which may reach past the last ones.
    #[inline(always)]
    pub fn cells_of(&self, level: usize, node: Coord) -> Window {
        let [x, y] = self.shifts(level);
        let (left, bottom) = (node.x << x, node.y << y);
        Window { left, right: left + ((1 << x) - 1), bottom, top: bottom + ((1 << y) - 1) }
    }

    /// The nodes of this level that make up a node of the next.
    #[inline(always)]
    pub fn block(&self, level: usize, parent: Coord) -> &Block {
        &self.blocks[self.block_index(level, parent)]
    }

    #[inline(always)]
    fn block_index(&self, level: usize, parent: Coord) -> usize {
        let Level { first_block, blocks_in_row } = self.levels[level];
        (first_block + parent.y as u32 * blocks_in_row + parent.x as u32) as usize
    }

    #[inline(always)]
    pub fn groups_in(&self, level: usize, node: Coord) -> Groups {
        Groups::from_bits(self.block(level, parent(node))[lane(node)])
    }

    /// Says which groups a leaf holds.
    #[inline]
    pub fn set(&mut self, leaf: Coord, groups: Groups) {
        let (mut node, mut groups) = (leaf, groups.bits());
        for level in 0..self.height {
            let index = self.block_index(level, parent(node));
            let block = &mut self.blocks[index];
            if std::mem::replace(&mut block[lane(node)], groups) == groups {
                return;
            }
            (node, groups) = (parent(node), block.iter().fold(0, |all, bits| all | bits));
        }
        self.groups = groups;
    }

    /// Adds groups to a leaf.
    #[inline]
    pub fn add(&mut self, leaf: Coord, groups: Groups) {
        let mut node = leaf;
        for level in 0..self.height {
            let index = self.block_index(level, parent(node));
            let held = &mut self.blocks[index][lane(node)];
            if *held & groups.bits() == groups.bits() {
                return;
            }
            *held |= groups.bits();
            node = parent(node);
        }
        self.groups |= groups.bits();
    }
}

#[inline(always)]
fn parent(node: Coord) -> Coord {
    Coord::new(node.x >> 2, node.y >> 2)
}

#[inline(always)]
fn lane(node: Coord) -> usize {
    ((node.y & 3) * 4 + (node.x & 3)) as usize
}
