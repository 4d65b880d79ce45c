//! What is read from any editor: levels, whose layers are grids of numbers.

/// The most cells that a file's layers may have between them.
const MAX_CELLS: u64 = 1 << 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub name: String,
    /// In the file's order.
    pub layers: Vec<Layer>,
}

/// What a layer's cells hold where they are not empty. The likeliest to be walls comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// LDtk's IntGrid values.
    IntGrid,
    /// Tiled's global tile ids, or 1 more than LDtk's tile ids.
    Tiles,
    /// 1 under each of Tiled's objects.
    Objects,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub name: String,
    pub kind: Kind,
    /// Columns and rows, at least one of each.
    pub size: [u32; 2],
    /// In pixels.
    pub cell_size: [f32; 2],
    /// In the editor's pixels, whose y runs down.
    pub top_left: [f32; 2],
    /// Row by row from the top, and 0 if empty.
    pub cells: Vec<u32>,
    /// Why an object is missing from the cells. That matters only to whoever uses this layer.
    pub omission: Option<String>,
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

/// Counts cells against the limit, before memory is taken for them.
#[derive(Default)]
pub struct Budget(u64);

impl Budget {
    pub fn spend(&mut self, columns: u64, rows: u64) -> Result<(), String> {
        self.0 = self.0.saturating_add(columns.saturating_mul(rows));
        match self.0 {
            ..=MAX_CELLS => Ok(()),
            _ => Err(format!("{columns} × {rows} more cells take it over the limit of 2^24")),
        }
    }
}
