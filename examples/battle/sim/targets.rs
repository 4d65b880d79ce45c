//! Whom each unit fights: the nearest enemy in a `PackedGrid` that its army can see.

use glam::Vec2;

use super::{Army, Battle, sight};

pub const SIGHT: f32 = 10.0;

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub position: Vec2,
    pub distance: f32,
    /// One behind a wall cannot be shot, but a bomb can be lobbed at it while a comrade sees it.
    pub is_exposed: bool,
}

impl Battle {
    pub(super) fn find_targets(&mut self) {
        for army in Army::BOTH {
            let (own, front) = (self.front_of(army), &self.front);
            let eyes = own.iter().map(|&place| self.units[place].position);
            let (enemies, hits) = (army.enemy().group(), &mut self.nearest_units);
            let is_seen =
                |_, id: usize| sight::sees(&self.fog, army, self.units[front[id]].position);
            self.horde.nearest_batch_where(eyes, SIGHT, enemies, hits, is_seen);
            for (&place, hit) in own.iter().zip(&self.nearest_units) {
                let Some(hit) = hit else { continue };
                let here = self.units[place].position;
                let position = self.units[front[hit.id]].position;
                let is_exposed = self.terrain.is_clear(here, position);
                self.units[place].target =
                    Some(Target { position, distance: hit.distance, is_exposed });
            }
        }
    }
}
