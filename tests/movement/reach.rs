//! Reachability against a flood fill.

use crate::common::allocator::live_bytes;
use crate::model::{drawn, for_each_scene, two_rooms, wide};
use sectorgrid::{movement::*, prelude::*};

#[test]
fn what_can_be_reached_follows_every_edit() {
    for_each_scene(4, |scene| {
        for _ in 0..4 {
            let (radius, from) = (scene.radius(), scene.point());
            let blocks = scene.blocks(radius);
            let Some(start) = blocks.free_one_of(from) else { continue };
            for (block, distance) in &blocks.distances_from(start) {
                assert_eq!(
                    scene.map.is_reachable(from, blocks.centre(block), radius),
                    distance.is_finite()
                );
            }
        }
    });
}

#[test]
fn a_click_anywhere_gives_the_nearest_place_that_can_be_reached() {
    for_each_scene(5, |scene| {
        let (radius, from) = (scene.radius(), scene.point());
        let blocks = scene.blocks(radius);
        let Some(start) = blocks.free_one_of(from) else { return };
        let distances = blocks.distances_from(start);
        for stretch in [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 3.0, -20.0] {
            let click = scene.point().map(|part| part * stretch);
            let place = scene.map.nearest_reachable(from, click, radius).unwrap();
            assert!(
                scene.map.is_reachable(from, place, radius) && scene.is_clear(place, place, radius)
            );
            if blocks.free_one_of(click).is_some_and(|block| distances[block].is_finite()) {
                assert!(place == click || !scene.is_well_clear(click, click, radius));
                assert_eq!(blocks.of(place), blocks.of(click));
                continue;
            }
            let to_click = |point| wide(point).distance(wide(click));
            let reachable = distances.iter().filter(|(_, distance)| distance.is_finite());
            let least =
                reachable.map(|(block, _)| to_click(blocks.centre(block))).fold(f64::MAX, f64::min);
            assert!((to_click(place) - least).abs() <= scene.tolerance(), "{click:?} {place:?}");
            assert!(
                wide(place).distance(wide(blocks.centre(blocks.of(place).unwrap())))
                    <= scene.tolerance()
            );
        }
    });
}

#[test]
fn a_door_lets_through_each_width_up_to_its_own() {
    let mut map = two_rooms();
    let passing = |map: &NavGrid| {
        [0.5, 0.51, 1.0, 1.01, 1.5].map(|radius| map.is_reachable([9.0, 9.0], [50.0, 50.0], radius))
    };
    assert_eq!(passing(&map), [true, false, false, false, false]);
    map.set_cost([32, 10], 200).unwrap();
    assert_eq!(passing(&map), [true, true, true, false, false]);
    map.set_costs([([32, 11], 0), ([32, 11], 1)]).unwrap();
    assert_eq!(passing(&map), [true; 5]);
    map.fill(Aabb2::new([32.0, -1e9], [33.0, 1e9]), 0).unwrap();
    assert_eq!(passing(&map), [false; 5]);
}

#[test]
fn walls_that_meet_at_a_corner_are_shut() {
    let map = drawn(&["#.", ".#"], 0.5);
    assert!(!map.is_reachable([0.5, 0.5], [1.5, 1.5], 0.0));
    assert_eq!(map.nearest_reachable([0.5, 0.5], [1.5, 1.5], 0.0), Some([0.5, 0.5]));
}

#[test]
fn a_long_winding_corridor_is_cut_and_joined_anywhere() {
    let layout = Layout::new([0.0; 2], [1.0; 2], [101, 101]).unwrap();
    let is_open = |at: Coord| at.y % 2 == 0 || at.x == [100, 0][at.y as usize / 2 % 2];
    let mut map = NavGrid::from_fn(layout, 0.5, |at| is_open(at).into()).unwrap();
    for y in (2..100).step_by(14) {
        map.set_cost([47, y], 0).unwrap();
        for row in (0..=100).step_by(2).filter(|&row| row != y) {
            assert_eq!(map.is_reachable([0.5, 0.5], [5.5, row as f32 + 0.5], 0.5), row < y);
        }
        map.set_cost([47, y], 1).unwrap();
        assert!(map.is_reachable([0.5, 0.5], [100.5, 100.5], 0.5));
    }
}

#[test]
fn a_map_knows_its_bytes_and_three_widths_take_at_most_16_a_sector() {
    let (layout, before) = (Layout::new([0.0; 2], [1.0; 2], [256; 2]).unwrap(), live_bytes());
    let mut map =
        NavGrid::from_fn(layout, 1.5, |at| u8::from(at.x % 17 > 0 && at.y % 17 > 0)).unwrap();
    map.set_costs(layout.coords().filter(|at| at.x % 17 == 5).map(|at| (at, 2))).unwrap();
    assert_eq!(map.stats().bytes, (live_bytes() - before) as usize);
    assert!(map.stats().bytes <= 16 * layout.sector_count());
}
