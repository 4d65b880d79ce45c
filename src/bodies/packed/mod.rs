//! The packed layer: everyone is sorted by cell afresh each tick.
//!
//! A rebuild finds each body's cell (`binning`), counting-sorts the bodies by it, and copies them
//! into one array for each field, so that a row of cells is one run of SIMD loads. A group that is
//! rare among the rest gets a second such index to itself. Where strays stretch the cells so far
//! that a crowd shares one, the level is hashed instead.

mod binning;
mod editable_grid;
mod packed_grid;
mod rare_groups;
#[cfg(feature = "serde")]
mod save;
mod sorted_index;

pub(crate) use editable_grid::EditableGrid;
pub use packed_grid::PackedGrid;
