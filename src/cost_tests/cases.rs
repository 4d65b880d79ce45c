//! Single inputs that invite a cost out of all proportion.

use super::random::Random;
use super::scenes::Scene;
use crate::prelude::*;
use crate::support::work::measure;
use crate::{Aabb, BroadPhase};

/// 512 wide.
fn layout() -> Layout {
    Layout::new([0.0, 0.0], [16.0, 16.0], [32, 32]).unwrap()
}

/// Rows of 100 bodies that are 4 apart.
fn lattice(len: usize, corner: f32) -> impl Iterator<Item = Body> + Clone {
    (0..len).map(move |nth| Body::new([nth % 100, nth / 100].map(|i| corner + 4.0 * i as f32), 1.0))
}

#[test]
fn edits_after_a_peak_cost_the_same_however_high_it_was() {
    let [low, high] = [1000, 100_000].map(|peak| {
        let (mut layer, body) = (PreciseGrid::new(layout()), Body::new([9.0, 9.0], 1.0));
        lattice(peak, 0.0).zip(0..).for_each(|(body, nth)| _ = layer.insert(body, nth).unwrap());
        layer.retain(|_, &mut nth| nth < 10);
        let (work, ()) = measure(|| {
            // A wave of 300 makes its group too large for a list, and then small again.
            for wave in [1, 300].repeat(20) {
                let ids: Vec<_> = (0..wave).map(|_| layer.insert(body, 0).unwrap()).collect();
                ids.iter().for_each(|&id| _ = layer.remove(id).unwrap());
                assert_eq!(layer.iter().count(), 10);
            }
        });
        work
    });
    assert!(high < 2 * low, "{low} {high}");
}

#[test]
fn no_move_pauses_for_the_whole_layer() {
    let [small, large] = [50, 160].map(|side: u32| {
        let (mut random, width) = (Random::new(1), side as f32 * 16.0);
        let mut layer = PreciseGrid::new(Layout::new([0.0; 2], [16.0; 2], [side; 2]).unwrap());
        let mut point = || [(); 2].map(|()| random.between(0.0, width));
        let ids: Vec<_> = (0..4 * side * side)
            .map(|_| layer.insert(Body::new(point(), 1.0), ()).unwrap())
            .collect();
        // Everyone crosses to one half of the map and then to the other, which moves every strip.
        let moves = [0.0, 0.5].into_iter().flat_map(|half| ids.iter().map(move |&id| (id, half)));
        let work = moves.map(|(id, half)| {
            let [x, y] = point();
            measure(|| layer.move_to(id, [x, y * 0.5 + half * width]).unwrap()).0
        });
        work.max().unwrap()
    });
    assert!(small > 0 && large < 2 * small, "{small} {large}");
}

#[test]
fn a_slime_costs_the_same_to_end_however_many_end_with_it() {
    let [few, many] = [10_000, 100_000].map(|len| {
        let mut hazards = HazardGrid::new(layout(), 1.0).unwrap();
        for _ in 0..len {
            hazards.add(Hazard::slime(Disc::new([8.0, 8.0], 1.0), 1), ()).unwrap();
        }
        let (work, ()) = measure(|| hazards.tick());
        assert!(hazards.is_empty() && hazards.grid()[[0, 0]].is_empty());
        work / len
    });
    assert!(many < 2 * few, "{few} {many}");
}

#[test]
fn a_body_tests_only_the_large_hazards_near_it() {
    let layout = Layout::new([0.0; 2], [1.0; 2], [1024; 2]).unwrap();
    let mut hazards = HazardGrid::new(layout, 1.0).unwrap();
    let centres = (0..49).map(|nth| [nth % 7, nth / 7].map(|i| 73.0 + 146.0 * i as f32));
    for centre in centres.clone() {
        hazards.add(Hazard::slime(Aabb2::around(centre, [70.0; 2]), 1), ()).unwrap();
    }
    let hits = || centres.map(|at| hazards.hits(Disc::new(at, 1.0)).count()).sum::<usize>();
    let (work, hits) = measure(hits);
    assert!(hits == 49 && work < 10 * 49, "{hits} {work}");
}

#[test]
fn a_swept_body_tests_only_the_zones_that_passed_near_it() {
    let mut zones = ZoneGrid::new(layout(), 1.0).unwrap();
    // Each runs along a diagonal, far above every body, and the box around its way holds many.
    for nth in 0..200 {
        let id = zones.insert(Zone::new(Disc::new([0.0, 100.0 + nth as f32], 1.0)), ()).unwrap();
        zones.move_to(id, [400.0, 500.0 + nth as f32]).unwrap();
    }
    let below = lattice(10_000, 0.0).filter(|body| body.position()[1] < body.position()[0]);
    let bodies = below.enumerate().map(|(name, body)| (name, body, body.position()));
    let (work, _) = measure(|| zones.update_swept(bodies).unwrap());
    assert!(zones.inside().is_empty() && work < 200 * 1000, "{work}");
}

#[test]
fn a_lone_body_costs_the_same_among_any_number_of_zones() {
    let [few, many] = [100, 10_000].map(|len| {
        let mut zones = ZoneGrid::new(layout(), 1.0).unwrap();
        lattice(len, 4.0).for_each(|body| _ = zones.insert(Zone::new(body), ()).unwrap());
        let walk = (0..20).map(|step| [(7, Body::new([4.0 * step as f32, 4.0], 0.5))]);
        measure(|| walk.for_each(|body| zones.update(body).unwrap())).0
    });
    assert!(many < 8 * few, "{few} {many}");
}

#[test]
fn a_body_outside_the_layout_tests_only_the_hazards_near_it() {
    let mut hazards = HazardGrid::new(layout(), 1.0).unwrap();
    for body in lattice(10_000, 2000.0) {
        hazards.add(Hazard::slime(body.disc(), 1), ()).unwrap();
    }
    let hits = || lattice(10_000, 2000.0).map(|body| hazards.hits(body).count()).sum::<usize>();
    let (work, hits) = measure(hits);
    assert!(hits == 10_000 && work < 500 * 10_000, "{hits} {work}");
}

#[test]
fn a_far_body_or_a_thin_sector_costs_little_in_an_open_world() {
    let far = [[0.0, 1e18], [1e18, 0.0], [-3e12, 7.0], [1e9, 1e9], [0.0, 0.0]];
    for size in [[16.0, 16.0], [1e-3, 1e3], [1e3, 1e-3]] {
        for (position, radius) in far.into_iter().flat_map(|at| [(at, 0.0), (at, 1e5)]) {
            let (mut layer, all) = (OpenGrid::with_sector_size(size).unwrap(), Groups::ALL);
            // Too many to be searched as a list.
            let body = Body::new(position, radius);
            (0..50).for_each(|_| _ = layer.insert(body, ()).unwrap());
            let (mut pairs, mut nearest, mut counts) = (0, Batch::new(), Batch::new());
            let (work, ()) = measure(|| {
                layer.for_each_pair(all, all, |_, _| pairs += 1);
                layer.nearest_batch([position; 8], f32::INFINITY, all, &mut nearest);
                layer.count_neighbours(all, all, 1.0, &mut counts);
                assert_eq!(layer.touching(body, all).count(), 50);
                assert!(layer.first_hit(Ray2::new(position, [1.0, 1.0]), all).is_some());
            });
            assert_eq!(pairs, 50 * 49 / 2);
            assert!(work < 100_000, "{work} for {body:?} in sectors of {size:?}");
        }
    }
}

/// The work of finding the pairs among 10,000 bodies and some strays, in the two bounded layers.
fn pair_work(corner: f32, strays: &[[f32; 2]]) -> [u64; 2] {
    let bodies = lattice(10_000, corner).map(|body| Body::new(body.position(), 2.0));
    let bodies = bodies.chain(strays.iter().map(|&at| Body::new(at, 2.0)));
    let (mut packed, mut precise) = (PackedGrid::new(layout()), PreciseGrid::new(layout()));
    packed.rebuild(bodies.clone()).unwrap();
    bodies.for_each(|body| _ = precise.insert(body, ()).unwrap());
    let (all, mut pairs) = (Groups::ALL, [0; 2]);
    let work = [
        measure(|| packed.for_each_pair(all, all, |_, _| pairs[0] += 1)).0,
        measure(|| precise.for_each_pair(all, all, |_, _| pairs[1] += 1)).0,
    ];
    assert_eq!(pairs, [2 * 99 * 100; 2]);
    work
}

#[test]
fn a_stray_does_not_slow_the_search_for_its_rare_group() {
    let healers = Groups::bit(3);
    let mut bodies: Vec<_> = lattice(200_000, 2000.0).collect();
    bodies.push(Body::new([1e8, 1e8], 1.0));
    bodies.iter_mut().step_by(80).for_each(|body| *body = body.in_groups(healers));
    let mut layer = PackedGrid::new(layout());
    layer.rebuild(bodies.iter().copied()).unwrap();
    let nearest = |id: usize| layer.nearest(bodies[id + 1].position(), 9.0, healers).unwrap().id;
    let (work, ()) =
        measure(|| (0..200_000).step_by(80).for_each(|id| assert_eq!(nearest(id), id)));
    // Reading all 2,500 of them would count as over 300.
    assert!(work < 2500 * 200, "{work}");
}

#[test]
fn a_crowd_outside_the_layout_or_among_strays_costs_about_what_it_does_inside() {
    let inside = pair_work(1.0, &[]).into_iter().max().unwrap();
    let far = [[-1e6, 3e5], [1e18, -1e18], [7e8, 7e8]];
    for (corner, strays) in [(2000.0, &[][..]), (2000.0, &far), (1.0, &far)] {
        let work = pair_work(corner, strays);
        assert!(work.iter().all(|&work| work < 2 * inside), "{work:?} {inside}");
    }
}

fn assert_few_tests<const N: usize>(mut broad: BroadPhase<(), N>, boxes: &[Aabb<N>], name: &str) {
    boxes.iter().for_each(|&aabb| _ = broad.insert(Proxy::moving(aabb), ()).unwrap());
    broad.update_pairs();
    let (tests, pairs) = (broad.stats().tests as usize, broad.stats().pairs);
    assert!(tests < 100 * boxes.len() + 16 * pairs, "{name}: {tests} tests for {pairs} pairs");
}

#[test]
fn auto_makes_under_100_tests_a_box_in_lopsided_scenes() {
    for scene in Scene::ALL.into_iter().filter(|scene| !scene.is_pile()) {
        let (boxes, name) = (scene.boxes(100_000), format!("{scene:?}"));
        assert_few_tests(BroadPhase2::default(), &boxes, &name);
        let lift = |aabb: &Aabb2| {
            let ([left, near], [right, far]) = (aabb.min(), aabb.max());
            Aabb3::new([left, 0.0, near], [right, 1.0, far])
        };
        let solids: Vec<_> = scene.boxes(20_000).iter().map(lift).collect();
        assert_few_tests(BroadPhase3::default(), &solids, &name);
    }
}

#[test]
fn and_in_any_mix_of_spreads_sizes_and_shapes() {
    for seed in 0..40 {
        let (mut random, mut boxes) = (Random::new(seed), Vec::new());
        for _ in 0..2 + random.below(6) {
            let mut scale = |most: usize| [(); 2].map(|()| (1 << random.below(most)) as f32);
            let (offset, size, room) = (scale(20), scale(11), scale(14));
            // Side by side, they could fill no more than a quarter of their area.
            let len = ((room[0] * room[1] / 4.0) as usize).min(3000);
            boxes.extend((0..len).map(|_| {
                let centre = [0, 1].map(|i| offset[i] + size[i] * random.between(0.0, room[i]));
                Aabb2::around(centre, size.map(|side| side / 2.0))
            }));
        }
        assert_few_tests(BroadPhase2::default(), &boxes, &format!("seed {seed}"));
    }
}

#[test]
fn discs_that_jostle_take_few_passes_to_settle_their_impacts() {
    let (mut random, mut world) = (Random::new(1), Physics::default());
    let places = (0..900).map(|nth| [nth % 30, nth / 30].map(|i| 1.1 * i as f32));
    let disc = Disc::new([0.0; 2], 0.5);
    let walkers: Vec<_> = places
        .map(|at| (world.insert(disc, Mover::new(at, 1.0), ()).unwrap(), random.direction()))
        .collect();
    let steps = (0..12).map(|_| {
        let velocities =
            walkers.iter().map(|&(id, way): &(_, [f32; 2])| (id, way.map(|part| 3.0 * part)));
        world.set_velocities(velocities).unwrap();
        measure(|| world.step(1.0 / 60.0).unwrap()).0
    });
    let most = steps.max().unwrap();
    assert!(most < 100 * 900, "{most}");
}
