//! The precise layer: membership that is kept as bodies move.
//!
//! Bodies lie sorted by sector, with holes between them, and each public sector, once a game
//! has asked for those, lists their ids in the same order. A move within a sector is one write, and a move to another is a swap-remove and
//! a push in both.

mod bounds_upkeep;
mod membership;
mod moves;
mod precise_grid;
mod rare_groups;
#[cfg(feature = "serde")]
mod save;
mod sector_lists;

pub use moves::SectorChange;
pub use precise_grid::{OpenGrid, PreciseGrid};
