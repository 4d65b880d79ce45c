//! What hurts a runner, and how much.

use sectorgrid::prelude::*;

/// A runner's.
pub const RADIUS: f32 = 0.5;

/// A hazard's payload.
pub struct Harm {
    pub name: &'static str,
    pub damage: u32,
}

pub const SLIME: Harm = Harm { name: "slime", damage: 3 };
pub const BOMB: Harm = Harm { name: "bomb", damage: 50 };

/// What a runner loses in this tick. Most leave after one look at their own sector.
pub fn damage(hazards: &HazardGrid<Harm>, runner: Disc) -> u32 {
    hazards.hits(runner).map(|hit| hazards[hit.id].damage).sum()
}
