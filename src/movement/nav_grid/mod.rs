//! The map, and what is derived from it for each width of unit.
//!
//! The `map` holds the terrain, and a `class_map` for each `class` of mover.
//!
//! A unit that is k sectors wide stands on a *block* of k × k sectors, which is named by its low
//! corner. So each width has a grid of its own, `blocks`, on which the unit is a point. Each also
//! has a `jump_table` for the search, and connected `Components` for reachability. A `repair` mends
//! all three around the sectors that an edit changes.
//!
//! Discs are tested against the `walls` themselves, in `f64` and in `units` of one sector.
//! `config_space` joins the two views for one radius, and `nearest_fit`, `endpoints` and `slide`
//! build on it. `exits` leads out of new walls, `doors` finds the narrow places, and `cuts` says
//! whether new walls would shut a way.

mod block_costs;
mod blocks;
mod class;
mod class_map;
mod config_space;
mod cuts;
mod doors;
mod endpoints;
mod exits;
mod jump_table;
mod map;
mod nearest_fit;
mod overlay;
mod repair;
mod ring_search;
#[cfg(feature = "serde")]
mod save;
mod slide;
mod units;
mod walls;

pub(super) use crate::grid::{TILE, Tiling, corner_of_tile, sectors_of_tile as blocks_of, tile_of};
pub(super) use blocks::Blocks;
pub use class::{ClassId, MoveClass};
pub use class_map::{ClassMap, WallHit};
pub(super) use config_space::ConfigSpace;
pub(super) use doors::Door;
pub(super) use endpoints::Endpoint;
pub(super) use jump_table::{Flags, sides_of};
pub use map::NavGrid;
pub(super) use overlay::Overlay;
pub(super) use units::{Units, corner_of};
pub(super) use walls::Segment;
