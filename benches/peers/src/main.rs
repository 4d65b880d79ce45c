//! Races sectorgrid against other crates and hand-written code, checks that the answers agree, and
//! prints tables of ratios.
//!
//!     cargo run --release -p peers

#[allow(dead_code)]
#[path = "../../../examples/common"]
mod common {
    pub mod allocator;
    pub mod changing;
    pub mod failure;
    pub mod map;
    pub mod random;
    pub mod scenario;
    pub mod scenes;
    pub mod table;
    pub mod text;
}
mod broadphase;
mod contact;
mod crowds;
mod movement;
mod race;
mod sectors;
mod strategy;
mod tiles;
mod zones;

use clap::Parser;
use common::failure::Failure;
use race::Track;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// It takes the folder of outside data.
type RaceOnMaps = fn(&mut Track, &Path) -> Result<(), Failure>;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// The sector layers against their peers
    Sectors,
    /// The broad phase against its peers
    Broad,
    /// The broad phase's algorithms against each other
    Algorithms,
    /// Flow fields, fog, open worlds and your own sector, once, at sizes of their own
    Strategy,
    /// Searches, components and hexagons, against pathfinding and hexx
    Tiles,
    /// Zones against queries on a PackedGrid, once, at a size of their own
    Zones,
    /// Contacts against parry, and the solver against rapier2d
    Contacts,
    /// Paths against A*, and edits of the map
    Paths,
    /// Crowds against dodgy_2d
    Crowds,
}

#[derive(Parser)]
#[command(about = "Races sectorgrid against other crates and hand-written code")]
struct Flags {
    /// The populations to race at
    #[arg(long, value_delimiter = ',', default_value = "1000,100000,1000000",
          value_parser = clap::value_parser!(u32).range(200..=4_000_000))]
    bodies: Vec<u32>,
    /// Frames in each race
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// The parts of the library to race
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "sectors,broad,algorithms,strategy,tiles,zones,contacts,paths,crowds"
    )]
    parts: Vec<Part>,
    /// Only the races whose title has one of these in it
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Only the entrants with these names
    #[arg(long, value_delimiter = ',')]
    entrants: Vec<String>,
    /// The folder of outside data, for the races on real maps
    #[arg(long, env = "SECTORGRID_DATA", default_value = "../shared/data")]
    data: PathBuf,
    /// Check that the answers agree on a small scene, and print no times
    #[arg(long)]
    check: bool,
}

fn main() -> ExitCode {
    let Flags { mut bodies, mut frames, parts, only, entrants, data, check } = Flags::parse();
    if check {
        (bodies, frames) = (vec![3000], 4);
    }
    let mut track =
        Track { frames: frames as usize, only, entrants, is_timed: !check, passed: 0, failed: 0 };
    for count in bodies {
        for part in &parts {
            let race = match part {
                Part::Sectors => sectors::race,
                Part::Broad => broadphase::race,
                Part::Algorithms => broadphase::race_algorithms,
                Part::Strategy
                | Part::Tiles
                | Part::Zones
                | Part::Contacts
                | Part::Paths
                | Part::Crowds => {
                    continue;
                }
            };
            race(&mut track, count as usize);
        }
    }
    if parts.contains(&Part::Strategy) {
        strategy::race(&mut track);
    }
    if parts.contains(&Part::Tiles) {
        tiles::race(&mut track);
    }
    if parts.contains(&Part::Zones) {
        zones::race(&mut track);
    }
    if parts.contains(&Part::Contacts) {
        contact::race(&mut track);
    }
    let on_maps: [(Part, RaceOnMaps); 2] =
        [(Part::Paths, movement::race_paths), (Part::Crowds, crowds::race)];
    for (_, race) in on_maps.iter().filter(|(part, _)| parts.contains(part)) {
        if let Err(failure) = race(&mut track, &data) {
            eprintln!("error: {failure}");
            return ExitCode::FAILURE;
        }
    }
    println!("\nagreement: {} passed, {} failed", track.passed, track.failed);
    if track.failed == 0 && track.passed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
