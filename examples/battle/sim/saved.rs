//! What lasts of a battle from one tick to the next. The rest is made again on loading.

use std::borrow::Cow;

use sectorgrid::{Error, movement::*, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    Army, Battle, Cause, Ordnance, Post, SECTOR_SIZE, Terrain, Threads, Unit, Vip, sight::Squads,
};
use crate::common::random::Random;

/// Format 2. Postcard names no fields, so any change to it or to what it holds is a new format.
#[derive(Serialize, Deserialize)]
pub struct Saved<'a> {
    ticks: u64,
    units: Cow<'a, [Unit]>,
    vips: Cow<'a, PreciseGrid<Vip>>,
    /// Its map has the walls.
    troops: Cow<'a, Crowd<()>>,
    hazards: Cow<'a, HazardGrid<Ordnance>>,
    casualties: [[u32; Cause::ALL.len()]; 2],
    vips_lost: [u32; 2],
    posts: Cow<'a, ZoneGrid<Post, (Army, u32)>>,
    fog: Cow<'a, Fog>,
    captures: [u32; 2],
    objectives: [GoalId; 2],
    dread: Cow<'a, [Grid<InfluenceSector>; 2]>,
    squads: Cow<'a, Grid<Squads>>,
    random: Cow<'a, Random>,
}

impl Battle {
    pub fn to_saved(&self) -> Saved<'_> {
        Saved {
            ticks: self.ticks,
            units: Cow::Borrowed(&self.units),
            vips: Cow::Borrowed(&self.vips),
            troops: Cow::Borrowed(&self.troops),
            hazards: Cow::Borrowed(&self.hazards),
            casualties: self.casualties,
            vips_lost: self.vips_lost,
            posts: Cow::Borrowed(&self.posts),
            fog: Cow::Borrowed(&self.fog),
            captures: self.captures,
            objectives: self.objectives,
            dread: Cow::Borrowed(&self.dread),
            squads: Cow::Borrowed(&self.squads),
            random: Cow::Borrowed(&self.random),
        }
    }

    /// Ends a load. Each layer has checked itself, but only the game knows that they share one map.
    pub(super) fn resume(mut self) -> Result<Option<Self>, Error> {
        self.threads.share(&mut self.troops);
        self.read_positions()?;
        self.upgrade_troops()?;
        self.crowd.recount(self.units.iter().map(|unit| unit.position))?;
        self.armies.recount(super::outnumbering::soldiers(&self.units, &self.vips))?;
        let sectors = Layout::covering(self.terrain.tiles().bounds(), SECTOR_SIZE)?;
        let is_whole = self.dread.iter().all(|dread| dread.layout() == sectors)
            && self.units.iter().all(|unit| self.troops.contains(unit.agent));
        Ok(is_whole.then_some(self))
    }

    /// In an older file nobody blocks, and a VIP who has halted has no order.
    fn upgrade_troops(&mut self) -> Result<(), Error> {
        let units = self.units.iter().map(|unit| (unit.agent, unit.army));
        for (id, army) in units.chain(self.vips.iter().map(|(_, _, vip)| (vip.agent, vip.army))) {
            if self.troops.agent(id).is_some_and(|agent| agent.blocks() == Groups::NONE) {
                self.troops.set_blocks(id, army.enemy().group())?;
                if self.troops.status(id) == Some(Status::Idle) {
                    self.troops.follow([id], self.objectives[army as usize])?;
                }
            }
        }
        Ok(())
    }
}

impl Saved<'_> {
    /// `None` if its parts do not belong together.
    pub fn into_battle(self, threads: Threads) -> Result<Option<Battle>, Error> {
        let terrain = Terrain { walls: self.troops.map().grid().map(|&cost| cost == 0) };
        let battle = Battle {
            ticks: self.ticks,
            units: self.units.into_owned(),
            vips: self.vips.into_owned(),
            troops: self.troops.into_owned(),
            hazards: self.hazards.into_owned(),
            casualties: self.casualties,
            vips_lost: self.vips_lost,
            posts: self.posts.into_owned(),
            fog: self.fog.into_owned(),
            captures: self.captures,
            objectives: self.objectives,
            dread: self.dread.into_owned(),
            squads: self.squads.into_owned(),
            random: self.random.into_owned(),
            ..Battle::new(terrain, 0, threads)?
        };
        battle.resume()
    }
}
