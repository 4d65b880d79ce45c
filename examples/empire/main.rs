//! Teaches hexagons and worlds that wrap. On a cylinder it finds the continents, draws the borders of
//! two empires, weighs their armies, and shows where a scout on the seam can go and what it sees.
//!
//! ```text
//! cargo run --release --example empire -- --png empire.png
//! ```

#[path = "../common/mod.rs"]
mod common;
mod picture;
mod province;

use std::path::PathBuf;
use std::process::ExitCode;

use common::failure::Failure;
use common::program::{self, Output};
use common::random::Random;
use province::{Province, Terrain};
use sectorgrid::{Components, HexLayout, Search, prelude::*};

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

/// Each with its empire.
const CITIES: [([i32; 2], u8); 5] =
    [([2, 8], 0), ([35, 16], 0), ([24, 11], 0), ([9, 11], 1), ([18, 13], 1)];
const SCOUT: [i32; 2] = [39, 12];

/// How far a city rules, and a scout walks and sees.
const RULE: f32 = 7.0;
const MOVES: f32 = 3.0;
const SIGHT: f32 = 6.0;

fn main() -> ExitCode {
    program::run(reign)
}

fn reign(flags: Flags, out: &mut Output) -> Result<(), Failure> {
    // The centre of hexagon (0, 0), the distance between centres, and the columns and rows.
    let cylinder = HexLayout::pointy([0.0, 0.0], 1.0, [40, 24])?.wrapping([true, false])?;
    let (mut random, mut search) = (Random::new(flags.seed), Search::new());

    // Smooth some noise into land and sea. The rule reads across the seam, so none shows.
    let settled = CITIES.map(|(at, _)| at).into_iter().chain([SCOUT]);
    let is_near_city = |at| settled.clone().any(|city| cylinder.steps_between(at, city) < 3);
    let mut heights =
        Grid::from_fn(cylinder, |at| random.fraction() + 0.2 * f32::from(is_near_city(at)));
    for _ in 0..3 {
        heights.clone().map_neighbourhoods(&0.3, &mut heights, |(here, around)| {
            (here + around.into_iter().sum::<f32>()) / 7.0
        })?;
    }
    let mut world = heights.map(|&height| Province::new(height, &mut random));
    settled.clone().for_each(|at| world[at].terrain = Terrain::Plain);

    let lands = Components::new(&world, |province| province.terrain != Terrain::Sea);
    let largest = lands.ids().map(|land| lands.size(land)).max().unwrap_or(0);
    writeln!(out, "{} lands, of which the largest has {largest} hexagons", lands.len())?;

    // A province belongs to the city that is nearest on foot. One search serves them all.
    let from_cities = search.outward(&world, CITIES.map(|(at, _)| at), Province::cost);
    let ruled: Vec<Coord> =
        from_cities.take_while(|&(_, far)| far <= RULE).map(|(at, _)| at).collect();
    for &at in &ruled {
        let city = CITIES.iter().find(|&&(city, _)| search.start_of(at) == Some(city.into()));
        world[at].empire = city.map(|&(_, empire)| empire);
    }

    // Both empires send soldiers to where their borders meet.
    let is_rival = |a: &Province, b: &Province| a.empire.zip(b.empire).is_some_and(|(a, b)| a != b);
    let front = ruled
        .iter()
        .filter(|&&at| world.neighbours(at).any(|(_, near)| is_rival(&world[at], near)));
    let posts = front.flat_map(|&at| [0, 1].map(|empire| (cylinder.sector_centre(at), empire)));
    let soldiers: Vec<_> =
        posts.map(|(at, empire)| Soldier::new(at, empire, 1 + random.below(9) as u32)).collect();
    world.field_mut(|province| &mut province.armies).recount(soldiers)?;
    for empire in 0..2 {
        let size = world.iter().filter(|(_, province)| province.empire == Some(empire)).count();
        let losing = world.field(|province| &province.armies).losing(empire).count();
        writeln!(out, "empire {empire} has {size} hexagons, and is losing in {losing}")?;
    }

    // The scout's moves and its sight go on across the seam.
    let walk = search.outward(&world, [SCOUT], Province::cost);
    let moves: Vec<Coord> = walk.take_while(|&(_, far)| far <= MOVES).map(|(at, _)| at).collect();
    let (eye, blocks) = (cylinder.sector_centre(SCOUT), |province: &Province| {
        province.terrain == Terrain::Mountain
    });
    let in_range = world.in_range(eye, SIGHT).map(|(near, _)| near.coord);
    let seen: Vec<Coord> =
        in_range.filter(|&at| world.can_see(eye, cylinder.sector_centre(at), blocks)).collect();
    writeln!(out, "the scout can reach {} hexagons, and sees {}", moves.len(), seen.len())?;

    flags.png.map_or(Ok(()), |path| picture::draw(&world, &CITIES, &moves, &seen).save_png(&path))
}
