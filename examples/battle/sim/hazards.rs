//! Bombs and slime, in a `HazardGrid`.

use glam::Vec2;
use sectorgrid::{Area, Error, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Army, Battle, Cause, Terrain, Unit};

/// Chances are for each tick in which a unit has a target.
const BOMB_CHANCE: f32 = 0.002;
/// So many in a sector draw twice the bombs.
const TEMPTING_CROWD: u32 = 16;
const BOMB_RADIUS: f32 = 3.0;
const BOMB_FUSE: u32 = 6;
const BOMB_DAMAGE: u32 = 70;
const SLIME_CHANCE: f32 = 0.0005;
const SLIME_RADIUS: f32 = 2.2;
const SLIME_TICKS: u32 = 45;
const SLIME_DAMAGE: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ordnance {
    /// Hurts friend and foe.
    Bomb,
    /// Burns and slows the enemies of the army that threw it.
    Slime(Army),
}

impl Battle {
    pub(super) fn throw_ordnance(&mut self) -> Result<(), Error> {
        for unit in self.front.iter().map(|&place| &self.units[place]) {
            let Some(target) = unit.target else { continue };
            let is_tempting = self.crowd.count_at(target.position) >= TEMPTING_CROWD;
            let chance = if is_tempting { 2.0 * BOMB_CHANCE } else { BOMB_CHANCE };
            if target.distance > BOMB_RADIUS && self.random.chance(chance) {
                let blast = Disc::new(target.position, BOMB_RADIUS);
                self.hazards.add(Hazard::bomb(blast, BOMB_FUSE), Ordnance::Bomb)?;
            } else if self.random.chance(SLIME_CHANCE) {
                let puddle = Disc::new(target.position, SLIME_RADIUS);
                self.hazards.add(Hazard::slime(puddle, SLIME_TICKS), Ordnance::Slime(unit.army))?;
            }
        }
        Ok(())
    }

    pub(super) fn suffer_hazards(&mut self) {
        for &place in &self.front {
            let unit = &mut self.units[place];
            for (damage, cause) in harms(&self.hazards, &self.terrain, unit.body(), unit.army) {
                unit.hurt(damage, cause);
                unit.is_slimed |= cause == Cause::Slime;
            }
        }
        for (_, body, vip) in self.vips.iter_mut() {
            for (damage, _) in harms(&self.hazards, &self.terrain, body, vip.army) {
                vip.hurt(damage);
            }
        }
    }

    pub(super) fn run_from_bombs(&mut self) {
        for &place in &self.front {
            let unit = &mut self.units[place];
            let threat = self.hazards.threats(unit.body()).next();
            if let Some(bomb) = threat.and_then(|hit| self.hazards.hazard(hit.id)) {
                let away = unit.position - Vec2::from(bomb.area().centre());
                unit.dash = Some(away.normalize_or_zero() * Unit::SPEED);
            }
        }
    }
}

/// The damage that a body takes from each hazard that it is in. Walls give shelter.
fn harms(
    hazards: &HazardGrid<Ordnance>,
    terrain: &Terrain,
    body: Body,
    army: Army,
) -> impl Iterator<Item = (u32, Cause)> {
    hazards.hits(body).filter_map(move |hit| {
        let harm = match hazards[hit.id] {
            Ordnance::Bomb => (BOMB_DAMAGE, Cause::Bomb),
            Ordnance::Slime(thrower) if thrower != army => (SLIME_DAMAGE, Cause::Slime),
            Ordnance::Slime(_) => return None,
        };
        let centre = hazards.hazard(hit.id)?.area().centre();
        terrain.is_clear(centre, body.position()).then_some(harm)
    })
}
