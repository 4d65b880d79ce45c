//! Units fire at the nearest enemy in sight, and stop or give chase as their duty says.

use glam::Vec2;
use sectorgrid::{Error, movement::*, prelude::*};

use super::terrain::Tile;
use super::unit::{Duty, FLYER, TANK, Unit};

/// A unit with no target looks again after this many ticks.
const SEARCH_TICKS: u32 = 12;
const GUARD_RANGE: f32 = 12.0;
/// A unit closes to this share of its range.
const CLOSING: f32 = 0.8;
pub const GLOW_TICKS: u32 = 10;

pub struct Shot {
    pub from: Vec2,
    pub to: Vec2,
    pub blast: f32,
    /// In ticks.
    pub age: u32,
}

#[derive(Default)]
pub struct Combat {
    /// The latest, for drawing.
    pub shots: Vec<Shot>,
    pub fallen: Vec<Disc>,
}

pub fn chase(unit: &Unit, target: AgentId) -> Order {
    Order::chase(target, CLOSING * unit.kind.range)
}

fn position(crowd: &Crowd<Unit>, id: AgentId) -> Vec2 {
    crowd.body(id).expect("the dead are buried after everyone has acted").position().into()
}

/// The nearest enemy that a unit sees and may fire at.
fn look(crowd: &Crowd<Unit>, tiles: &Grid<Tile>, id: AgentId, range: f32) -> Option<AgentId> {
    let (unit, from) = (&crowd[id], position(crowd, id));
    let is_target = |other: AgentId| {
        let is_aloft = [unit.kind, crowd[other].kind].contains(&&FLYER);
        !matches!(unit.duty, Duty::Hunt(prey) if prey != other)
            && (is_aloft || tiles.line_of_sight(from, position(crowd, other), Tile::blocks_sight))
    };
    crowd.nearest_where(from, range, unit.prey(), is_target).map(|hit| hit.id)
}

impl Combat {
    pub fn tick(&mut self, crowd: &mut Crowd<Unit>, tiles: &Grid<Tile>) -> Result<(), Error> {
        self.shots.retain_mut(|shot| {
            shot.age += 1;
            shot.age < GLOW_TICKS
        });
        let mut ready = Vec::new();
        for (id, _, unit) in crowd.iter_mut() {
            match unit.wait {
                0 => ready.push(id),
                _ => unit.wait -= 1,
            }
        }
        ready.into_iter().try_for_each(|id| self.act(crowd, tiles, id))?;
        let dead = crowd.iter().filter(|(_, _, unit)| unit.health == 0);
        self.fallen.extend(dead.map(|(_, agent, _)| agent.body().disc()));
        crowd.retain(|_, unit| unit.health > 0);
        Ok(())
    }

    fn act(
        &mut self,
        crowd: &mut Crowd<Unit>,
        tiles: &Grid<Tile>,
        id: AgentId,
    ) -> Result<(), Error> {
        let is_done = match crowd[id].duty {
            Duty::March | Duty::AttackMove => crowd.status(id) != Some(Status::Moving),
            Duty::Hunt(prey) => !crowd.contains(prey),
            Duty::Hold | Duty::Guard(_) => false,
        };
        if is_done {
            crowd[id].duty = Duty::Guard(None);
        }
        let Unit { kind, duty, .. } = crowd[id];
        let may_fire = duty != Duty::March || crowd.is_blocked(id);
        if let Some(target) = may_fire.then(|| look(crowd, tiles, id, kind.range)).flatten() {
            return crowd.pause(id).and_then(|()| self.fire(crowd, id, target));
        }
        (crowd[id].aim, crowd[id].wait) = (None, SEARCH_TICKS);
        crowd.resume(id)?;
        let Duty::Guard(post) = duty else { return Ok(()) };
        match (look(crowd, tiles, id, GUARD_RANGE), post) {
            (Some(intruder), _) => {
                crowd[id].duty = Duty::Guard(post.or(Some(position(crowd, id))));
                crowd.order([id], chase(&crowd[id], intruder))
            }
            (None, Some(post)) => {
                crowd[id].duty = Duty::AttackMove;
                crowd.send([id], post)
            }
            (None, None) => Ok(()),
        }
    }

    fn fire(&mut self, crowd: &mut Crowd<Unit>, id: AgentId, target: AgentId) -> Result<(), Error> {
        let (kind, [from, to]) = (crowd[id].kind, [id, target].map(|id| position(crowd, id)));
        let aim = (to - from).normalize_or(Vec2::X);
        (crowd[id].aim, crowd[id].wait) = (Some(aim), kind.reload);
        let victims = match kind.blast > 0.0 {
            true => crowd.touching(Disc::new(to, kind.blast), crowd[id].prey()).collect(),
            false => vec![target],
        };
        for victim in victims {
            crowd[victim].health = crowd[victim].health.saturating_sub(kind.damage);
        }
        self.shots.push(Shot { from, to, blast: kind.blast, age: 0 });
        // A tank turns only its turret.
        if *kind == TANK { Ok(()) } else { crowd.face(id, aim) }
    }
}
