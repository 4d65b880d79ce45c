//! Which groups are where, at ever coarser scales, so that a wide search skips what is empty.

use crate::grid::Window;
use crate::support::bytes::bytes;
use crate::support::reuse::Map;
use crate::support::reuse::reusing_clone;
use crate::{Coord, Groups, Layout};

/// The groups in each of 4 × 4 nodes, row by row.
pub(crate) type Block = [u32; 16];

/// Enough for a single row of 2^28 cells.
pub(crate) const MAX_LEVELS: usize = 14;

/// Added to an open world's cells, so that none is negative. At every level it puts the origin a
/// third of the way across a node, and so a search near it need not start from the top.
const OPEN_BIAS: i32 = 0x555_5555;

/// A node of level 0 is a leaf: a small window of cells. A node of each higher level is a
/// [`Block`] of the level below. A node may claim a group that it lacks, but never the reverse.
pub(crate) struct Pyramid {
    blocks: Vec<Block>,
    /// Stands in for `blocks` in an open world, and holds only those with a group.
    open_blocks: Map<(u8, Coord), Block>,
    bias: i32,
    levels: [Level; MAX_LEVELS],
    height: usize,
    /// A leaf is `1 << leaf_shift` cells wide, and 4 high.
    leaf_shift: u32,
    groups: u32,
}

reusing_clone!([] Pyramid { blocks, open_blocks, bias, levels, height, leaf_shift, groups });

#[derive(Clone, Copy, Default)]
struct Level {
    first_block: u32,
    blocks_in_row: u32,
}

impl Pyramid {
    pub fn new() -> Self {
        let levels = [Level::default(); MAX_LEVELS];
        let (blocks, open_blocks) = (vec![[0; 16]], Map::default());
        Self { blocks, open_blocks, bias: 0, levels, height: 1, leaf_shift: 2, groups: 0 }
    }

    /// Makes it empty, for these cells.
    pub fn reset(&mut self, cells: &Layout, leaf_width: u32) {
        (self.leaf_shift, self.groups) = (leaf_width.ilog2(), 0);
        if cells.is_open() {
            (self.bias, self.height) = (OPEN_BIAS, MAX_LEVELS - 1);
            return self.open_blocks.clear();
        }
        self.bias = 0;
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
    }

    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.bias != 0
    }

    /// What is added to a cell before it is shifted into a node.
    #[inline(always)]
    pub fn bias(&self) -> i32 {
        self.bias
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
        Coord::new((cell.x + self.bias) >> x, (cell.y + self.bias) >> y)
    }

    /// The lowest level at which one block holds a whole window, and that block's parent.
    #[inline(always)]
    pub fn block_over(&self, window: &Window) -> (usize, Coord) {
        let parent = |level: usize, x: i32, y: i32| self.node_of(level + 1, Coord::new(x, y));
        let mut level = 0;
        while parent(level, window.left, window.bottom) != parent(level, window.right, window.top) {
            level += 1;
        }
        (level, parent(level, window.left, window.bottom))
    }

    /// The next leaf that reaches into a window and claims one of these groups, depth first.
    pub fn next_leaf(
        &self,
        after: Option<Coord>,
        window: &Window,
        groups: Groups,
    ) -> Option<Coord> {
        let (top, root) = self.block_over(window);
        let (mut level, mut above, mut from) =
            after.map_or((top, root, 0), |leaf| (0, parent(leaf), lane(leaf) + 1));
        loop {
            let lanes = self.block(level, above).iter().zip(0..).skip(from);
            let mut nodes = lanes
                .filter(|&(held, _)| held & groups.bits() != 0)
                .map(|(_, lane)| child(above, lane));
            match nodes.find(|&node| self.cells_of(level, node).intersection(window).area() > 0) {
                Some(leaf) if level == 0 => return Some(leaf),
                Some(node) => (level, above, from) = (level - 1, node, 0),
                None if level == top => return None,
                None => (level, above, from) = (level + 1, parent(above), lane(above) + 1),
            }
        }
    }

    /// The cells of a node, which may reach past the last ones.
    #[inline(always)]
    pub fn cells_of(&self, level: usize, node: Coord) -> Window {
        let [x, y] = self.shifts(level);
        let (left, bottom) = ((node.x << x) - self.bias, (node.y << y) - self.bias);
        Window { left, right: left + ((1 << x) - 1), bottom, top: bottom + ((1 << y) - 1) }
    }

    /// The nodes of this level that make up a node of the next.
    #[inline(always)]
    pub fn block(&self, level: usize, parent: Coord) -> &Block {
        match self.is_open() {
            true => self.open_block(level, parent),
            false => &self.blocks[self.block_index(level, parent)],
        }
    }

    #[inline(never)]
    fn open_block(&self, level: usize, parent: Coord) -> &Block {
        self.open_blocks.get(&(level as u8, parent)).unwrap_or(&[0; 16])
    }

    #[inline(always)]
    fn block_mut(&mut self, level: usize, parent: Coord) -> &mut Block {
        if self.is_open() {
            return self.open_blocks.entry((level as u8, parent)).or_insert([0; 16]);
        }
        let index = self.block_index(level, parent);
        &mut self.blocks[index]
    }

    #[inline(never)]
    fn drop_open_block(&mut self, level: usize, parent: Coord) {
        self.open_blocks.remove(&(level as u8, parent));
        let wanted = 2 * self.open_blocks.len().max(64);
        if self.open_blocks.capacity() > 4 * wanted {
            self.open_blocks.shrink_to(wanted);
        }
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

    pub fn bytes(&self) -> usize {
        bytes(&self.blocks) + self.open_blocks.allocation_size()
    }

    /// Says which groups a leaf holds.
    #[inline]
    pub fn set(&mut self, leaf: Coord, groups: Groups) {
        let (mut node, mut groups) = (leaf, groups.bits());
        for level in 0..self.height {
            let block = self.block_mut(level, parent(node));
            let is_same = std::mem::replace(&mut block[lane(node)], groups) == groups;
            (node, groups) = (parent(node), block.iter().fold(0, |all, bits| all | bits));
            if groups == 0 && self.is_open() {
                self.drop_open_block(level, node);
            }
            if is_same {
                return;
            }
        }
        self.groups = groups;
    }

    /// Adds groups to a leaf.
    #[inline]
    pub fn add(&mut self, leaf: Coord, groups: Groups) {
        let mut node = leaf;
        for level in (0..self.height).take_while(|_| groups != Groups::NONE) {
            let held = &mut self.block_mut(level, parent(node))[lane(node)];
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

#[inline(always)]
pub(super) fn child(parent: Coord, lane: i32) -> Coord {
    Coord::new(parent.x * 4 + (lane & 3), parent.y * 4 + (lane >> 2))
}
