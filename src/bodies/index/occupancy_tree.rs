//! Which groups are where, at ever coarser scales, so that a wide search skips what is empty.

use super::cell_layout::{BoundedOrOpen, CellLayout};
use crate::geometry::Groups;
use crate::grid::{Coord, Rect};
use crate::support::memory::{ReusedMap, bytes, reusing_clone};
use crate::support::work;

/// The groups in each of a node's 4 × 4 children, row by row.
type Children = [u32; 16];

/// Enough for a single row of 2^28 cells.
pub(crate) const MAX_HEIGHT: usize = 14;

/// Added to an open world's cells, so that none is negative. At every height it puts the origin a
/// third of the way across a node, so a search near the origin need not start from the root.
const OPEN_BIAS: i32 = 0x555_5555;

/// A tree in which every node has 16 children, and a mask of the groups below it. The leaves, at
/// height 0, are small rectangles of cells. A mask may have a group that has left, but never lacks
/// one that is there.
pub(crate) struct OccupancyTree {
    nodes: BoundedOrOpen<DenseNodes, HashedNodes>,
    /// The height of the root.
    height: usize,
    /// A leaf is `1 << leaf_shift` cells wide, and 4 high.
    leaf_shift: u32,
    /// The root's mask.
    groups: u32,
}

reusing_clone!([] OccupancyTree { nodes, height, leaf_shift, groups });

/// The nodes that hold a group, by their children's height and their own coordinates.
type HashedNodes = ReusedMap<(u8, Coord), Children>;

#[derive(Default)]
struct DenseNodes {
    /// By height, and then row by row.
    children: Vec<Children>,
    /// For each height, where it starts in `children`, and the length of its rows.
    starts: [(u32, u32); MAX_HEIGHT],
}

reusing_clone!([] DenseNodes { children, starts });

impl DenseNodes {
    /// Returns the height of the root.
    fn reset(&mut self, mut columns: u32, mut rows: u32) -> usize {
        let (mut height, mut len) = (0, 0);
        while height == 0 || columns * rows > 1 {
            (columns, rows) = (columns.div_ceil(4), rows.div_ceil(4));
            self.starts[height] = (len, columns);
            (height, len) = (height + 1, len + columns * rows);
        }
        self.children.clear();
        self.children.resize(len as usize, [0; 16]);
        height
    }

    #[inline(always)]
    fn index(&self, height: usize, parent: Coord) -> usize {
        let (start, columns) = self.starts[height];
        (start + parent.y as u32 * columns + parent.x as u32) as usize
    }
}

impl OccupancyTree {
    /// Call [`Self::reset`] before adding to it.
    pub fn new() -> Self {
        Self {
            nodes: BoundedOrOpen::Bounded(DenseNodes::default()),
            height: 0,
            leaf_shift: 2,
            groups: 0,
        }
    }

    /// Makes it empty, for these cells. `leaf_width` is a power of two.
    pub fn reset(&mut self, cells: &CellLayout, leaf_width: u32) {
        (self.leaf_shift, self.groups) = (leaf_width.ilog2(), 0);
        let BoundedOrOpen::Bounded(layout) = cells else {
            match &mut self.nodes {
                BoundedOrOpen::Open(nodes) => nodes.clear(),
                dense => *dense = BoundedOrOpen::Open(ReusedMap::default()),
            }
            self.height = MAX_HEIGHT - 1;
            return;
        };
        let mut nodes = match &mut self.nodes {
            BoundedOrOpen::Bounded(nodes) => std::mem::take(nodes),
            BoundedOrOpen::Open(_) => DenseNodes::default(),
        };
        self.height = nodes.reset(layout.columns().div_ceil(leaf_width), layout.rows().div_ceil(4));
        self.nodes = BoundedOrOpen::Bounded(nodes);
    }

    /// What is added to a cell's coordinates before they are shifted into a node's.
    #[inline(always)]
    pub fn bias(&self) -> i32 {
        match self.nodes {
            BoundedOrOpen::Bounded(_) => 0,
            BoundedOrOpen::Open(_) => OPEN_BIAS,
        }
    }

    /// The height of the root.
    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height
    }

    #[inline(always)]
    pub fn groups(&self) -> Groups {
        Groups::from_bits(self.groups)
    }

    /// A node at this height is `1 << shifts[0]` cells wide, and `1 << shifts[1]` high.
    #[inline(always)]
    pub fn shifts(&self, height: usize) -> [u32; 2] {
        [self.leaf_shift + 2 * height as u32, 2 + 2 * height as u32]
    }

    /// The node at this height that holds a cell.
    #[inline(always)]
    pub fn node_of(&self, height: usize, cell: Coord) -> Coord {
        let [x, y] = self.shifts(height);
        Coord::new((cell.x + self.bias()) >> x, (cell.y + self.bias()) >> y)
    }

    /// For the lowest node that holds a whole rectangle: its children's height, and the node.
    #[inline(always)]
    pub fn node_over(&self, rect: &Rect) -> (usize, Coord) {
        let parent = |height: usize, x: i32, y: i32| self.node_of(height + 1, Coord::new(x, y));
        let mut height = 0;
        while parent(height, rect.left, rect.bottom) != parent(height, rect.right, rect.top) {
            height += 1;
        }
        (height, parent(height, rect.left, rect.bottom))
    }

    /// The next leaf that reaches into a rectangle and has one of these groups, depth first.
    pub fn next_leaf(&self, after: Option<Coord>, rect: &Rect, groups: Groups) -> Option<Coord> {
        let (top, root) = self.node_over(rect);
        let (mut height, mut above, mut from) =
            after.map_or((top, root, 0), |leaf| (0, parent(leaf), lane(leaf) + 1));
        loop {
            let lanes = self.children(height, above).iter().zip(0..).skip(from);
            let mut nodes = lanes
                .filter(|&(held, _)| held & groups.bits() != 0)
                .map(|(_, lane)| child(above, lane));
            match nodes.find(|&node| self.cells_of(height, node).intersection(rect).area() > 0) {
                Some(leaf) if height == 0 => return Some(leaf),
                Some(node) => (height, above, from) = (height - 1, node, 0),
                None if height == top => return None,
                None => (height, above, from) = (height + 1, parent(above), lane(above) + 1),
            }
        }
    }

    /// The cells of a node, which may reach past the last ones.
    #[inline(always)]
    pub fn cells_of(&self, height: usize, node: Coord) -> Rect {
        let [x, y] = self.shifts(height);
        let (left, bottom) = ((node.x << x) - self.bias(), (node.y << y) - self.bias());
        Rect { left, right: left + ((1 << x) - 1), bottom, top: bottom + ((1 << y) - 1) }
    }

    /// The masks of a node's children, which are at this height.
    #[inline(always)]
    pub fn children(&self, height: usize, parent: Coord) -> &Children {
        work::add(1);
        match &self.nodes {
            BoundedOrOpen::Bounded(nodes) => &nodes.children[nodes.index(height, parent)],
            BoundedOrOpen::Open(nodes) => look_up(nodes, height, parent),
        }
    }

    #[inline(always)]
    fn children_mut(&mut self, height: usize, parent: Coord) -> &mut Children {
        match &mut self.nodes {
            BoundedOrOpen::Bounded(nodes) => {
                let index = nodes.index(height, parent);
                &mut nodes.children[index]
            }
            BoundedOrOpen::Open(nodes) => look_up_or_insert(nodes, height, parent),
        }
    }

    /// An open world keeps no empty node, so that its memory follows the population.
    #[inline(never)]
    fn drop_empty(&mut self, height: usize, parent: Coord) {
        let BoundedOrOpen::Open(nodes) = &mut self.nodes else { return };
        nodes.remove(&(height as u8, parent));
        let wanted = 2 * nodes.len().max(64);
        if nodes.capacity() > 4 * wanted {
            nodes.shrink_to(wanted);
        }
    }

    #[inline(always)]
    pub fn groups_in(&self, height: usize, node: Coord) -> Groups {
        Groups::from_bits(self.children(height, parent(node))[lane(node)])
    }

    pub fn bytes(&self) -> usize {
        match &self.nodes {
            BoundedOrOpen::Bounded(nodes) => bytes(&nodes.children),
            BoundedOrOpen::Open(nodes) => nodes.allocation_size(),
        }
    }

    /// Says which groups a leaf holds.
    pub fn set(&mut self, leaf: Coord, groups: Groups) {
        let (mut node, mut groups) = (leaf, groups.bits());
        for height in 0..self.height {
            let children = self.children_mut(height, parent(node));
            let is_same = std::mem::replace(&mut children[lane(node)], groups) == groups;
            (node, groups) = (parent(node), children.iter().fold(0, |all, bits| all | bits));
            if groups == 0 {
                self.drop_empty(height, node);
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
        if groups == Groups::NONE {
            return;
        }
        let mut node = leaf;
        for height in 0..self.height {
            let held = &mut self.children_mut(height, parent(node))[lane(node)];
            if *held & groups.bits() == groups.bits() {
                return;
            }
            *held |= groups.bits();
            node = parent(node);
        }
        self.groups |= groups.bits();
    }
}

#[inline(never)]
fn look_up(nodes: &HashedNodes, height: usize, parent: Coord) -> &Children {
    nodes.get(&(height as u8, parent)).unwrap_or(&[0; 16])
}

#[inline(never)]
fn look_up_or_insert(nodes: &mut HashedNodes, height: usize, parent: Coord) -> &mut Children {
    nodes.entry((height as u8, parent)).or_insert([0; 16])
}

#[inline(always)]
fn parent(node: Coord) -> Coord {
    Coord::new(node.x >> 2, node.y >> 2)
}

/// A node's index among its siblings.
#[inline(always)]
fn lane(node: Coord) -> usize {
    ((node.y & 3) * 4 + (node.x & 3)) as usize
}

#[inline(always)]
pub(crate) fn child(parent: Coord, lane: i32) -> Coord {
    Coord::new(parent.x * 4 + (lane & 3), parent.y * 4 + (lane >> 2))
}
