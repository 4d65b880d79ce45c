//! Levels from the Tiled and LDtk editors, as layers of numbers.

mod choice;
mod file;
mod json;
mod layer;
mod ldtk;
mod objects;
mod outline;
mod tile_data;
mod tiled;
mod tmx;
mod values;

#[allow(unused_imports)] // Each example uses only a part.
pub use {choice::Choice, file::read, layer::Layer, layer::Level, values::Values};
