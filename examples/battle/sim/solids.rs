//! Walls, units and VIPs are solid, in a `Physics`. The game steers, and it says where they end up.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};

use super::{Battle, Terrain, Unit};

/// A crush squeezes discs a little, so they are wider than the bodies in them. One still fits a
/// door.
const ELBOW_ROOM: f32 = 0.44;
const SUBSTEPS: u32 = 2;
/// The share of the way to the velocity that it wants by which a body turns in a tick. At 1, a
/// queue would ram its own head at full speed in every tick.
const AGILITY: f32 = 0.4;
const SLIMED_PACE: f32 = 0.4;

/// A world of walls alone.
pub fn walls(terrain: &Terrain) -> Result<Physics<()>, Error> {
    let mut solids = Physics::new(Algorithm::Auto);
    solids.set_substeps(SUBSTEPS)?;
    for wall in terrain.wall_boxes() {
        solids.insert(wall, Mover::immovable(Vec2::ZERO), ())?;
    }
    Ok(solids)
}

impl Battle {
    pub fn add_unit(&mut self, unit: Unit) -> Result<(), Error> {
        let solid = self.add_solid(unit.position, Unit::MASS)?;
        self.units.push(Unit { solid, ..unit });
        Ok(())
    }

    pub(super) fn add_solid(&mut self, position: Vec2, mass: f32) -> Result<ProxyId, Error> {
        self.solids.insert(Disc::new(Vec2::ZERO, ELBOW_ROOM), Mover::new(position, mass), ())
    }

    pub(super) fn move_everyone(&mut self) -> Result<(), Error> {
        for unit in &self.units {
            let step = if unit.is_slimed { unit.step * SLIMED_PACE } else { unit.step };
            steer(&mut self.solids, unit.solid, step)?;
        }
        self.solids.step(1.0)?;

        let mut settle = |solid, body: Body| -> Result<Vec2, Error> {
            let Some(mover) = self.solids.mover(solid) else { return Ok(body.position().into()) };
            // Contacts are found before a step, so a shove within it can go past the elbow room.
            let position = self.terrain.clear_of_walls(mover.position().into(), body.radius());
            if position.to_array() != mover.position() {
                self.solids.set_mover(solid, mover.with_position(position))?;
            }
            Ok(position)
        };
        for unit in &mut self.units {
            unit.position = settle(unit.solid, unit.body())?;
        }
        // `move_to` cannot be called while the grid is being iterated.
        self.vip_moves.clear();
        for (id, body, vip) in self.vips.iter() {
            self.vip_moves.push((id, settle(vip.solid, body)?));
        }
        self.vip_moves.iter().try_for_each(|&(id, position)| self.vips.move_to(id, position))
    }
}

pub fn steer(solids: &mut Physics<()>, solid: ProxyId, wanted: Vec2) -> Result<(), Error> {
    let velocity = solids.mover(solid).map_or(Vec2::ZERO, |mover| mover.velocity().into());
    solids.set_velocity(solid, velocity + (wanted - velocity) * AGILITY)
}
