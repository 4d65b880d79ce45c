//! Teaches flow fields and path finding on real maps: prints the length of each journey in a
//! scenario.
//!
//!     cargo run --release --example paths -- 16room_000.map 16room_000.map.scen --search
//!     cargo run --release --example paths -- --changing dao_arena2.scen

#[path = "../common/mod.rs"]
mod common;
mod picture;
mod terrain;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;

use sectorgrid::{
    Error,
    movement::{ClassMap, PathFinder},
    prelude::*,
};

use common::changing::{ChangingScenario, Command};
use common::failure::Failure;
use common::map::{Ground, Map};
use common::program::{self, Output, png_path};
use common::scenario::{Journey, Scenario};
use terrain::Terrain;

/// Each thread has a field or a finder of its own, so a large map gets fewer threads.
const MOST_CELLS_AT_ONCE: usize = 1 << 26;

/// A unit as wide as a cell.
const DEFAULT_RADIUS: f32 = 0.5;

/// Prints the length of the shortest way for each row of a scenario, or `inf` where there is none.
#[derive(clap::Parser)]
#[command(name = "paths")]
struct Flags {
    /// A map in the MovingAI format
    #[arg(required_unless_present = "changing")]
    map: Option<PathBuf>,
    /// Its scenario file
    #[arg(required_unless_present = "changing")]
    scen: Option<PathBuf>,
    /// Search for each path, instead of building a flow field to its goal
    #[arg(long)]
    search: bool,
    /// Search for a unit of this radius, in cells [default: 0.5]
    #[arg(long, allow_negative_numbers = true)]
    radius: Option<f32>,
    /// Search through a GPPC scenario, whose map changes between its queries
    #[arg(long, value_name = "SCEN", conflicts_with_all = ["map", "scen"])]
    changing: Option<PathBuf>,
    /// Draw the longest journey
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    png: Option<PathBuf>,
}

fn main() -> ExitCode {
    program::run(run)
}

fn run(flags: Flags, out: &mut Output) -> Result<(), Failure> {
    let (radius, png) = (flags.radius.unwrap_or(DEFAULT_RADIUS), flags.png.as_deref());
    let (Some(map), Some(scen)) = (&flags.map, &flags.scen) else {
        return replay(&flags.changing.unwrap_or_default(), radius, png, out);
    };
    let map = Map::read(map)?;
    let Scenario { journeys } = Scenario::read(scen, &map)?;
    let cells = Layout::new([0.0, 0.0], [1.0, 1.0], [map.width(), map.height()])?;
    let ground = Grid::from_rows(cells, map.ground().map(|row| row.iter().copied()))?;
    let drawn =
        png.map(|png| longest(journeys.iter(), scen).map(|journey| (png, journey))).transpose()?;

    if flags.search || flags.radius.is_some() {
        let terrain = Terrain::new(ground, radius)?;
        let map_for = |journey: &Journey| terrain.map_from(coord(cells, journey.start));
        if let Some((png, journey)) = drawn {
            picture::path(map_for(journey), ends(cells, journey), radius).save_png(png)?;
        }
        // The threads share the map.
        print_lengths(&journeys, cells, out, |share| {
            let mut finder = PathFinder::new();
            Ok(share
                .iter()
                .map(|journey| search(&mut finder, map_for(journey), journey, radius))
                .collect())
        })
    } else {
        if let Some((png, journey)) = drawn {
            let mut field = FlowField::new(cells);
            flow(&mut field, &ground, journey)?;
            let walls = Grid::from_rows(cells, map.rows().map(|row| row.iter().copied()))?;
            picture::field(&field, &walls, ends(cells, journey)[0]).save_png(png)?;
        }
        print_lengths(&journeys, cells, out, |share| {
            let mut field = FlowField::new(cells);
            share.iter().map(|journey| flow(&mut field, &ground, journey)).collect()
        })
    }
}

/// Lays each patch on one map, and answers each query as the map then is.
fn replay(scen: &Path, radius: f32, png: Option<&Path>, out: &mut Output) -> Result<(), Failure> {
    let scenario = ChangingScenario::read(scen)?;
    let cells = Layout::new([0.0, 0.0], [1.0, 1.0], scenario.size)?;
    let (mut terrain, mut finder) = (Terrain::new(Grid::new(cells), radius)?, PathFinder::new());
    let journeys = scenario.commands.iter().filter_map(|command| match command {
        Command::Query(journey) => Some(journey),
        Command::Patch { .. } => None,
    });
    let drawn = png.map(|png| longest(journeys, scen).map(|journey| (png, journey))).transpose()?;
    for command in &scenario.commands {
        match command {
            &Command::Patch { number, corner } => {
                let patch = scenario.cells(number, corner);
                terrain.set(&Vec::from_iter(patch.map(|(cell, new)| (coord(cells, cell), new))))?;
            }
            Command::Query(journey) => {
                let map = terrain.map_from(coord(cells, journey.start));
                writeln!(out, "{}", search(&mut finder, map, journey, radius))?;
                if let Some((png, _)) = drawn.filter(|&(_, drawn)| std::ptr::eq(drawn, journey)) {
                    picture::path(map, ends(cells, journey), radius).save_png(png)?;
                }
            }
        }
    }
    Ok(())
}

fn search(finder: &mut PathFinder, map: &ClassMap, journey: &Journey, radius: f32) -> f32 {
    let [start, goal] = ends(map.layout(), journey);
    finder.find(map, start, goal, radius).map_or(f32::INFINITY, |path| path.cost())
}

/// Makes the field lead to a journey's goal, and returns the length of the way from its start.
fn flow(field: &mut FlowField, ground: &Grid<Ground>, journey: &Journey) -> Result<f32, Error> {
    let [start, goal] = ends(field.layout(), journey);
    let starts_on = ground[coord(field.layout(), journey.start)];
    field.rebuild([goal], |cell| terrain::cost(ground[cell], starts_on))?;
    Ok(field.distance_at(start).unwrap_or(f32::INFINITY))
}

/// Shares the journeys out among threads.
fn print_lengths(
    journeys: &[Journey],
    cells: Layout,
    out: &mut Output,
    lengths_of: impl Fn(&[Journey]) -> Result<Vec<f32>, Error> + Sync,
) -> Result<(), Failure> {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let threads = threads.min(MOST_CELLS_AT_ONCE / cells.sector_count()).max(1);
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

fn longest<'a>(
    journeys: impl Iterator<Item = &'a Journey>,
    scen: &Path,
) -> Result<&'a Journey, Failure> {
    let longest = journeys.max_by(|a, b| a.length.total_cmp(&b.length));
    longest.ok_or_else(|| Failure::in_file(scen.display(), "it has no journey to draw"))
}

fn ends(cells: Layout, journey: &Journey) -> [[f32; 2]; 2] {
    [journey.start, journey.goal].map(|cell| cells.sector_centre(coord(cells, cell)))
}

/// The files count rows from the top, and a layout from the bottom.
fn coord(cells: Layout, [column, row]: [u32; 2]) -> Coord {
    Coord::new(column as i32, (cells.rows() - 1 - row) as i32)
}
