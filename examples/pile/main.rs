//! Teaches `Physics`: insert walls and bodies, call `step` once a tick, and read the contacts. It
//! pours discs into a narrow bin, where those at the bottom bear the weight of all the rest.
//!
//! ```text
//! cargo run --release --example pile -- --bodies 2000 --ticks 600
//! cargo run --release --example pile -- --gif pile.gif --png pile.png
//! ```

#[path = "../common/mod.rs"]
mod common;
mod drawing;
mod flags;
mod picture;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use sectorgrid::prelude::*;

use common::failure::Failure;
use common::program::{self, Output};
use common::scenes::crush::{Crush, TICK};
use flags::Flags;
use picture::Picture;

/// The diameter of the largest disc.
const LARGEST: f32 = 2.0;

fn main() -> ExitCode {
    program::run(pour)
}

fn pour(flags: Flags, out: &mut Output) -> Result<(), Failure> {
    flags.check()?;
    let scene = Crush::pile(flags.bodies as usize);
    let mut picture = Picture::new(&scene.walls, &flags)?;

    let mut world = Physics::new(Algorithm::Auto);
    world.set_gravity(scene.gravity)?;
    world.set_substeps(flags.substeps)?;
    for &wall in &scene.walls {
        world.insert(wall, Mover::immovable([0.0, 0.0]).with_friction(scene.friction), ())?;
    }
    let mut discs = Vec::new();
    for disc in &scene.discs {
        // A shape is placed relative to its mover.
        let mover = Mover::new(disc.centre(), Crush::mass(disc)).with_friction(scene.friction);
        discs.push(world.insert(Disc::new([0.0, 0.0], disc.radius()), mover, ())?);
    }

    let (mut spent, mut knocks) = (Duration::ZERO, 0);
    for tick in 0..flags.ticks {
        let start = Instant::now();
        world.step(TICK)?;
        spent += start.elapsed();
        // A game would play a sound for each, as loud as its impulse.
        knocks += world.contacts().began().len();
        picture.film(&world, tick)?;
    }
    picture.finish(&world)?;

    let centres: Vec<_> =
        discs.iter().filter_map(|&id| Some(world.mover(id)?.position())).collect();
    let (left, right) = (scene.walls[1].max()[0], scene.walls[2].min()[0]);
    let escaped = centres.iter().filter(|&&[x, y]| !(left < x && x < right && y > 0.0)).count();
    // Twice the mean, since the highest disc may be one that is perched by a wall.
    let height = 2.0 * centres.iter().map(|centre| centre[1]).sum::<f32>() / centres.len() as f32;
    let (each, touching) = (spent / flags.ticks, world.contacts().current().len());
    writeln!(out, "{} discs, {} ticks, {each:.2?} a tick", flags.bodies, flags.ticks)?;
    writeln!(out, "{knocks} contacts began, and {touching} remain")?;
    writeln!(out, "the pile stands {:.1} of the largest discs deep", height / LARGEST)?;
    writeln!(out, "{escaped} escaped")?;
    // As a share of the smaller disc's radius, by a plain loop that does not trust the contacts.
    writeln!(out, "deepest {:.4}", scene.deepest(&centres))
}
