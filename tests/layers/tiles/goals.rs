//! A flow field's goals, against one search from each.

use super::search::terrain;
use crate::common::random::Random;
use sectorgrid::{ErrorKind, FlowGoal, Search, prelude::*};

#[test]
fn each_way_ends_at_the_goal_that_is_cheapest_with_its_own_cost() {
    let (mut random, mut search) = (Random::new(4), Search::new());
    for size in [[1.0, 1.0], [0.3, 0.7], [1.0, 40.0]] {
        let layout = Layout::new([0.0; 2], size, [24, 20]).unwrap();
        let mut field = FlowField::new(layout);
        for round in 0..60 {
            let costs = Grid::from_fn(layout, |_| terrain(&mut random).min([1, 255][round % 2]));
            let mut goal = || {
                let at = Coord::new(random.below(4) as i32 * 7, random.below(3) as i32 * 9);
                let cost = [0.0, -0.0, 1.0, 6.5, 20.0, 900.0, 1e7, 1e18][random.below(8)];
                (at, FlowGoal::new(layout.sector_centre(at)).with_cost(cost))
            };
            let goals: Vec<_> = (0..1 + round % 7).map(|_| goal()).collect();
            let limit = [f32::INFINITY, f32::INFINITY, 25.0][round % 3];
            match (goals.iter().map(|goal| goal.1), limit) {
                (goals, f32::INFINITY) => field.rebuild(goals, |at| costs[at]).unwrap(),
                (goals, _) => field.rebuild_within(goals, limit, |at| costs[at]).unwrap(),
            }
            let mut best = Grid::from_fn(layout, |_| f32::INFINITY);
            for &(from, goal) in &goals {
                for (at, far) in search.outward(&costs, [from], |&cost| cost) {
                    best[at] = best[at].min(far + goal.cost());
                }
            }
            for (at, &best) in best
                .iter()
                .filter(|&(_, best)| (best / limit - 1.0).abs() > 1e-6 || best.is_infinite())
            {
                let centre = layout.sector_centre(at);
                let Some(far) = field.distance_at(centre) else {
                    assert!(
                        (best == f32::INFINITY || best > limit) && field.goal_at(centre).is_none()
                    );
                    continue;
                };
                assert!((far - best).abs() <= 1e-6 * best && far <= limit);
                let next = |&at: &Coord| {
                    field.next_at(layout.sector_centre(at)).filter(|&next| next != at)
                };
                let end = std::iter::successors(Some(at), next).last().unwrap();
                let there = goals.iter().enumerate().filter(|(_, goal)| goal.0 == end);
                let cheapest = there.min_by_key(|(_, goal)| goal.1.cost().abs().to_bits());
                assert_eq!(field.goal_at(centre), Some(cheapest.unwrap().0));
            }
        }
    }
}

#[test]
fn a_bad_goal_is_named_and_the_others_keep_their_numbers() {
    let mut field = FlowField::new(Layout::new([0.0; 2], [1.0; 2], [9, 1]).unwrap());
    for cost in [-1.0, f32::NAN, f32::INFINITY] {
        let goals = [FlowGoal::new([0.5, 0.5]).with_cost(cost), [8.5, 0.5].into()];
        let error = field.rebuild(goals, |_| 1).unwrap_err();
        let message = format!("goal 0 has cost {cost}: it must be from 0 to 1e18");
        assert_eq!((error.kind(), error.to_string()), (ErrorKind::Extent, message));
        assert_eq!(
            (field.goal_at([0.5, 0.5]), field.distance_at([0.5, 0.5])),
            (Some(1), Some(8.0))
        );
    }
}
