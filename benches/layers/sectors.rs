//! The counters, the stamped layers, fog, sight and flow fields.

use std::hint::black_box;

use criterion::Criterion;
use sectorgrid::prelude::*;

use crate::common::scenes::{SECTOR, Scene};
use crate::timing::{ASKERS, Group, RADIUS, frames, on_each_scene, query, sum};

const STAMPS: usize = 100;

pub fn all(criterion: &mut Criterion) {
    on_each_scene(criterion, "counts", counts);
    on_each_scene(criterion, "army", army);
    on_each_scene(criterion, "influence", influence);
    on_each_scene(criterion, "sparse", sparse);
    on_each_scene(criterion, "rays", rays);
    on_each_scene(criterion, "hazards", hazards);
    on_each_scene(criterion, "zones", zones);
    on_each_scene(criterion, "stamps", stamps);
    on_each_scene(criterion, "sight", sight);
    on_each_scene(criterion, "fog", fog);
    on_each_scene(criterion, "flow", flow);
}

fn counts(group: &mut Group, scene: &Scene) {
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

fn influence(group: &mut Group, scene: &Scene) {
    let mut danger = Grid::<InfluenceSector>::new(scene.layout);
    query(group, "decay_and_spread", || {
        danger.decay(0.9).unwrap();
        for &at in &scene.positions[..ASKERS] {
            danger.spread(Source::new(at, 100, 4.0 * SECTOR)).unwrap();
        }
    });
}

fn sparse(group: &mut Group, scene: &Scene) {
    let new = || SparseGrid::<CrowdSector>::new([SECTOR; 2]).unwrap();
    group.bench_function("recount", |bencher| {
        frames(bencher, scene, new, |crowd, now| {
            crowd.recount(now.positions.iter().copied()).unwrap()
        });
    });
}

fn zones(group: &mut Group, scene: &Scene) {
    let filled = || {
        let mut zones = ZoneGrid::new(scene.layout, RADIUS).unwrap();
        let aura = |&at| zones.insert(Zone::new(Disc::new(at, 2.0 * SECTOR)), ()).unwrap();
        let ids: Vec<ZoneId> = scene.positions[..STAMPS].iter().map(aura).collect();
        (zones, ids)
    };
    group.bench_function("move_and_update", |bencher| {
        frames(bencher, scene, filled, |(zones, ids), now| {
            ids.iter().zip(&now.positions).for_each(|(&id, &at)| zones.move_to(id, at).unwrap());
            zones.update(now.bodies.iter().copied().enumerate()).unwrap();
        });
    });
}

fn stamps(group: &mut Group, scene: &Scene) {
    let mut flames = StampGrid::new(scene.layout, RADIUS).unwrap();
    for &at in &scene.positions[..STAMPS] {
        flames.insert(sectorgrid::Cone::new(at, [1.0, 2.0], 0.8, 4.0 * SECTOR), ()).unwrap();
    }
    query(group, "touching", || sum(&scene.bodies, |&body| flames.touching(body).count()));
}

/// Pillars on one sector in 16.
fn is_pillar(at: Coord) -> bool {
    at.x % 4 == 0 && at.y % 4 == 0
}

fn sight(group: &mut Group, scene: &Scene) {
    let walls = Grid::from_fn(scene.layout, is_pillar);
    let sees = |&[x, y]: &[f32; 2]| walls.line_of_sight([x, y], [x + 90.0, y + 70.0], |&wall| wall);
    query(group, "line_of_sight", || sum(&scene.positions[..ASKERS], |at| sees(at).into()));
}

fn fog(group: &mut Group, scene: &Scene) {
    let filled = || {
        let mut fog = Fog::new(scene.layout, 1).unwrap();
        fog.set_walls(is_pillar);
        let viewer = |&at| fog.insert(Viewer::new(at, 0, 8.0 * SECTOR)).unwrap();
        let ids: Vec<ViewerId> = scene.positions[..ASKERS].iter().map(viewer).collect();
        (fog, ids)
    };
    group.bench_function("move_to", |bencher| {
        frames(bencher, scene, filled, |(fog, ids), now| {
            ids.iter().zip(&now.positions).for_each(|(&id, &at)| fog.move_to(id, at).unwrap());
        });
    });
}

fn flow(group: &mut Group, scene: &Scene) {
    let mut field = FlowField::new(scene.layout);
    let rebuild = |field: &mut FlowField| {
        field.rebuild([[1.5 * SECTOR; 2]], |at| (!is_pillar(at)).into()).unwrap()
    };
    rebuild(&mut field);
    query(group, "rebuild", || rebuild(black_box(&mut field)));
    query(group, "direction_at", || {
        sum(&scene.positions, |&at| black_box(field.direction_at(at)).iter().len())
    });
}
