//! The body layers, and their batches.

use std::hint::black_box;

use criterion::Criterion;
use sectorgrid::prelude::*;

use crate::common::scenes::{SECTOR, Scene};
use crate::timing::{ASKERS, BLUE, Group, frames, on_each_scene, query, sum};

const SIGHT: f32 = 4.0 * SECTOR;

pub fn all(criterion: &mut Criterion) {
    on_each_scene(criterion, "packed", packed);
    on_each_scene(criterion, "batches", batches);
    on_each_scene(criterion, "precise", |group, scene| {
        precise(group, scene, PreciseGrid::new(scene.layout))
    });
    on_each_scene(criterion, "open", |group, scene| {
        precise(group, scene, OpenGrid::with_sector_size([SECTOR; 2]).unwrap())
    });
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

fn precise<const OPEN: bool>(group: &mut Group, scene: &Scene, empty: PreciseGrid<(), OPEN>) {
    let filled = || {
        let mut grid = empty.clone();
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
