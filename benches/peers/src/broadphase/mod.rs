//! The races of the broad phase.

mod box2d;
mod broccoli;
mod hand_written;
mod ledger;
mod level;
mod ours;
mod parry;
mod questions;
mod sorter;

use crate::common::scenes::boxes::{Boxes, Kind};
use crate::race::{Entrant, Frames, Timed, Track};
use clap::ValueEnum;
use ours::Make;
use questions::Questions;
use sectorgrid::prelude::*;
use std::time::{Duration, Instant};

/// How many box queries there are in a frame, and how many rays.
const QUERIES: usize = 10_000;

const MOST_FOR_BRUTE_FORCE: usize = 3000;

/// An algorithm is left out if loading the scene and one frame look like taking longer.
const HOPELESS: Duration = Duration::from_secs(5);

impl<const N: usize> Frames for Boxes<N> {
    fn step(&mut self) {
        Boxes::step(self);
    }

    fn population(&self) -> usize {
        self.boxes.len()
    }
}

fn name(kind: Kind) -> String {
    kind.to_possible_value().expect("no kind is hidden").get_name().replace('-', " ")
}

/// Pairs are found in the upkeep, which alone is timed. Asking only hashes them.
pub fn race(track: &mut Track, count: usize) {
    for kind in [Kind::Uniform, Kind::Fast, Kind::Clustered, Kind::Mixed, Kind::MostlyFixed] {
        let entrants = vec![
            ours::pairs(BroadPhase2::new, Algorithm::Auto),
            ours::pairs_moved_singly(BroadPhase2::new),
            hand_written::pairs(),
            parry::flat::pairs(),
            broccoli::pairs(),
            box2d::pairs(),
        ];
        let title = format!("broad {}", name(kind));
        track.race(&title, Timed::Upkeep, || Boxes::new(kind, count), entrants);
    }
    let entrants = vec![
        ours::pairs(BroadPhase3::new, Algorithm::Auto),
        ours::pairs_moved_singly(BroadPhase3::new),
        hand_written::pairs(),
        parry::solid::pairs(),
    ];
    track.race("broad 3D uniform", Timed::Upkeep, || Boxes::new(Kind::Uniform, count), entrants);
    level::race(track, count, QUERIES);
    race_queries(track, count, BroadPhase2::new, parry::flat::queries);
    race_queries(track, count, BroadPhase3::new, parry::solid::queries);
}

fn race_queries<const N: usize>(
    track: &mut Track,
    count: usize,
    make: Make<N>,
    parry: fn() -> Entrant<Questions<N>>,
) {
    for (variant, kind, areas, rays) in [
        ("both", Kind::Uniform, QUERIES, QUERIES),
        ("boxes only", Kind::Uniform, QUERIES, 0),
        ("rays only", Kind::Uniform, 0, QUERIES),
        ("the rest fixed", Kind::MostlyFixed, QUERIES, QUERIES),
    ] {
        let entrants = vec![ours::queries(make), ours::queries_untidied(make), parry()];
        let scene = || Questions::new(Boxes::new(kind, count), areas, rays);
        track.race(&format!("broad queries {N}D {variant}"), Timed::Both, scene, entrants);
    }
}

pub fn race_algorithms(track: &mut Track, count: usize) {
    for &kind in Kind::value_variants() {
        race_all(track, &format!("algorithms {}", name(kind)), kind, count, BroadPhase2::new);
    }
    race_all(track, "algorithms 3D uniform", Kind::Uniform, count, BroadPhase3::new);
}

fn race_all<const N: usize>(
    track: &mut Track,
    title: &str,
    kind: Kind,
    count: usize,
    make: Make<N>,
) {
    if !track.holds(title) {
        return;
    }
    let (hopeless, hopeful): (Vec<_>, Vec<_>) = Algorithm::all()
        .filter(|algorithm| track.admits(algorithm.name()))
        .filter(|&algorithm| algorithm != Algorithm::BruteForce || count <= MOST_FOR_BRUTE_FORCE)
        .partition(|&algorithm| track.is_timed && is_hopeless(make, algorithm, kind, count));
    let entrants = hopeful.into_iter().map(|algorithm| ours::pairs(make, algorithm).capped());
    track.race(title, Timed::Upkeep, || Boxes::new(kind, count), entrants.collect());
    for algorithm in hopeless {
        println!("{algorithm:28}left out of {title}: too slow on smaller scenes");
    }
}

/// A frame cannot be interrupted, and a quadratic one may take minutes, so this works up to the
/// scene through ones that are each a quarter of the next.
fn is_hopeless<const N: usize>(
    make: Make<N>,
    algorithm: Algorithm,
    kind: Kind,
    count: usize,
) -> bool {
    let mut last = Duration::MAX;
    let mut sizes = (1..8).rev().map(|steps| count >> (2 * steps)).filter(|&size| size >= 1000);
    algorithm != Algorithm::Auto
        && sizes.any(|size| {
            let mut scene = Boxes::new(kind, size);
            let start = Instant::now();
            let mut world = ours::World::new(make(algorithm), &scene);
            world.update(&scene);
            scene.step();
            world.update(&scene);
            let time = start.elapsed();
            let growth = time.div_duration_f64(last).clamp(4.0, 16.0);
            last = time;
            time.mul_f64(growth) > HOPELESS
        })
}
