//! Soldiers, tanks and flyers, and how an army of them is drawn up.

use glam::{Vec2, vec2};
use sectorgrid::{Error, movement::*, prelude::*};

use super::terrain::Classes;
use crate::common::scenes::crowds::stages::block;
use crate::sim::Army;

/// Lengths are in tiles, the speed in tiles a second, and the reload in ticks.
#[derive(PartialEq)]
pub struct Kind {
    pub radius: f32,
    speed: f32,
    /// In radians a second.
    turn_rate: Option<f32>,
    pub health: u32,
    pub range: f32,
    pub reload: u32,
    pub damage: u32,
    /// The radius of a shot's blast, or 0.
    pub blast: f32,
}

pub const SOLDIER: Kind = Kind {
    radius: 0.4,
    speed: 7.0,
    turn_rate: None,
    health: 30,
    range: 6.0,
    reload: 40,
    damage: 4,
    blast: 0.0,
};
pub const TANK: Kind = Kind {
    radius: 1.15,
    speed: 5.5,
    turn_rate: Some(4.0),
    health: 400,
    range: 10.0,
    reload: 100,
    damage: 12,
    blast: 1.2,
};
pub const FLYER: Kind = Kind {
    radius: 0.8,
    speed: 10.0,
    turn_rate: Some(6.0),
    health: 120,
    range: 5.0,
    reload: 15,
    damage: 3,
    blast: 0.0,
};

const UNITS_A_TANK: usize = 40;
const UNITS_A_FLYER: usize = 50;

/// What a unit does about the enemies that it meets.
#[derive(Clone, Copy, PartialEq)]
pub enum Duty {
    /// It fires only if they shut its way.
    March,
    /// It pauses to fire.
    AttackMove,
    /// It fires at this one alone.
    Hunt(AgentId),
    Hold,
    /// It goes after those that it sees, and then back to the post that it left.
    Guard(Option<Vec2>),
}

pub struct Unit {
    pub kind: &'static Kind,
    pub army: Army,
    pub duty: Duty,
    pub health: u32,
    /// Ticks until it next looks for a target.
    pub wait: u32,
    /// The way that it fires, while it has a target.
    pub aim: Option<Vec2>,
    pub is_selected: bool,
}

/// The group of an army's walkers.
pub fn on_ground(army: Army) -> Groups {
    Groups::bit(army as u32)
}

pub fn in_air(army: Army) -> Groups {
    Groups::bit(2 + army as u32)
}

pub fn all_of(army: Army) -> Groups {
    on_ground(army) | in_air(army)
}

impl Unit {
    /// A shell cannot hit a flyer.
    pub fn prey(&self) -> Groups {
        if *self.kind == TANK { on_ground(self.army.enemy()) } else { all_of(self.army.enemy()) }
    }
}

fn agent(kind: &Kind, army: Army, position: Vec2, classes: &Classes) -> Agent {
    let agent = Agent::new(position, kind.radius, kind.speed);
    let agent = kind.turn_rate.into_iter().fold(agent, Agent::with_turn_rate);
    let enemies = on_ground(army.enemy());
    match *kind == FLYER {
        true => agent
            .in_class(classes.flyers)
            .in_groups(in_air(army))
            .passing_through(on_ground(army) | enemies),
        false => agent
            .in_class(classes.walkers[army as usize])
            .in_groups(on_ground(army))
            .blocking(enemies),
    }
}

/// A square of soldiers round `centre`, with tanks before it and flyers behind.
pub fn muster(
    crowd: &mut Crowd<Unit>,
    classes: &Classes,
    army: Army,
    count: usize,
    centre: Vec2,
) -> Result<(), Error> {
    let facing = if army == Army::Blue { Vec2::X } else { Vec2::NEG_X };
    let (tanks, flyers) = (count.div_ceil(UNITS_A_TANK), count.div_ceil(UNITS_A_FLYER));
    let soldiers = count - tanks - flyers;
    let side = soldiers.isqrt() + 1;
    let half = (side - 1) as f32 / 2.0;
    let soldiers = block(Vec2::splat(-half), side, soldiers).map(|at| (&SOLDIER, at));
    let ranks = |kind: &'static Kind, count: usize, ahead: f32| {
        let spacing = 2.0 * kind.radius + 0.3;
        let rows = ((side as f32 / spacing) as usize).clamp(1, count.div_ceil(2).max(5)).min(count);
        let corner = vec2(half / spacing + 0.8, (1.0 - rows as f32) / 2.0);
        block(corner, rows, count).map(move |at| (kind, at * spacing * vec2(ahead, 1.0)))
    };
    let everyone = soldiers.chain(ranks(&TANK, tanks, 1.0)).chain(ranks(&FLYER, flyers, -1.0));
    for (number, (kind, offset)) in (0..).zip(everyone) {
        let unit = Unit {
            kind,
            army,
            duty: Duty::Guard(None),
            health: kind.health,
            // Spread out, so that they do not all search in one tick.
            wait: number % kind.reload,
            aim: None,
            is_selected: army == Army::Blue,
        };
        crowd.insert(
            agent(kind, army, centre + facing.rotate(offset), classes).with_facing(facing),
            unit,
        )?;
    }
    Ok(())
}
