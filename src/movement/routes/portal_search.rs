//! Reverse resumable A* on the portal graph: from the goals, towards whichever tile is asked for.
//!
//! A portal is one node, and is crossed in the direction in which it was first reached. As in
//! Theta*, a node that has a straight line to its parent's anchor takes that anchor, so across open
//! ground costs are true distances.

use super::fast_marching::Marcher;
use super::portal::Portal;
use super::portal_graph::PortalGraph;
use super::terrain::Terrain;
use crate::grid::{Coord, Rect};
use crate::movement::nav_grid::{TILE, corner_of, corner_of_tile, tile_of};
use crate::support::bits::pack;
use crate::support::float::greater;
use crate::support::memory::{ReusedMap, bytes, reusing_clone};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// An anchor is at most this far from its node, which bounds the work of testing the line.
const MAX_LINE: f32 = 48.0;

const KEPT_NODES: usize = 1024;

/// In place of the side of a portal, for a goal.
pub(super) const GOAL: u8 = 4;

/// Likewise, in the key that says that a tile has been reached.
const REACHED: u8 = 5;

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// A goal's block, or a portal's centre on the side that is nearer to the goal.
    pub block: Coord,
    /// Of the portal, as the tile of that block has it.
    pub side: u8,
    pub start: u8,
    pub is_closed: bool,
    pub goal: u16,
    pub cost: f32,
    pub length: f32,
    /// The node that it heads for. For a goal, the one before it in its tile, or else itself.
    pub anchor: u32,
}

#[derive(Default)]
pub(super) struct PortalSearch {
    pub nodes: Vec<Node>,
    /// By [`key`].
    numbers: ReusedMap<u64, u32>,
    /// Every open node, and some that have since been closed.
    open: Vec<u32>,
}

reusing_clone!([] PortalSearch { nodes, numbers, open });

/// What a search borrows while it runs.
pub(super) struct SearchContext<'a> {
    pub terrain: Terrain<'a>,
    pub graph: &'a mut PortalGraph,
    pub marcher: &'a mut Marcher,
    pub queue: &'a mut Queue,
    pub budget: &'a mut i64,
}

/// The bits of each estimate, and its node.
pub(super) type Queue = BinaryHeap<Reverse<u64>>;

/// The same for a portal from either of its tiles.
#[inline(always)]
fn key(tile: Coord, side: u8, start: u8) -> u64 {
    let (tile, side) = match side {
        0 | 1 => (tile.stepped(side.into(), 1), side + 2),
        _ => (tile, side),
    };
    pack(tile.y as u32, (tile.x as u32) << 8 | u32::from(side << 4 | start))
}

impl PortalSearch {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.numbers.clear();
        self.open.clear();
    }

    /// Gives back the buffers of a large search. Otherwise each would in time be as large as any.
    pub fn shrink(&mut self) {
        if self.nodes.capacity() > KEPT_NODES {
            *self = Self::default();
        }
    }

    /// Makes room for as many nodes again, so that the tiles which a group enters on its way do not
    /// allocate.
    pub fn reserve(&mut self) {
        let more = self.nodes.len().max(128);
        self.nodes.reserve(more);
        self.numbers.reserve(2 * more);
        self.open.reserve(more);
    }

    pub fn add_goal(&mut self, block: Coord, goal: u16) {
        let (side, start, is_closed, cost, length) = (GOAL, 0, false, 0.0, 0.0);
        self.add(Node { block, side, start, is_closed, goal, cost, length, anchor: 0 });
    }

    pub fn add(&mut self, mut node: Node) -> u32 {
        let (number, tile) = (self.nodes.len() as u32, tile_of(node.block));
        let before = self.numbers.insert(key(tile, node.side, node.start), number);
        self.numbers.insert(key(tile, REACHED, 0), 0);
        if node.side == GOAL {
            node.anchor = before.unwrap_or(number);
        } else {
            self.numbers.insert(key(tile.stepped(node.side.into(), 1), REACHED, 0), 0);
        }
        self.nodes.push(node);
        self.open.push(number);
        number
    }

    /// Whether a change to these tiles could change what it has found.
    pub fn has_reached(&self, tiles: Rect) -> bool {
        if tiles.area() > self.nodes.len() as u64 {
            return self.nodes.iter().any(|node| tiles.grown(1).contains(tile_of(node.block)));
        }
        tiles.coords().any(|tile| self.numbers.contains_key(&key(tile, REACHED, 0)))
    }

    /// The number of a portal's node, once that is closed.
    pub fn closed(&self, tile: Coord, portal: &Portal) -> Option<u32> {
        let number = *self.numbers.get(&key(tile, portal.side, portal.start))?;
        self.nodes[number as usize].is_closed.then_some(number)
    }

    /// The numbers of the goals' nodes in a tile.
    pub fn goals_in(&self, tile: Coord) -> impl Iterator<Item = u32> {
        let before =
            |&number: &u32| Some(self.nodes[number as usize].anchor).filter(|&at| at < number);
        std::iter::successors(self.numbers.get(&key(tile, GOAL, 0)).copied(), before)
    }

    /// Goes on until every portal of a free block's region is closed, or nothing is left to search.
    /// Returns false if the budget runs out first.
    pub fn resume(&mut self, context: &mut SearchContext, block: Coord) -> bool {
        let (tile, terrain) = (tile_of(block), context.terrain);
        let portals = *context.graph.get(&terrain, tile, context.marcher, context.budget).0;
        let region = |block| terrain.space.blocks.region_of(block);
        let mut is_queued = false;
        for portal in portals.as_slice() {
            while region(portal.inside(tile, portal.centre)) == region(block)
                && self.closed(tile, portal).is_none()
            {
                if !std::mem::replace(&mut is_queued, true) {
                    self.fill_queue(context, tile);
                } else if *context.budget <= 0 {
                    return false;
                }
                if !self.expand_next(context, tile) {
                    return true;
                }
            }
        }
        true
    }

    fn fill_queue(&mut self, context: &mut SearchContext, target: Coord) {
        self.open.retain(|&number| !self.nodes[number as usize].is_closed);
        context.queue.clear();
        context.queue.reserve(self.open.capacity());
        self.open.iter().for_each(|&number| self.enqueue(context, number, target));
        *context.budget -= self.open.len() as i64 / 4;
    }

    fn enqueue(&self, context: &mut SearchContext, number: u32, target: Coord) {
        let (node, low) = (&self.nodes[number as usize], corner_of(corner_of_tile(target)));
        let at = corner_of(node.block);
        let distance = at.distance(at.clamp(low, low + f64::from(TILE))) as f32;
        let estimate = node.cost + distance * f32::from(context.terrain.space.cheapest);
        context.queue.push(Reverse(pack(estimate.to_bits(), number)));
    }

    /// Returns false if no node is open.
    fn expand_next(&mut self, context: &mut SearchContext, target: Coord) -> bool {
        let Some(Reverse(entry)) = context.queue.pop() else { return false };
        let (number, node) = (entry as u32, self.nodes[entry as u32 as usize]);
        if !node.is_closed && node.side == GOAL {
            self.expand_goals(context, tile_of(node.block), target);
        } else if !node.is_closed {
            self.take_shortcut(context, number);
            self.expand_portal(context, number, target);
        }
        true
    }

    /// One march serves all the goals of a tile.
    fn expand_goals(&mut self, context: &mut SearchContext, tile: Coord, target: Coord) {
        let SearchContext { terrain, graph, marcher, budget, .. } = context;
        let portals = *graph.get(terrain, tile, marcher, budget).0;
        marcher.load(terrain, tile);
        marcher.reset();
        let mut next = self.goals_in(tile).next();
        while let Some(number) = next {
            let node = &mut self.nodes[number as usize];
            marcher.add_seed(node.block, 0.0, 0.0, number);
            (node.is_closed, next) = (true, Some(node.anchor).filter(|&at| at < number));
        }
        **budget -= i64::from(marcher.march());
        for portal in portals.as_slice() {
            if let Some((cost, way)) = context.marcher.get(portal.inside(tile, portal.centre)) {
                self.relax(context, (tile, portal), way.seed, [cost, way.length], target);
            }
        }
    }

    fn take_shortcut(&mut self, context: &mut SearchContext, number: u32) {
        let node = self.nodes[number as usize];
        let parent = self.nodes[node.anchor as usize];
        let anchor_number = if parent.side == GOAL { node.anchor } else { parent.anchor };
        let (anchor, terrain) = (self.nodes[anchor_number as usize], &context.terrain);
        let [from, to] = [node.block, anchor.block].map(|block| terrain.space.centre_of(block));
        let (length, ground) = (from.distance(to) as f32, terrain.cost(node.block));
        // A node stays dearer than its parent, which keeps flows free of loops.
        let cost = greater(anchor.cost + length * f32::from(ground), parent.cost.next_up());
        *context.budget -= 12;
        if length <= MAX_LINE && cost <= node.cost && terrain.has_line(from, to, ground) {
            let length = anchor.length + length;
            self.nodes[number as usize] = Node { cost, length, anchor: anchor_number, ..node };
        }
    }

    fn expand_portal(&mut self, context: &mut SearchContext, number: u32, target: Coord) {
        self.nodes[number as usize].is_closed = true;
        let Node { block, side, start, .. } = self.nodes[number as usize];
        let tile = tile_of(block).stepped(side.into(), 1);
        let SearchContext { terrain, graph, marcher, budget, .. } = context;
        let portals = *graph.get(terrain, tile, marcher, budget).0;
        let portals = portals.as_slice();
        // An edit may have closed it since it was reached.
        let is_own = |portal: &Portal| (portal.side, portal.start) == (side ^ 2, start);
        let Some(own) = portals.iter().position(is_own) else { return };
        for (other, portal) in portals.iter().enumerate() {
            let SearchContext { terrain, graph, marcher, budget, .. } = context;
            let edge = graph.get(terrain, tile, marcher, budget).1[own * portals.len() + other];
            if edge.cost != f32::INFINITY {
                self.relax(context, (tile, portal), number, [edge.cost, edge.length], target);
            }
        }
    }

    fn relax(
        &mut self,
        context: &mut SearchContext,
        (tile, portal): (Coord, &Portal),
        anchor: u32,
        [cost, length]: [f32; 2],
        target: Coord,
    ) {
        let parent = &self.nodes[anchor as usize];
        let node = Node {
            block: portal.inside(tile, portal.centre),
            side: portal.side,
            start: portal.start,
            is_closed: false,
            goal: parent.goal,
            cost: greater(parent.cost + cost, parent.cost.next_up()),
            length: parent.length + length,
            anchor,
        };
        let number = match self.numbers.get(&key(tile, portal.side, portal.start)) {
            None => self.add(node),
            Some(&number) => {
                let old = &mut self.nodes[number as usize];
                if old.is_closed || old.cost <= node.cost {
                    return;
                }
                *old = node;
                number
            }
        };
        self.enqueue(context, number, target);
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.nodes) + self.numbers.allocation_size() + bytes(&self.open)
    }
}
