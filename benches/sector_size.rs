//! How a tick's time changes with the sector size, around the one that `stats` suggests.
//!
//!     cargo bench --bench sector_size

#[allow(dead_code)]
#[path = "../examples/common"]
mod common {
    pub mod random;
    pub mod scenes;
}

use common::scenes::{Scene, Spread};
use sectorgrid::prelude::*;
use std::hint::black_box;
use std::time::{Duration, Instant};

const FACTORS: [f32; 7] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const TICKS: usize = 8;
const RADIUS: f32 = 1.0;

/// The time of the quickest of some ticks.
fn quickest(mut tick: impl FnMut() -> usize) -> Duration {
    let timed = |_| {
        let start = Instant::now();
        black_box(tick());
        start.elapsed()
    };
    (0..TICKS).map(timed).min().unwrap()
}

fn packed(scene: &Scene, layout: Layout) -> (Duration, LayerStats) {
    let mut horde = PackedGrid::new(layout);
    let time = quickest(|| {
        horde.rebuild(scene.bodies.iter().copied()).unwrap();
        let mut pairs = 0;
        horde.for_each_pair(Groups::ALL, Groups::ALL, |_, _| pairs += 1);
        let beside = scene.positions.iter().map(|&[x, y]| [x + 3.0, y]);
        pairs + beside.filter_map(|at| horde.nearest(at, 50.0, Groups::ALL)).count()
    });
    (time, horde.stats())
}

fn precise(scene: &Scene, layout: Layout) -> (Duration, LayerStats) {
    let mut layer = PreciseGrid::new(layout);
    scene.bodies.iter().for_each(|&body| _ = layer.insert(body, ()).unwrap());
    let beside = || scene.positions.iter().map(|&[x, y]| [x + 3.0, y]);
    (
        quickest(|| beside().filter_map(|at| layer.nearest(at, 50.0, Groups::ALL)).count()),
        layer.stats(),
    )
}

fn rays(scene: &Scene, layout: Layout) -> (Duration, LayerStats) {
    let (mut shots, rays) = (RayGrid::new(layout, RADIUS).unwrap(), scene.clone().rays(500));
    let time = quickest(|| {
        shots.clear();
        rays.iter().for_each(|&ray| _ = shots.put(ray, ()).unwrap());
        scene.bodies.iter().map(|&body| shots.hits(body).count()).sum()
    });
    (time, shots.stats())
}

fn hazards(scene: &Scene, layout: Layout) -> (Duration, LayerStats) {
    let mut hazards = HazardGrid::new(layout, RADIUS).unwrap();
    let time = quickest(|| {
        hazards.tick();
        for &at in scene.positions.iter().step_by(100) {
            hazards.add(Hazard::slime(Disc::new(at, 10.0), 1), ()).unwrap();
        }
        scene.bodies.iter().map(|&body| hazards.hits(body).count()).sum()
    });
    (time, hazards.stats())
}

/// What each of 500 players sees, as they walk about.
fn zones(scene: &Scene, layout: Layout) -> (Duration, LayerStats) {
    let (mut zones, mut scene) = (ZoneGrid::new(layout, RADIUS).unwrap(), scene.clone());
    let view = |&at: &[f32; 2]| zones.insert(Zone::new(Disc::new(at, 70.0)), ()).unwrap();
    let ids: Vec<ZoneId> = scene.positions[..500].iter().map(view).collect();
    let mut frames = Vec::new();
    frames.resize_with(TICKS, || {
        scene.step();
        scene.bodies.clone()
    });
    let mut frames = frames.iter();
    let time = quickest(|| {
        let bodies = frames.next().unwrap();
        ids.iter().zip(bodies).for_each(|(&id, body)| zones.move_to(id, body.position()).unwrap());
        zones.update(bodies.iter().copied().enumerate()).unwrap();
        zones.entered().len()
    });
    (time, zones.stats())
}

fn main() {
    type Run = fn(&Scene, Layout) -> (Duration, LayerStats);
    let runs: [(&str, Run); 5] = [
        ("PackedGrid", packed),
        ("PreciseGrid", precise),
        ("RayGrid", rays),
        ("HazardGrid", hazards),
        ("ZoneGrid", zones),
    ];
    println!("the suggested size, and the time over the best at {FACTORS:?} times that");
    for spread in [Spread::Uniform, Spread::Clustered] {
        let scene = Scene::new(spread, 50_000, RADIUS);
        for (name, run) in runs {
            let size = run(&scene, scene.layout).1.suggested_sector_size.unwrap();
            let layout =
                |factor: f32| Layout::covering(scene.layout.bounds(), size * factor).unwrap();
            let times = FACTORS.map(|factor| run(&scene, layout(factor)).0);
            let best = *times.iter().min().unwrap();
            let ratios = times.map(|time| format!("{:6.2}", time.div_duration_f64(best)));
            println!("{:24}{size:6}{}", format!("{name}, {spread:?}"), ratios.concat());
        }
    }
}
