//! Lines of sight on every layout, against the part of a segment that is nearest to each centre.

use super::worlds::{Point, SIZES, Shape, World, distance, on_every_layout, rounded};
use crate::common::random::Random;
use sectorgrid::{HexLayout, prelude::*};

/// Whether a segment meets a column and row, once that has grown by `margin` sectors on every side.
fn meets(world: World, at: Coord, [from, to]: [Point; 2], margin: f64) -> bool {
    let (centre, mut enters, mut leaves) = (world.centre(at), 0.0f64, 1.0f64);
    for near in world.beside(at).into_iter().map(|near| world.centre(near)) {
        let [start, end] = [from, to].map(|point| {
            let along = |axis: usize| (point[axis] - centre[axis]) * (near[axis] - centre[axis]);
            (along(0) + along(1)) / world.unit().powi(2) - 0.5 - margin
        });
        match (start > 0.0, end > 0.0) {
            (true, true) => return false,
            (true, false) => enters = enters.max(start / (start - end)),
            (false, true) => leaves = leaves.min(start / (start - end)),
            (false, false) => {}
        }
    }
    enters <= leaves
}

/// The shortest segments from one point to a copy of another. Half way round there are two.
fn short_ways(world: World, from: Point, to: Point) -> Vec<[Point; 2]> {
    let first = world.centre(Coord::default());
    let copies = world
        .copies(Coord::default(), 7)
        .into_iter()
        .map(|lap| [0, 1].map(|axis| to[axis] + world.centre(lap)[axis] - first[axis]));
    let least = copies.clone().map(|copy| distance(from, copy)).fold(f64::MAX, f64::min);
    copies
        .filter(|&copy| distance(from, copy) < least + 0.01 * world.unit())
        .map(|copy| [from, copy])
        .collect()
}

#[test]
fn a_wall_blocks_exactly_the_lines_that_pass_through_it_either_way() {
    fn check(world: World, layout: impl GridLayout, random: &mut Random) {
        for _ in 0..150 {
            let wall = world.sector(random);
            let walls = Grid::from_fn(layout, |at| at == wall);
            let (from, to) = (world.point(random), world.point(random));
            let is_open = walls.line_of_sight(from, to, |&wall| wall);
            assert_eq!(is_open, walls.line_of_sight(to, from, |&wall| wall), "{from:?} {to:?}");
            assert!(!is_open || [from, to].iter().all(|&end| layout.coord_of(end) != Some(wall)));
            let is_met = |way, margin| {
                world.copies(wall, 4).into_iter().any(|at| meets(world, at, way, margin))
            };
            let ways = short_ways(world, from.map(f64::from), to.map(f64::from));
            let agrees = |way| if is_open { !is_met(way, -1e-3) } else { is_met(way, 1e-3) };
            assert!(ways.into_iter().any(agrees), "{from:?} {to:?} {wall:?}");
        }
        let walls = Grid::from_fn(layout, |_| true);
        for far in [[1e18, 3.0], [-3e38, 3e38], [f32::NAN, 0.0], [0.0, f32::INFINITY]] {
            assert!(!walls.line_of_sight(layout.sector_centre([0, 0]), far, |&wall| wall));
            let is_finite = far.iter().all(|part| part.is_finite());
            assert_eq!(walls.line_of_sight(far, far.map(|part| -part), |_| false), is_finite);
        }
    }
    on_every_layout!(check, SIZES);
}

#[test]
fn sight_between_centres_is_the_same_at_any_scale_and_slips_through_no_ring() {
    fn check(world: World, layout: impl GridLayout, random: &mut Random) {
        let walls = Grid::from_fn(layout, |_| random.chance(0.2));
        let plain = World { origin: [0.0; 2], spacing: 1.0, ..world };
        let is_open_at_unit_scale = |from, to| {
            let [from, to] = [from, to].map(|at| rounded(plain.centre(at)));
            match plain.hexagons() {
                Some(hexes) => Grid::from_fn(hexes.wrapping(world.wraps).unwrap(), |at| walls[at])
                    .line_of_sight(from, to, |&wall| wall),
                None => {
                    Grid::from_fn(plain.squares().wrapping(world.wraps).unwrap(), |at| walls[at])
                        .line_of_sight(from, to, |&wall| wall)
                }
            }
        };
        for _ in 0..150 {
            let (from, to) = (world.sector(random), world.sector(random));
            let [eye, target] = [from, to].map(|at| layout.sector_centre(at));
            let is_open = walls.line_of_sight(eye, target, |&wall| wall);
            assert_eq!(is_open, is_open_at_unit_scale(from, to), "{from:?} {to:?}");
            let is_seen = walls.can_see(eye, target, |&wall| wall);
            assert!(walls[from] || walls[to] || is_seen == is_open, "{from:?} {to:?}");
            assert!(is_seen || layout.steps_between(from, to) > 1);
            if world.shape != Shape::Square {
                let between = Grid::from_fn(layout, |at| walls[at] && at != from && at != to);
                assert_eq!(is_seen, between.line_of_sight(eye, target, |&wall| wall));
            }
            let ring = Grid::from_fn(layout, |at| world.sides(from).contains(&at));
            assert_eq!(ring.line_of_sight(eye, target, |&wall| wall), from == to);
        }
    }
    on_every_layout!(check, SIZES);
}

#[test]
fn a_line_along_a_side_is_in_the_hexagon_that_owns_it() {
    let hexes = HexLayout::pointy([0.0; 2], 1.0, [4, 4]).unwrap();
    let is_open = |wall: [i32; 2]| {
        let walls = Grid::from_fn(hexes, |at| at == wall.into());
        walls.line_of_sight(hexes.sector_centre([1, 0]), hexes.sector_centre([1, 2]), |&wall| wall)
    };
    assert_eq!([[0, 1], [1, 1]].map(is_open), [true, false]);
}
