//! The fast marching method on one tile.
//!
//! It is Dijkstra's algorithm in which a cell takes its cost from two neighbours at once, by the
//! eikonal equation. So costs grow in circles, and a way may have any direction.

use super::terrain::Terrain;
use crate::grid::Coord;
use crate::movement::nav_grid::{TILE, corner_of_tile};
use crate::support::bits::ones;
use crate::support::float::{greater, lesser};
use glam::{Vec2, Vec4};
use std::hint::select_unpredictable;

/// A tile has a rim of one cell, for the seeds in the tiles beside it.
const ROW: usize = TILE as usize + 2;

/// The next power of two, so that a mask keeps any index in range.
const CELLS: usize = 512;

/// How a cell gets to a seed.
#[derive(Clone, Copy, Default)]
pub(super) struct Way {
    /// What is left to walk, whatever the ground.
    pub length: f32,
    /// A unit vector, or zero at a seed.
    pub direction: Vec2,
    pub seed: u32,
}

pub(super) struct Marcher {
    /// The block of cell 0.
    origin: Coord,
    /// 0 on the rim, and for a wall.
    ground: [f32; CELLS],
    /// Infinite until a cell is final.
    costs: [f32; CELLS],
    tentative: [f32; CELLS],
    ways: [Way; CELLS],
    is_seed: [bool; CELLS],
    front: Front,
}

/// The cells that have a tentative cost. They are a few dozen, so a scan for the least is quicker
/// than a heap, whose branches cannot be predicted.
struct Front {
    /// A cost, whose lowest bits are given over to the cell. Those after `len` are infinite.
    keys: [f32; CELLS],
    len: usize,
    /// By cell, the place of its key.
    places: [u16; CELLS],
}

impl Front {
    /// Raises a key's exponent, since some processors treat the smallest floats as zero.
    const BIAS: u32 = 1 << 23;

    #[inline(always)]
    fn set(&mut self, cell: usize, cost: f32, is_new: bool) {
        let place = select_unpredictable(is_new, self.len, self.places[cell].into()) % CELLS;
        let bits = (cost.to_bits() & !(CELLS as u32 - 1) | cell as u32) + Self::BIAS;
        (self.keys[place], self.places[cell]) = (f32::from_bits(bits), place as u16);
        self.len += usize::from(is_new);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        let last = self.len.checked_sub(1)?;
        let sixteens = self.keys.as_chunks::<16>().0[..=last / 16].iter();
        let least = sixteens.fold(Vec4::INFINITY, |least, keys| {
            let [a, b, c, d] = [0, 4, 8, 12].map(|at| Vec4::from_slice(&keys[at..]));
            a.min(b).min(c.min(d)).min(least)
        });
        let cell_of = |key: f32| key.to_bits() as usize % CELLS;
        let (cell, moved) = (cell_of(least.min_element()), self.keys[last]);
        let place = self.places[cell];
        (self.keys[usize::from(place)], self.places[cell_of(moved)]) = (moved, place);
        (self.keys[last], self.len) = (f32::INFINITY, last);
        Some(cell)
    }
}

impl Default for Marcher {
    fn default() -> Self {
        Self {
            origin: Coord::default(),
            ground: [0.0; CELLS],
            costs: [f32::INFINITY; CELLS],
            tentative: [f32::INFINITY; CELLS],
            ways: [Way::default(); CELLS],
            is_seed: [false; CELLS],
            front: Front { keys: [f32::INFINITY; CELLS], len: 0, places: [0; CELLS] },
        }
    }
}

impl Marcher {
    /// Reads a tile's ground, which serves for any number of marches.
    pub fn load(&mut self, terrain: &Terrain, tile: Coord) {
        let corner = corner_of_tile(tile);
        self.origin = Coord::new(corner.x - 1, corner.y - 1);
        for y in corner.y..corner.y + TILE {
            for x in corner.x..corner.x + TILE {
                let block = Coord::new(x, y);
                self.ground[self.cell(block)] = terrain.cost(block).into();
            }
        }
    }

    #[inline(always)]
    fn cell(&self, block: Coord) -> usize {
        ((block.y - self.origin.y) * ROW as i32 + block.x - self.origin.x) as usize % CELLS
    }

    /// Forgets the last march and its seeds.
    pub fn reset(&mut self) {
        self.costs.fill(f32::INFINITY);
        self.tentative.fill(f32::INFINITY);
        self.is_seed.fill(false);
    }

    /// The block is in the tile or on its rim, and the cost is not negative.
    pub fn add_seed(&mut self, block: Coord, cost: f32, length: f32, seed: u32) {
        let cell = self.cell(block);
        if cost < self.tentative[cell] {
            self.offer(cell, cost);
            (self.ways[cell], self.is_seed[cell]) =
                (Way { length, direction: Vec2::ZERO, seed }, true);
        }
    }

    #[inline(always)]
    fn offer(&mut self, cell: usize, cost: f32) {
        let old = self.tentative[cell];
        self.tentative[cell] = lesser(cost, old);
        self.front.set(cell, self.tentative[cell], old == f32::INFINITY);
    }

    /// Returns how many cells it reached.
    pub fn march(&mut self) -> u32 {
        let mut reached = 0;
        while let Some(cell) = self.front.pop() {
            (self.costs[cell], reached) = (self.tentative[cell], reached + 1);
            let beside = [1, ROW, CELLS - 1, CELLS - ROW].map(|step| (cell + step) % CELLS);
            let is_open =
                |next: usize| (self.ground[next] != 0.0) & (self.costs[next] == f32::INFINITY);
            let open = (0..4).fold(0, |open, way| open | u64::from(is_open(beside[way])) << way);
            for next in ones(open).map(|way| beside[way % 4]) {
                self.offer(next, self.solve_eikonal(next));
            }
            if !self.is_seed[cell] {
                self.ways[cell] = self.way_from(cell);
            }
        }
        reached
    }

    /// The cheaper neighbour along an axis, and the sign of the step to it.
    #[inline(always)]
    fn upwind(&self, cell: usize, stride: usize) -> (usize, f32) {
        let (low, high) = ((cell + CELLS - stride) % CELLS, (cell + stride) % CELLS);
        select_unpredictable(self.costs[low] <= self.costs[high], (low, -1.0), (high, 1.0))
    }

    #[inline(always)]
    fn solve_eikonal(&self, cell: usize) -> f32 {
        let least = |stride: usize| {
            lesser(self.costs[(cell + CELLS - stride) % CELLS], self.costs[(cell + stride) % CELLS])
        };
        let (a, b, ground) = (least(1), least(ROW), self.ground[cell]);
        // At this difference the answer is that of a step from the cheaper one alone.
        let difference = lesser((a - b).abs(), ground);
        lesser(a, b) + 0.5 * (difference + (2.0 * ground * ground - difference * difference).sqrt())
    }

    #[inline(always)]
    fn way_from(&self, cell: usize) -> Way {
        let [(x, x_sign), (y, y_sign)] = [self.upwind(cell, 1), self.upwind(cell, ROW)];
        let fall = |to: usize| greater(self.costs[cell] - self.costs[to], 0.0);
        let (along_x, along_y, is_level) = (fall(x), fall(y), self.costs[x] <= self.costs[y]);
        let main = self.ways[select_unpredictable(is_level, x, y)];
        // Far from the seeds, rounding may leave no slope.
        let slope = Vec2::new(along_x, along_y).try_normalize();
        let share = slope.unwrap_or(if is_level { Vec2::X } else { Vec2::Y });
        let lengths = Vec2::new(self.ways[x].length, self.ways[y].length);
        Way {
            length: (share.dot(lengths) + 1.0) / (share.x + share.y),
            direction: share * Vec2::new(x_sign, y_sign),
            seed: main.seed,
        }
    }

    /// The cost and the way of a block of the tile, if the march reached it.
    #[inline(always)]
    pub fn get(&self, block: Coord) -> Option<(f32, Way)> {
        let cell = self.cell(block);
        (self.costs[cell] != f32::INFINITY).then_some((self.costs[cell], self.ways[cell]))
    }
}
