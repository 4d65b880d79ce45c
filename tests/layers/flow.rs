//! The flow field against plain relaxation.

use crate::common::random::Random;
use crate::strategies::tens;
use sectorgrid::prelude::*;

/// `None` if the step is not allowed.
fn step_cost(costs: &Grid<u8>, from: Coord, to: Coord) -> Option<f64> {
    let [width, height] = costs.layout().sector_size().map(f64::from);
    let length = (f64::from(to.x - from.x) * width).hypot(f64::from(to.y - from.y) * height);
    let is_open = [from, to, Coord::new(from.x, to.y), Coord::new(to.x, from.y)]
        .iter()
        .all(|&at| costs[at] > 0);
    is_open.then(|| length * (f64::from(costs[from]) + f64::from(costs[to])) / 2.0)
}

fn relax(costs: &Grid<u8>, goals: &[Coord]) -> Grid<f64> {
    let layout = costs.layout();
    let mut best = Grid::from_fn(layout, |at| {
        if goals.contains(&at) && costs[at] > 0 { 0.0 } else { f64::INFINITY }
    });
    loop {
        let through = |at: Coord| {
            layout
                .neighbours8(at)
                .filter_map(|next| Some(best[next] + step_cost(costs, at, next)?))
                .fold(best[at], f64::min)
        };
        let better = Grid::from_fn(layout, through);
        if better == best {
            return best;
        }
        best = better;
    }
}

#[test]
fn every_way_is_the_cheapest_and_following_it_meets_no_wall() {
    let mut random = Random::new(2);
    for size in [[1.0, 1.0], [8.0, 3.0], [0.001, 50.0]] {
        let layout = Layout::new([0.0, 0.0], size, [19, 13]).unwrap();
        let mut field = FlowField::new(layout);
        for _ in 0..25 {
            let (walls, least, spread) =
                (random.between(0.0, 0.4), 1 + random.below(3), [1, 4, 250][random.below(3)]);
            let costs = Grid::from_fn(layout, |_| {
                if random.chance(walls) { 0 } else { (least + random.below(spread)) as u8 }
            });
            let goals: Vec<_> = (0..random.below(4))
                .map(|_| Coord::new(random.below(19) as i32, random.below(13) as i32))
                .collect();
            field
                .rebuild(goals.iter().map(|&at| layout.sector_centre(at)), |at| costs[at])
                .unwrap();
            let best = relax(&costs, &goals);
            for (at, &distance) in best.iter() {
                let position = [0, 1]
                    .map(|i| layout.sector_centre(at)[i] + size[i] * random.between(-0.49, 0.49));
                let answers = (
                    field.distance_at(position),
                    field.next_at(position),
                    field.direction_at(position),
                );
                if distance.is_infinite() {
                    assert_eq!(answers, (None, None, None));
                } else if distance == 0.0 {
                    assert_eq!(answers, (Some(0.0), Some(at), Some([0.0; 2])));
                } else {
                    let (next, is_close) = (answers.1.unwrap(), |other: f64| {
                        (other - distance).abs() <= 1e-6 * distance
                    });
                    assert!(
                        is_close(answers.0.unwrap().into())
                            && is_close(best[next] + step_cost(&costs, at, next).unwrap())
                    );
                    assert_eq!(
                        answers.2,
                        Some(Ray2::between(position, layout.sector_centre(next)).direction())
                    );
                    assert!(costs.line_of_sight(
                        position,
                        layout.sector_centre(next),
                        |&cost| cost == 0
                    ));
                }
            }
        }
    }
}

#[test]
fn no_way_leads_between_walls_that_meet_at_a_corner() {
    let (mut field, ends) = (FlowField::new(tens()), [[5.0, 5.0], [15.0, 15.0]]);
    for [from, to] in [ends, [ends[1], ends[0]]] {
        field.rebuild([to], |at| u8::from(at.x + at.y != 1)).unwrap();
        assert_eq!((field.distance_at(from), field.distance_at(to)), (None, Some(0.0)));
    }
}

#[test]
fn a_bad_goal_is_named_and_the_others_are_taken() {
    let mut field = FlowField::new(tens());
    let error =
        field.rebuild([[5.0, 5.0], [100.0, 5.0], [f32::NAN, 5.0], [95.0, 5.0]], |_| 1).unwrap_err();
    assert_eq!(error.to_string(), "goal 1 has position (100, 5): it must be inside the layout");
    assert_eq!(
        [25.0, 85.0, 100.0, f32::NAN].map(|x| field.distance_at([x, 5.0])),
        [Some(20.0), Some(10.0), None, None]
    );
}

#[test]
fn a_bounded_rebuild_gives_the_same_ways_as_far_as_it_goes_and_asks_no_further() {
    let (mut random, layout) =
        (Random::new(3), Layout::new([0.0, 0.0], [2.0, 3.0], [23, 17]).unwrap());
    let mut field = FlowField::new(layout);
    for _ in 0..60 {
        let costs = Grid::from_fn(layout, |_| [0, 1, 1, 1, 2, 200][random.below(6)]);
        let goals = [(); 2].map(|()| Coord::new(random.below(23) as i32, random.below(17) as i32));
        let (best, limit) =
            (relax(&costs, &goals), [0.0, 6.0, 25.0, f32::INFINITY][random.below(4)]);
        let (points, mut asked) =
            (goals.map(|at| layout.sector_centre(at)), Grid::<u8>::new(layout));
        if random.chance(0.3) {
            field.rebuild(points, |_| 1).unwrap();
        }
        let cost = |at| {
            asked[at] += 1;
            costs[at]
        };
        field.rebuild_within(points, limit, cost).unwrap();

        let is_reached = |at: Coord| best[at].is_finite() && best[at] <= f64::from(limit);
        for at in layout.coords() {
            let distance = field.distance_at(layout.sector_centre(at));
            assert_eq!(distance, is_reached(at).then_some(best[at] as f32));
            if let Some(next) = field.next_at(layout.sector_centre(at)).filter(|&next| next != at) {
                assert!(
                    (best[next] + step_cost(&costs, at, next).unwrap() - best[at]).abs() < 1e-9
                );
            }
            let is_needed = goals.contains(&at) || layout.neighbours8(at).any(is_reached);
            assert_eq!(asked[at], u8::from(is_needed));
        }
    }
}

#[test]
fn a_bad_largest_distance_changes_nothing() {
    let mut field = FlowField::new(tens());
    field.rebuild([[5.0, 5.0]], |_| 1).unwrap();
    let error = field.rebuild_within([[95.0, 5.0]], f32::NAN, |_| 1).unwrap_err();
    assert_eq!(error.to_string(), "the field has largest distance NaN: it must be at least 0");
    assert_eq!(field.distance_at([25.0, 5.0]), Some(20.0));
}
