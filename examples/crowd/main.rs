//! Teaches `Grid<CrowdSector>`, which counts everyone, and `Crowd`, which moves them.
//!
//! With no arguments, walkers look ahead and an overfull sector drains (walking.rs). With a scene,
//! agents go where they are told while the counters show where they press (scene.rs). With a
//! recording, the same counters measure a real crowd (density.rs) and draw it (heat_map.rs):
//!
//! ```text
//! cargo run --example crowd
//! cargo run --release --example crowd -- --scene door --gif door.gif
//! cargo run --release --example crowd -- --generated maze --seed 7 --gif maze.gif
//! cargo run --release --example crowd -- --recording walk.txt --area=-3,0,0,2 --gif walk.gif
//! ```

#[path = "../common/mod.rs"]
mod common;
mod density;
mod flags;
mod generated;
mod heat_map;
mod scene;
mod walking;

use std::process::ExitCode;

use glam::Vec2;
use sectorgrid::prelude::*;

use common::failure::Failure;
use common::program::{self, Output};
use common::random::Random;
use flags::Flags;
use walking::{Conduct, LIMIT, walk};

const WALKERS: usize = 60;

fn main() -> ExitCode {
    program::run(|flags: Flags, out| match (&flags.recording, flags.area) {
        (Some(path), Some(area)) => density::measure(path, area, &flags, out),
        _ => match (flags.scene, flags.generated) {
            (Some(scene), _) => scene::play(scene, flags.gif.as_deref(), out),
            (_, Some(kind)) => {
                generated::judge(kind, flags.seed, flags.count, out)?;
                flags.gif.map_or(Ok(()), |path| generated::film(kind, flags.seed, &path))
            }
            _ => drain_a_sector(out),
        },
    })
}

fn drain_a_sector(out: &mut Output) -> Result<(), Failure> {
    let layout = Layout::new([0.0, 0.0], [10.0, 10.0], [12, 5])?;
    let mut crowd = Grid::<CrowdSector>::new(layout);

    let mut random = Random::new(1);
    let start = Vec2::from(layout.sector_centre([1, 2]));
    let mut walkers: Vec<Vec2> =
        (0..WALKERS).map(|_| start + 4.9 * Vec2::from(random.in_disc())).collect();
    writeln!(
        out,
        "{WALKERS} walkers start in one sector and head east. Before a sector with over"
    )?;
    writeln!(out, "{LIMIT} others, half of them turn aside and half queue. Heads per sector:")?;

    for tick in 0..=60 {
        // Count first, so that no decision depends on who moved before.
        crowd.recount(walkers.iter().copied())?;

        let (mut turned, mut waited) = (0, 0);
        for (number, walker) in walkers.iter_mut().enumerate() {
            match walk(&crowd, walker, Vec2::X, number % 2 == 0) {
                Conduct::Walks => {}
                Conduct::Turns => turned += 1,
                Conduct::Waits => waited += 1,
            }
        }

        if tick % 20 == 0 {
            let left = crowd.count_at(start);
            writeln!(
                out,
                "\ntick {tick}: {left} still at the start, {turned} turn, {waited} wait"
            )?;
            print_counts(&crowd, out)?;
        }
    }
    Ok(())
}

fn print_counts(crowd: &Grid<CrowdSector>, out: &mut Output) -> Result<(), Failure> {
    // The world's y runs up, and a terminal's lines run down.
    for row in crowd.rows().rev() {
        for sector in row {
            match sector.count() {
                0 => write!(out, "  .")?,
                count => write!(out, "{count:3}")?,
            }
        }
        writeln!(out)?;
    }
    Ok(())
}
