//! What the layers allocate, seen through a counting allocator.

#[allow(dead_code)]
#[path = "../../examples/common"]
mod common {
    pub mod allocator;
    pub mod random;
    pub mod scenes;
}
mod soak;
mod stamps;
mod tiles;

use common::allocator::{allocations, live_bytes};
use common::scenes::{Scene, Spread};
use sectorgrid::prelude::*;

const ALL: Groups = Groups::ALL;

/// Plays `tick` until its buffers have grown, and then requires new ticks to allocate nothing.
#[track_caller]
fn settles(mut scene: Scene, mut tick: impl FnMut(&Scene, &[Ray2]) -> usize) {
    let rays = scene.rays(50);
    for frame in 0..90 {
        scene.step();
        let before = allocations();
        let found = tick(&scene, &rays);
        assert!(found > 0);
        assert!(frame < 60 || allocations() == before, "frame {frame} allocated");
    }
}

fn scene() -> Scene {
    Scene::new(Spread::Uniform, 2000, 2.0).with_giants(30.0).with_outsiders()
}

#[test]
fn a_steady_tick_of_the_counters_allocates_nothing() {
    let layout = scene().layout;
    let (mut crowd, mut armies) =
        (Grid::<CrowdSector>::new(layout), Grid::<ArmySector<2>>::new(layout));
    settles(scene(), |scene, _| {
        let positions = scene.positions.iter().copied();
        crowd.recount(positions.clone()).unwrap();
        armies
            .recount(positions.clone().zip(0..).map(|(at, i)| Soldier::new(at, (i % 2) as u8, i)))
            .unwrap();
        let detours =
            positions.filter_map(|[x, y]| crowd.less_crowded_way([x, y], [x + 9.0, y], 3));
        detours.count().min(armies.losing(0).count())
    });
}

#[test]
fn a_steady_tick_of_rays_and_hazards_allocates_nothing() {
    let layout = scene().layout;
    let (mut shots, mut hazards) =
        (RayGrid::new(layout, 2.0).unwrap(), HazardGrid::new(layout, 2.0).unwrap());
    settles(scene(), |scene, rays| {
        shots.clear();
        hazards.tick();
        for &ray in rays {
            shots.put(ray, ()).unwrap();
            hazards.add(Hazard::slime(Disc::new(ray.origin(), 9.0), 5), ()).unwrap();
        }
        scene.bodies.iter().map(|&body| shots.hits(body).count() + hazards.hits(body).count()).sum()
    });
}

/// Asks an exact layer everything.
macro_rules! ask {
    ($layer:expr, $rays:expr, $buffers:expr) => {{
        let (layer, points) = (&$layer, $rays.iter().map(Ray2::origin));
        let mut found = 0;
        for (point, &ray) in points.clone().zip($rays) {
            found += layer.touching(Disc::new(point, 200.0), ALL).count();
            found += layer.nearest_where(point, f32::INFINITY, ALL, |_| true).iter().count();
            found += layer.first_hit(ray, ALL).iter().count();
            layer.k_nearest(point, 40, f32::INFINITY, ALL, &mut $buffers.0);
        }
        layer.for_each_pair(ALL, ALL, |_, _| found += 1);
        layer.count_neighbours(ALL, ALL, 16.0, &mut $buffers.1);
        layer.nearest_batch(points.clone(), 99.0, ALL, &mut $buffers.2);
        layer.k_nearest_batch(points, 8, 99.0, ALL, &mut $buffers.3);
        layer.first_hit_batch($rays.iter().copied(), ALL, &mut $buffers.2);
        layer.map_neighbours(ALL, ALL, 4.0, &mut $buffers.1, |_, ids| ids.len() as u32);
        found
    }};
}

#[test]
fn a_steady_tick_of_the_packed_layer_allocates_nothing() {
    let mut horde = PackedGrid::new(scene().layout);
    let mut buffers = (Vec::new(), Batch::new(), Batch::new(), Batch::new());
    settles(scene(), |scene, rays| {
        horde.rebuild(scene.bodies.iter().copied()).unwrap();
        ask!(horde, rays, buffers)
    });
}

#[test]
fn nor_does_it_when_a_far_stray_stretches_its_cells() {
    let mut horde = PackedGrid::new(Layout::new([-99.0; 2], [8.0; 2], [1, 1]).unwrap());
    let mut buffers = (Vec::new(), Batch::new(), Batch::new(), Batch::new());
    let bodies = [scene().bodies, vec![Body::new([1e7, 1e7], 2.0)]].concat();
    settles(scene(), |_, rays| {
        horde.rebuild(bodies.iter().copied()).unwrap();
        ask!(horde, rays, buffers)
    });
}

#[test]
fn a_steady_tick_of_the_precise_layer_allocates_nothing() {
    let start = scene();
    let mut layer = PreciseGrid::new(start.layout);
    let mut ids: Vec<_> =
        start.bodies.iter().map(|&body| layer.insert(body, ()).unwrap()).collect();
    let mut buffers = (Vec::new(), Batch::new(), Batch::new(), Batch::new());
    let (mut later, mut frame) = (scene(), 0);
    (0..20).for_each(|_| later.step());
    // To and fro, since sectors may grow when more of them are crowded than ever before.
    settles(scene(), |_, rays| {
        frame += 1;
        let bodies = if frame % 2 == 0 { &start.bodies } else { &later.bodies };
        layer.remove(ids[frame]);
        ids[frame] = layer.insert(bodies[frame], ()).unwrap();
        ids.iter().zip(bodies).for_each(|(&id, body)| layer.move_to(id, body.position()).unwrap());
        ask!(layer, rays, buffers) + layer.grid()[[0, 0]].len()
    });
}

#[test]
fn a_marching_crowd_leaves_no_trail_of_memory_and_does_not_thrash() {
    let mut layer = PreciseGrid::new(Layout::new([0.0, 0.0], [10.0, 10.0], [200, 1]).unwrap());
    let ids: Vec<_> =
        (0..3000).map(|_| layer.insert(Body::new([5.0, 5.0], 0.5), ()).unwrap()).collect();
    assert_eq!(layer.grid()[[0, 0]].len(), 3000); // From now on the sectors have lists.
    let mut march = |sectors: std::ops::Range<u32>| {
        for sector in sectors {
            ids.iter().for_each(|&id| layer.move_to(id, [sector as f32 * 10.0, 5.0]).unwrap());
        }
    };
    march(0..5);
    let before = (allocations(), live_bytes());
    march(5..200);
    assert_eq!((allocations(), live_bytes()), before);

    layer.clear();
    // At the least, the buffer that listed the crowd is given back.
    assert!(live_bytes() <= before.1 - 3000 * size_of::<BodyId>() as isize);
}

#[test]
fn a_sparse_grid_gives_memory_back() {
    let before = live_bytes();
    let mut grid = SparseGrid::<u64>::new([1.0, 1.0]).unwrap();
    grid.extend((0..50_000).map(|x| ([x, -x], 1)));
    let full = live_bytes() - before;
    grid.retain(|at, _| at.x < 100);
    assert!(live_bytes() - before < full / 50);

    let before = allocations();
    for x in 100..10_000 {
        grid.remove([x - 100, 100 - x]);
        grid.insert([x, -x], 1);
    }
    assert!(allocations() - before <= 1 && grid.len() == 100);
}

#[test]
fn a_steady_tick_of_the_broad_phase_allocates_nothing_and_it_knows_its_bytes() {
    use common::scenes::boxes::{Boxes, Kind};
    for algorithm in Algorithm::all() {
        let mut scene = Boxes::<2>::new(Kind::Mixed, 1000);
        scene.moving = 800;
        let (mut ids, before) = (Vec::with_capacity(1000), live_bytes());
        let mut broad = BroadPhase2::new(algorithm);
        for (number, &aabb) in scene.boxes.iter().enumerate() {
            let proxy =
                if number < scene.moving { Proxy::moving(aabb) } else { Proxy::fixed(aabb) };
            ids.push(broad.insert(proxy, number).unwrap());
        }
        for frame in 0..200 {
            scene.step();
            let before = allocations();
            let moves = ids.iter().copied().zip(scene.boxes.iter().copied());
            if frame % 2 == 0 {
                broad.set_aabbs(moves).unwrap();
            } else {
                moves.for_each(|(id, aabb)| broad.set_aabb(id, aabb).unwrap());
            }
            let ray = Ray2::between(scene.boxes[0].min(), scene.boxes[1].min());
            assert!(
                broad.touching(scene.boxes[0], ALL).count() > 0 && broad.hits(ray, ALL).count() > 1
            );
            assert!(broad.first_hit(ray, ALL).is_some());
            broad.update_pairs();
            assert!(
                frame < 140 || allocations() == before,
                "{algorithm} allocated in frame {frame}"
            );
        }
        assert!(broad.stats().bytes.abs_diff((live_bytes() - before) as usize) < 64, "{algorithm}");
    }
}

#[test]
fn an_open_world_takes_memory_for_where_its_bodies_are_and_not_where_they_were() {
    let (scene, before) = (Scene::new(Spread::Clustered, 3000, 1.0), live_bytes());
    let mut layer = OpenGrid::with_sector_size([16.0; 2]).unwrap();
    let ids: Vec<_> = scene.bodies.iter().map(|&body| layer.insert(body, ()).unwrap()).collect();
    let mut place = |to: &dyn Fn([f32; 2]) -> [f32; 2]| {
        ids.iter().zip(&scene.positions).for_each(|(&id, &at)| layer.move_to(id, to(at)).unwrap());
        live_bytes() - before
    };
    let at_home = place(&|at| at);
    let wandering =
        (1..60).map(|step| place(&|[x, y]| [x + 9e3 * step as f32, y - 7e3 * step as f32]));
    assert!(wandering.max().unwrap() < 2 * at_home);
    let scattered = place(&|at| at.map(|value| value * 2e3));
    assert!(scattered > 3 * at_home && place(&|at| at) < 2 * at_home);
}

#[test]
fn a_steady_tick_of_the_strategy_layers_allocates_nothing() {
    let start = scene();
    let (layout, is_wall) = (start.layout, |at: Coord| (at.x * 7 + at.y * 3) % 11 == 0);
    let (mut fog, mut zones) = (Fog::new(layout, 1).unwrap(), ZoneGrid::new(layout, 2.0).unwrap());
    let (mut field, mut danger) = (FlowField::new(layout), Grid::<InfluenceSector>::new(layout));
    fog.set_walls(is_wall);
    let viewers: Vec<_> =
        (0..200).map(|_| fog.insert(Viewer::new([99.0; 2], 0, 50.0)).unwrap()).collect();
    let aura = zones.insert(Zone::new(Disc::new([0.0; 2], 30.0)), ()).unwrap();
    let mut frame = 0;
    settles(scene(), |scene, _| {
        frame += 1;
        viewers.iter().zip(&scene.positions).for_each(|(&id, &at)| fog.move_to(id, at).unwrap());
        fog.set_wall([5, 5], frame % 2 == 0).unwrap();
        let goal = [[100.0, 120.0], [200.0, 90.0]][frame % 2];
        zones.move_to(aura, goal).unwrap();
        zones.update(start.bodies.iter().copied().enumerate()).unwrap();
        field.rebuild([goal], |at| u8::from(!is_wall(at))).unwrap();
        danger.spread(Source::new(goal, 9, 60.0)).unwrap();
        danger.decay(0.9).unwrap();
        danger.highest(goal, 40.0).map_or(0, |_| zones.entered().len())
    });
}

#[test]
fn a_steady_step_of_the_physics_allocates_nothing() {
    let crush = common::scenes::crush::Crush::pile(200);
    let (mut world, ids) = crush.world(Algorithm::Auto);
    world.tie(Tether::rope(ids[0], ids[1], 3.0)).unwrap();
    for tick in 0..500 {
        let before = allocations();
        world.step(common::scenes::crush::TICK).unwrap();
        assert!(tick < 400 || allocations() == before, "tick {tick} allocated");
    }
    assert!(world.contacts().current().len() > 300);
}

#[test]
fn every_layer_knows_its_bytes() {
    macro_rules! check {
        ($new:expr, |$layer:ident, $body:ident| $write:expr $(, $last:expr)?) => {{
            let rare = |body: Body, _: &mut _| body.in_groups(Groups::bit(5));
            let scene = Scene::new(Spread::Clustered, 4000, 2.0).with_giants(30.0).with_every(70, rare);
            let before = live_bytes();
            let mut $layer = $new;
            for $body in &scene.bodies {
                $write.unwrap();
            }
            $($last(&scene.bodies).unwrap();)?
            assert_eq!($layer.stats().bytes as isize, live_bytes() - before, stringify!($new));
        }};
    }
    let (layout, nothing) = (scene().layout, Some(()));
    check!(PackedGrid::new(layout), |horde, _body| nothing, |all: &[Body]| {
        horde.rebuild(all.iter().copied())
    });
    check!(PreciseGrid::new(layout), |layer, body| layer.insert(*body, 1u8));
    check!(OpenGrid::with_sector_size([9.0; 2]).unwrap(), |layer, body| layer.insert(*body, ()));
    check!(RayGrid::new(layout, 1.0).unwrap(), |shots, body| {
        shots.put(Ray2::new(body.position(), [1.0, 2.0]).up_to(30.0), ())
    });
    check!(HazardGrid::new(layout, 1.0).unwrap(), |layer, at| layer.add(Hazard::bomb(*at, 1), ()));
    check!(
        ZoneGrid::new(layout, 1.0).unwrap(),
        |zones, body| zones.insert(Zone::new(*body), ()),
        |all: &[Body]| zones.update(all.iter().copied().enumerate())
    );
    check!(Fog::new(layout, 2).unwrap(), |fog, body| {
        fog.set_wall([3, 3], true).and(fog.insert(Viewer::new(
            body.position(),
            1,
            9.0 * body.radius(),
        )))
    });
    check!(FlowField::new(layout), |field, _body| nothing, |all: &[Body]| {
        field.rebuild(
            all.iter().map(Body::position).filter(|&at| layout.index_of(at).is_some()),
            |_| 1,
        )
    });
    check!(
        Physics::default(),
        |world, body| world.insert(*body, Mover::new([0.0; 2], 1.0), ()),
        |_| world.step(0.1)
    );
}
