//! Teaches the flow field on real maps: prints the length of each journey in a MovingAI scenario.
//!
//!     cargo run --release --example paths -- 16room_000.map 16room_000.map.scen

#[path = "../../common/mod.rs"]
mod common;
mod picture;

use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;

use sectorgrid::{Error, prelude::*};

use common::failure::Failure;
use common::map::Map;
use common::program::{self, Output, png_path};
use common::scenario::{Journey, Scenario};

/// Each thread has a field of its own, so a large map gets fewer threads.
const MOST_CELLS_AT_ONCE: usize = 1 << 26;

/// Prints the length of the shortest way for each row of a scenario, or `inf` where there is none.
#[derive(clap::Parser)]
#[command(name = "paths")]
struct Flags {
    /// A map in the MovingAI format
    map: PathBuf,
    /// Its scenario file
    scen: PathBuf,
    /// Draw the field and the way of the longest journey
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    png: Option<PathBuf>,
}

fn main() -> ExitCode {
    program::run(run)
}

fn run(flags: Flags, out: &mut Output) -> Result<(), Failure> {
    let map = Map::read(&flags.map)?;
    let Scenario { journeys } = Scenario::read(&flags.scen, &map)?;
    let cells = Layout::new([0.0, 0.0], [1.0, 1.0], [map.width(), map.height()])?;
    let walls = Grid::from_rows(cells, map.rows().map(|row| row.iter().copied()))?;

    if let Some(path) = &flags.png {
        let longest = journeys.iter().max_by(|a, b| a.length.total_cmp(&b.length));
        let nothing = || Failure::in_file(flags.scen.display(), "it has no journey to draw");
        let (journey, mut field) = (longest.ok_or_else(nothing)?, FlowField::new(cells));
        travel(&mut field, &walls, journey)?;
        picture::draw(&field, &walls, centre(cells, journey.start)).save_png(path)?;
    }

    let threads = thread::available_parallelism().map_or(1, usize::from);
    let threads = threads.min(MOST_CELLS_AT_ONCE / cells.sector_count()).max(1);
    let lengths_of = |share: &[Journey]| -> Result<Vec<f32>, Error> {
        let mut field = FlowField::new(cells);
        share.iter().map(|journey| travel(&mut field, &walls, journey)).collect()
    };
    thread::scope(|scope| {
        let shares = journeys.chunks(journeys.len().div_ceil(threads).max(1));
        let workers: Vec<_> = shares.map(|share| scope.spawn(|| lengths_of(share))).collect();
        for worker in workers {
            for length in worker.join().expect("a search does not panic")? {
                writeln!(out, "{length}")?;
            }
        }
        Ok(())
    })
}

/// Makes the field lead to a journey's goal, and returns the length of the way from its start.
fn travel(field: &mut FlowField, walls: &Grid<bool>, journey: &Journey) -> Result<f32, Error> {
    let cells = walls.layout();
    field.rebuild([centre(cells, journey.goal)], |cell| if walls[cell] { 0 } else { 1 })?;
    Ok(field.distance_at(centre(cells, journey.start)).unwrap_or(f32::INFINITY))
}

/// The files count rows from the top, and a layout from the bottom.
fn centre(cells: Layout, [column, row]: [u32; 2]) -> [f32; 2] {
    cells.sector_centre([column as i32, (cells.rows() - 1 - row) as i32])
}
