//! Whom each unit fights: the nearest enemy in a `PackedGrid`.

use glam::Vec2;

use super::Battle;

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
        for unit in &mut self.units {
            let nearest = self.horde.nearest(unit.position, SIGHT, unit.army.enemy().group());
            unit.target = nearest.and_then(|hit| {
                let position = self.horde.body(hit.id)?.position().into();
                let is_visible = self.terrain.is_clear(unit.position, position);
                Some(Target { position, distance: hit.distance, is_visible })
            });
        }
    }
}
