//! A soldier, its army, and what it can die of.

use glam::Vec2;
use sectorgrid::prelude::*;
use serde::{Deserialize, Serialize};

use super::targets::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Army {
    Red,
    Blue,
}

impl Army {
    pub const BOTH: [Self; 2] = [Self::Red, Self::Blue];

    pub fn enemy(self) -> Self {
        match self {
            Self::Red => Self::Blue,
            Self::Blue => Self::Red,
        }
    }

    pub fn group(self) -> Groups {
        Groups::bit(self as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    Shot,
    Bomb,
    Slime,
    Outnumbered,
}

impl Cause {
    pub const ALL: [Self; 4] = [Self::Shot, Self::Bomb, Self::Slime, Self::Outnumbered];
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    /// Its own for life, unlike its place in `units`. It decides whose turn it is to think.
    pub number: u32,
    /// Its disc in `solids`, which `add_unit` gives it.
    pub solid: ProxyId,
    /// Where its disc is.
    pub position: Vec2,
    pub army: Army,
    pub health: u32,
    /// Ticks until it can fire.
    pub reload: u32,
    /// Guards stay by the nearest VIP of their army.
    pub is_guard: bool,
    /// How far it bears left of its route, from -1 to 1. Without it an army walks in single file.
    pub lean: f32,
    /// Its way round the crowd ahead, or zero.
    pub(super) detour: Vec2,

    // The rest is worked out afresh in each tick.
    pub(super) target: Option<Target>,
    pub(super) step: Vec2,
    pub(super) is_slimed: bool,
    pub(super) killed_by: Option<Cause>,
}

impl Unit {
    pub const RADIUS: f32 = 0.3;
    pub const MASS: f32 = 1.0;
    pub const SPEED: f32 = 0.45;
    pub const HEALTH: u32 = 100;

    pub fn new(position: Vec2, army: Army) -> Self {
        Self {
            number: 0,
            solid: ProxyId::default(),
            position,
            army,
            health: Self::HEALTH,
            reload: 0,
            is_guard: false,
            lean: 0.0,
            detour: Vec2::ZERO,
            target: None,
            step: Vec2::ZERO,
            is_slimed: false,
            killed_by: None,
        }
    }

    pub fn body(&self) -> Body {
        Body::new(self.position, Self::RADIUS).in_groups(self.army.group())
    }

    pub fn hurt(&mut self, damage: u32, cause: Cause) {
        self.health = self.health.saturating_sub(damage);
        if self.health == 0 {
            self.killed_by.get_or_insert(cause);
        }
    }
}
