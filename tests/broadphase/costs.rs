//! The work that `BroadPhase` spares the algorithms, by its own counts and not by a clock.

use crate::aabb;
use crate::common::scenes::boxes::{Boxes, Kind};
use sectorgrid::prelude::*;

fn quick_algorithms() -> impl Iterator<Item = Algorithm> {
    Algorithm::all().filter(|&algorithm| algorithm != Algorithm::BruteForce)
}

#[test]
fn fifty_thousand_bullets_in_one_spot_cost_no_tests() {
    let (bullets, units) = (Groups::bit(1), Groups::bit(0));
    for algorithm in Algorithm::all() {
        let mut broad = BroadPhase2::new(algorithm);
        let bullet = Proxy::moving(aabb(7.0, 7.0, 8.0, 8.0)).in_groups(bullets);
        for number in 0..50_000 {
            broad.insert(bullet.colliding_with(units | Groups::bit(2 + number % 30)), ()).unwrap();
        }
        let unit = broad.insert(Proxy::moving(aabb(50.0, 50.0, 51.0, 51.0)), ()).unwrap();
        broad.update_pairs();
        assert_eq!((broad.stats().tests, broad.stats().pairs), (0, 0), "{algorithm}");

        broad.set_aabb(unit, aabb(8.0, 8.0, 9.0, 9.0)).unwrap();
        broad.update_pairs();
        assert_eq!(broad.stats().pairs, 50_000, "{algorithm}");
        assert!(broad.stats().tests < 200_000, "{algorithm}");
    }
}

#[test]
fn walls_are_not_indexed_again_for_one_more_or_one_less() {
    let scene = Boxes::<2>::new(Kind::Uniform, 100_000);
    let mut broad = BroadPhase2::new(Algorithm::Auto);
    let walls: Vec<_> =
        scene.boxes.iter().map(|&aabb| broad.insert(Proxy::fixed(aabb), ()).unwrap()).collect();
    let barrel = broad.insert(Proxy::moving(scene.boxes[0]), ()).unwrap();
    broad.update_pairs();
    for (&wall, &aabb) in walls.iter().zip(&scene.boxes).take(100) {
        broad.set_aabb(barrel, aabb).unwrap();
        broad.remove(wall);
        let new = broad.insert(Proxy::fixed(aabb), ()).unwrap();
        broad.update_pairs();
        let pair = (new.min(barrel), new.max(barrel));
        assert!(broad.pairs().began().contains(&pair));
        assert!(broad.stats().indexed < 100 && broad.stats().tests < 500, "{:?}", broad.stats());
    }
}

#[test]
fn an_update_in_which_nothing_moved_does_no_work() {
    let scene = Boxes::<3>::new(Kind::Uniform, 2000);
    for algorithm in Algorithm::all() {
        let mut broad = BroadPhase3::new(algorithm);
        let ids: Vec<_> = scene
            .boxes
            .iter()
            .map(|&aabb| broad.insert(Proxy::moving(aabb), ()).unwrap())
            .collect();
        broad.update_pairs();
        let pairs = broad.pairs().current().to_vec();
        ids.iter().zip(&scene.boxes).for_each(|(&id, &aabb)| broad.set_aabb(id, aabb).unwrap());
        broad.update_pairs();
        assert_eq!((broad.stats().tests, broad.stats().indexed), (0, 0));
        assert!(broad.pairs().current() == pairs && broad.pairs().began().is_empty());
    }
}

#[test]
fn every_algorithm_but_brute_force_makes_far_fewer_tests_than_there_are_pairs_of_boxes() {
    for kind in [Kind::Uniform, Kind::Mixed, Kind::LongThin, Kind::FarApart] {
        let scene = Boxes::<2>::new(kind, 4000);
        for algorithm in quick_algorithms().filter(|algorithm| {
            kind != Kind::FarApart || !matches!(algorithm, Algorithm::UniformGrid(_))
        }) {
            let mut broad = BroadPhase2::new(algorithm);
            scene.boxes.iter().for_each(|&aabb| _ = broad.insert(Proxy::moving(aabb), ()).unwrap());
            broad.update_pairs();
            let most = if algorithm == Algorithm::Auto { 40 * 4000 } else { 4000 * 4000 / 10 };
            assert!(broad.stats().tests < most, "{algorithm} on {kind:?}: {:?}", broad.stats());
        }
    }
}

#[test]
fn auto_follows_a_crowd_that_jumps_elsewhere() {
    let scene = Boxes::<2>::new(Kind::Uniform, 4000);
    let mut broad = BroadPhase2::new(Algorithm::Auto);
    let ids: Vec<_> =
        scene.boxes.iter().map(|&aabb| broad.insert(Proxy::moving(aabb), ()).unwrap()).collect();
    for offset in [0.0, 1e5, -3e4] {
        for (&id, old) in ids.iter().zip(&scene.boxes) {
            let moved = |corner: [f32; 2]| corner.map(|value| value + offset);
            broad.set_aabb(id, Aabb2::new(moved(old.min()), moved(old.max()))).unwrap();
        }
        broad.update_pairs();
        assert!(
            broad.stats().tests < 40 * 4000 && broad.stats().indexed < 20 * 4000,
            "{:?}",
            broad.stats()
        );
    }
}

#[test]
fn a_few_new_walls_do_not_make_every_mover_search_again() {
    let scene = Boxes::<2>::new(Kind::Uniform, 12_040);
    let mut broad = BroadPhase2::new(Algorithm::Auto);
    let (movers, walls) = scene.boxes.split_at(2000);
    walls[40..].iter().for_each(|&aabb| _ = broad.insert(Proxy::fixed(aabb), ()).unwrap());
    broad.update_pairs();
    walls[..40].iter().for_each(|&aabb| _ = broad.insert(Proxy::fixed(aabb), ()).unwrap());
    movers.iter().for_each(|&aabb| _ = broad.insert(Proxy::moving(aabb), ()).unwrap());
    broad.update_pairs();
    assert!(broad.stats().tests < 2000 * 20, "{:?}", broad.stats());
}
