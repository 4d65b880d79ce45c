//! Teaches army counters: count everyone's strength into sectors, then read who leads in each and
//! which units should flee. No unit is ever compared with another.
//!
//! Then an army storms a town, by the orders of a `Crowd` and those counters (skirmish.rs):
//!
//!     cargo run --release --example army -- --gif army.gif

#[path = "../common/mod.rs"]
mod common;
mod picture;
mod skirmish;

use std::path::PathBuf;
use std::process::ExitCode;

use glam::vec2;
use sectorgrid::prelude::*;

use common::animation::Animation;
use common::failure::Failure;
use common::program::{self, Output, png_path};
use skirmish::{BLUE, RED, Skirmish};

const ARMIES: [&str; 3] = ["red", "blue", "green"];
/// The skirmish lasts so many steps, and is at its height after the second number.
const STEPS: u32 = 720;
const HEIGHT: u32 = 310;

/// Army counters: who leads in each sector, and who should flee.
#[derive(clap::Parser)]
struct Flags {
    /// Film the skirmish
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Draw it at its height
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    png: Option<PathBuf>,
}

fn main() -> ExitCode {
    program::run(|flags, out| {
        count_three_armies(out)?;
        storm_a_town(flags, out)
    })
}

fn count_three_armies(out: &mut Output) -> Result<(), Failure> {
    // Name, position, army and strength.
    let units = [
        ("knight", vec2(4.0, 5.0), 0, 5),
        ("scout", vec2(7.0, 2.0), 1, 1),
        ("archer", vec2(12.0, 5.0), 0, 2),
        ("pikeman", vec2(15.0, 8.0), 1, 2),
        ("squire", vec2(21.0, 1.0), 0, 1),
        ("guard", vec2(24.0, 3.0), 1, 3),
        ("troll", vec2(28.0, 6.0), 2, 9),
    ];
    let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [3, 1])?;
    let mut armies = Grid::<ArmySector<3>>::new(layout);
    armies.recount(units.map(|(_, at, army, strength)| Soldier::new(at, army, strength)))?;

    writeln!(out, "sector   red  blue green  red's balance  leader")?;
    for (coord, sector) in &armies {
        let [red, blue, green] = [0, 1, 2].map(|army| sector.strength(army));
        let leader = sector.leader().map_or("a draw", |army| ARMIES[usize::from(army)]);
        writeln!(
            out,
            "{:>6}{red:>6}{blue:>6}{green:>6}{:>+15}  {leader}",
            coord.x,
            sector.balance(0)
        )?;
    }

    let sectors: Vec<i32> = armies.losing(1).map(|coord| coord.x).collect();
    writeln!(out, "\nblue is losing in sectors {sectors:?}")?;
    for (name, position, army, _) in units {
        if armies.is_losing_at(position, army) {
            writeln!(out, "the {} {name} flees", ARMIES[usize::from(army)])?;
        }
    }
    Ok(())
}

fn storm_a_town(Flags { gif, png }: Flags, out: &mut Output) -> Result<(), Failure> {
    let mut skirmish = Skirmish::new()?;
    let film = gif.map(|path| Animation::create(&path, &picture::draw(&skirmish), 20.0));
    let mut film = film.transpose()?;
    while skirmish.steps < STEPS {
        skirmish.step()?;
        if let Some(film) = film.as_mut().filter(|_| skirmish.steps.is_multiple_of(2)) {
            film.add(&picture::draw(&skirmish))?;
        }
        if let Some(path) = png.as_deref().filter(|_| skirmish.steps == HEIGHT) {
            picture::draw(&skirmish).save_png(path)?;
        }
    }
    let [red, blue] = [RED, BLUE].map(|army| skirmish.survivors(army));
    let keep = if skirmish.keep_health > 0 { "stands" } else { "has fallen" };
    writeln!(
        out,
        "\nafter the skirmish, red has {red} units and blue has {blue}, and the keep {keep}"
    )?;
    film.map_or(Ok(()), Animation::finish)
}
