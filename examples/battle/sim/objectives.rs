//! What an army makes for: one goal of the `Crowd`, which is the nearest of many points.
//!
//! A `Grid<InfluenceSector>` remembers where its units fell, so that it attacks somewhere else.

use glam::Vec2;
use sectorgrid::{Area, Error, prelude::*};

use super::{Army, Battle, sight};

/// The enemy does not get far in this many ticks.
const REFRESH_TICKS: u64 = 12;
/// A goal may have no more points than this.
const MOST_POINTS: usize = 60_000;
const DREAD_OF_A_DEATH: i32 = 100;
const DREAD_RANGE: f32 = 10.0;
/// The share of dread that outlasts a refresh.
const DREAD_KEPT: f32 = 0.8;
/// An army shuns a place with more dread than this, while it knows of another.
const DREAD_BORNE: i64 = 2400;

impl Battle {
    pub(super) fn refresh_objectives(&mut self) -> Result<(), Error> {
        if !self.ticks.is_multiple_of(REFRESH_TICKS) {
            return Ok(());
        }
        Army::BOTH.into_iter().try_for_each(|army| self.choose_objectives(army))
    }

    pub(super) fn choose_objectives(&mut self, army: Army) -> Result<(), Error> {
        // One enemy stands for all in its sector.
        let mut is_listed = Grid::<bool>::new(self.crowd.layout());
        let mut is_first =
            |at| is_listed.sector_at_mut(at).is_some_and(|own| !std::mem::replace(own, true));
        let everyone = sight::everyone(&self.units, &self.vips);
        let enemies = everyone.filter(|&(_, side)| side != army).map(|(at, _)| at);
        let seen = enemies.clone().filter(|&at| sight::sees(&self.fog, army, at) && is_first(at));
        let posts = self.posts.iter().filter(|(_, _, post)| post.holder != Some(army));
        let mut points: Vec<Vec2> =
            posts.map(|(_, zone, _)| zone.area().centre().into()).chain(seen).collect();
        if points.is_empty() {
            // With nobody in sight and nothing to take, it is told where the last enemies hide.
            points.extend(enemies.filter(|&at| is_first(at)));
        }
        let dread = &self.dread[army as usize];
        let is_borne =
            |at: &Vec2| dread.sector_at(*at).is_some_and(|own| own.influence() <= DREAD_BORNE);
        if points.iter().any(is_borne) {
            points.retain(is_borne);
        }
        points.truncate(MOST_POINTS);
        if points.is_empty() {
            Ok(())
        } else {
            self.troops.move_goal(self.objectives[army as usize], points)
        }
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
