//! Indexes that list a box in every cell that it covers: a uniform grid, and a spatial hash. They
//! differ only in how cells are numbered.

mod cells;
mod numbering;
mod uniform_grid;

pub(crate) use cells::CellGrid;
pub(crate) use numbering::{Numbering, sampled_area};
pub(crate) use uniform_grid::UniformGrid;
