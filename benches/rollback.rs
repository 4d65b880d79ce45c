//! What a snapshot and a restore of 10,000 bodies cost, beside a plain copy of as many bytes.
//!
//!     cargo bench --bench rollback

#[allow(dead_code)]
#[path = "../examples/common"]
mod common {
    pub mod allocator;
    pub mod random;
    pub mod scenes;
}

use common::allocator::{allocations, live_bytes};
use common::scenes::crush::{Crush, TICK};
use common::scenes::{Scene, Spread};
use sectorgrid::prelude::*;
use std::hint::black_box;
use std::time::{Duration, Instant};

const BODIES: usize = 10_000;
const ROUNDS: u32 = 200;

fn timed(total: &mut Duration, work: impl FnOnce()) {
    let start = Instant::now();
    work();
    *total += start.elapsed();
}

/// Each round takes a snapshot, plays a tick, and goes back. The plain copy does the same with
/// buffers of the size of a fresh clone.
fn measure<T: Clone>(name: &str, mut state: T, mut tick: impl FnMut(&mut T, &Scene)) {
    let mut scene = scene();
    for _ in 0..5 {
        scene.step();
        tick(&mut state, &scene);
    }
    scene.step();
    let before = live_bytes();
    let mut snapshot = state.clone();
    let bytes = (live_bytes() - before) as usize;
    let (mut plain, mut plain_snapshot) = (vec![1u8; bytes], vec![2u8; bytes]);
    let (mut times, mut allocated) = ([Duration::ZERO; 4], 0);
    for round in 0..ROUNDS + 3 {
        if round == 3 {
            (times, allocated) = ([Duration::ZERO; 4], 0);
        }
        let before = allocations();
        timed(&mut times[0], || black_box(&mut snapshot).clone_from(&state));
        allocated += allocations() - before;
        tick(&mut state, &scene);
        let before = allocations();
        timed(&mut times[1], || black_box(&mut state).clone_from(&snapshot));
        allocated += allocations() - before;
    }
    for _ in 0..ROUNDS {
        timed(&mut times[2], || black_box(&mut plain_snapshot).copy_from_slice(&plain));
        tick(&mut state, &scene);
        timed(&mut times[3], || black_box(&mut plain).copy_from_slice(&plain_snapshot));
    }
    let [snapshot, restore, out, back] = times.map(|time| (time / ROUNDS).as_secs_f64() * 1e6);
    let (ratios, each) = ([snapshot / out, restore / back], bytes / BODIES);
    println!(
        "{name:14}{each:8}{snapshot:13.1}{:7.2}{restore:12.1}{:7.2}{allocated:13}",
        ratios[0], ratios[1]
    );
}

fn scene() -> Scene {
    Scene::new(Spread::Uniform, BODIES, 4.0)
}

fn main() {
    let Scene { layout, bodies, .. } = scene();
    println!(
        "{:14}{:>8}{:>13}{:>7}{:>12}{:>7}{:>13}",
        "", "B/body", "snapshot µs", "÷ copy", "restore µs", "÷ copy", "allocations"
    );

    measure("PackedGrid", PackedGrid::new(layout), |horde, scene| {
        horde.rebuild(scene.bodies.iter().copied()).unwrap();
    });

    macro_rules! measure_moves {
        ($name:literal, $layer:expr, $insert:ident($make:expr $(, $payload:expr)?), $move_to:ident($to:expr)) => {
            let mut layer = $layer;
            let ids: Vec<_> = bodies.iter().map(|body| layer.$insert($make(body) $(, $payload)?).unwrap()).collect();
            measure($name, layer, |layer, scene| {
                ids.iter().zip(&scene.bodies).for_each(|(&id, body)| layer.$move_to(id, $to(body)).unwrap());
            });
        };
    }
    let (same, open) = (|body: &Body| *body, OpenGrid::with_sector_size(layout.sector_size()));
    measure_moves!(
        "PreciseGrid",
        PreciseGrid::new(layout),
        insert(same, 0u32),
        move_to(Body::position)
    );
    measure_moves!("OpenGrid", open.unwrap(), insert(same, 0u32), move_to(Body::position));
    let (zones, zone) = (ZoneGrid::<u32>::new(layout, 1.0), |body: &Body| Zone::new(*body));
    measure_moves!("ZoneGrid", zones.unwrap(), insert(zone, 0), move_to(Body::position));
    let viewer = |body: &Body| Viewer::new(body.position(), 0, 80.0);
    measure_moves!("Fog", Fog::new(layout, 1).unwrap(), insert(viewer), move_to(Body::position));

    let mut broad = BroadPhase2::default();
    let ids: Vec<_> = bodies
        .iter()
        .map(|body| broad.insert(Proxy::moving(body.disc().aabb()), 0u32).unwrap())
        .collect();
    measure("BroadPhase2", broad, |broad, scene| {
        ids.iter()
            .zip(&scene.bodies)
            .for_each(|(&id, body)| broad.set_aabb(id, body.disc().aabb()).unwrap());
        broad.update_pairs();
    });

    let (world, _) = Crush::door(BODIES).world(Algorithm::Auto);
    measure("Physics", world, |world, _| world.step(TICK).unwrap());
}
