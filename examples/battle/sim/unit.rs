//! A soldier, its army, and what it can die of.

use glam::Vec2;
use sectorgrid::{movement::AgentId, prelude::*};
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
    /// Its own for life, unlike its place in `units`.
    pub number: u32,
    /// Itself in `troops`, which `add_unit` gives it.
    pub agent: AgentId,
    pub army: Army,
    pub health: u32,
    /// Ticks until it can fire.
    pub reload: u32,
    /// Guards stay by the nearest VIP of their army.
    pub is_guard: bool,
    /// The top speed that its agent has now.
    pub(super) pace: f32,
    /// Whether it is being steered, instead of following its army.
    pub(super) is_detached: bool,

    // The rest is worked out afresh in each tick.
    #[serde(skip)]
    pub position: Vec2,
    #[serde(skip)]
    pub(super) target: Option<Target>,
    /// The velocity at which it runs from a bomb.
    #[serde(skip)]
    pub(super) dash: Option<Vec2>,
    #[serde(skip)]
    pub(super) is_slimed: bool,
    #[serde(skip)]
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
            agent: AgentId::default(),
            position,
            army,
            health: Self::HEALTH,
            reload: 0,
            is_guard: false,
            pace: Self::SPEED,
            is_detached: false,
            target: None,
            dash: None,
            is_slimed: false,
            killed_by: None,
        }
    }

    pub fn body(&self) -> Body {
        Body::new(self.position, Self::RADIUS).in_groups(self.army.group())
    }

    /// Whether nothing is left over from a fight.
    pub(super) fn only_marches(&self) -> bool {
        self.reload == 0 && self.pace == Self::SPEED && !self.is_detached && self.health > 0
    }

    pub fn hurt(&mut self, damage: u32, cause: Cause) {
        self.health = self.health.saturating_sub(damage);
        if self.health == 0 {
            self.killed_by.get_or_insert(cause);
        }
    }
}
