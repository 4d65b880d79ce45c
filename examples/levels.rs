//! Teaches how to load a level from Tiled or LDtk into a `Grid`, the right way up. Editors count
//! rows from the top, and `Grid::from_rows` takes them in that order.
//!
//!     cargo run --example levels -- level.tmx --png level.png

#[path = "common/mod.rs"]
mod common;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sectorgrid::{Error, prelude::*};

use common::canvas::{Canvas, Colour};
use common::editors::{self, Layer, Values};
use common::failure::{Failure, quote};
use common::program::{self, Output, png_path};
use common::text::Text;

/// Loads each layer of a Tiled map or an LDtk project into a grid.
#[derive(clap::Parser)]
#[command(name = "levels")]
struct Flags {
    /// A .tmx, .tmj or .ldtk file
    file: PathBuf,
    /// Draw every grid in its place in the world
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    png: Option<PathBuf>,
}

fn main() -> ExitCode {
    program::run(run)
}

/// A sector for each cell. One world unit is one of the editor's pixels, and y runs up.
fn grid_of(layer: &Layer) -> Result<Grid<u32>, Error> {
    let layout = Layout::new(layer.origin(), layer.cell_size, layer.size)?;
    Grid::from_rows(layout, layer.rows())
}

fn run(Flags { file, png }: Flags, out: &mut Output) -> Result<(), Failure> {
    let (text, mut grids) = (Text::read(&file)?, Vec::new());
    for level in editors::read(&text, file.parent().unwrap_or(&file))? {
        for layer in &level.layers {
            let grid = grid_of(layer).map_err(|error| text.failure(error))?;
            let set = grid.iter().filter(|&(_, &cell)| cell != 0).count();
            let ([columns, rows], [x, y]) = (layer.size, grid.layout().origin());
            // A `Failure` prints a name's control characters as escapes.
            let names = Failure::new(format!("{} {}", quote(&level.name), quote(&layer.name)));
            let (place, values) = (format!("from ({x}, {y})"), Values::of(&layer.cells));
            writeln!(out, "{names}: {columns} × {rows} cells {place}, values {values}, {set} set")?;
            if let Some(cause) = &layer.omission {
                program::tell("warning", text.failure(format!("{names} is not whole: {cause}")));
            }
            grids.push(grid);
        }
    }
    if grids.is_empty() {
        return Err(text.failure("it has no layer of tiles, objects or IntGrid values"));
    }
    png.map_or(Ok(()), |path| draw(&grids, &path))
}

fn draw(grids: &[Grid<u32>], path: &Path) -> Result<(), Failure> {
    let colours = [0x5b93d6, 0xf0b429, 0x62d645, 0xff5747].map(Colour::hex);
    let boxes = || grids.iter().map(|grid| grid.layout().bounds());
    let low = boxes().map(|area| area.min().into()).fold(glam::Vec2::MAX, glam::Vec2::min);
    let high = boxes().map(|area| area.max().into()).fold(glam::Vec2::MIN, glam::Vec2::max);
    let mut canvas = Canvas::new(low, high, 800, Colour::hex(0x14171d));
    for (grid, &colour) in grids.iter().zip(colours.iter().cycle()) {
        for (coord, _) in grid.iter().filter(|&(_, &cell)| cell != 0) {
            let cell = grid.layout().sector_bounds(coord);
            canvas.rectangle(cell.min(), cell.max(), colour);
        }
    }
    canvas.save_png(path)
}
