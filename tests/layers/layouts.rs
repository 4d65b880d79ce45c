//! Ownership, covers and traces.

use crate::strategies::*;
use proptest::prelude::*;
use sectorgrid::{Shape, prelude::*};

pub fn coords(coords: impl Iterator<Item = Coord>) -> Vec<[i32; 2]> {
    coords.map(Into::into).collect()
}

pub fn traced(layout: Layout, ray: Ray2) -> Vec<[i32; 2]> {
    coords(layout.trace(ray).map(|step| step.coord))
}

#[test]
fn covering_rounds_the_number_of_sectors_up() {
    let count = |high: [f32; 2], size: f32| {
        let layout = Layout::covering(Aabb2::new([0.0, 0.0], high), size).unwrap();
        [layout.columns(), layout.rows()]
    };
    assert_eq!(count([100.0, 100.5], 10.0), [10, 11]);
    assert_eq!(count([1.0, 0.3], 0.1), [10, 3]);
    assert_eq!(count([0.0, 3.0], 10.0), [1, 1]);
}

#[test]
fn a_sector_has_one_index_and_one_coordinate() {
    let layout = Layout::new([-20.0, 5.0], [10.0, 4.0], [3, 2]).unwrap();
    for (number, coord) in layout.coords().enumerate() {
        let index = layout.index(coord).unwrap();
        assert_eq!((index.get(), layout.coord(index)), (number, Some(coord)));
        assert_eq!(layout.index_of(layout.sector_centre(coord)), Some(index));
    }
    assert_eq!(layout.sector_bounds([2, 1]), Aabb2::new([0.0, 9.0], [10.0, 13.0]));
    assert_eq!(
        [layout.index([3, 0]), layout.index([-1, 1]), layout.index(tens().index([6, 0]).unwrap())],
        [None; 3]
    );
}

#[test]
fn neighbours_stop_at_the_rim() {
    assert_eq!(coords(tens().neighbours4([0, 0])), [[1, 0], [0, 1]]);
    assert_eq!(coords(tens().neighbours8([9, 9])), [[8, 9], [9, 8], [8, 8]]);
    assert_eq!(
        (tens().neighbours8([4, 4]).count(), Coord::new(i32::MAX, i32::MIN).neighbours8().count()),
        (8, 3)
    );
}

#[test]
fn a_cover_takes_a_touched_sector_only_if_that_owns_the_point() {
    // Each disc reaches exactly to the corner (10, 10), which sector (1, 1) owns.
    assert_eq!(coords(tens().cover(Disc::new([7.0, 6.0], 5.0))), [[0, 0], [1, 0], [0, 1], [1, 1]]);
    assert_eq!(coords(tens().cover(Disc::new([15.0, 15.0], 5.0))), [[1, 1], [2, 1], [1, 2]]);
    assert_eq!(coords(tens().footprint(Disc::new([7.0, 6.0], 5.0))), [[0, 0], [1, 0], [0, 1]]);
    assert_eq!(coords(tens().footprint(Disc::new([15.0, 15.0], 5.0))), [[1, 1]]);
    assert_eq!(coords(tens().footprint(Aabb2::new([10.0, 10.0], [10.0, 30.0]))), [[1, 1], [1, 2]]);
    assert_eq!(coords(tens().footprint(Aabb2::new([-10.0, 0.0], [0.0, 30.0]))), [[0; 2]; 0]);
    assert_eq!(tens().cover(Disc::new([5.0, 5.0], f32::INFINITY)).count(), 100);
    assert_eq!(tens().cover(Disc::new([5.0, f32::NAN], 9.0)).count(), 0);
}

#[test]
fn a_tile_stands_on_one_sector_however_its_edges_round() {
    let layout = Layout::new([-3.3, 0.7], [0.1, 0.7], [90, 30]).unwrap();
    for coord in layout.coords() {
        assert_eq!(
            coords(layout.footprint(layout.sector_bounds(coord))),
            [<[i32; 2]>::from(coord)]
        );
    }
}

#[test]
fn at_a_corner_a_trace_takes_the_side_with_greater_x() {
    assert_eq!(traced(tens(), Ray2::between([15.0, 15.0], [5.0, 5.0])), [[1, 1], [1, 0], [0, 0]]);
    assert_eq!(traced(tens(), Ray2::between([5.0, 15.0], [15.0, 5.0])), [[0, 1], [1, 1], [1, 0]]);
    assert_eq!(
        traced(tens(), Ray2::new([1.0, 7.0], [3.0, 1.0]).up_to(12.0)),
        [[0, 0], [1, 0], [1, 1]]
    );
}

#[test]
fn a_trace_is_clipped_to_the_layout() {
    let steps: Vec<_> = tens().trace(Ray2::new([130.0, 5.0], [-1.0, 0.0])).collect();
    assert_eq!(
        (steps.len(), steps[0].enter, steps[0].exit, steps[9].exit),
        (10, 30.0, 40.0, 130.0)
    );
    assert_eq!(traced(tens(), Ray2::new([-1e18, 95.0], [1.0, 0.0])).len(), 10);
    assert_eq!(traced(tens(), Ray2::between([3.0, 3.0], [3.0, 3.0])), [[0, 0]]);
    for missing in [
        Ray2::new([0.0, 100.0], [1.0, 0.0]),
        Ray2::new([-1.0, 0.0], [-1.0, 9.0]),
        Ray2::new([f32::NAN, 0.0], [1.0, 1.0]),
    ] {
        assert_eq!(tens().trace(missing).count(), 0);
    }
}

#[test]
fn covering_counts_from_the_low_corner_wherever_that_is() {
    for low in [-130.0, -20.0, 0.0, 70.0] {
        let layout =
            Layout::covering(Aabb2::new([low, low], [low + 95.0, low + 30.0]), 10.0).unwrap();
        assert_eq!((layout.origin(), layout.columns(), layout.rows()), ([low; 2], 10, 3));
        assert_eq!(layout.index([2, 1]).map(usize::from), Some(12));
    }
    for sectors in [[0, 3], [3, 0]] {
        assert!(
            Layout::new([0.0; 2], [1.0; 2], sectors).unwrap_err().to_string().contains("is empty")
        );
    }
}

/// Walking the 2^23 rows each time would take hours.
#[test]
fn a_trace_skips_the_rows_in_which_it_is_still_beside_the_layout() {
    let (layout, top) = (Layout::new([0.0; 2], [1.0; 2], [1, 1 << 23]).unwrap(), 8_388_608.0);
    for _ in 0..10_000 {
        let rising = Ray2::between([-top + 2.0, 0.0], [0.5, top - 1.5]);
        assert_eq!(traced(layout, rising).last(), Some(&[0, (1 << 23) - 2]));
        let falling = Ray2::between([top - 1.0, top - 1.0], [0.5, 0.5]);
        assert_eq!(traced(layout, falling).last(), Some(&[0, 0]));
    }
}

fn modest_point() -> impl Strategy<Value = [f32; 2]> {
    point().prop_map(|point| point.map(|value| value.clamp(-300.0, 300.0)))
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn ownership_follows_the_formula(layout in layout(), position in point()) {
        let (bounds, counts) = (layout.bounds(), [layout.columns(), layout.rows()]);
        let expected = [0, 1].map(|i| {
            let sector = ((position[i] - layout.origin()[i]) / layout.sector_size()[i]).floor() as i32;
            (bounds.min()[i]..bounds.max()[i]).contains(&position[i]).then_some(sector.min(counts[i] as i32 - 1))
        });
        assert_eq!(layout.coord_of(position), expected[0].zip(expected[1]).map(|(x, y)| Coord::new(x, y)));
    }

    #[test]
    fn a_cover_is_the_sectors_that_own_a_point(layout in layout(), shape in shape(), points in prop::collection::vec(point(), 100)) {
        let cover: Vec<_> = layout.cover(shape).collect();
        assert!(cover.is_sorted_by(|a, b| a < b));
        for point in points.into_iter().chain([shape.centre()]).filter(|&point| shape.touches(Disc::new(point, 0.0))) {
            assert!(layout.coord_of(point).is_none_or(|owner| cover.binary_search(&owner).is_ok()), "{point:?}");
        }
        let meets = |coord: Coord, margin: f32| {
            let half = layout.sector_size().map(|side| side / 2.0 + margin);
            Shape::from(Aabb2::around(layout.sector_centre(coord), half)).touches(shape)
        };
        assert!(cover.iter().all(|&coord| meets(coord, 1e-3)));
        let footprint: Vec<_> = layout.footprint(shape).collect();
        assert!(footprint.iter().all(|coord| cover.binary_search(coord).is_ok()));
        if shape.aabb().size().iter().all(|side| (1e-3..1e3).contains(side)) {
            assert!(layout.coords().filter(|&at| meets(at, -1e-3)).all(|at| footprint.binary_search(&at).is_ok()));
        }
    }

    #[test]
    fn a_trace_follows_its_segment_in_either_direction(layout in layout(), start in modest_point(), end in modest_point()) {
        let ray = Ray2::between(start, end);
        let steps: Vec<_> = layout.trace(ray).collect();
        for (point, step) in [(start, steps.first()), (end, steps.last())] {
            assert!(layout.coord_of(point).is_none_or(|owner| step.unwrap().coord == owner));
        }
        for pair in steps.windows(2) {
            assert!(pair[0].coord.neighbours4().any(|next| next == pair[1].coord) && pair[0].exit == pair[1].enter);
        }
        for step in &steps {
            assert!(0.0 <= step.enter && step.enter <= step.exit && step.exit <= ray.length());
            let on_the_way = ray.point_at((step.enter + step.exit) / 2.0);
            assert!(layout.sector_bounds(step.coord).distance_to(on_the_way) < 1e-3, "{step:?}");
        }
        for point in (0..200).map(|step| ray.point_at(ray.length() * step as f32 / 200.0)) {
            // A point on an edge may round to either side.
            let owners = [-1e-3, 1e-3].map(|nudge| layout.coord_of(point.map(|value| value + nudge)));
            if let Some(owner) = owners[0].filter(|_| owners[0] == owners[1]) {
                assert!(steps.iter().any(|step| step.coord == owner), "{point:?}");
            }
        }
        let mut back = traced(layout, Ray2::between(end, start));
        back.reverse();
        assert_eq!(back, traced(layout, ray));
    }
}
