//! The cheapest path between two points of a map.
//!
//! `search` is A* with jump points on the blocks of the unit's width, over an `open_list` of
//! buckets. It gives the cheapest chain of steps. `string_pulling` tightens that chain round the
//! corners that it passes, and `shortcuts` joins it to the true ends and drops the points that a
//! disc, being smaller than its block, can do without.

mod finder;
mod open_list;
#[cfg(feature = "serde")]
mod save;
mod search;
mod shortcuts;
mod string_pulling;

pub use finder::{Path, PathFinder};
