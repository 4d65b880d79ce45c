//! Searches, against relaxing every step until nothing changes.

use super::worlds::{SIZES, Shape, World, distance, on_every_layout};
use crate::common::random::Random;
use sectorgrid::{HexLayout, Search, prelude::*};
use std::collections::BTreeMap;

pub fn terrain(random: &mut Random) -> u8 {
    [0, 0, 1, 1, 1, 1, 1, 2, 3, 255][random.below(10)]
}

/// Each step that can be taken, with what it costs.
fn steps(
    world: World,
    cost: impl Fn(Coord) -> u8,
    takes_diagonals: bool,
) -> Vec<(Coord, Coord, f64)> {
    let cost = |at: Coord| world.home(at).map_or(0.0, |at| f64::from(cost(at)));
    let mut steps = Vec::new();
    for from in world.coords() {
        let mut ends = world.beside(from);
        if takes_diagonals && world.shape == Shape::Square {
            let is_clear =
                |to: &Coord| cost(Coord::new(from.x, to.y)) * cost(Coord::new(to.x, from.y)) > 0.0;
            ends.extend(from.neighbours8().skip(4).filter(is_clear));
        }
        for to in ends.into_iter().filter(|&to| cost(from) * cost(to) > 0.0) {
            let length = distance(world.centre(from), world.centre(to));
            steps.push((from, world.home(to).unwrap(), length * (cost(from) + cost(to)) / 2.0));
        }
    }
    steps
}

fn relaxed(
    steps: &[(Coord, Coord, f64)],
    starts: impl Iterator<Item = Coord>,
) -> BTreeMap<Coord, f64> {
    let mut best: BTreeMap<_, _> = starts.map(|at| (at, 0.0)).collect();
    loop {
        let before = best.clone();
        for &(from, to, cost) in steps {
            if let Some(further) = best.get(&from).map(|distance| distance + cost) {
                best.entry(to).and_modify(|own| *own = further.min(*own)).or_insert(further);
            }
        }
        if best == before {
            return best;
        }
    }
}

fn is_close(found: f32, expected: f64) -> bool {
    (f64::from(found) - expected).abs() <= 1e-6 * expected
}

#[test]
fn sectors_come_once_each_in_order_with_their_distances_and_paths() {
    fn check(world: World, layout: impl GridLayout, random: &mut Random) {
        for (mut search, takes_diagonals) in [(Search::new(), true), (Search::orthogonal(), false)]
        {
            for _ in 0..4 {
                let tiles = Grid::from_fn(layout, |_| (0u32, terrain(random)));
                let starts: Vec<_> =
                    (0..1 + random.below(3)).map(|_| world.sector(random) - [1, 0]).collect();
                let steps = steps(world, |at| tiles[at].1, takes_diagonals);
                let open =
                    starts.iter().filter_map(|&at| world.home(at)).filter(|&at| tiles[at].1 > 0);
                let expected = relaxed(&steps, open);

                let found: Vec<_> = search.outward(&tiles, starts.clone(), |tile| tile.1).collect();
                assert!(found.is_sorted_by_key(|&(_, far)| far));
                assert_eq!(
                    [found.len(), found.iter().copied().collect::<BTreeMap<_, _>>().len()],
                    [expected.len(); 2]
                );
                assert!(found.iter().all(|&(at, far)| is_close(far, expected[&at])));

                // One that stops early knows the same so far, and leaves nothing to the next.
                let (count, costs) = (1 + random.below(found.len()), tiles.field(|tile| &tile.1));
                let nearest = search.outward(&costs, starts, |&cost| cost).take(count);
                assert!(nearest.eq(found.iter().copied().take(count)));
                for (place, &(at, far)) in found.iter().enumerate() {
                    let path: Vec<_> = search.path_to(at).collect();
                    if place < count {
                        let step = |pair: &[Coord]| {
                            let between = steps.iter().filter(|step| [step.0, step.1] == pair);
                            between.map(|step| step.2).fold(f64::MAX, f64::min)
                        };
                        assert!(
                            is_close(far, path.windows(2).map(step).sum())
                                && path.last() == Some(&at)
                        );
                        assert_eq!(
                            (search.distance_to(at), search.start_of(at)),
                            (Some(far), Some(path[0]))
                        );
                        assert_eq!(expected[&path[0]], 0.0);
                    } else if far > found[count - 1].1 {
                        assert!(
                            path.is_empty()
                                && search.distance_to(at).is_none()
                                && search.start_of(at).is_none()
                        );
                    }
                }
            }
        }
    }
    on_every_layout!(check, [&SIZES[..], &[[18, 14]]].concat());
}

#[test]
fn distances_are_those_of_a_flow_field_on_dense_and_sparse_grids_of_any_sectors() {
    let (mut random, mut search) = (Random::new(3), Search::new());
    for size in [[1.0, 1.0], [0.1, 0.1], [3.0, 7.0], [1.0, 40.0], [1e4, 1e-3]] {
        for is_rough in [false, true] {
            let layout = Layout::new([0.0; 2], size, [50, 44]).unwrap();
            let mut costs =
                Grid::from_fn(layout, |_| if is_rough { terrain(&mut random) } else { 1 });
            let starts = [[25, 20], [3, 40], [49, 0]].map(Coord::from);
            starts.iter().for_each(|&at| costs[at] = 1);
            let mut field = FlowField::new(layout);
            field.rebuild(starts.map(|at| layout.sector_centre(at)), |at| costs[at]).unwrap();
            let found: Vec<_> = search.outward(&costs, starts, |&cost| cost).collect();
            assert!(found.is_sorted_by_key(|&(_, far)| far));
            let expected: Vec<_> = layout
                .coords()
                .filter_map(|at| Some((at, field.distance_at(layout.sector_centre(at))?)))
                .collect();
            assert!(
                found.iter().copied().collect::<BTreeMap<_, _>>().into_iter().eq(expected.clone())
            );

            for corner in [[-20, -30], [i32::MIN, i32::MAX - 43]].map(Coord::from) {
                let mut wild = SparseGrid::new(size).unwrap();
                wild.extend(
                    costs
                        .iter()
                        .filter(|&(at, &cost)| cost > 0 || at.x % 2 == 0)
                        .map(|(at, &cost)| (corner + at, cost)),
                );
                let moved = search.outward(&wild, starts.map(|at| corner + at), |&cost| cost);
                let mut moved: Vec<_> = moved.map(|(at, far)| (at - corner, far)).collect();
                let path: Vec<_> = search
                    .path_to(corner + moved[moved.len() - 1].0)
                    .map(|at| at - corner)
                    .collect();
                assert!(starts.contains(&path[0]) && path.iter().all(|&at| costs[at] > 0));
                assert!(
                    path.windows(2).all(|pair| pair[0].neighbours8().any(|near| near == pair[1]))
                );
                assert!(moved.is_sorted_by_key(|&(_, far)| far));
                moved.sort_by_key(|&(at, _)| at);
                assert_eq!(moved, expected);
            }
        }
    }
}

#[test]
fn a_search_asks_only_about_what_it_comes_to_and_survives_a_panic() {
    let mut search = Search::new();
    assert!(search.distance_to([0, 0]).is_none() && search.path_to([0, 0]).len() == 0);
    let cylinder =
        HexLayout::pointy([0.0; 2], 1.0, [800, 500]).unwrap().wrapping([true, false]).unwrap();
    let world = Grid::from_fn(cylinder, Some);
    let cost = |at: &Option<Coord>| {
        assert!(cylinder.steps_between([0, 9], at.unwrap()) <= 3);
        1
    };
    let flood = std::panic::AssertUnwindSafe(|| search.outward(&world, [[0, 9]], cost).count());
    assert!(std::panic::catch_unwind(flood).is_err());
    assert_eq!(
        search.outward(&world, [[0, 9]], cost).take_while(|&(_, far)| far <= 2.0).count(),
        19
    );
    assert_eq!(search.outward(&world, [[0, -1], [0, 500]], cost).count(), 0);
    assert_eq!(search.path_to([0, 9]).len(), 0);
}

#[test]
fn moves_follow_any_rule_on_steps_and_end_exactly_at_the_points() {
    fn check(world: World, layout: impl GridLayout, random: &mut Random) {
        for (mut search, takes_diagonals) in [(Search::new(), true), (Search::orthogonal(), false)]
        {
            let tiles =
                Grid::from_fn(layout, |_| [terrain(random), terrain(random), terrain(random)]);
            // It depends on both ends, and differs on the way back.
            let rule = |from: Coord, to: Coord| tiles[to][(from.x + 2 * from.y) as usize % 3];
            let is_allowed = |from, to| world.home(to).is_some_and(|to| rule(from, to) > 0);
            let mut steps = Vec::new();
            for from in world.coords() {
                let mut ends = world.beside(from);
                if takes_diagonals && world.shape == Shape::Square {
                    ends.extend(from.neighbours8().skip(4).filter(|to| {
                        is_allowed(from, Coord::new(from.x, to.y))
                            && is_allowed(from, Coord::new(to.x, from.y))
                    }));
                }
                let ends = ends
                    .into_iter()
                    .filter(|&to| is_allowed(from, to))
                    .filter_map(|to| world.home(to));
                steps.extend(ends.map(|to| (from, to, f64::from(rule(from, to)))));
            }
            let start = world.sector(random);
            let all = relaxed(&steps, world.home(start).into_iter());
            for points in [0.0, 3.0, 7.5, 260.0, f32::INFINITY, -1.0, f32::NAN] {
                let expected =
                    |at| all.get(&at).map(|&far| far as f32).filter(|&far| far <= points);
                let found: Vec<_> = search.moves(&tiles, [start], points, rule).collect();
                assert!(found.is_sorted_by_key(|&(_, far)| far));
                assert_eq!(found.len(), world.coords().filter_map(expected).count());
                for at in world.coords() {
                    let path: Vec<_> = search.path_to(at).collect();
                    let paid = path.windows(2).map(|step| f32::from(rule(step[0], step[1]))).sum();
                    assert_eq!(
                        [search.distance_to(at), path.last().map(|_| paid)],
                        [expected(at); 2]
                    );
                }
            }
        }
    }
    on_every_layout!(check, [&SIZES[..], &[[18, 14]]].concat());
}
