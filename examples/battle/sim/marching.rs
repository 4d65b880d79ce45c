//! Units and VIPs are agents in a `Crowd`. The game says where to and how fast, and it moves them.
//! Each blocks the enemy, so a few can hold a door.

use glam::Vec2;
use sectorgrid::{Error, movement::*};

use super::{Army, Battle, Unit};

/// Units go at these shares of their speed while they fire, and in slime.
const FIRING_PACE: f32 = 0.6;
const SLIMED_PACE: f32 = 0.4;

impl Battle {
    pub fn add_unit(&mut self, unit: Unit) -> Result<(), Error> {
        self.add_moving_unit(unit, Vec2::ZERO)
    }

    pub(super) fn add_moving_unit(&mut self, unit: Unit, velocity: Vec2) -> Result<(), Error> {
        let agent = Agent::new(unit.position, Unit::RADIUS, unit.pace).with_mass(Unit::MASS);
        let agent = self.enlist(agent.with_velocity(velocity), unit.army)?;
        self.units.push(Unit { agent, ..unit });
        Ok(())
    }

    pub(super) fn enlist(&mut self, agent: Agent, army: Army) -> Result<AgentId, Error> {
        let id =
            self.troops.insert(agent.in_groups(army.group()).blocking(army.enemy().group()), ())?;
        self.troops.follow([id], self.objectives[army as usize]).map(|()| id)
    }

    pub(super) fn command_units(&mut self) -> Result<(), Error> {
        for &place in &self.front {
            let unit = &mut self.units[place];
            let (target, is_slimed) = (unit.target.take(), std::mem::take(&mut unit.is_slimed));
            let is_firing = unit.dash.is_none() && target.is_some_and(|own| own.is_exposed);
            let pace = Unit::SPEED
                * if is_firing { FIRING_PACE } else { 1.0 }
                * if is_slimed { SLIMED_PACE } else { 1.0 };
            if pace != std::mem::replace(&mut unit.pace, pace) {
                self.troops.set_speed(unit.agent, pace)?;
            }
            let was_detached = std::mem::replace(&mut unit.is_detached, unit.dash.is_some());
            if let Some(dash) = unit.dash.take() {
                self.troops.steer(unit.agent, dash)?;
            } else if was_detached {
                self.troops.follow([unit.agent], self.objectives[unit.army as usize])?;
            }
        }
        Ok(())
    }

    pub(super) fn read_positions(&mut self) -> Result<(), Error> {
        let position = |agent| self.troops.body(agent).map(|body| Vec2::from(body.position()));
        self.threads.each(&mut self.units, |unit| {
            unit.position = position(unit.agent).unwrap_or(unit.position)
        });
        // `move_to` cannot be called while the grid is being iterated.
        self.vip_moves.clear();
        self.vip_moves
            .extend(self.vips.iter().filter_map(|(id, _, vip)| Some((id, position(vip.agent)?))));
        self.vip_moves.iter().try_for_each(|&(id, position)| self.vips.move_to(id, position))
    }
}
