//! The `pathfinding` crate's A* on a grid, set up to be as quick as it can be.

use pathfinding::prelude::astar;
use sectorgrid::prelude::*;

/// Half a step. Its costs must be `Ord`, and whole numbers are its quickest.
const HALF_STRAIGHT: u32 = 5741;
const HALF_DIAGONAL: u32 = 8119;

/// A power of two, so that a node's column and row take no division.
const STRIDE: i32 = 1024;

/// Nodes are numbers in a map with a rim of walls.
#[derive(Clone)]
pub struct AStar {
    costs: Vec<u8>,
}

fn node(at: Coord) -> i32 {
    (at.y + 1) * STRIDE + at.x + 1
}

impl AStar {
    pub fn new(costs: &Grid<u8>) -> Self {
        let mut map =
            Self { costs: vec![0; (STRIDE * (costs.layout().rows() as i32 + 2)) as usize] };
        costs.iter().for_each(|(at, &cost)| map.set_cost(at, cost));
        map
    }

    pub fn set_cost(&mut self, at: Coord, cost: u8) {
        self.costs[node(at) as usize] = cost;
    }

    /// The cheapest ground of every scene costs 1.
    pub fn find(&self, [start, goal]: [Coord; 2]) -> Option<f32> {
        let (cost, goal) = (|node: i32| u32::from(self.costs[node as usize]), node(goal));
        let successors = |&from: &i32| {
            let (mut next, mut len) = ([(0, 0); 8], 0);
            for (step, turn) in [(1, STRIDE), (STRIDE, -1), (-1, -STRIDE), (-STRIDE, 1)] {
                let (side, corner) = (from + step, from + step + turn);
                if cost(side) > 0 {
                    (next[len], len) = ((side, HALF_STRAIGHT * (cost(from) + cost(side))), len + 1);
                    if cost(from + turn) > 0 && cost(corner) > 0 {
                        (next[len], len) =
                            ((corner, HALF_DIAGONAL * (cost(from) + cost(corner))), len + 1);
                    }
                }
            }
            next.into_iter().take(len)
        };
        let octile = |&from: &i32| {
            let (dx, dy) = (
                (from & (STRIDE - 1)).abs_diff(goal & (STRIDE - 1)),
                (from >> 10).abs_diff(goal >> 10),
            );
            2 * (HALF_STRAIGHT * dx.max(dy) + (HALF_DIAGONAL - HALF_STRAIGHT) * dx.min(dy))
        };
        let (_, total) = astar(&node(start), successors, octile, |&at| at == goal)?;
        Some((f64::from(total) / f64::from(2 * HALF_STRAIGHT)) as f32)
    }
}
