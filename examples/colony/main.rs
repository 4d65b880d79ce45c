//! Teaches searches and rooms on your own grid. The game is in `game.rs`.
//!
//! ```text
//! cargo run --release --example colony -- --png colony.png
//! ```

#[path = "../common/mod.rs"]
mod common;
mod game;
mod picture;
mod tile;

use std::path::PathBuf;
use std::process::ExitCode;

use common::failure::Failure;
use common::program::{self, Output};
use game::Colony;
use sectorgrid::Coord;
use tile::Kind;

/// Haulers, rooms and their warmth
#[derive(clap::Parser)]
struct Flags {
    /// How long the colony lives. A wall is built at tick 100, and another falls at tick 150
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(..=100_000))]
    ticks: u32,
    /// Draw the last tick
    #[arg(long, value_name = "FILE", value_parser = program::png_path)]
    png: Option<PathBuf>,
}

fn main() -> ExitCode {
    program::run(live)
}

fn live(flags: Flags, out: &mut Output) -> Result<(), Failure> {
    let mut colony = Colony::new()?;
    for tick in 1..=flags.ticks {
        let works: Vec<(Coord, Kind)> = match tick {
            100 => (5..15)
                .map(|y| (Coord::new(11, y), if y == 6 { Kind::Door } else { Kind::Wall }))
                .collect(),
            150 => (13..15).map(|y| (Coord::new(16, y), Kind::Floor)).collect(),
            _ => Vec::new(),
        };
        colony.build(&works)?;
        for change in colony.rooms.changes() {
            writeln!(out, "tick {tick}: {change:?}")?;
        }
        colony.tick()?;
    }
    for (room, &degrees) in &colony.warmth {
        writeln!(out, "{:4} tiles at {:3} degrees", colony.rooms.size(room), degrees as i32)?;
    }
    flags.png.map_or(Ok(()), |path| picture::with_legend(&colony).save_png(&path))
}
