//! Cutting the world into sectors, and holding a value for each.

mod axis;
mod coord;
mod cover;
mod dense;
mod key;
mod layout;
#[cfg(feature = "serde")]
mod save;
mod sector;
mod sparse;
mod stats;
mod walk;
mod window;

pub(crate) use axis::{Axis, Corners, Lattice};
pub(crate) use coord::AROUND;
pub use coord::{Coord, SectorIndex};
pub(crate) use cover::Cover;
pub use dense::Grid;
pub use key::SectorKey;
pub use layout::Layout;
pub use sector::Sector;
pub use sparse::SparseGrid;
pub use stats::LayerStats;
pub(crate) use walk::Line;
pub use walk::Step;
pub(crate) use window::Window;
