//! Fog of war.
//!
//! Each team has a grid that counts the viewers who see each sector, and each viewer keeps what it
//! sees as a grid of bits. When a viewer changes sector, or a wall near it changes, its bits are
//! worked out again and only the difference is added to the counts. Short ranges use a table of
//! every wall's shadow, and long ones use shadowcasting. The two give the same bits. A viewer
//! with no wall near it sees its whole `disc`, and a step then changes only the counts on the rim.
//!
//! Heights only decide which sectors are walls to one viewer (`terrain`). A viewer whose team
//! shares its vision is counted in several grids (`sharing`), so reading costs nothing more.

mod disc;
mod fog_of_war;
mod obstacles;
#[cfg(feature = "serde")]
mod save;
mod sector;
mod shadow_table;
mod shadowcasting;
mod sharing;
mod team_set;
mod terrain;
mod viewer;
mod visibility;

pub use fog_of_war::Fog;
pub use sector::{FogSector, Sight};
pub use viewer::{Viewer, ViewerId};
