//! Bad input gets an error that names the cause, and nothing is lost.

use crate::strategies::tens;
use sectorgrid::{Error, ErrorKind, prelude::*};

const NAN: f32 = f32::NAN;

#[track_caller]
fn refused<T: std::fmt::Debug>(outcome: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = outcome.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
}

fn bad_discs() -> [(Disc, ErrorKind, &'static str); 6] {
    [
        (Disc::new([NAN, 5.0], 1.0), ErrorKind::Coordinate, "(NaN, 5)"),
        (Disc::new([5.0, -2e18], 1.0), ErrorKind::Coordinate, "(5, -2e18)"),
        (Disc::new([f32::INFINITY, 5.0], 1.0), ErrorKind::Coordinate, "(inf, 5)"),
        (Disc::new([5.0, 5.0], -1.0), ErrorKind::Extent, "radius -1"),
        (Disc::new([5.0, 5.0], NAN), ErrorKind::Extent, "radius NaN"),
        (Disc::new([5.0, 5.0], 2e18), ErrorKind::Extent, "radius 2e18"),
    ]
}

#[test]
fn a_layout_that_makes_no_sense_is_refused() {
    let (origin, size, kind) = ([0.0, 0.0], [1.0, 1.0], ErrorKind::Layout);
    let over = "a layout of 100000 × 100000 sectors is over the limit of 2^26: use larger sectors, or SparseGrid";
    refused(Layout::new(origin, size, [100_000, 100_000]), kind, over);
    refused(Layout::new(origin, size, [u32::MAX, u32::MAX]), kind, "SparseGrid");
    refused(Layout::covering(Aabb2::new(origin, [1e18, 1.0]), 1e-9), kind, "SparseGrid");
    refused(Layout::new(origin, size, [0, 5]), kind, "at least one column");
    refused(Layout::new([1e12, 0.0], size, [5, 5]), kind, "too small");
    refused(Layout::new([NAN, 0.0], size, [5, 5]), ErrorKind::Coordinate, "origin (NaN, 0)");
    refused(Layout::new(origin, [1e18, 1.0], [5, 5]), ErrorKind::Coordinate, "far corner");
    refused(Layout::covering(Aabb2::new(origin, [NAN, 1.0]), 1.0), ErrorKind::Coordinate, "NaN");
    for side in [0.0, -1.0, NAN, f32::INFINITY] {
        refused(Layout::new(origin, [1.0, side], [5, 5]), kind, "sector size");
        refused(Layout::covering(Aabb2::new(origin, size), side), kind, "sector size");
        refused(SparseGrid::<u8>::new([side, 1.0]), kind, "sector size");
    }
    assert_eq!(
        Layout::new(origin, size, [8192, 8192]).unwrap().sector_count(),
        Layout::MAX_SECTORS
    );
}

#[test]
fn rows_that_do_not_fit_are_refused() {
    let (layout, kind) = (Layout::new([0.0, 0.0], [1.0, 1.0], [2, 2]).unwrap(), ErrorKind::Layout);
    refused(
        Grid::from_rows(layout, [vec![1, 2], vec![3]]),
        kind,
        "row 1 has 1 columns, but the layout has 2",
    );
    refused(Grid::from_rows(layout, [[1, 2]]), kind, "has 1 rows");
    refused(Grid::from_rows(layout, std::iter::repeat([1, 2])), kind, "more than 2 rows");
    refused(Grid::from_rows(layout, [0.., 0..]), kind, "more than 2 columns");
}

#[test]
fn a_sparse_grid_refuses_what_it_cannot_address() {
    let mut grid = SparseGrid::<u8>::new([1.0, 1.0]).unwrap();
    refused(grid.sector_at_or_default([NAN, 0.0]), ErrorKind::Coordinate, "NaN");
    refused(grid.sector_at_or_default([3e9, 0.0]), ErrorKind::Coordinate, "larger sectors");
    assert!(grid.is_empty());
    assert_eq!(grid.coord_of([-2_147_483_648.0, 0.0]), Some(Coord::new(i32::MIN, 0)));
}

#[test]
fn a_bad_shape_changes_no_layer() {
    let good = Body::new([5.0, 5.0], 0.5);
    let mut vips = PreciseGrid::new(tens());
    let id = vips.insert(good, ()).unwrap();
    let mut shots = RayGrid::new(tens(), 1.0).unwrap();
    let mut hazards = HazardGrid::new(tens(), 1.0).unwrap();
    for (disc, kind, words) in bad_discs() {
        let (centre, radius) = (disc.centre(), disc.radius());
        refused(vips.insert(Body::new(centre, radius), ()), kind, words);
        refused(hazards.add(Hazard::bomb(disc, 3), ()), kind, words);
        refused(shots.put(Ray2::new(centre, [1.0, 0.0]).with_radius(radius), ()), kind, words);
        if kind == ErrorKind::Coordinate {
            refused(vips.move_to(id, centre), kind, words);
            refused(shots.put(Ray2::between([0.0, 0.0], centre), ()), kind, words);
            refused(hazards.add(Hazard::slime(Aabb2::new([5.0, 5.0], centre), 3), ()), kind, words);
        } else {
            refused(vips.set_radius(id, radius), kind, words);
            refused(RayGrid::<()>::new(tens(), radius), kind, "reach");
            refused(HazardGrid::<()>::new(tens(), radius), kind, "reach");
        }
    }
    for direction in [[0.0, -0.0], [NAN, 1.0], [f32::INFINITY, 1.0]] {
        refused(shots.put(Ray2::new([0.0, 0.0], direction), ()), ErrorKind::Direction, "direction");
    }
    for length in [-1.0, NAN] {
        refused(
            shots.put(Ray2::new([0.0, 0.0], [1.0, 0.0]).up_to(length), ()),
            ErrorKind::Extent,
            "length",
        );
    }
    refused(hazards.add(Hazard::slime(good, 0), ()), ErrorKind::Duration, "0 ticks");
    refused(vips.set_groups(BodyId::default(), Groups::ALL), ErrorKind::StaleId, "stale");
    assert!(shots.is_empty() && hazards.is_empty() && vips.iter().eq([(id, good, &())]));
}

#[test]
fn a_rebuild_skips_the_bad_without_renumbering() {
    for (disc, kind, words) in bad_discs() {
        let bad = Body::new(disc.centre(), disc.radius());
        let body =
            |id: usize| if id == 37 || id == 99 { bad } else { Body::new([id as f32, 5.0], 0.5) };
        let mut horde = PackedGrid::new(tens());
        let outcome = horde.rebuild((0..100).map(body));
        assert_eq!(outcome.clone().unwrap_err().index(), Some(37));
        refused(outcome, kind, words);
        assert_eq!((horde.len(), horde.body(37), horde.body(38)), (98, None, Some(body(38))));
        assert_eq!(horde.nearest([38.0, 5.0], 0.0, Groups::ALL).unwrap().id, 38);
        assert_eq!(horde.touching(Disc::new([0.0, 0.0], f32::INFINITY), Groups::ALL).count(), 98);
    }
    let message =
        PackedGrid::new(tens()).rebuild([Body::new([NAN, 5.0], 1.0)]).unwrap_err().to_string();
    assert_eq!(
        message,
        "body 0 has position (NaN, 5): coordinates must be finite and within ±1e18"
    );
}

#[test]
fn a_recount_takes_the_good_and_names_the_first_bad() {
    let position = |id: usize| if id % 300 == 299 { [5.0, 2e18] } else { [5.0, 5.0] };
    let mut crowd = Grid::<CrowdSector>::new(tens());
    refused(
        crowd.recount((0..1000).map(position)),
        ErrorKind::Coordinate,
        "entity 299 has position (5, 2e18)",
    );
    assert_eq!(crowd.count_at([5.0, 5.0]), 997);

    let mut armies = Grid::<ArmySector<2>>::new(tens());
    let soldiers = [
        Soldier::new([5.0, 5.0], 1, 3),
        Soldier::new([-5.0, 5.0], 2, 3),
        Soldier::new([NAN, 5.0], 0, 3),
    ];
    refused(
        armies.recount(soldiers.into_iter().cycle().take(6)),
        ErrorKind::Army,
        "soldier 1 is in army 2",
    );
    refused(armies[[0, 0]].add(2, 1), ErrorKind::Army, "army 2");
    assert_eq!([armies[[0, 0]].strength(0), armies[[0, 0]].strength(1)], [0, 6]);
}
