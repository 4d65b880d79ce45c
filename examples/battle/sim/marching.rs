//! Where units step: towards the enemy, round crowds (`CrowdSector`), and apart from each other.

use glam::{IVec2, Vec2};
use sectorgrid::{Error, prelude::*};

use super::{Battle, Unit};

/// Units advance at this share of their speed while they fire.
const FIRING_PACE: f32 = 0.35;
const SIDESTEP_PACE: f32 = 0.6;
const SLIMED_PACE: f32 = 0.4;
/// Without it, all who follow one route would walk in single file.
const WOBBLE: f32 = 0.4;
const LOOK_AHEAD_TICKS: f32 = 5.0;
const CROWD_LIMIT: u32 = 9;
const LONGEST_PUSH: f32 = 0.2;
/// Pushes are summed in whole numbers, this many to a tile, so the order of pairs cannot matter.
const PUSH_SCALE: f32 = 1024.0;

impl Battle {
    pub(super) fn head_for_the_enemy(&mut self) {
        for unit in &mut self.units {
            let is_firing = unit.target.is_some_and(|target| target.is_visible);
            let speed = if is_firing { Unit::SPEED * FIRING_PACE } else { Unit::SPEED };
            let route = self.routes[unit.army as usize].direction(unit.position);
            unit.step = route.map_or(Vec2::ZERO, |way| {
                (way + way.perp() * self.random.between(-WOBBLE, WOBBLE)) * speed
            });
        }
    }

    pub(super) fn avoid_crowds(&mut self) -> Result<(), Error> {
        self.crowd.recount(self.units.iter().map(|unit| unit.position))?;
        let sectors = self.crowd.layout();
        for unit in &mut self.units {
            let (here, soon) = (unit.position, unit.position + unit.step * LOOK_AHEAD_TICKS);
            if self.crowd.look_ahead(here, soon, CROWD_LIMIT).must_wait {
                let is_open = |sector| self.terrain.is_clear(here, sectors.sector_centre(sector));
                let way = self.crowd.less_crowded_way_where(here, soon, CROWD_LIMIT, is_open);
                unit.step = way.map_or(Vec2::ZERO, Vec2::from) * unit.step.length() * SIDESTEP_PACE;
            }
        }
        Ok(())
    }

    /// Units that overlap push each other apart.
    pub(super) fn jostle(&mut self) {
        let units = &mut self.units;
        units.iter_mut().for_each(|unit| unit.push = IVec2::ZERO);
        self.horde.for_each_pair(Groups::ALL, Groups::ALL, |a, b| {
            let apart = units[a].position - units[b].position;
            let overlap = apart.normalize_or(Vec2::X) * (2.0 * Unit::RADIUS) - apart;
            let push = (overlap * (PUSH_SCALE / 2.0)).as_ivec2();
            units[a].push += push;
            units[b].push -= push;
        });
    }

    pub(super) fn move_units(&mut self) {
        for unit in &mut self.units {
            let pace = if unit.is_slimed { SLIMED_PACE } else { 1.0 };
            let push = (unit.push.as_vec2() / PUSH_SCALE).clamp_length_max(LONGEST_PUSH);
            unit.position =
                self.terrain.slide(unit.position, unit.step * pace + push, Unit::RADIUS);
        }
    }
}
