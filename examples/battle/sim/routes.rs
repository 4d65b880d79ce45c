//! How an army finds the enemy through doors and mazes: a flood over a `Grid<u32>` of tiles.

use glam::Vec2;
use sectorgrid::prelude::*;

use super::{Army, Battle, Terrain};

/// A flood visits the whole map, and the enemy does not get far in this many ticks.
const REFRESH_TICKS: u64 = 12;
/// A tile costs 1, and 1 more for each this many units in its sector.
const UNITS_A_TOLL: u32 = 4;
const HIGHEST_TOLL: u32 = 6;
const BUCKETS: usize = HIGHEST_TOLL as usize + 2;
const NO_WAY: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Routes {
    /// From each tile to the nearest goal.
    costs: Grid<u32>,
    /// Tiles to flood from, by cost. Tolls are small, so a ring of buckets does for a heap.
    frontier: [Vec<Coord>; BUCKETS],
}

impl Routes {
    pub fn new(terrain: &Terrain) -> Self {
        Self { costs: Grid::from_fn(*terrain.tiles(), |_| NO_WAY), frontier: Default::default() }
    }

    /// A unit vector towards the nearest goal. `None` on its tile, or if walls cut it off.
    pub fn direction(&self, position: Vec2) -> Option<Vec2> {
        let tiles = self.costs.layout();
        let here = tiles.coord_of(position)?;
        let is_reached = |x, y| self.costs[[x, y]] != NO_WAY;
        let (next, _) = self
            .costs
            .neighbours8(here)
            .filter(|&(_, &cost)| cost < self.costs[here])
            // A diagonal step must not cut a corner.
            .filter(|(next, _)| is_reached(next.x, here.y) && is_reached(here.x, next.y))
            .min_by_key(|&(_, &cost)| cost)?;
        // Aiming at the tile's centre lines a unit up with a door.
        (Vec2::from(tiles.sector_centre(next)) - position).try_normalize()
    }

    fn flood(
        &mut self,
        terrain: &Terrain,
        crowd: &Grid<CrowdSector>,
        goals: impl Iterator<Item = Vec2>,
    ) {
        let tiles = terrain.tiles();
        self.costs.fill(NO_WAY);
        for goal in goals.filter_map(|goal| tiles.coord_of(goal)) {
            self.reach(goal, 0);
        }
        let mut cost = 0;
        while self.frontier.iter().any(|bucket| !bucket.is_empty()) {
            while let Some(tile) = self.frontier[cost as usize % BUCKETS].pop() {
                for next in tile.neighbours4() {
                    if self.costs.get(next) == Some(&NO_WAY) && terrain.is_open(next) {
                        // Crowds cost more, or a whole army would queue for the nearest door.
                        let toll = crowd.count_at(tiles.sector_centre(next)) / UNITS_A_TOLL;
                        self.reach(next, cost + 1 + toll.min(HIGHEST_TOLL));
                    }
                }
            }
            cost += 1;
        }
    }

    fn reach(&mut self, tile: Coord, cost: u32) {
        self.costs[tile] = cost;
        self.frontier[cost as usize % BUCKETS].push(tile);
    }
}

impl Battle {
    pub(super) fn refresh_routes(&mut self) {
        if !self.ticks.is_multiple_of(REFRESH_TICKS) {
            return;
        }
        for army in Army::BOTH {
            let units = self.units.iter().map(|unit| (unit.position, unit.army));
            let vips = self.vips.iter().map(|(_, body, vip)| (body.position().into(), vip.army));
            let enemies = units.chain(vips).filter(|&(_, side)| side != army).map(|(at, _)| at);
            self.routes[army as usize].flood(&self.terrain, &self.crowd, enemies);
        }
    }
}
