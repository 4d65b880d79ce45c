//! The precise layer: membership that is kept as bodies move.
//!
//! Bodies lie in one array by slot, and each sector lists the ids of those whose centres it owns. A
//! move within a sector is one write, and a move to another is a swap-remove and a push.

mod membership;
mod moves;
mod precise_grid;
#[cfg(feature = "serde")]
mod save;

pub use moves::SectorChange;
pub use precise_grid::{OpenGrid, PreciseGrid};
