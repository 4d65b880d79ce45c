//! Which rules apply to an agent, by its task.

use super::ranges::{self, Approach};
use super::review::{Review, Way};
use super::routing::Route;
use super::stations::Member;
use super::waypoints::Passage;
use super::{arrival, carried, detours, routing, stalls, waypoints};
use crate::movement::crowd::orders::Ring;
use crate::movement::crowd::settings::MAX_REVIEW_INTERVAL;
use crate::movement::crowd::storage::{Flags, Task};

pub(crate) fn decide(review: &mut Review) {
    review.set(Flags::ROUTINE | Flags::WAITS_FOR_ROOM | Flags::BRACED, false);
    let task = review.world.agents.record(review.slot).task;
    let is_stuck_fast = review.circle().flags.any(Flags::OBSTACLE | Flags::BURIED);
    match task {
        Task::Steered => go_as_steered(review, is_stuck_fast),
        _ if is_stuck_fast => review.sleep(),
        Task::Idle | Task::Arrived if carried::brace(review) => {}
        _ if detours::give_way(review) => stalls::resolve(review),
        Task::Moving => travel(review),
        Task::Arrived if ring(review).is_some_and(|ring| !ranges::keep_range(review, ring)) => {
            travel(review)
        }
        Task::Arrived => {
            if let Some(way) = arrival::way_back(review) {
                detours::walk(review, way);
                stalls::resolve(review);
            }
        }
        Task::Idle | Task::Holding => review.sleep(),
    }
    review.world.update_guard(review.row);
}

/// Its heading and its pace are the game's.
fn go_as_steered(review: &mut Review, is_stuck_fast: bool) {
    let is_walking = review.world.agents.drives[review.row].pace > 0.0 && !is_stuck_fast;
    review.set(Flags::WALKING, is_walking);
    review.set(Flags::ASLEEP, !is_walking);
    review.world.agents.progress[review.row].review_in = 2 * MAX_REVIEW_INTERVAL;
    stalls::resolve(review);
}

/// That of the agent's order, if it is on its last leg and out of formation.
fn ring(review: &Review) -> Option<Ring> {
    let plan = review.world.order(review.row).plan.as_ref()?;
    plan.ring.filter(|_| plan.march.is_none() && review.world.waypoint(review.row).is_none())
}

fn travel(review: &mut Review) {
    routing::follow_changes(review);
    let (ring, circle) = (ring(review), review.circle());
    let is_in_range =
        ring.is_some_and(|ring| ring.shortfall(circle.position, circle.radius) <= 0.0);
    if !is_in_range && stalls::keeps_waiting(review) {
        return;
    }
    let routine = if review.world.order(review.row).march().is_some() {
        keep_formation(review)
    } else if let Some(routine) = pass_waypoint(review) {
        routine
    } else {
        match ring.map_or(Approach::Far, |ring| ranges::approach(review, ring)) {
            Approach::Stands => return,
            Approach::Way(way) => walk(review, way),
            Approach::Far => go_to_goal(review, ring),
        }
    };
    let Some(routine) = routine else { return };
    review.set(Flags::ON_STATION, routine.any(Flags::ON_STATION));
    stalls::resolve(review);
    let has_place = review.world.agents.record(review.slot).has_place;
    let is_plain = review.manoeuvre().is_over() && review.circle().flags.any(Flags::WALKING);
    let is_in_sight = has_place && ring.is_none() && review.world.trails.get(review.slot).is_none();
    review.set(Flags::ROUTINE, false);
    review.set(routine, is_plain && !has_place);
    review.set(Flags::IN_SIGHT, is_plain && is_in_sight);
}

/// What spares the agent's next reviews the rules, if nothing holds it up. `None` if this review is
/// over.
type Routine = Option<Flags>;

fn walk(review: &mut Review, way: Way) -> Routine {
    detours::walk(review, way.and_then(review.world.squad(review.row).beyond));
    Some(Flags::default())
}

/// For a way that its route has given.
fn follow_route(review: &mut Review, way: Way, route: Route) -> Routine {
    let on_flow =
        if review.world.is_blocked(review.row) { Flags::default() } else { Flags::ON_FLOW };
    match route {
        Route::NotReady => {
            let squad = review.world.squad(review.row);
            let (way, waits_for_flow) = (way.and_then(squad.beyond), squad.shares_flow());
            review.set(on_flow, waits_for_flow && review.world.order(review.row).march().is_none());
            review.walk(way);
            None
        }
        Route::Flow => walk(review, way).and(Some(on_flow)),
        Route::Path => walk(review, way),
    }
}

fn go_to_goal(review: &mut Review, ring: Option<Ring>) -> Routine {
    if !review.world.agents.record(review.slot).has_place {
        let ((mut way, route), circle) = (routing::way_to_goal(review), review.circle());
        match ring.filter(|_| route != Route::NotReady) {
            Some(ring) => {
                if way.remaining
                    <= arrival::claim_range(
                        review.world.order(review.row),
                        review.world.squad(review.row).reach,
                        circle.radius,
                    )
                {
                    ranges::end_route(review, ring);
                }
                way = ranges::watchful(way, ring.shortfall(circle.position, circle.radius));
            }
            None => {
                _ = route != Route::NotReady && arrival::take_place_if_near(review, way.remaining)
            }
        }
        let record = review.world.agents.record(review.slot);
        if review.circle().flags.any(Flags::WAITS_FOR_ROOM) {
            return None;
        } else if !record.has_place || ring.is_some() && !record.is_short {
            return follow_route(review, way, route);
        }
    }
    arrival::way_to_place(review).and_then(|way| walk(review, way))
}

/// `None` if the agent is on its last leg, or has just come to that.
fn pass_waypoint(review: &mut Review) -> Option<Routine> {
    // It passes one in a review, or a patrol round one spot would never end.
    for may_pass in [true, false] {
        review.world.waypoint(review.row)?;
        let straight = waypoints::way_past(review);
        let (way, route) =
            straight.map_or_else(|| routing::way_to_goal(review), |way| (way, Route::Path));
        let offset = if straight.is_some() {
            0.0
        } else {
            review.world.stations[review.slot.index()].length()
        };
        if !(may_pass
            && route != Route::NotReady
            && waypoints::pass_if_near(review, way.remaining - offset))
        {
            return Some(follow_route(review, way, route));
        }
    }
    None
}

fn keep_formation(review: &mut Review) -> Routine {
    let (world, row) = (&*review.world, review.row);
    let march = world.order(row).march();
    let missed = march.and_then(|march| waypoints::missed_length(world, row, march));
    let passage = march.and_then(|march| Passage::of(world, row, march, &review.scale));
    let on_station = Member::under(review)
        .filter(|_| !world.is_blocked(row) && !passage.is_some_and(Passage::is_astray));
    let on_station =
        on_station.and_then(|member| member.way(&review.world.space(review.row), f32::INFINITY));
    let (way, route) = match on_station {
        Some((way, _)) => (way, Route::Path),
        None => routing::way_to_goal(review),
    };
    // What is left is counted to the end of the agent's own leg.
    let (way, keeps_up) = match (on_station, Member::under(review)) {
        (Some((_, keeps_up)), _) => (way.and_then(-missed.unwrap_or(0.0)), keeps_up),
        (None, Some(member)) => member.paced(way, missed.unwrap_or(0.0)),
        (None, None) => (way, false),
    };
    if keeps_up {
        review.world.agents.progress[review.row].stalled = 0.0;
    }
    if on_station.is_some() {
        // Its own path would lead back to bends that it has long passed.
        review.world.trails.remove(review.slot);
    }
    follow_route(review, way, route)?;
    review.set(Flags::KEEPS_OFF_DEAR, on_station.is_none());
    if missed.is_some() {
        waypoints::pass_in_formation(
            review,
            passage,
            on_station.is_none().then_some(way.remaining),
        );
    }
    let is_routine = on_station.is_some() && missed.is_none();
    Some(if is_routine { Flags::ON_STATION } else { Flags::default() })
}
