//! Teaches `BroadPhase`: insert boxes, move them, read the pairs and ask queries. The algorithm
//! changes the speed and never an answer, so this races them all on one scene and checks that.
//!
//! ```text
//! cargo run --release --example broadphase
//! cargo run --release --example broadphase -- --scene mixed --boxes 100000 --3d
//! cargo run --release --example broadphase -- --map level.map
//! cargo run --release --example broadphase -- --scene clustered --boxes 200 --png panels.png
//! ```

#[path = "../common/mod.rs"]
mod common;
mod flags;
mod level;
mod patience;
mod picture;
mod scene;
mod table;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use sectorgrid::prelude::*;
use sectorgrid::{BroadPhase, Error};

use common::failure::Failure;
use common::program::{self, Output};
use common::scenes::boxes::Boxes;
use flags::Flags;
use level::Level;
use patience::PATIENCE;
use picture::Picture;
use scene::{QUERIES, Scene};
use table::Row;

fn main() -> ExitCode {
    program::run(|flags: Flags, out| {
        let (kind, count) = (flags.scene, flags.boxes as usize);
        match &flags.map {
            Some(path) => race(BroadPhase2::new, &Level::read(path, count)?, &flags, out),
            None if flags.is_3d => race(BroadPhase3::new, &Boxes::new(kind, count), &flags, out),
            None => race(BroadPhase2::new, &Boxes::new(kind, count), &flags, out),
        }
    })
}

/// Plays a scene on an empty broad phase, with every `nth` of its boxes.
fn play<const N: usize>(
    broad: &mut BroadPhase<(), N>,
    mut scene: impl Scene<N>,
    nth: usize,
    frames: u32,
) -> Result<Row, Error> {
    // Load the level. Fixed proxies never pair with each other, and cost little in a frame.
    let mut movers = Vec::new();
    for &aabb in scene.movers().iter().step_by(nth) {
        movers.push(broad.insert(Proxy::moving(aabb), ())?);
    }
    for &aabb in scene.fixed().iter().step_by(nth) {
        broad.insert(Proxy::fixed(aabb), ())?;
    }
    broad.update_pairs();

    // Ask queries, which give the same under every algorithm.
    let (areas, rays) = scene.queries();
    let (mut row, mut found) = (Row::default(), Vec::new());
    for (&area, &ray) in areas.iter().zip(&rays) {
        broad.touching_sorted(area, Groups::ALL, &mut found);
        let hit = broad.first_hit(ray, Groups::ALL).map(|hit| (hit.id, hit.distance.to_bits()));
        row.query_hash = hash((row.query_hash, &found, hit));
    }
    let start = Instant::now();
    black_box(areas.iter().map(|&area| broad.touching(area, Groups::ALL).count()).sum::<usize>());
    row.box_query = start.elapsed() / QUERIES;
    let start = Instant::now();
    black_box(rays.iter().filter_map(|&ray| broad.first_hit(ray, Groups::ALL)).count());
    row.ray = start.elapsed() / QUERIES;

    // Each frame: move, update, and read the pairs.
    for _ in 0..frames {
        scene.step();
        let start = Instant::now();
        for (&id, &aabb) in movers.iter().zip(scene.movers().iter().step_by(nth)) {
            broad.set_aabb(id, aabb)?;
        }
        broad.update_pairs();
        row.time += start.elapsed();

        let pairs = broad.pairs();
        row.frame_hashes.push(hash([pairs.current(), pairs.began(), pairs.ended()]));
        row.tests += broad.stats().tests;
        row.pairs += pairs.current().len();
        if row.time > PATIENCE && broad.algorithm() != Algorithm::Auto {
            break;
        }
    }
    row.bytes_per_box = broad.stats().bytes / broad.len();
    Ok(row)
}

fn race<const N: usize>(
    new: fn(Algorithm) -> BroadPhase<(), N>,
    scene: &impl Scene<N>,
    flags: &Flags,
    out: &mut Output,
) -> Result<(), Failure> {
    let (moving, fixed) = (scene.movers().len(), scene.fixed().len());
    writeln!(out, "{moving} moving and {fixed} fixed boxes in {N}D\n\n{}", table::HEADING)?;
    let (mut picture, mut first) = (Picture::default(), None::<Row>);
    for algorithm in Algorithm::all() {
        let rehearse = |nth| -> Result<Duration, Error> {
            let (start, scene) = (Instant::now(), scene.clone());
            play(&mut new(algorithm), scene, nth, 1).map(|_| start.elapsed())
        };
        if algorithm != Algorithm::Auto && patience::is_hopeless(moving + fixed, rehearse)? {
            writeln!(out, "{algorithm:18}left out: too slow on a part of the scene")?;
            continue;
        }
        let mut broad = new(algorithm);
        let row = play(&mut broad, scene.clone(), 1, flags.frames)?;
        writeln!(out, "{algorithm:18}{row}")?;
        if let Some(what) = first.as_ref().and_then(|first| row.difference_from(first)) {
            return Err(Failure::new(format!("{algorithm} and auto disagree on {what}")));
        }
        first.get_or_insert(row);
        if flags.png.is_some() {
            picture.add_panel(&broad);
        }
    }
    writeln!(out, "\nAll that ran agree on every pair and query. Tests and pairs are per frame.")?;
    flags.png.as_ref().map_or(Ok(()), |path| picture.save(path))
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
