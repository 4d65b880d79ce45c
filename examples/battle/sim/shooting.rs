//! Shots go into a `RayGrid`, and then everyone asks what hit them.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};

use super::{Army, Battle, Cause, targets::SIGHT};

pub const RANGE: f32 = SIGHT + 2.0;
const DAMAGE: u32 = 7;
const RELOAD_TICKS: u32 = 8;
/// How far a shot may stray for each tile that it flies.
const SPREAD: f32 = 0.15;

impl Battle {
    pub(super) fn fire(&mut self) -> Result<(), Error> {
        self.shots.clear();
        for &place in &self.front {
            let unit = &mut self.units[place];
            unit.reload = unit.reload.saturating_sub(1);
            if unit.reload == 0
                && let Some(target) = unit.target.filter(|target| target.is_exposed)
            {
                // Enemies on the very same spot give no direction, and any will do.
                let aim = (target.position - unit.position).normalize_or(Vec2::X);
                let stray = Vec2::from(self.random.in_disc()) * SPREAD;
                let shot = Ray2::new(unit.position, aim + stray).up_to(RANGE);
                self.shots.put(self.terrain.stop(shot), unit.army)?;
                // Uneven reloading keeps a line from firing in volleys.
                unit.reload = RELOAD_TICKS + self.random.below(RELOAD_TICKS as usize) as u32;
            }
        }
        Ok(())
    }

    /// A shot wounds every enemy along it, and passes friends by.
    pub(super) fn take_shots(&mut self) {
        let damage = |body: Body, army: Army| {
            DAMAGE * self.shots.hits(body).filter(|hit| self.shots[hit.id] != army).count() as u32
        };
        for &place in &self.front {
            let unit = &mut self.units[place];
            unit.hurt(damage(unit.body(), unit.army), Cause::Shot);
        }
        for (_, body, vip) in self.vips.iter_mut() {
            vip.hurt(damage(body, vip.army));
        }
    }
}
