//! Jump point search that stays exact on uneven ground.
//!
//! Where all the free blocks around one cost the same, the usual pruning holds, whatever that cost
//! is. Any other block stops every jump, and is expanded in all directions as in plain A*. So only
//! the border of a swamp is slow.

use super::open_list::OpenList;
use crate::grid::{Coord, NEIGHBOUR_OFFSETS, around, without_corner_cuts};
use crate::movement::nav_grid::{Blocks, Flags, sides_of};
use crate::support::bits::ones;
use crate::support::memory::bytes;

/// Half a straight step and half a diagonal one, on ground of cost 1. Costs are whole numbers, so
/// that equal chains tie exactly. The ratio of these two is √2 to 15 digits.
const HALF_STEPS: [u64; 2] = [15_994_428, 22_619_537];

/// The open list sorts costs only to a quarter of a step. A node that is expanded too soon because
/// of that is expanded again when it is reached more cheaply.
const KEY_SHIFT: u32 = 23;

/// Nodes leave the open list this many at a time, so that the cache misses and the branches of
/// dropping those that have since been improved on overlap.
const BATCH: usize = 16;

/// In place of a direction, for the start.
const NO_WAY: u8 = 8;

#[derive(Clone, Copy)]
struct Node {
    /// Of the chain from the start.
    cost: u64,
    block: Coord,
    parent: u32,
    /// The direction of the jump that led here.
    way: u8,
    /// The cost of its block.
    ground: u8,
}

#[derive(Default)]
pub(super) struct Search {
    /// In the order that they were pushed. A block has one for each time that it was improved.
    nodes: Vec<Node>,
    open: OpenList,
    /// By block, the complement of its least cost so far. Between searches all are 0, which stands
    /// for no way, and lets the system leave untouched pages unmapped.
    best: Vec<u64>,
    /// How many nodes the last search made.
    pub work: usize,
}

impl Search {
    /// Makes room for a short search. The system maps only the pages of `best` that one touches.
    pub fn reserve(&mut self, blocks: &Blocks) {
        if self.best.len() < blocks.costs.values.len() {
            self.best = vec![0; blocks.costs.values.len()];
            self.nodes.reserve(1024);
            self.open.reserve(1024);
        }
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.best) + bytes(&self.nodes)
    }

    /// Replaces `chain` with the jump points of the cheapest chain of steps from the start to the
    /// goal, and returns its cost in steps on open ground. No ground is below `cheapest`.
    pub fn run(
        &mut self,
        blocks: &Blocks,
        [start, goal]: [Coord; 2],
        cheapest: u8,
        chain: &mut Vec<Coord>,
    ) -> Option<f64> {
        self.reserve(blocks);
        let [straight, diagonal] = HALF_STEPS.map(|half| 2 * half * u64::from(cheapest));
        let in_steps = |cost: u64| cost as f64 / (2 * HALF_STEPS[0]) as f64;
        if blocks.costs.is_even() {
            let [x, y] = [start.x.abs_diff(goal.x), start.y.abs_diff(goal.y)].map(u64::from);
            chain.clear();
            chain.extend([start, goal]);
            self.work = 0;
            return Some(in_steps(x.max(y) * straight + x.min(y) * (diagonal - straight)));
        }
        let mut expansion = Expansion {
            offsets: blocks.costs.offsets(),
            blocks,
            goal,
            per_long_side: straight,
            per_short_side: diagonal - straight,
            state: self,
        };
        let found = expansion.find(start);
        chain.clear();
        let mut next = found;
        while let Some(Node { block, parent, way, .. }) = next {
            chain.push(block);
            next = (way != NO_WAY).then(|| self.nodes[parent as usize]);
        }
        chain.reverse();
        // Past this many nodes, wiping all is quicker than finding each.
        if self.nodes.len() > blocks.costs.values.len() / 8 {
            self.best[..blocks.costs.values.len()].fill(0);
        } else {
            self.nodes.iter().for_each(|node| self.best[blocks.costs.index_of(node.block)] = 0);
        }
        self.work = self.nodes.len();
        self.nodes.clear();
        found.map(|node| in_steps(node.cost))
    }
}

/// One search under way.
struct Expansion<'a> {
    state: &'a mut Search,
    blocks: &'a Blocks,
    offsets: [isize; 8],
    goal: Coord,
    /// The octile distance, on the cheapest ground.
    per_long_side: u64,
    per_short_side: u64,
}

/// A node that is being expanded.
#[derive(Clone, Copy)]
struct Parent {
    number: u32,
    cost: u64,
    block: Coord,
    /// Among the blocks' costs and flags.
    index: usize,
    ground: u64,
}

impl Expansion<'_> {
    /// Returns the goal's node.
    fn find(&mut self, start: Coord) -> Option<Node> {
        let costs = &self.blocks.costs;
        self.state.open.reset(self.estimate(start) >> KEY_SHIFT);
        self.relax(
            costs.index_of(start),
            Node { cost: 0, block: start, parent: 0, way: NO_WAY, ground: costs[start] },
        );
        let (goal_index, mut found) = (costs.index_of(self.goal), None);
        let mut batch = [0; BATCH];
        loop {
            let Search { nodes, open, best, .. } = &mut *self.state;
            let is_live = |number: u32| {
                let node = &nodes[number as usize];
                node.cost == !best[costs.index_of(node.block)]
            };
            let len = open.pop_batch(&mut batch, is_live);
            let Some(len) = len.filter(|_| open.key <= !best[goal_index] >> KEY_SHIFT) else {
                break;
            };
            for &number in &batch[..len] {
                let node @ Node { cost, block, way, ground, .. } =
                    self.state.nodes[number as usize];
                let (index, limit) = (costs.index_of(block), !self.state.best[goal_index]);
                if index == goal_index {
                    found = Some(node).filter(|_| cost == limit).or(found);
                } else if limit == u64::MAX || cost + self.estimate(block) < limit {
                    self.expand(
                        Parent { number, cost, block, index, ground: ground.into() },
                        way.into(),
                    );
                }
            }
        }
        found
    }

    #[inline(always)]
    fn estimate(&self, block: Coord) -> u64 {
        let (dx, dy) = (block.x.abs_diff(self.goal.x), block.y.abs_diff(self.goal.y));
        u64::from(dx.max(dy)) * self.per_long_side + u64::from(dx.min(dy)) * self.per_short_side
    }

    #[inline(always)]
    fn relax(&mut self, index: usize, node: Node) {
        if !node.cost > self.state.best[index] {
            self.push(index, node);
        }
    }

    #[inline(always)]
    fn push(&mut self, index: usize, node: Node) {
        self.state.best[index] = !node.cost;
        self.state.nodes.push(node);
        self.state.open.push((node.cost + self.estimate(node.block)) >> KEY_SHIFT);
    }

    #[inline(always)]
    fn expand(&mut self, parent: Parent, way: usize) {
        let flags = self.blocks.jumps.flags(parent.index);
        if flags.stops_all() || way == usize::from(NO_WAY) {
            return self.step_everywhere(parent);
        }
        let ways = match way {
            0..4 => self.straight_and_forced(parent.index, way),
            _ => 1 << way | 1 << sides_of(way)[0] | 1 << sides_of(way)[1],
        };
        for way in ones((ways & self.worthwhile_straight_ways(parent.block, flags)).into()) {
            self.jump_straight(parent, way % 4);
        }
        for way in ones((ways >> 4).into()) {
            self.jump_diagonally(parent, 4 + way % 4);
        }
    }

    /// Plain A*. Which neighbours improve is hard to predict, so that is found without a branch.
    #[inline(always)]
    fn step_everywhere(&mut self, parent: Parent) {
        let grounds = self.blocks.costs.around(parent.index);
        let best = around(&self.state.best, parent.index, self.offsets[1] as usize);
        let (mut costs, mut free, mut cheaper) = ([0; 8], 0, 0);
        for way in 0..8 {
            costs[way] =
                parent.cost + HALF_STEPS[way / 4] * (parent.ground + u64::from(grounds[way]));
            free |= u64::from(grounds[way] != 0) << way;
            cheaper |= u64::from(!costs[way] > best[way]) << way;
        }
        for way in ones(cheaper & without_corner_cuts(free)).map(|way| way % 8) {
            let (block, way_taken) = (parent.block.stepped(way, 1), way as u8);
            let node = Node {
                cost: costs[way],
                block,
                parent: parent.number,
                way: way_taken,
                ground: grounds[way],
            };
            self.push(parent.index.wrapping_add_signed(self.offsets[way]), node);
        }
    }

    /// The directions onward from a straight jump: ahead, and round any corner that it has just
    /// passed.
    #[inline(always)]
    fn straight_and_forced(&self, index: usize, way: usize) -> u8 {
        let is_free = |way: usize| {
            !self.blocks.jumps.flags(index.wrapping_add_signed(self.offsets[way])).is_wall()
        };
        let (left, right) = ((way + 1) % 4, (way + 3) % 4);
        let turns_left = is_free(left) & !is_free(4 + left);
        let turns_right = is_free(right) & !is_free(4 + (way ^ 2));
        1 << way
            | (u8::from(turns_left) * (1 << left | 0x10 << way))
            | (u8::from(turns_right) * (0x11 << right))
    }

    /// Those that lead to a jump point, or point at the goal.
    #[inline(always)]
    fn worthwhile_straight_ways(&self, block: Coord, flags: Flags) -> u8 {
        let (dx, dy) = (self.goal.x - block.x, self.goal.y - block.y);
        let along_x = u8::from(dy == 0) << (2 * u8::from(dx < 0));
        let along_y = u8::from(dx == 0) << (1 + 2 * u8::from(dy < 0));
        flags.jumps() | along_x | along_y
    }

    #[inline(always)]
    fn jump_straight(&mut self, parent: Parent, way: usize) {
        let mut steps = self.blocks.jumps.jump(parent.block, way);
        let (dx, dy) = (self.goal.x - parent.block.x, self.goal.y - parent.block.y);
        if dx == 0 || dy == 0 {
            let to_goal = dx * NEIGHBOUR_OFFSETS[way][0] + dy * NEIGHBOUR_OFFSETS[way][1];
            if (1..steps).contains(&to_goal) {
                steps = to_goal;
            }
        }
        self.land(parent, way, steps);
    }

    /// It also stops in the goal's row or column, from where a straight jump may reach the goal.
    #[inline(always)]
    fn jump_diagonally(&mut self, parent: Parent, way: usize) {
        let [x, y] = NEIGHBOUR_OFFSETS[way];
        let to_goal = ((self.goal.x - parent.block.x) * x).min((self.goal.y - parent.block.y) * y);
        let steps = self.blocks.jumps.jump(parent.block, way);
        let steps = if (1..steps).contains(&to_goal) { to_goal } else { steps };
        let index = parent.index.wrapping_add_signed(self.offsets[way] * steps as isize);
        let is_free = |side: usize| {
            !self.blocks.jumps.flags(index.wrapping_add_signed(-self.offsets[side])).is_wall()
        };
        let [a, b] = sides_of(way);
        if is_free(a) & is_free(b) {
            self.land(parent, way, steps);
        }
    }

    /// Ends a jump, unless that is in a wall. It does not change ground.
    #[inline(always)]
    fn land(&mut self, parent: Parent, way: usize, steps: i32) {
        let index = parent.index.wrapping_add_signed(self.offsets[way] * steps as isize);
        if !self.blocks.jumps.flags(index).is_wall() {
            let cost = parent.cost + HALF_STEPS[way / 4] * parent.ground * 2 * steps as u64;
            let block = parent.block.stepped(way, steps);
            self.relax(
                index,
                Node {
                    cost,
                    block,
                    parent: parent.number,
                    way: way as u8,
                    ground: parent.ground as u8,
                },
            );
        }
    }
}
