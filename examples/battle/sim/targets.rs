//! Whom each unit fights: the nearest enemy in a `PackedGrid`.

use glam::Vec2;

use super::{Army, Battle};

pub const SIGHT: f32 = 10.0;

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub position: Vec2,
    pub distance: f32,
    /// One behind a wall cannot be shot, but a bomb can be lobbed at it.
    pub is_visible: bool,
}

impl Battle {
    pub(super) fn find_targets(&mut self) {
        self.units.iter_mut().for_each(|unit| unit.target = None);
        for army in Army::BOTH {
            let front = &self.fronts[army as usize];
            let eyes = front.iter().map(|&place| self.units[place].position);
            self.horde.nearest_batch(eyes, SIGHT, army.enemy().group(), &mut self.nearest_units);
            for (&place, hit) in front.iter().zip(&self.nearest_units) {
                let Some(hit) = hit else { continue };
                let position = self.units[hit.id].position;
                let is_visible = self.terrain.is_clear(self.units[place].position, position);
                self.units[place].target =
                    Some(Target { position, distance: hit.distance, is_visible });
            }
        }
    }
}
