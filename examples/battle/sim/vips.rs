//! VIPs are few and must be known from tick to tick, so they live in a `PreciseGrid`.

use glam::Vec2;
use sectorgrid::{Error, movement::*, prelude::*};
use serde::{Deserialize, Serialize};

use super::targets::{SIGHT, Target};
use super::{Army, Battle, sight};

/// Slower than its guards, so that they can keep up.
const SPEED: f32 = 0.3;
/// It is shoved about less than a soldier.
const MASS: f32 = 2.0;
/// A VIP follows its army until it sees an enemy this near.
const CAUTION: f32 = 7.0;
/// Guards answer to a VIP within the first distance, and keep within the second.
const CALL: f32 = 12.0;
const LEASH: f32 = 2.0;
/// They look for it once in so many ticks.
const GUARD_TICKS: u64 = 8;
const ARMS_LENGTH: f32 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vip {
    pub army: Army,
    pub health: u32,
    pub(super) agent: AgentId,
}

impl Vip {
    pub const RADIUS: f32 = 0.35;
    pub const HEALTH: u32 = 800;

    pub fn hurt(&mut self, damage: u32) {
        self.health = self.health.saturating_sub(damage);
    }
}

impl Battle {
    pub fn add_vip(&mut self, position: Vec2, army: Army) -> Result<BodyId, Error> {
        let body = Body::new(position, Vip::RADIUS).in_groups(army.group());
        let agent = self.enlist(Agent::new(position, Vip::RADIUS, SPEED).with_mass(MASS), army)?;
        self.vips.insert(body, Vip { army, health: Vip::HEALTH, agent })
    }

    /// An enemy VIP in plain sight is a better target than any soldier who is not at arm's length.
    pub(super) fn single_out_vips(&mut self) {
        for army in Army::BOTH {
            let front = self.front_of(army);
            let eyes = front.iter().map(|&place| self.units[place].position);
            self.vips.nearest_batch(eyes, SIGHT, army.enemy().group(), &mut self.nearest_vips);
            for (&place, hit) in front.iter().zip(&self.nearest_vips) {
                let unit = &mut self.units[place];
                if let Some(hit) = hit
                    && unit.target.is_none_or(|target| target.distance > ARMS_LENGTH)
                    && let Some(vip) = self.vips.body(hit.id)
                    && sight::sees(&self.fog, army, vip.position())
                    && self.terrain.is_clear(unit.position, vip.position())
                {
                    let (position, distance) = (vip.position().into(), hit.distance);
                    unit.target = Some(Target { position, distance, is_exposed: true });
                }
            }
        }
    }

    /// A guard who has lost sight of its VIP marches with the rest, and so takes the same doors.
    pub(super) fn guard_vips(&mut self) -> Result<(), Error> {
        if !self.ticks.is_multiple_of(GUARD_TICKS) {
            return Ok(());
        }
        for guard in self.units.iter().filter(|unit| unit.is_guard && !unit.is_detached) {
            let is_seen = |id| {
                let vip = self.vips.body(id);
                vip.is_some_and(|vip| self.terrain.is_clear(guard.position, vip.position()))
            };
            match self.vips.nearest_where(guard.position, CALL, guard.army.group(), is_seen) {
                Some(hit) => self
                    .troops
                    .order([guard.agent], Order::chase(self.vips[hit.id].agent, LEASH))?,
                None => self.troops.follow([guard.agent], self.objectives[guard.army as usize])?,
            }
        }
        Ok(())
    }

    pub(super) fn command_vips(&mut self) -> Result<(), Error> {
        for (_, body, vip) in self.vips.iter() {
            let here = Vec2::from(body.position());
            let is_seen =
                |id: usize| self.terrain.is_clear(here, self.units[self.front[id]].position);
            match self.horde.nearest_where(here, CAUTION, vip.army.enemy().group(), is_seen) {
                Some(_) => self.troops.pause(vip.agent)?,
                None => self.troops.resume(vip.agent)?,
            }
        }
        Ok(())
    }

    pub(super) fn bury_vips(&mut self) {
        self.vips.retain(|_, vip| {
            if vip.health == 0 {
                self.vips_lost[vip.army as usize] += 1;
                self.troops.remove(vip.agent);
            }
            vip.health > 0
        });
    }
}
