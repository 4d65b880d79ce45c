//! How an army finds its way through doors and mazes: a `FlowField` to all that it wants to reach.
//!
//! A `Grid<InfluenceSector>` remembers where its units fell, so that it tries another door.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};

use super::{Army, Battle, sight};

/// A field covers the whole map, and the enemy does not get far in this many ticks.
const REFRESH_TICKS: u64 = 12;
/// A tile costs 1, and 1 more for each this many units in its sector, and for each this much dread.
const UNITS_A_TOLL: u32 = 4;
const DREAD_A_TOLL: i64 = 400;
const HIGHEST_TOLL: i64 = 6;
const DREAD_OF_A_DEATH: i32 = 100;
const DREAD_RANGE: f32 = 10.0;
/// The share of dread that outlasts a refresh.
const DREAD_KEPT: f32 = 0.8;

impl Battle {
    pub(super) fn refresh_routes(&mut self) -> Result<(), Error> {
        if !self.ticks.is_multiple_of(REFRESH_TICKS) {
            return Ok(());
        }
        let tiles_a_sector = self.sector_size() as i32;
        for army in Army::BOTH {
            let everyone = sight::everyone(&self.units, &self.vips);
            let enemies = everyone.filter(|&(_, side)| side != army).map(|(at, _)| at);
            let seen = enemies.clone().filter(|&at| sight::sees(&self.fog, army, at));
            let posts = self.posts.iter().filter(|(_, _, post)| post.holder != Some(army));
            let known = seen.chain(posts.map(|(_, zone, _)| zone.shape().centre().into()));
            // With nobody in sight and nothing to take, it is told where the last enemies hide.
            let is_idle = known.clone().next().is_none();
            let goals = known.chain(enemies.take_while(|_| is_idle));

            self.routes[army as usize].rebuild(goals, |tile| {
                let sector = [tile.x, tile.y].map(|at| at / tiles_a_sector);
                // Crowds cost more, or a whole army would queue for the nearest door.
                let toll = i64::from(self.crowd[sector].count() / UNITS_A_TOLL)
                    + self.dread[army as usize][sector].influence() / DREAD_A_TOLL;
                if self.terrain.is_open(tile) { 1 + toll.min(HIGHEST_TOLL) as u8 } else { 0 }
            })?;
        }
        Ok(())
    }

    pub(super) fn mourn_the_fallen(&mut self) -> Result<(), Error> {
        if self.ticks.is_multiple_of(REFRESH_TICKS) {
            self.dread.iter_mut().try_for_each(|dread| dread.decay(DREAD_KEPT))?;
        }
        self.fallen.iter().try_for_each(|unit| {
            let death = Source::new(unit.position, DREAD_OF_A_DEATH, DREAD_RANGE);
            self.dread[unit.army as usize].spread(death)
        })
    }
}

/// A unit vector along a route. `None` at its end, or if walls cut it off.
pub fn way(routes: &FlowField, position: Vec2) -> Option<Vec2> {
    routes.direction_at(position).map(Vec2::from).filter(|&way| way != Vec2::ZERO)
}
