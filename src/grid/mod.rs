//! Cutting the world into sectors, and holding a value for each.
//!
//! An [`Axis`] turns a coordinate into a column or a row, and every layer gets its answer from
//! there. A [`Layout`] is two bounded axes. A [`Grid`] holds its sectors row by row in one array,
//! and a [`SparseGrid`] holds those in use behind a hash map. `cover`, `trace` and `range` list the
//! sectors under a shape, along a ray and within a distance, for either.

mod accumulate;
mod axis;
mod bit_grid;
mod coord;
mod cover;
mod dense;
mod key;
mod layout;
mod line_of_sight;
mod range;
mod rect;
#[cfg(feature = "serde")]
mod save;
mod sector;
mod sparse;
mod stats;
mod steps;
mod trace;

pub(crate) use accumulate::clear_and_accumulate;
pub(crate) use axis::{Axes, Axis, SimdAxes};
pub(crate) use bit_grid::BitGrid;
pub(crate) use coord::NEIGHBOUR_OFFSETS;
pub use coord::{Coord, SectorIndex};
pub(crate) use cover::Cover;
pub use dense::Grid;
pub use key::SectorKey;
pub use layout::Layout;
pub(crate) use range::SectorRange;
pub(crate) use rect::Rect;
pub use sector::Sector;
pub use sparse::SparseGrid;
pub use stats::LayerStats;
pub(crate) use steps::{around, neighbour_strides, without_corner_cuts};
pub(crate) use trace::Line;
pub use trace::Step;
