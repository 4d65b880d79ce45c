//! Where units step: along their route, round crowds (`CrowdSector`), and apart from each other.

use glam::{IVec2, Vec2};
use sectorgrid::prelude::*;

use super::{Battle, Unit, routes};

/// Units advance at this share of their speed while they fire.
const FIRING_PACE: f32 = 0.6;
const SIDESTEP_PACE: f32 = 0.6;
const SLIMED_PACE: f32 = 0.4;
const LOOK_AHEAD_TICKS: f32 = 5.0;
const CROWD_LIMIT: u32 = 9;
/// A way round takes several lines of sight to find, so a unit keeps it for this long.
const DETOUR_TICKS: u64 = 4;
const LONGEST_PUSH: f32 = 0.25;
/// Beside a wall, a push is at most this share of the unit's own step.
const WALL_PUSH: f32 = 0.15;
/// Pushes are summed in whole numbers, this many to a tile, so the order of pairs cannot matter.
const PUSH_SCALE: f32 = 1024.0;

impl Battle {
    pub(super) fn follow_routes(&mut self) {
        self.threads.each(&mut self.units, |unit| {
            let is_firing = unit.target.is_some_and(|target| target.is_exposed);
            let speed = if is_firing { Unit::SPEED * FIRING_PACE } else { Unit::SPEED };
            let route = routes::way(&self.routes[unit.army as usize], unit.position);
            // Leaning beside a wall would miss the door.
            let lean = if self.terrain.is_in_the_open(unit.position) { unit.lean } else { 0.0 };
            unit.step =
                route.map_or(Vec2::ZERO, |way| (way + way.perp() * lean).normalize() * speed);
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

    /// Units that stand too close push each other apart.
    pub(super) fn jostle(&mut self) {
        let units = &mut self.units;
        units.iter_mut().for_each(|unit| unit.push = IVec2::ZERO);
        self.horde.for_each_pair(Groups::ALL, Groups::ALL, |a, b| {
            let apart = units[a].position - units[b].position;
            let overlap = apart.normalize_or(Vec2::X) * (2.0 * Unit::ELBOW_ROOM) - apart;
            let push = (overlap * (PUSH_SCALE / 2.0)).as_ivec2();
            units[a].push += push;
            units[b].push -= push;
        });
    }

    pub(super) fn move_units(&mut self) {
        self.threads.each(&mut self.units, |unit| {
            let step = if unit.is_slimed { unit.step * SLIMED_PACE } else { unit.step };
            // Two who reach a door abreast would push each other out of it for ever.
            let is_in_the_open = self.terrain.is_in_the_open(unit.position);
            let longest = if is_in_the_open { LONGEST_PUSH } else { step.length() * WALL_PUSH };
            let push = (unit.push.as_vec2() / PUSH_SCALE).clamp_length_max(longest);
            unit.position = self.terrain.slide(unit.position, step + push, Unit::RADIUS);
        });
    }
}
