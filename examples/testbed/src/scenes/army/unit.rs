//! Soldiers and tanks, and how an army of them is drawn up.

use glam::{Vec2, vec2};
use sectorgrid::{Error, movement::*};

use crate::common::scenes::crowds::stages::block;
use crate::sim::Army;

/// Lengths are in tiles, the speed in tiles a second, and the reload in ticks.
#[derive(PartialEq)]
pub struct Kind {
    pub radius: f32,
    speed: f32,
    pub health: u32,
    pub range: f32,
    pub reload: u32,
    pub damage: u32,
    /// The radius of a shot's blast, or 0.
    pub blast: f32,
}

pub const SOLDIER: Kind =
    Kind { radius: 0.4, speed: 7.0, health: 30, range: 6.0, reload: 40, damage: 4, blast: 0.0 };
pub const TANK: Kind = Kind {
    radius: 1.15,
    speed: 5.5,
    health: 400,
    range: 10.0,
    reload: 100,
    damage: 12,
    blast: 1.2,
};

const UNITS_A_TANK: usize = 40;

pub struct Unit {
    pub kind: &'static Kind,
    pub army: Army,
    pub health: u32,
    /// Ticks until it next looks for a target.
    pub wait: u32,
    pub is_firing: bool,
    /// The way that it last went or fired.
    pub facing: Vec2,
    pub is_selected: bool,
    /// Where the visitor last sent it.
    pub goal: Option<[f32; 2]>,
}

impl Unit {
    pub fn is_tank(&self) -> bool {
        *self.kind == TANK
    }
}

/// A square of soldiers round `centre`, with a line of tanks before it.
pub fn muster(
    crowd: &mut Crowd<Unit>,
    army: Army,
    count: usize,
    centre: Vec2,
) -> Result<(), Error> {
    let facing = if army == Army::Blue { Vec2::X } else { Vec2::NEG_X };
    let tanks = count.div_ceil(UNITS_A_TANK);
    let side = (count - tanks).isqrt() + 1;
    let half = (side - 1) as f32 / 2.0;
    let soldiers = block(Vec2::splat(-half), side, count - tanks).map(|at| (&SOLDIER, at));
    let spacing = 2.0 * TANK.radius + 0.3;
    let rows = ((side as f32 / spacing) as usize).clamp(1, tanks.div_ceil(2).max(5)).min(tanks);
    let corner = vec2(half / spacing + 0.8, (1.0 - rows as f32) / 2.0);
    let tanks = block(corner, rows, tanks).map(|at| (&TANK, at * spacing));
    for (number, (kind, offset)) in (0..).zip(soldiers.chain(tanks)) {
        let agent = Agent::new(centre + facing.rotate(offset), kind.radius, kind.speed);
        let unit = Unit {
            kind,
            army,
            health: kind.health,
            // Spread out, so that they do not all search in one tick.
            wait: number % kind.reload,
            is_firing: false,
            facing,
            is_selected: army == Army::Blue,
            goal: None,
        };
        crowd.insert(agent.in_groups(army.group()), unit)?;
    }
    Ok(())
}
