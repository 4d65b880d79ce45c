//! Bad input gets a clear error or finds nothing, and loses nothing.

use crate::model::two_rooms;
use sectorgrid::{ErrorKind, movement::*, prelude::*};

#[test]
fn a_map_that_cannot_be_made_says_why() {
    let refusal = |size: [f32; 2], side: u32, radius: f32| {
        let layout = Layout::new([0.0; 2], size, [side; 2]).unwrap();
        let error = NavGrid::from_fn(layout, radius, |_| unreachable!()).unwrap_err();
        (error.kind(), error.to_string())
    };
    for (found, kind, message) in [
        (
            refusal([1.0, 2.0], 8, 0.5),
            ErrorKind::Layout,
            "the map has sector size (1, 2): its sectors must be square",
        ),
        (
            refusal([1.0; 2], 8, f32::NAN),
            ErrorKind::Extent,
            "the map has largest radius NaN: it must be from 0",
        ),
        (refusal([1.0; 2], 8, -1.0), ErrorKind::Extent, "the map has largest radius -1"),
        (
            refusal([2.0; 2], 8, 32.5),
            ErrorKind::Extent,
            "the map has largest radius 32.5: it must be at most 16 sectors, which is 32",
        ),
        (refusal([1e-30; 2], 8, 1e18), ErrorKind::Extent, "the map has largest radius 1e18"),
        (
            refusal([1.0; 2], 8192, 2.5),
            ErrorKind::Layout,
            "the map has 67108864 sectors and 5 widths",
        ),
    ] {
        assert!(found.0 == kind && found.1.starts_with(message), "{found:?}");
    }
}

#[test]
fn a_bad_edit_is_named_and_the_good_ones_are_taken() {
    let mut map = two_rooms();
    let error =
        map.set_costs([([1, 1], 7), ([64, 0], 7), ([i32::MIN, 0], 7), ([32, 9], 0)]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "cost 1 is for sector (64, 0): it must be inside the layout of 64 × 64"
    );
    assert!(map.grid()[[1, 1]] == 7 && !map.is_reachable([9.0; 2], [50.0; 2], 0.4));

    let before = map.grid().clone();
    assert_eq!(map.set_cost([0, -1], 0).unwrap_err().index(), None);
    assert_eq!(
        map.fill(Aabb2::new([f32::NAN, 0.0], [9.0; 2]), 0).unwrap_err().kind(),
        ErrorKind::Coordinate
    );
    assert_eq!(map.fill(Disc::new([9.0; 2], -1.0), 0).unwrap_err().kind(), ErrorKind::Extent);
    map.fill(Aabb2::new([64.0, 0.0], [99.0; 2]), 0).unwrap();
    assert_eq!(map.grid(), &before);
}

#[test]
fn a_query_with_a_nan_or_too_large_a_radius_finds_nothing() {
    let (map, mut finder, good) = (two_rooms(), PathFinder::new(), [9.0, 9.0]);
    let points = [[f32::NAN, 9.0], [9.0, f32::INFINITY], [f32::NEG_INFINITY; 2]];
    let bad_points = points.into_iter().flat_map(|bad| [(good, bad, 0.4), (bad, good, 1.0)]);
    let bad_radii = [f32::NAN, -0.1, 1.5f32.next_up(), f32::INFINITY].map(|bad| (good, good, bad));
    for (from, to, radius) in bad_points.chain(bad_radii) {
        assert!(!map.is_reachable(from, to, radius));
        assert_eq!(map.nearest_reachable(from, to, radius), None);
        assert_eq!(finder.find(&map, from, to, radius), None);
    }
    for (_, _, radius) in bad_radii {
        assert_eq!(map.slide(Disc::new([32.5, 2.0], radius), [1.0; 2]), [32.5, 2.0]);
    }
    assert_eq!(map.slide(Disc::new([32.5, 2.0], 0.4), [1.0, f32::NAN]), [32.5, 2.0]);
    assert_eq!(map.slide(Disc::new([f32::NAN, 2.0], 0.4), [1.0; 2])[1], 2.0);
    assert_eq!(map.first_wall(Ray2::new(points[0], good)), None);
    assert_eq!(map.first_wall(Ray2::new(good, good).with_radius(f32::NAN)), None);
    assert!(!map.fits(Disc::new(points[0], 0.4)) && !map.fits(Disc::new(good, f32::NAN)));
}

#[test]
fn extreme_maps_and_points_still_get_answers() {
    let mut finder = PathFinder::new();
    for (origin, size, sectors) in [
        ([0.0; 2], 1.0, [1, 1]),
        ([1e7, -1e7], 1.0, [9, 4]),
        ([0.0; 2], 1e-30, [40, 40]),
        ([-1e17; 2], 1e16, [40, 40]),
    ] {
        let layout = Layout::new(origin, [size; 2], sectors).unwrap();
        let (map, home) =
            (NavGrid::new(layout, 16.0 * size).unwrap(), layout.sector_bounds([0, 0]).min());
        for far in [[f32::MAX; 2], [f32::MIN, 0.0], [1e18, -1e18], layout.bounds().max()] {
            let place = map.nearest_reachable(home, far, 0.0).unwrap();
            assert!(!map.is_reachable(far, home, 0.0) || layout.coord_of(far).is_some());
            assert!(layout.bounds().contains(place));
            finder.find(&map, home, place, 0.4 * size);
            for radius in [0.0, 0.5 * size, 16.0 * size] {
                for end in [
                    map.slide(Disc::new(far, radius), home),
                    map.slide(Disc::new(home, radius), far),
                ] {
                    assert!(end == far || layout.bounds().contains(end));
                }
            }
        }
    }
}
