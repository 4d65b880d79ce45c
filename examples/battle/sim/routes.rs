//! How an army finds the enemy through doors and mazes: a flood over a `Grid<u32>` of tiles.

use std::collections::VecDeque;

use glam::Vec2;
use sectorgrid::prelude::*;

use super::{Army, Battle, Terrain};

/// A flood visits the whole map, and the enemy does not get far in this many ticks.
const REFRESH_TICKS: u64 = 12;
const NO_WAY: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Routes {
    /// From each tile to the nearest goal.
    steps: Grid<u32>,
    frontier: VecDeque<Coord>,
}

impl Routes {
    pub fn new(terrain: &Terrain) -> Self {
        Self { steps: Grid::from_fn(*terrain.tiles(), |_| NO_WAY), frontier: VecDeque::new() }
    }

    /// A unit vector towards the nearest goal. `None` on its tile, or if walls cut it off.
    pub fn direction(&self, position: Vec2) -> Option<Vec2> {
        let tiles = self.steps.layout();
        let here = tiles.coord_of(position)?;
        let is_reached = |x, y| self.steps[[x, y]] != NO_WAY;
        let (next, _) = self
            .steps
            .neighbours8(here)
            .filter(|&(_, &steps)| steps < self.steps[here])
            // A diagonal step must not cut a corner.
            .filter(|(next, _)| is_reached(next.x, here.y) && is_reached(here.x, next.y))
            .min_by_key(|&(_, &steps)| steps)?;
        // Aiming at the tile's centre lines a unit up with a door.
        (Vec2::from(tiles.sector_centre(next)) - position).try_normalize()
    }

    fn flood(&mut self, terrain: &Terrain, goals: impl Iterator<Item = Vec2>) {
        self.steps.fill(NO_WAY);
        for goal in goals.filter_map(|goal| terrain.tiles().coord_of(goal)) {
            self.reach(goal, 0);
        }
        while let Some(tile) = self.frontier.pop_front() {
            let steps = self.steps[tile] + 1;
            for next in tile.neighbours4().filter(|&next| terrain.is_open(next)) {
                self.reach(next, steps);
            }
        }
    }

    fn reach(&mut self, tile: Coord, steps: u32) {
        if self.steps[tile] == NO_WAY {
            self.steps[tile] = steps;
            self.frontier.push_back(tile);
        }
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
            self.routes[army as usize].flood(&self.terrain, enemies);
        }
    }
}
