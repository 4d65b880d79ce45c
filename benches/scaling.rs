//! How each layer's tick and memory grow with ten times the population, at the same density.
//!
//!     cargo bench --bench scaling

#[allow(dead_code)]
#[path = "../examples/common"]
mod common {
    pub mod random;
    pub mod scenes;
}

use common::scenes::crush::{Crush, TICK};
use common::scenes::{SECTOR, Scene, Spread};
use sectorgrid::prelude::*;
use std::hint::black_box;
use std::time::{Duration, Instant};

const POPULATIONS: [usize; 3] = [10_000, 100_000, 1_000_000];
const FRAMES: u32 = 12;

/// Nanoseconds a tick and bytes, for each body.
type Cost = [f64; 2];

fn measure<L>(
    scene: &Scene,
    mut layer: L,
    mut tick: impl FnMut(&mut L, &Scene) -> usize,
    bytes: impl Fn(&L) -> usize,
) -> Cost {
    let (mut scene, mut time) = (scene.clone(), Duration::ZERO);
    for frame in 0..FRAMES + 2 {
        scene.step();
        let start = Instant::now();
        black_box(tick(&mut layer, &scene));
        // The first frames fill the buffers.
        time += start.elapsed() * u32::from(frame >= 2);
    }
    [(time / FRAMES).as_nanos() as f64, bytes(&layer) as f64]
        .map(|all| all / scene.bodies.len() as f64)
}

fn counters(scene: &Scene) -> Cost {
    let recount = |crowd: &mut Grid<CrowdSector>, scene: &Scene| {
        crowd.recount(scene.positions.iter().copied()).unwrap()
    };
    measure(scene, Grid::new(scene.layout), recount, |crowd| crowd.stats(|_| 0).bytes)
}

fn packed(scene: &Scene) -> Cost {
    let mut counts = Batch::new();
    let tick = |horde: &mut PackedGrid, scene: &Scene| {
        horde.rebuild(scene.bodies.iter().copied()).unwrap();
        horde.count_neighbours(Groups::ALL, Groups::ALL, SECTOR, &mut counts);
        counts.len()
    };
    measure(scene, PackedGrid::new(scene.layout), tick, |horde| horde.stats().bytes)
}

fn precise<const OPEN: bool>(scene: &Scene, mut layer: PreciseGrid<(), OPEN>) -> Cost {
    let ids: Vec<_> = scene.bodies.iter().map(|&body| layer.insert(body, ()).unwrap()).collect();
    let tick = |layer: &mut PreciseGrid<(), OPEN>, scene: &Scene| {
        ids.iter().zip(&scene.positions).filter(|&(&id, &at)| layer.move_to(id, at).is_ok()).count()
    };
    measure(scene, layer, tick, |layer| layer.stats().bytes)
}

/// Every hundredth body fires, drops slime or carries an aura.
fn stamps(scene: &Scene) -> Cost {
    type Layers = (RayGrid<()>, HazardGrid<()>, ZoneGrid<()>);
    let (layout, reach) = (scene.layout, scene.bodies[0].radius());
    let mut zones = ZoneGrid::new(layout, reach).unwrap();
    let aura = |&at: &[f32; 2]| zones.insert(Zone::new(Disc::new(at, SECTOR)), ()).unwrap();
    let auras: Vec<_> = scene.positions.iter().step_by(100).map(aura).collect();
    let tick = |(shots, hazards, zones): &mut Layers, scene: &Scene| {
        shots.clear();
        hazards.tick();
        for (&at, &aura) in scene.positions.iter().step_by(100).zip(&auras) {
            shots.put(Ray2::new(at, [3.0, 1.0]).up_to(100.0), ()).unwrap();
            hazards.add(Hazard::slime(Disc::new(at, SECTOR), 2), ()).unwrap();
            zones.move_to(aura, at).unwrap();
        }
        zones.update(scene.bodies.iter().copied().enumerate()).unwrap();
        scene.bodies.iter().map(|&body| shots.hits(body).count() + hazards.hits(body).count()).sum()
    };
    let layers =
        (RayGrid::new(layout, reach).unwrap(), HazardGrid::new(layout, reach).unwrap(), zones);
    measure(scene, layers, tick, |all| {
        all.0.stats().bytes + all.1.stats().bytes + all.2.stats().bytes
    })
}

fn fog(scene: &Scene) -> Cost {
    let mut fog = Fog::new(scene.layout, 1).unwrap();
    let viewer = |&at: &[f32; 2]| fog.insert(Viewer::new(at, 0, 4.0 * SECTOR)).unwrap();
    let ids: Vec<_> = scene.positions.iter().map(viewer).collect();
    let tick = |fog: &mut Fog, scene: &Scene| {
        ids.iter().zip(&scene.positions).filter(|&(&id, &at)| fog.move_to(id, at).is_ok()).count()
    };
    measure(scene, fog, tick, |fog| fog.stats().bytes)
}

fn flow(scene: &Scene) -> Cost {
    let tick = |field: &mut FlowField, scene: &Scene| {
        field.rebuild([scene.positions[0]], |_| 1).unwrap();
        scene.positions.iter().filter_map(|&at| field.direction_at(at)).count()
    };
    measure(scene, FlowField::new(scene.layout), tick, |field| field.stats().bytes)
}

fn broad_phase(scene: &Scene) -> Cost {
    let mut broad = BroadPhase2::default();
    let proxy = |body: &Body| broad.insert(Proxy::moving(body.disc().aabb()), ()).unwrap();
    let ids: Vec<_> = scene.bodies.iter().map(proxy).collect();
    let tick = |broad: &mut BroadPhase2<()>, scene: &Scene| {
        for (&id, body) in ids.iter().zip(&scene.bodies) {
            broad.set_aabb(id, body.disc().aabb()).unwrap();
        }
        broad.update_pairs();
        broad.pairs().began().len()
    };
    measure(scene, broad, tick, |broad| broad.stats().bytes)
}

fn physics(scene: &Scene) -> Cost {
    let (world, ids) = Crush::door(scene.bodies.len()).world(Algorithm::Auto);
    let tick = |world: &mut Physics<f32>, scene: &Scene| {
        for (&id, at) in ids.iter().zip(&scene.positions) {
            world.set_velocity(id, at.map(|value| value % 6.0 - 3.0)).unwrap();
        }
        world.step(TICK).unwrap();
        world.contacts().current().len()
    };
    measure(scene, world, tick, |world| world.stats().bytes)
}

fn main() {
    type Run = fn(&Scene) -> Cost;
    let runs: [(&str, Run); 9] = [
        ("counters", counters),
        ("PackedGrid", packed),
        ("PreciseGrid", |scene| precise(scene, PreciseGrid::new(scene.layout))),
        ("OpenGrid", |scene| precise(scene, OpenGrid::with_sector_size([SECTOR; 2]).unwrap())),
        ("rays, hazards, zones", stamps),
        ("Fog", fog),
        ("FlowField", flow),
        ("BroadPhase2", broad_phase),
        ("Physics", physics),
    ];
    let scenes = POPULATIONS.map(|count| Scene::new(Spread::Uniform, count, 2.0));
    println!("for each body: ns and bytes at 10,000, and their growth with each tenfold step");
    for (name, run) in runs {
        let costs = scenes.each_ref().map(run);
        print!("{name:22}");
        for [first, second, third] in [0, 1].map(|part| costs.map(|cost| cost[part])) {
            print!("{first:10.1} ×{:.2} ×{:.2}", second / first, third / second);
        }
        println!();
    }
}
