//! Which rules apply to an agent, by its task.

use super::review::Review;
use super::routing::Route;
use super::{arrival, detours, routing, stalls};
use crate::movement::crowd::settings::MAX_REVIEW_INTERVAL;
use crate::movement::crowd::storage::{Flags, Task};

pub(crate) fn decide(review: &mut Review) {
    review.set(Flags::ON_FLOW | Flags::IN_SIGHT, false);
    let task = review.world.agents.record(review.slot).task;
    let is_stuck_fast = review.circle().flags.any(Flags::OBSTACLE | Flags::BURIED);
    match task {
        Task::Steered => go_as_steered(review, is_stuck_fast),
        _ if is_stuck_fast => review.sleep(),
        _ if detours::give_way(review) => stalls::resolve(review),
        Task::Moving => travel(review),
        Task::Arrived => {
            if let Some(way) = arrival::way_back(review) {
                detours::walk(review, way);
                stalls::resolve(review);
            }
        }
        Task::Idle | Task::Holding => review.sleep(),
    }
}

/// Its heading and its pace are the game's.
fn go_as_steered(review: &mut Review, is_stuck_fast: bool) {
    let is_walking = review.world.agents.drives[review.row].pace > 0.0 && !is_stuck_fast;
    review.set(Flags::WALKING, is_walking);
    review.set(Flags::ASLEEP, !is_walking);
    review.world.agents.progress[review.row].review_in = 2 * MAX_REVIEW_INTERVAL;
    stalls::resolve(review);
}

fn travel(review: &mut Review) {
    routing::follow_changes(review);
    if stalls::keeps_waiting(review) {
        return;
    }
    let mut is_on_flow = false;
    if !review.world.agents.record(review.slot).has_place {
        let (way, route) = routing::way_to_goal(review);
        if route == Route::NotReady {
            review.set(
                Flags::ON_FLOW,
                review.world.squad(review.row).shares_flow()
                    && !review.world.is_blocked(review.row),
            );
            return review.walk(way);
        } else if !arrival::take_place_if_near(review, way.remaining) {
            detours::walk(review, way);
            is_on_flow = route == Route::Flow && !review.world.is_blocked(review.row);
        }
    }
    if review.world.agents.record(review.slot).has_place {
        let Some(way) = arrival::way_to_place(review) else { return };
        detours::walk(review, way);
    }
    stalls::resolve(review);
    let (is_plain, has_place) =
        (review.manoeuvre().is_over(), review.world.agents.record(review.slot).has_place);
    review.set(Flags::ON_FLOW, is_plain && is_on_flow && !has_place);
    review.set(
        Flags::IN_SIGHT,
        is_plain && has_place && review.world.trails.get(review.slot).is_none(),
    );
}
