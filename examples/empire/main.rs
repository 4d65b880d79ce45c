//! Teaches hexagons and worlds that wrap. On a cylinder it finds the continents, draws the borders of
//! two empires, weighs their armies, and shows where a scout on the seam can go and what it sees. The
//! game is in `game.rs`.
//!
//! ```text
//! cargo run --release --example empire -- --png empire.png
//! ```

#[path = "../common/mod.rs"]
mod common;
mod game;
mod picture;
mod province;

use std::path::PathBuf;
use std::process::ExitCode;

use common::failure::Failure;
use common::program::{self, Output};
use game::World;

/// Borders, movement, armies and sight on a cylinder of hexagons
#[derive(clap::Parser)]
struct Flags {
    /// Chooses the world
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Draw it
    #[arg(long, value_name = "FILE", value_parser = program::png_path)]
    png: Option<PathBuf>,
}

fn main() -> ExitCode {
    program::run(reign)
}

fn reign(flags: Flags, out: &mut Output) -> Result<(), Failure> {
    let mut world = World::generate(flags.seed)?;
    let World { provinces, lands, .. } = &world;
    let largest = lands.ids().map(|land| lands.size(land)).max().unwrap_or(0);
    writeln!(out, "{} lands, of which the largest has {largest} hexagons", lands.len())?;
    for empire in 0..2 {
        let size = provinces.iter().filter(|(_, province)| province.empire == Some(empire)).count();
        let losing = provinces.field(|province| &province.armies).losing(empire).count();
        writeln!(out, "empire {empire} has {size} hexagons, and is losing in {losing}")?;
    }
    let (moves, seen) = (world.moves(), world.seen());
    writeln!(out, "the scout can reach {} hexagons, and sees {}", moves.len(), seen.len())?;
    flags.png.map_or(Ok(()), |path| picture::with_legend(&world, &moves, &seen).save_png(&path))
}
