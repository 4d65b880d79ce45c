//! Where units want to step: along their route, and round crowds (`CrowdSector`).

use glam::Vec2;

use super::{Battle, Unit, routes};
use crate::common::random::Random;

/// Units advance at this share of their speed while they fire.
const FIRING_PACE: f32 = 0.6;
const SIDESTEP_PACE: f32 = 0.6;
const LOOK_AHEAD_TICKS: f32 = 5.0;
const CROWD_LIMIT: u32 = 9;
/// A way round takes several lines of sight to find, so a unit keeps it for this long.
const DETOUR_TICKS: u64 = 4;
/// A unit is stuck if it makes less than this share of the step that it wants.
const LEAST_HEADWAY: f32 = 0.05;
const SHUFFLE_TICKS: u64 = 2;

impl Battle {
    pub(super) fn follow_routes(&mut self) {
        self.threads.each(&mut self.units, |unit| {
            let is_firing = unit.target.is_some_and(|target| target.is_exposed);
            let speed = if is_firing { Unit::SPEED * FIRING_PACE } else { Unit::SPEED };
            let route = routes::way(&self.routes[unit.army as usize], unit.position);
            let heading = route.map_or(Vec2::ZERO, |way| {
                if self.terrain.is_in_the_open(unit.position) {
                    way + way.perp() * unit.lean
                } else {
                    // Beside a wall it makes for the middle of the next tile, or it would miss
                    // doors.
                    way + (unit.position.floor() + 0.5 - unit.position)
                }
            });
            unit.step = heading.normalize_or_zero() * speed;
        });
    }

    /// Two who reach a door abreast would wedge each other in it for ever, and those behind would
    /// crush them. So whoever is getting nowhere shuffles about.
    pub(super) fn give_way(&mut self) {
        self.threads.each(&mut self.units, |unit| {
            let Some(mover) = self.solids.mover(unit.solid) else { return };
            let headway = Vec2::from(mover.velocity()).dot(unit.step);
            if headway < LEAST_HEADWAY * unit.step.length_squared() {
                // Dice of its own, so that the order of units cannot matter.
                let turn = (self.ticks + u64::from(unit.number)) / SHUFFLE_TICKS;
                let mut dice = Random::new(turn << 32 | u64::from(unit.number));
                unit.step = Vec2::from(dice.direction()) * unit.step.length();
            }
        });
    }

    pub(super) fn avoid_crowds(&mut self) {
        let sectors = self.crowd.layout();
        self.threads.each(&mut self.units, |unit| {
            let (here, soon) = (unit.position, unit.position + unit.step * LOOK_AHEAD_TICKS);
            if !self.crowd.look_ahead(here, soon, CROWD_LIMIT).must_wait {
                unit.detour = Vec2::ZERO;
                return;
            }
            if (self.ticks + u64::from(unit.number)).is_multiple_of(DETOUR_TICKS) {
                let is_open = |sector| self.terrain.is_clear(here, sectors.sector_centre(sector));
                let way = self.crowd.less_crowded_way_where(here, soon, CROWD_LIMIT, is_open);
                unit.detour = way.map_or(Vec2::ZERO, Vec2::from);
            }
            unit.step = unit.detour * unit.step.length() * SIDESTEP_PACE;
        });
    }
}
