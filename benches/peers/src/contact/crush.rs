//! The time of a tick and the overlap that it leaves, in a pile and at a door.

use super::worlds::{Ours, Rapier, World};
use crate::common::scenes::crush::Crush;
use crate::race::Track;
use std::time::{Duration, Instant};

/// Entrants take turns of this many ticks, so that a slow spell of the machine hits them all. The
/// overlap is sampled after each.
const TURN: usize = 60;

/// Rapier's iterations, and how many times stiffer its contacts are. The first is its default.
/// Under a steady load, the overlap depends on the springs and hardly on the iterations.
const RAPIER: [(usize, f32); 4] = [(4, 1.0), (8, 1.0), (4, 2.0), (8, 4.0)];

struct Runner {
    name: String,
    world: Box<dyn World>,
    time: Duration,
    overlaps: Vec<f32>,
}

pub fn race(track: &mut Track) {
    let (pile, door, ticks) = if track.is_timed { (2000, 10_000, 600) } else { (200, 400, 180) };
    run(track, &format!("pile of {pile}"), &Crush::pile(pile), ticks);
    run(track, &format!("door with {door}"), &Crush::door(door), ticks);
}

fn runners(track: &Track, scene: &Crush) -> Vec<Runner> {
    let runner = |name, world| Runner { name, world, time: Duration::ZERO, overlaps: Vec::new() };
    let mut runners = Vec::new();
    for substeps in [4, 8].into_iter().filter(|_| track.admits("sectorgrid")) {
        let world: Box<dyn World> = Box::new(Ours::new(scene, substeps));
        runners.push(runner(format!("sectorgrid, {substeps} substeps"), world));
    }
    for (iterations, stiffening) in RAPIER {
        let name = format!("rapier-{iterations}x{stiffening}");
        if track.admits("rapier") || track.admits(&name) {
            runners.push(runner(name, Box::new(Rapier::new(scene, iterations, stiffening))));
        }
    }
    runners
}

fn run(track: &mut Track, title: &str, scene: &Crush, ticks: usize) {
    let mut runners = if track.holds(title) { runners(track, scene) } else { Vec::new() };
    let Some(first) = runners.first().map(|runner| runner.name.clone()) else { return };
    let is_steered = scene.gravity == [0.0; 2];
    for _ in 0..ticks / TURN {
        for Runner { world, time, overlaps, .. } in &mut runners {
            let start = Instant::now();
            for _ in 0..TURN {
                if is_steered {
                    world.steer();
                }
                world.step();
            }
            *time += start.elapsed();
            overlaps.push(scene.deepest(&world.centres()));
        }
    }

    // The worlds drift apart disc by disc, but each crowd as a whole must go the same way.
    let start: Vec<_> = scene.discs.iter().map(|disc| disc.centre()).collect();
    let travel = |runner: &Runner| {
        let (centres, axis) = (runner.world.centres(), usize::from(!is_steered));
        let moves = centres.iter().zip(&start).map(|(now, then)| now[axis] - then[axis]);
        (moves.sum::<f32>() / start.len() as f32).abs()
    };
    if track.is_timed {
        println!(
            "\n| {title}, {ticks} ticks | ms a tick | over {first} | deepest at the end | mean \
             | mean travel |\n|---|---|---|---|---|---|"
        );
    }
    for runner @ Runner { name, time, overlaps, .. } in &runners {
        if track.is_timed {
            println!(
                "| {name} | {:.2} | {:.2} | {:.3} | {:.3} | {:.1} |",
                time.as_secs_f64() * 1e3 / ticks as f64,
                time.div_duration_f64(runners[0].time),
                overlaps[overlaps.len() - 1],
                overlaps.iter().sum::<f32>() / overlaps.len() as f32,
                travel(runner),
            );
        }
        if (0.75..1.33).contains(&(travel(runner) / travel(&runners[0]))) {
            track.passed += 1;
        } else {
            eprintln!("{title}: the discs go a different distance in {name} than in {first}");
            track.failed += 1;
        }
    }
}
