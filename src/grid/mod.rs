//! Cutting the world into sectors, and holding a value for each.
//!
//! An [`Axis`] turns a coordinate into a column or a row, and every layer gets its answer from
//! there. A [`Layout`] is two bounded axes, and one of the `layouts`. A [`Grid`] holds its sectors row
//! by row in one array, and a [`SparseGrid`] holds those in use behind a hash map. `trace` lists the
//! sectors along a ray, and a `region` those under a shape (`cover`), under any area (`area_cover`) or
//! within a `range`, for either. The traits in `sectors` let a layer be written once for both, and for
//! a `field` of a user's struct. The `search` and the `components` know only a grid's `lattice`.
//! The `binning` sorts bodies into cells, for the packed layer and for zones.

mod accumulate;
mod area_cover;
mod axis;
mod binning;
mod bit_grid;
mod components;
mod coord;
mod cover;
mod dense;
mod dense_regions;
mod field;
mod key;
mod lattice;
mod layouts;
mod line_of_fire;
mod line_of_sight;
mod locator;
mod neighbourhoods;
mod padded_grid;
mod range;
mod rect;
mod region;
#[cfg(feature = "serde")]
mod save;
mod search;
mod sector;
mod sectors;
mod sparse;
mod sparse_regions;
mod stats;
mod steps;
mod tiles;
mod trace;

pub(crate) use area_cover::rows_near;
pub(crate) use axis::{Axes, Axis, SimdAxes};
pub(crate) use binning::{Binned, BodyColumns, ColumnView, UNBINNED};
pub(crate) use bit_grid::BitGrid;
pub(crate) use components::ComponentRepair;
pub use components::{ComponentChange, ComponentId, Components};
pub(crate) use coord::NEIGHBOUR_OFFSETS;
pub use coord::{Coord, SectorIndex};
pub(crate) use cover::Cover;
pub use dense::Grid;
pub(crate) use field::on_every_grid;
pub use field::{Field, FieldMut};
pub use key::SectorKey;
pub(crate) use lattice::{Lattice, SectorShape};
pub use layouts::{GridLayout, HexLayout, Layout, Neighbourhood, Wrapping};
pub(crate) use locator::{Interior, Locator};
pub(crate) use padded_grid::PaddedGrid;
pub use range::InRange;
pub(crate) use range::SectorRange;
pub(crate) use rect::Rect;
pub use search::Search;
pub(crate) use search::{Dijkstra, Terrain};
pub use sector::Sector;
pub(crate) use sectors::Sealed;
pub use sectors::{Sectors, SectorsMut};
pub use sparse::SparseGrid;
pub use stats::LayerStats;
pub(crate) use steps::{around, without_corner_cuts};
pub(crate) use tiles::{TILE, Tiling, corner_of_tile, sectors_of_tile, tile_of};
pub(crate) use trace::Line;
pub use trace::Step;
