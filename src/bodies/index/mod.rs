//! What a query reads: bodies by size level and by cell.
//!
//! Bodies are split into size levels, each with cells of its own, so that one giant does not widen
//! every search. A level's occupancy tree says which groups are where, so a wide search skips what
//! is empty. A small group is also kept as a plain list, and searched by brute force.
//!
//! A *sector* is a rectangle of the user's `Layout`. A *cell* is a bin of one size level, and may
//! be smaller or larger. Cells reuse `Layout`, `Axes` and `Rect`, whose methods say "sector".
//!
//! A cell's bodies are stored in one of two ways, [`SortedCells`] if they are all given at once,
//! and [`GappedCells`] if they come and go. A [`Reader`] turns either into vectors of bodies.

mod cell_layout;
mod entry_arena;
mod gapped_cells;
mod group_bounds;
mod group_lists;
mod hashed_cells;
mod occupancy_tree;
mod placed_bodies;
mod precise_sector;
mod rare_groups;
mod reader;
mod row_scan;
mod size_level;
mod sorted_cells;
mod storage;
mod strip_table;
mod summary;

pub(crate) use cell_layout::{BoundedOrOpen, CellLayout};
pub(crate) use gapped_cells::{GappedCells, Place};
pub(crate) use group_bounds::GroupBounds;
pub(crate) use group_lists::{GroupLists, MAX_SMALL_GROUP};
pub(crate) use occupancy_tree::{MAX_HEIGHT, OccupancyTree, child};
pub(crate) use placed_bodies::{FLAGS, IN_OTHER_LEVEL, IS_RARE, PlacedBodies};
pub use precise_sector::{BodyId, PreciseSector};
pub(crate) use rare_groups::{Crowding, RareIndexes, layout_around, rare_groups};
pub(crate) use reader::{AnyReader, Cursor, Reader};
pub(crate) use row_scan::RowScan;
pub(crate) use size_level::{LevelKey, Rects, SizeLevel};
pub(crate) use sorted_cells::SortedCells;
pub(crate) use storage::{IndexView, Storage};
pub(crate) use strip_table::RecentStrips;
pub(crate) use summary::IndexSummary;
