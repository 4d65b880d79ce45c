//! Levels from the Tiled and LDtk editors, as layers of numbers.

mod choice;
mod ldtk;
mod tile_data;
mod tiled;

use std::path::Path;

use super::failure::Failure;
use super::text::Text;

#[allow(unused_imports)] // Only the battle chooses.
pub use choice::Choice;

/// The most cells that a file's layers may have between them.
pub const MAX_CELLS: u64 = 1 << 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub name: String,
    /// A Tiled map's tile layers, or an LDtk level's IntGrid layers, in the file's order.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub name: String,
    /// Columns and rows, at least one of each.
    pub size: [u32; 2],
    /// In pixels.
    pub cell_size: [f32; 2],
    /// In the editor's pixels, whose y runs down.
    pub top_left: [f32; 2],
    /// Row by row from the top: 0 if empty, or else the IntGrid value, or 1 more than the tile's
    /// number in its tileset.
    pub cells: Vec<u32>,
}

impl Layer {
    /// The low corner, in a world whose y is the editor's turned over.
    pub fn origin(&self) -> [f32; 2] {
        [self.top_left[0], -self.top_left[1] - self.size[1] as f32 * self.cell_size[1]]
    }

    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        self.cells.chunks_exact(self.size[0] as usize).map(|row| row.iter().copied())
    }
}

/// The contents decide, and not the file's name.
pub fn recognises(text: &Text) -> bool {
    text.content().trim_start().starts_with(['<', '{'])
}

/// At least one level. An LDtk project's separate level files are looked for in `folder`.
pub fn read(text: &Text, folder: &Path) -> Result<Vec<Level>, Failure> {
    match text.content().trim_start().chars().next() {
        Some('<') => tiled::read(text).map(|level| vec![level]),
        Some('{') => ldtk::read(text, folder),
        _ => Err(text.failure("it is neither a Tiled map (.tmx) nor an LDtk project (.ldtk)")),
    }
}

/// Counts cells against the limit, before memory is taken for them.
#[derive(Default)]
struct Budget(u64);

impl Budget {
    fn spend(&mut self, columns: u64, rows: u64) -> Result<(), String> {
        self.0 = self.0.saturating_add(columns.saturating_mul(rows));
        match self.0 {
            ..=MAX_CELLS => Ok(()),
            _ => Err(format!("{columns} × {rows} more cells take it over the limit of 2^24")),
        }
    }
}
