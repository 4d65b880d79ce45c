//! Sliding and swept discs, against the distance to every wall.

use crate::model::{drawn, for_each_scene, two_rooms, wide};
use glam::Vec2;
use sectorgrid::{movement::*, prelude::*};

#[test]
fn a_slide_never_enters_or_passes_a_wall() {
    for_each_scene(6, |scene| {
        let (radius, points) = (scene.radius(), scene.blocks(0.0));
        let start = scene.point();
        let mut at = scene.map.slide(Disc::new(start, radius), [0.0; 2]);
        if !scene.map.fits(Disc::new(at, radius)) {
            // No block is free, or none on its side.
            let side = points.of(start).filter(|&own| points.costs[own] != 0);
            let side = side.map(|own| points.distances_from(own));
            let is_cut_off = |at| side.as_ref().is_some_and(|side| side[at].is_infinite());
            assert!(
                scene.blocks(radius).costs.iter().all(|(at, &cost)| cost == 0 || is_cut_off(at))
            );
            return assert_eq!(at, start);
        }
        let reachable = points.distances_from(points.free_one_of(at).unwrap());
        for _ in 0..60 {
            let speed =
                [0.01, 0.3, 0.3, 2.0, 30.0, 1e20][scene.random.below(6)] * scene.size() as f32;
            let direction = Vec2::from(scene.random.direction());
            let motion =
                speed * if scene.random.chance(0.3) { direction.round() } else { direction };
            let (aim, end) =
                ((Vec2::from(at) + motion).into(), scene.map.slide(Disc::new(at, radius), motion));
            assert!(scene.is_clear(end, end, radius), "{at:?} {motion} {radius}");
            assert!(reachable[points.of(end).unwrap()].is_finite(), "{at:?} {motion} {radius}");
            assert!(
                wide(at).distance(wide(end))
                    <= motion.as_dvec2().length() + 2.0 * scene.tolerance(),
                "{at:?} {motion} {radius} {end:?}"
            );
            if speed < 1e9 && scene.is_well_clear(at, aim, radius) {
                assert!(
                    wide(aim).distance(wide(end)) <= scene.tolerance(),
                    "{at:?} {motion} {radius}"
                );
            }
            at = end;
        }
    });
}

#[test]
fn a_disc_in_a_wall_is_put_at_the_nearest_place_on_its_side_where_it_fits() {
    for_each_scene(7, |scene| {
        let (radius, start) = (scene.radius(), scene.point());
        let end = scene.map.slide(Disc::new(start, radius), [0.0; 2]);
        if scene.is_well_clear(start, start, radius) {
            return assert_eq!(end, start);
        }
        let is_in_open = scene.costs.sector_at(start).is_some_and(|&cost| cost != 0);
        assert!(
            !is_in_open || scene.map.is_reachable(start, end, 0.0),
            "{start:?} {end:?} {radius}"
        );
        let distance = (wide(start).distance(wide(end)) - 2.0 * scene.tolerance()) as f32;
        for _ in 0..if distance > 0.0 { 150 } else { 0 } {
            let offset =
                Vec2::from(scene.random.direction()) * distance * scene.random.fraction().powf(0.1);
            let nearer = (Vec2::from(start) + offset).into();
            let is_on_its_side = !is_in_open || scene.is_well_clear(start, nearer, 0.0);
            assert!(
                !(is_on_its_side && scene.is_well_clear(nearer, nearer, radius)),
                "{start:?} {end:?} {nearer:?} {radius}"
            );
        }
    });
    let map = drawn(&["####....", "####....", "####....", "........"], 1.0);
    assert_eq!(map.slide(Disc::new([2.75, 3.0], 0.5), [0.0; 2]), [4.5, 3.0]);
    assert_eq!(map.slide(Disc::new([0.5, 1.5], 0.5), [2.0, 0.0]), [2.5, 0.5]);
    assert_eq!(map.slide(Disc::new([1e18, -1e18], 1.0), [0.0; 2]), [7.0, 1.0]);
}

#[test]
fn a_slide_along_a_row_of_walls_feels_no_seam() {
    for (origin, size) in [([0.0; 2], 1.0), ([-3.3, 17.1], 0.1), ([1000.7, -250.3], 3.2)] {
        let layout = Layout::new(origin, [size; 2], [300, 9]).unwrap();
        let map = NavGrid::from_fn(layout, size, |at| u8::from(at.y != 2)).unwrap();
        for (radius, press) in [(0.0, 0.5), (0.3, 1e-4), (0.5, 0.2), (0.5, 0.0), (1.0, 40.0)] {
            let mut at = [origin[0] + 2.0 * size, origin[1] + (3.0 + radius) * size];
            for _ in 0..700 {
                let end = map.slide(Disc::new(at, radius * size), [0.37 * size, -press * size]);
                assert!(
                    (end[0] - at[0] - 0.37 * size).abs() < 1e-3 * size,
                    "{at:?} {radius} {press}"
                );
                assert!((end[1] - at[1]).abs() < 1e-3 * size);
                at = end;
            }
        }
    }
}

#[test]
fn a_slide_stops_in_a_corner_and_rolls_round_a_door_post() {
    let map = two_rooms();
    assert_eq!(map.slide(Disc::new([2.5, 2.5], 0.4), [90.0, 0.0]), [31.6, 2.5]);
    assert_eq!(map.slide(Disc::new([2.5, 30.0], 0.5), [90.0, 5.0]), [31.5, 35.0]);
    assert_eq!(map.slide(Disc::new([2.5, 30.0], 0.5), [f32::INFINITY; 2]), [31.5, 63.5]);
    assert_eq!(map.slide(Disc::new([2.5, 9.5], 0.5), [50.0, 0.0]), [52.5, 9.5]);
    for (radius, passes) in [(0.3, true), (0.5, true), (0.51, false)] {
        let end = (0..60).fold([30.0, 9.2], |at, _| map.slide(Disc::new(at, radius), [0.2, 0.0]));
        assert_eq!(end[0] > 33.0, passes, "{radius}: {end:?}");
    }
}

#[test]
fn a_swept_disc_stops_where_it_first_touches_a_wall() {
    for_each_scene(8, |scene| {
        for _ in 0..12 {
            let (from, to, radius) = (scene.point(), scene.point(), scene.radius() * 1.5);
            let ray = Ray2::between(from, to).with_radius(radius);
            let Some(hit) = scene.map.first_wall(ray) else {
                assert!(
                    scene.is_clear(from, to, radius) && scene.map.fits(Disc::new(from, radius))
                );
                continue;
            };
            assert!(scene.costs.get(hit.coord).is_none_or(|&cost| cost == 0));
            let (stop, wall) =
                (ray.point_at(hit.distance), scene.costs.layout().sector_bounds(hit.coord));
            assert!(
                f64::from(wall.distance_to(stop) - radius) <= 2.0 * scene.tolerance(),
                "{ray:?} {hit:?}"
            );
            if hit.distance > 0.0 {
                let short = ray.point_at((hit.distance - scene.tolerance() as f32).max(0.0));
                assert!(
                    scene.clearance(from, short, radius).max(0.0)
                        >= f64::from(radius) - scene.tolerance(),
                    "{ray:?} {hit:?}"
                );
                assert!(
                    Vec2::from(hit.normal).is_normalized()
                        && Vec2::from(hit.normal).dot(ray.direction().into()) <= 0.0
                );
            }
        }
    });
}

#[test]
fn a_shot_gives_its_wall_its_distance_and_the_normal() {
    let map = two_rooms();
    let shot = |from: [f32; 2], direction: [f32; 2], radius: f32| {
        let hit = map.first_wall(Ray2::new(from, direction).with_radius(radius)).unwrap();
        ([hit.coord.x, hit.coord.y], hit.distance, hit.normal)
    };
    assert_eq!(shot([2.0, 20.5], [1.0, 0.0], 0.0), ([32, 20], 30.0, [-1.0, 0.0]));
    assert_eq!(shot([10.0, 20.5], [1.0, 0.0], 8.0), ([32, 20], 14.0, [-1.0, 0.0]));
    // Through the door, which it only touches, to the edge of the map.
    assert_eq!(shot([2.0, 9.5], [1.0, 0.0], 0.5), ([64, 9], 61.5, [-1.0, 0.0]));
    // A 3-4-5 triangle with the door post.
    assert_eq!(shot([2.0, 9.1875], [1.0, 0.0], 0.3125), ([32, 8], 29.75, [-0.8, 0.6]));
    assert_eq!(shot([32.5, 20.5], [1.0, 0.0], 0.0), ([32, 20], 0.0, [0.0; 2]));
    assert_eq!(shot([10.0, 20.5], [1.0, 0.0], 1e18).1, 0.0);
}
