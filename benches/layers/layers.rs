//! Times each sector layer on the shared scenes, to compare a change with what came before it.
//!
//!     cargo bench -p layers -- packed/uniform

#[allow(dead_code)]
#[path = "../../examples/common"]
mod common {
    pub mod random;
    pub mod scenes;
}

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{Bencher, BenchmarkGroup, Criterion, SamplingMode};
use criterion::{criterion_group, criterion_main};
use sectorgrid::prelude::*;

use common::scenes::{SECTOR, Scene, Spread};

const BODIES: usize = 100_000;
const RADIUS: f32 = 1.0;
/// Single queries and their batches are asked for this many of the bodies.
const ASKERS: usize = 10_000;
const SIGHT: f32 = 4.0 * SECTOR;
const STAMPS: usize = 100;
/// A scene then starts again. Its blobs would disperse, and sooner under faster code.
const FRAMES: u64 = 60;

/// Every other body is red.
const RED: Groups = Groups::bit(0);
const BLUE: Groups = Groups::bit(1);

type Group<'a> = BenchmarkGroup<'a, WallTime>;

fn on_each_scene(criterion: &mut Criterion, layer: &str, benches: impl Fn(&mut Group, &Scene)) {
    for (name, spread) in [("uniform", Spread::Uniform), ("clustered", Spread::Clustered)] {
        let scene = Scene::new(spread, BODIES, RADIUS)
            .with_every(1, |body, _| body.in_groups(BLUE))
            .with_every(2, |body, _| body.in_groups(RED));
        let mut group = criterion.benchmark_group(format!("{layer}/{name}"));
        // One frame takes long enough to be timed alone.
        group.sampling_mode(SamplingMode::Flat);
        benches(&mut group, &scene);
    }
}

/// Times `work` on a scene in motion. Neither the motion nor `prepare` is timed.
fn frames<Layer, Answer>(
    bencher: &mut Bencher,
    start: &Scene,
    prepare: impl Fn() -> Layer,
    mut work: impl FnMut(&mut Layer, &Scene) -> Answer,
) {
    bencher.iter_custom(|count| {
        let mut total = Duration::ZERO;
        for first in (0..count).step_by(FRAMES as usize) {
            let (mut scene, mut layer) = (start.clone(), prepare());
            // The first frame allocates, as a steady one does not.
            work(&mut layer, &scene);
            for _ in first..count.min(first + FRAMES) {
                scene.step();
                let clock = Instant::now();
                black_box(work(black_box(&mut layer), &scene));
                total += clock.elapsed();
            }
        }
        total
    });
}

fn crowd(group: &mut Group, scene: &Scene) {
    let new = || Grid::<CrowdSector>::new(scene.layout);
    group.bench_function("recount", |bencher| {
        frames(bencher, scene, new, |crowd, now| {
            crowd.recount(now.positions.iter().copied()).unwrap()
        });
    });
    let mut crowd = new();
    crowd.recount(scene.positions.iter().copied()).unwrap();
    let must_wait = |&&[x, y]: &&[f32; 2]| crowd.look_ahead([x, y], [x + 8.0, y], 5).must_wait;
    query(group, "look_ahead", || black_box(&scene.positions).iter().filter(must_wait).count());
}

fn army(group: &mut Group, scene: &Scene) {
    fn soldiers(scene: &Scene) -> impl Iterator<Item = Soldier> {
        scene.positions.iter().enumerate().map(|(i, &at)| Soldier::new(at, i as u8 % 2, 3))
    }
    let new = || Grid::<ArmySector<2>>::new(scene.layout);
    group.bench_function("recount", |bencher| {
        frames(bencher, scene, new, |armies, now| armies.recount(soldiers(now)).unwrap());
    });
    let mut armies = new();
    armies.recount(soldiers(scene)).unwrap();
    query(group, "is_losing_at", || {
        black_box(&scene.positions).iter().filter(|&&at| armies.is_losing_at(at, 0)).count()
    });
}

fn rays(group: &mut Group, scene: &Scene) {
    let rays = scene.clone().rays(STAMPS);
    let stamp = |shots: &mut RayGrid<()>| {
        shots.clear();
        for &ray in &rays {
            shots.put(ray, ()).unwrap();
        }
    };
    let mut shots = RayGrid::new(scene.layout, RADIUS).unwrap();
    stamp(&mut shots);
    query(group, "clear_and_put", || stamp(black_box(&mut shots)));
    query(group, "hits", || sum(&scene.bodies, |&body| shots.hits(body).count()));
}

fn hazards(group: &mut Group, scene: &Scene) {
    // Each lasts a tick, so that a tick removes as many as were added.
    let puddle = |&at| Hazard::slime(Disc::new(at, 2.0 * SECTOR), 1);
    let puddles: Vec<Hazard> = scene.positions[..STAMPS].iter().map(puddle).collect();
    let stamp = |hazards: &mut HazardGrid<()>| {
        hazards.tick();
        for &puddle in &puddles {
            hazards.add(puddle, ()).unwrap();
        }
    };
    let mut hazards = HazardGrid::new(scene.layout, RADIUS).unwrap();
    stamp(&mut hazards);
    query(group, "tick_and_add", || stamp(black_box(&mut hazards)));
    query(group, "hits", || sum(&scene.bodies, |&body| hazards.hits(body).count()));
}

/// The exact layers have the same queries under the same names, but share no trait.
macro_rules! single_queries {
    ($group:ident, $scene:ident, $layer:ident) => {
        let (points, rays) = (&$scene.positions[..ASKERS], $scene.clone().rays(ASKERS));
        query($group, "touching", || {
            sum(points, |&at| $layer.touching(Disc::new(at, SECTOR), Groups::ALL).count())
        });
        let points = red_askers($scene);
        query($group, "nearest", || {
            sum(&points, |&at| black_box($layer.nearest(at, SIGHT, BLUE)).iter().len())
        });
        let mut hits = Vec::new();
        query($group, "k_nearest", || {
            points.iter().for_each(|&at| $layer.k_nearest(at, 8, SIGHT, BLUE, black_box(&mut hits)))
        });
        query($group, "first_hit", || {
            sum(&rays, |&ray| black_box($layer.first_hit(ray, Groups::ALL)).iter().len())
        });
        query($group, "for_each_pair", || {
            let mut pairs = 0;
            $layer.for_each_pair(Groups::ALL, Groups::ALL, |_, _| pairs += 1);
            pairs
        });
    };
}

fn precise(group: &mut Group, scene: &Scene) {
    let filled = || {
        let mut grid = PreciseGrid::new(scene.layout);
        let insert = |&body| grid.insert(body, ()).unwrap();
        let ids: Vec<BodyId> = scene.bodies.iter().map(insert).collect();
        (grid, ids)
    };
    group.bench_function("move_to", |bencher| {
        frames(bencher, scene, filled, |(grid, ids), now| {
            ids.iter().zip(&now.positions).for_each(|(&id, &at)| grid.move_to(id, at).unwrap());
        });
    });
    let (mut grid, mut ids) = filled();
    single_queries!(group, scene, grid);
    query(group, "remove_and_insert", || {
        for (id, &body) in ids.iter_mut().zip(&scene.bodies).take(ASKERS) {
            grid.remove(*id).unwrap();
            *id = grid.insert(body, ()).unwrap();
        }
    });
}

fn packed(group: &mut Group, scene: &Scene) {
    group.bench_function("rebuild", |bencher| {
        let new = || PackedGrid::new(scene.layout);
        frames(bencher, scene, new, |horde, now| {
            horde.rebuild(now.bodies.iter().copied()).unwrap()
        });
    });
    let horde = horde_of(scene);
    single_queries!(group, scene, horde);
}

fn batches(group: &mut Group, scene: &Scene) {
    let (horde, points, rays) = (horde_of(scene), red_askers(scene), scene.clone().rays(ASKERS));
    let (mut counts, mut lowest) = (Batch::new(), Batch::new());
    let (mut hits, mut lists) = (Batch::new(), Batch::new());
    query(group, "count_neighbours", || {
        horde.count_neighbours(Groups::ALL, Groups::ALL, SECTOR, black_box(&mut counts));
    });
    query(group, "map_neighbours", || {
        let visit = |_, others: &[usize]| others.iter().copied().min();
        horde.map_neighbours(Groups::ALL, Groups::ALL, SECTOR, black_box(&mut lowest), visit);
    });
    query(group, "nearest_batch", || {
        horde.nearest_batch(points.iter().copied(), SIGHT, BLUE, black_box(&mut hits));
    });
    query(group, "k_nearest_batch", || {
        horde.k_nearest_batch(points.iter().copied(), 8, SIGHT, BLUE, black_box(&mut lists));
    });
    query(group, "first_hit_batch", || {
        horde.first_hit_batch(rays.iter().copied(), Groups::ALL, black_box(&mut hits));
    });
}

fn horde_of(scene: &Scene) -> PackedGrid {
    let mut horde = PackedGrid::new(scene.layout);
    horde.rebuild(scene.bodies.iter().copied()).unwrap();
    horde
}

/// They look for blue bodies, and so do not find themselves.
fn red_askers(scene: &Scene) -> Vec<[f32; 2]> {
    scene.positions.iter().copied().step_by(2).take(ASKERS).collect()
}

/// Times work that is the same in every frame.
fn query<Answer>(group: &mut Group, name: &str, mut work: impl FnMut() -> Answer) {
    group.bench_function(name, |bencher| bencher.iter(&mut work));
}

fn sum<T>(items: &[T], count: impl FnMut(&T) -> usize) -> usize {
    black_box(items).iter().map(count).sum()
}

fn layers(criterion: &mut Criterion) {
    on_each_scene(criterion, "crowd", crowd);
    on_each_scene(criterion, "army", army);
    on_each_scene(criterion, "rays", rays);
    on_each_scene(criterion, "hazards", hazards);
    on_each_scene(criterion, "precise", precise);
    on_each_scene(criterion, "packed", packed);
    on_each_scene(criterion, "batches", batches);
}

/// Short enough to run it all after a change. Criterion's flags can ask for more.
fn brief() -> Criterion {
    Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .sample_size(10)
        .nresamples(10_000)
}

criterion_group! { name = benches; config = brief(); targets = layers }
criterion_main!(benches);
