//! `PathFinder` against Dijkstra's algorithm.

use crate::common::allocator::allocations;
use crate::common::random::Random;
use crate::model::{Blocks, Scene, drawn, for_each_scene, two_rooms, wide};
use sectorgrid::{movement::*, prelude::*};
use std::f32::consts::SQRT_2;

#[test]
fn every_path_is_the_cheapest_and_taut_and_enters_no_wall() {
    let (mut finder, mut found) = (PathFinder::new(), 0);
    for_each_scene(1, |scene| {
        for _ in 0..3 {
            let (radius, from) = (scene.radius(), scene.point());
            let blocks = scene.blocks(radius);
            let Some(start) = blocks.free_one_of(from) else { continue };
            let distances = blocks.distances_from(start);
            for _ in 0..12 {
                let to = scene.point();
                let expected = blocks
                    .free_one_of(to)
                    .map(|goal| distances[goal])
                    .filter(|cost| cost.is_finite());
                let path = finder.find(&scene.map, from, to, radius);
                assert_eq!(path.is_some(), expected.is_some(), "{from:?} {to:?} {radius}");
                let (Some(path), Some(expected)) = (path, expected) else { continue };
                assert!(
                    (f64::from(path.cost()) - expected).abs() <= 1e-7 * expected,
                    "{path:?} {expected}"
                );
                check_points(scene, &blocks, path, [from, to], radius);
                found += 1;
            }
        }
    });
    assert!(found > 3000, "{found}");
}

fn check_points(scene: &Scene, blocks: &Blocks, path: &Path, ends: [[f32; 2]; 2], radius: f32) {
    let points = path.points();
    for (end, point) in ends.into_iter().zip([points[0], points[points.len() - 1]]) {
        assert!(point == end || !scene.is_well_clear(end, end, radius), "{path:?} {radius}");
        assert_eq!(blocks.of(point), blocks.of(end), "{path:?} {radius}");
    }
    for leg in points.windows(2) {
        assert!(scene.is_clear(leg[0], leg[1], radius), "{leg:?} of {path:?} {radius}");
    }
    // The legs cost no more than the chain, and the ways between its ends and the true ones.
    let ground_at =
        |point: [f32; 2]| f64::from(blocks.of(point).map_or(0, |block| blocks.cost(block)));
    let leg_cost = |leg: &[[f32; 2]]| {
        let (a, b) = (wide(leg[0]), wide(leg[1]));
        let samples =
            (0..200).map(|n| ground_at(a.lerp(b, (f64::from(n) + 0.5) / 200.0).as_vec2().into()));
        a.distance(b) * samples.sum::<f64>() / 200.0
    };
    let most =
        f64::from(path.cost()) + 0.71 * scene.size() * (ground_at(ends[0]) + ground_at(ends[1]));
    if scene.costs.as_slice().iter().all(|&cost| cost < 10) {
        assert!(points.windows(2).map(leg_cost).sum::<f64>() <= 1.03 * most, "{path:?} {radius}");
    }
    let mut grounds = scene.costs.as_slice().iter().filter(|&&cost| cost > 0);
    if grounds.next().is_some_and(|first| grounds.all(|cost| cost == first)) {
        for bend in points.windows(3) {
            assert!(
                !scene.is_well_clear(bend[0], bend[2], radius),
                "{bend:?} of {path:?} {radius}"
            );
        }
    }
}

#[test]
fn a_disc_whose_block_is_not_free_walks_to_one_that_is() {
    let (mut finder, mut found) = (PathFinder::new(), 0);
    for_each_scene(2, |scene| {
        let radius = scene.radius();
        let blocks = scene.blocks(radius);
        for _ in 0..100 {
            // Sliding leaves it against walls and round corners.
            let (start, to) = (scene.point(), scene.point());
            let from = scene.map.slide(Disc::new(start, radius), [0.0; 2]);
            if blocks.free_one_of(from).is_some() {
                continue;
            }
            let path = finder.find(&scene.map, from, to, radius);
            assert_eq!(path.is_some(), scene.map.is_reachable(from, to, radius));
            let Some(path) = path else { continue };
            assert!(
                path.points().windows(2).all(|leg| scene.is_clear(leg[0], leg[1], radius)),
                "{path:?}"
            );
            assert_eq!(path.points()[0], from);
            found += 1;
        }
    });
    assert!(found > 30, "{found}");

    // The block of (3.5, 3.6) has the wall in it. The nearest free one has its centre at (3, 4).
    let mut map = drawn(&["......"; 6], 1.0);
    map.set_cost([4, 4], 0).unwrap();
    let path = finder.find(&map, [3.5, 3.6], [1.0, 4.0], 0.6).unwrap();
    assert_eq!((path.cost(), path.points()), (2.0, &[[3.5, 3.6], [1.0, 4.0]][..]));
    assert_eq!(finder.find(&map, [4.5, 4.5], [1.0, 4.0], 0.4), None);
}

#[test]
fn on_open_even_ground_a_path_is_one_leg() {
    let (mut finder, mut random) = (PathFinder::new(), Random::new(3));
    let layout = Layout::new([-7.3, 2.9], [0.3; 2], [200, 150]).unwrap();
    let map = NavGrid::from_fn(layout, 0.6, |_| 7).unwrap();
    for _ in 0..300 {
        let [from, to] = [(); 2].map(|()| [random.between(-6.6, 52.0), random.between(3.6, 47.0)]);
        assert_eq!(
            finder.find(&map, from, to, random.between(0.0, 0.6)).unwrap().points(),
            [from, to]
        );
    }
    let path = finder.find(&map, [0.0, 9.0], [0.0, 9.0], 0.1).unwrap();
    assert_eq!((path.cost(), path.points()), (0.0, &[[0.0, 9.0]; 2][..]));
}

#[test]
fn a_path_bends_at_the_corners_that_it_passes_and_nowhere_else() {
    let mut finder = PathFinder::new();
    let map = drawn(
        &[
            "..............",
            "..............",
            "..............",
            "........######",
            "........######",
            "........######",
        ],
        0.5,
    );
    // The chain goes diagonally to the top row, and then along it.
    let path = finder.find(&map, [0.5, 0.5], [13.5, 4.5], 0.4).unwrap();
    assert_eq!(path.points(), [[0.5, 0.5], [7.5, 3.5], [13.5, 4.5]]);
    assert!((path.cost() - (9.0 + 4.0 * SQRT_2)).abs() < 1e-5);
}

#[test]
fn a_path_goes_round_a_swamp_that_is_dear_and_through_one_that_is_wide() {
    let mut finder = PathFinder::new();
    let round = drawn(&[".......", "..999..", "..999..", "..999..", "..999.."], 0.5);
    let path = finder.find(&round, [0.5, 0.5], [6.5, 0.5], 0.4).unwrap();
    assert!((path.cost() - (6.0 + 4.0 * SQRT_2)).abs() < 1e-5, "{path:?}");
    assert!(path.points().contains(&[2.5, 4.5]) && path.points().contains(&[4.5, 4.5]), "{path:?}");

    let through = drawn(&["..222..", "..222..", "..222.."], 0.5);
    let path = finder.find(&through, [0.5, 1.5], [6.5, 1.5], 0.4).unwrap();
    assert_eq!((path.cost(), path.points()), (9.0, &[[0.5, 1.5], [6.5, 1.5]][..]));
}

#[test]
fn an_end_where_the_disc_does_not_fit_gets_a_stand_in() {
    let (mut finder, map) = (PathFinder::new(), two_rooms());
    let path = finder.find(&map, [0.125, 20.25], [31.875, 0.0625], 0.25).unwrap();
    assert_eq!(path.points(), [[0.25, 20.25], [31.75, 0.25]]);
    // To touch a wall is not to enter it.
    let path = finder.find(&map, [31.5, 20.25], [31.5, 30.0], 0.5).unwrap();
    assert_eq!(path.points(), [[31.5, 20.25], [31.5, 30.0]]);
}

#[test]
fn long_jumps_over_dear_ground_are_still_taken_in_order() {
    let layout = Layout::new([0.0; 2], [1.0; 2], [3000, 9]).unwrap();
    let cost = |at: Coord| match (at.x, at.y) {
        (0, 0) => 1,
        (x, y) if y % 2 == 1 && x != [2999, 0][y as usize / 2 % 2] => 0,
        _ => 255,
    };
    let map = NavGrid::from_fn(layout, 0.5, cost).unwrap();
    let cost = PathFinder::new().find(&map, [1.5, 0.5], [2999.5, 8.5], 0.5).unwrap().cost();
    assert_eq!(cost, 255.0 * (5.0 * 2999.0 - 1.0 + 8.0));
}

#[test]
fn a_steady_search_allocates_nothing_and_an_unreachable_goal_needs_none() {
    let (mut finder, mut map) = (PathFinder::new(), two_rooms());
    let before = allocations();
    assert_eq!(finder.find(&map, [2.5, 2.5], [60.5, 40.5], 1.0), None);
    assert_eq!(allocations(), before);

    map.fill(Disc::new([45.0, 25.0], 9.0), 3).unwrap();
    let mut search =
        || (2..60).all(|y| finder.find(&map, [2.5, y as f32], [60.5, 40.5], 0.4).is_some());
    assert!(search());
    let before = allocations();
    assert!(search());
    assert_eq!(allocations(), before);
}

#[test]
fn threads_share_a_map_and_a_finder_remembers_nothing() {
    let map = two_rooms();
    let find = |finder: &mut PathFinder| finder.find(&map, [2.5, 60.5], [60.5, 40.5], 0.4).cloned();
    let mut used = PathFinder::new();
    used.find(&drawn(&["..#.", "...."], 0.5), [0.5, 1.5], [3.5, 1.5], 0.1).unwrap();
    let expected = find(&mut used);
    std::thread::scope(|scope| {
        for thread in [(); 3].map(|()| scope.spawn(|| find(&mut PathFinder::new()))) {
            assert_eq!(thread.join().unwrap(), expected);
        }
    });
}
