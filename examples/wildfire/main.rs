//! Teaches how to write layers of your own. One struct holds a fire that spreads and burns out, a
//! smell that diffuses round walls, and the territory that houses claim. The rules are in
//! `land.rs`.
//!
//! ```text
//! cargo run --release --example wildfire -- --png wildfire.png
//! ```

#[path = "../common/mod.rs"]
mod common;
mod land;
mod picture;
mod scene;

use std::path::PathBuf;
use std::process::ExitCode;

use common::failure::Failure;
use common::program::{self, Output};
use land::Land;

/// Fire, smell and territory, as the fields of one sector
#[derive(clap::Parser)]
struct Flags {
    /// How long the valley lives. The fire starts at tick 500
    #[arg(long, default_value_t = 640, value_parser = clap::value_parser!(u32).range(..=100_000))]
    ticks: u32,
    /// Chooses the woods
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Draw the last tick
    #[arg(long, value_name = "FILE", value_parser = program::png_path)]
    png: Option<PathBuf>,
}

fn main() -> ExitCode {
    program::run(live)
}

fn live(flags: Flags, out: &mut Output) -> Result<(), Failure> {
    let mut valley = scene::valley(flags.seed)?;
    writeln!(out, " tick  burning    ash  houses   blue    red")?;
    for tick in 1..=flags.ticks {
        if tick == scene::FIRE_TICK {
            valley.ignite(scene::dragon_breath());
        }
        valley.tick()?;
        if tick % 100 == 0 || tick == flags.ticks {
            let count =
                |test: fn(&Land) -> bool| valley.land.iter().filter(|(_, land)| test(land)).count();
            let (burning, ash, houses) =
                (count(Land::is_burning), count(Land::is_ash), valley.houses.len());
            let (blue, red) =
                (count(|land| land.owner() == Some(0)), count(|land| land.owner() == Some(1)));
            writeln!(out, "{tick:5} {burning:8} {ash:6} {houses:7} {blue:6} {red:6}")?;
        }
    }
    flags.png.map_or(Ok(()), |path| picture::draw(&valley).save_png(&path))
}
