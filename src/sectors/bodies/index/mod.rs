//! What a query reads: bodies by size level and by cell.
//!
//! Bodies are split into size levels, each with cells of its own, so that one giant does not widen
//! every search. A level's occupancy tree says which groups are where, so a wide search skips what
//! is empty. A small group is also kept as a plain list, and searched by brute force.
//!
//! A *sector* is a rectangle of the user's `Layout`. A *cell* is a bin of one size level, and may
//! be smaller or larger. Cells reuse `Layout`, `Axes` and `Rect`, whose methods say "sector".
//!
//! A cell's bodies are stored in one of two ways, [`SortedCells`] or [`ListedCells`]. A [`Reader`]
//! turns either into vectors of bodies.

mod cell_layout;
mod cell_lists;
mod group_lists;
mod hashed_cells;
mod listed_cells;
mod occupancy_tree;
mod precise_sector;
mod reader;
mod row_scan;
mod size_level;
mod sorted_cells;
mod storage;
mod summary;

pub(crate) use cell_layout::{BoundedOrOpen, CellLayout};
pub(crate) use cell_lists::CellLists;
pub(crate) use group_lists::MAX_SMALL_GROUP;
pub(crate) use listed_cells::{ListedCells, Record};
pub(crate) use occupancy_tree::{MAX_HEIGHT, OccupancyTree, child};
pub use precise_sector::{BodyId, PreciseSector};
pub(crate) use reader::{AnyReader, Cursor, Reader, Scratch};
pub(crate) use row_scan::RowScan;
pub(crate) use size_level::{LevelKey, Rects, SizeLevel};
pub(crate) use sorted_cells::SortedCells;
pub(crate) use storage::{IndexView, Storage};
pub(crate) use summary::IndexSummary;
