//! Units fire at the nearest enemy in sight, and red chases whoever comes near.

use std::collections::BTreeSet;

use glam::Vec2;
use sectorgrid::{Error, movement::*, prelude::*};

use super::terrain::Tile;
use super::unit::Unit;
use crate::sim::Army;

/// A unit with no target looks again after this many ticks.
const SEARCH_TICKS: u32 = 12;
const CHASE_TICKS: u32 = 30;
const CHASE_RANGE: f32 = 12.0;
pub const GLOW_TICKS: u32 = 10;

pub struct Shot {
    pub from: Vec2,
    pub to: Vec2,
    pub blast: f32,
    /// In ticks.
    pub age: u32,
}

pub struct Combat {
    /// The latest, for drawing.
    pub shots: Vec<Shot>,
    pub fallen: Vec<Disc>,
    /// The blue units that red is after.
    intruders: GoalId,
    ticks: u32,
}

impl Combat {
    pub fn new(crowd: &mut Crowd<Unit>) -> Result<Self, Error> {
        let intruders = crowd.insert_goal([Vec2::ZERO])?;
        Ok(Self { shots: Vec::new(), fallen: Vec::new(), intruders, ticks: 0 })
    }

    pub fn tick(&mut self, crowd: &mut Crowd<Unit>, tiles: &Grid<Tile>) -> Result<(), Error> {
        self.shots.retain_mut(|shot| {
            shot.age += 1;
            shot.age < GLOW_TICKS
        });
        let mut ready = Vec::new();
        for (id, agent, unit) in crowd.iter_mut() {
            let velocity = Vec2::from(agent.velocity());
            if !unit.is_firing && velocity.length() > 0.3 * agent.speed() {
                unit.facing = (unit.facing + 0.03 * velocity).normalize_or(unit.facing);
            }
            match unit.wait {
                0 => ready.push((id, Vec2::from(agent.position()))),
                _ => unit.wait -= 1,
            }
        }
        ready.into_iter().for_each(|(id, position)| self.fire(crowd, tiles, id, position));
        self.bury(crowd);
        self.ticks += 1;
        if self.ticks.is_multiple_of(CHASE_TICKS) { self.chase(crowd) } else { Ok(()) }
    }

    fn fire(&mut self, crowd: &mut Crowd<Unit>, tiles: &Grid<Tile>, id: AgentId, from: Vec2) {
        let (kind, enemies) = (crowd[id].kind, crowd[id].army.enemy().group());
        let place = |id| crowd.body(id).map(|body| Vec2::from(body.position()));
        let is_seen =
            |id| place(id).is_some_and(|to| tiles.line_of_sight(from, to, Tile::blocks_sight));
        let target =
            crowd.nearest_where(from, kind.range, enemies, is_seen).and_then(|hit| place(hit.id));

        let unit = &mut crowd[id];
        unit.is_firing = target.is_some();
        unit.wait = if unit.is_firing { kind.reload } else { SEARCH_TICKS };
        let Some(to) = target else { return };
        unit.facing = (to - from).normalize_or(unit.facing);
        for victim in Vec::from_iter(crowd.touching(Disc::new(to, kind.blast), enemies)) {
            crowd[victim].health = crowd[victim].health.saturating_sub(kind.damage);
        }
        self.shots.push(Shot { from, to, blast: kind.blast, age: 0 });
    }

    fn bury(&mut self, crowd: &mut Crowd<Unit>) {
        let dead = crowd.iter().filter(|(_, _, unit)| unit.health == 0);
        for (id, disc) in Vec::from_iter(dead.map(|(id, agent, _)| (id, agent.body().disc()))) {
            crowd.remove(id);
            self.fallen.push(disc);
        }
    }

    fn chase(&mut self, crowd: &mut Crowd<Unit>) -> Result<(), Error> {
        let (mut standing, mut chasers, mut tiles) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (id, agent, unit) in crowd.iter().filter(|(_, _, unit)| unit.army == Army::Red) {
            let near = crowd.nearest(agent.position(), CHASE_RANGE, Army::Blue.group());
            match near.and_then(|hit| crowd.body(hit.id)) {
                Some(intruder) if !unit.is_firing => {
                    chasers.push(id);
                    tiles.insert(intruder.position().map(|along| along as u32));
                }
                _ => standing.push(id),
            }
        }
        standing.into_iter().try_for_each(|id| crowd.stop(id))?;
        if chasers.is_empty() {
            return Ok(());
        }
        let points = tiles.into_iter().map(|tile| tile.map(|along| along as f32 + 0.5));
        crowd.move_goal(self.intruders, points)?;
        crowd.follow(chasers, self.intruders)
    }
}
