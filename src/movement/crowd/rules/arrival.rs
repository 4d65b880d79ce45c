//! Whoever has arrived has a place.
//!
//! An agent takes one as it nears its goal. Once there, it steps aside for traffic, and goes back when
//! that has passed.

use super::gathering;
use super::paths::{self, Outcome};
use super::places::{is_at_place, leave_shared_place, take_nearest_place};
use super::review::{Review, Way};
use super::swaps::{Company, look_around, swap_places};
use crate::movement::crowd::orders::{IssuedOrder, Manoeuvre};
use crate::movement::crowd::settings::{
    ARRIVAL_ALONE, ARRIVAL_IN_COMPANY, ARRIVAL_IN_RANGE, ARRIVAL_STALLED, CLAIM_RANGE,
    STALL_ON_STANDING, STALL_ON_WALKER, WATCH_INTERVAL,
};
use crate::movement::crowd::storage::{Circle, Flags, Task};
use crate::movement::routes::GoalKind;
use crate::support::float::greater;

/// Within this walk of its goal, an agent may be due to take a place, if those reach so far.
#[inline(always)]
pub(crate) fn claim_range(order: &IssuedOrder, reach: f32, radius: f32) -> f32 {
    greater(order.expected_patch(radius), reach) + CLAIM_RANGE * radius + 1.0
}

/// Returns whether the agent now has a place.
pub(super) fn take_place_if_near(review: &mut Review, remaining: f32) -> bool {
    let (world, radius) = (&*review.world, review.circle().radius);
    let is_within = |reach: f32| remaining <= claim_range(world.order(review.row), reach, radius);
    is_within(world.squad(review.row).reach)
        && is_within(gathering::reach(world, review.row))
        && take_place(review)
}

pub(super) fn take_place(review: &mut Review) -> bool {
    let (world, row) = (&*review.world, review.row);
    let Some(&goal) =
        world.squad(row).destination.goals.get(world.agents.memberships[row].goal as usize)
    else {
        return false;
    };
    let Some(end) = world
        .space(row)
        .goal(goal.point)
        .filter(|_| goal.kind != GoalKind::Unused && !world.is_blocked(row))
    else {
        return false;
    };
    let (centre, is_alone) = (end.position.as_vec2(), world.order(row).members == 1);
    if (is_alone || world.shares_places(row)) && world.is_free(row, centre) {
        review.world.set_place(row, Some(centre));
    } else if !gathering::deal(review, centre) {
        return false;
    }
    review.world.agents.record_mut(review.slot).is_short = goal.kind == GoalKind::Short;
    true
}

/// For one that has a place, and has not yet arrived. `None` if it now has, or has lost the place.
pub(super) fn way_to_place(review: &mut Review) -> Option<Way> {
    if let Some(blocker) = review.world.agents.find_row(review.progress().blocker) {
        swap_places(review, blocker);
    }
    let company = if is_there(review) { look_around(review) } else { Company::Swapped };
    if company == Company::Unsettled {
        review.world.agents.progress[review.row].stalled = 0.0;
        review.set(Flags::SETTLING, true);
        let way = Way::towards(
            review.circle().position,
            review.world.agents.record(review.slot).place,
            0.0,
        );
        return Some(Way { steady_for: 4.0 * review.stride(), ..way });
    } else if company == Company::Settled {
        arrive(review);
        return None;
    }
    if !review.circle().flags.any(Flags::SETTLING) && review.world.order(review.row).members > 1 {
        // What it tried on its way here says nothing of this place.
        review.set_manoeuvre(Manoeuvre { stall: None, ..review.manoeuvre() });
    }
    let way = towards_place(review);
    review.set(Flags::SETTLING, way.is_some());
    if way.is_none() {
        review.world.set_place(review.row, None);
        review.wait(1);
    }
    way
}

/// For one that has arrived. `None` if it stays where it is.
pub(super) fn way_back(review: &mut Review) -> Option<Way> {
    let is_returning = review.circle().flags.any(Flags::RETURNING);
    if let Some(blocker) =
        review.world.agents.find_row(review.progress().blocker).filter(|_| is_returning)
    {
        swap_places(review, blocker);
    }
    let ring = review.world.order(review.row).plan.as_ref().and_then(|plan| plan.ring);
    let Circle { position, radius, .. } = review.circle();
    let is_in_range = review.world.agents.record(review.slot).is_short
        || ring.is_none_or(|ring| ring.shortfall(position, radius) <= 0.0);
    if ring.is_none() {
        leave_shared_place(review);
    }
    let is_home = is_in_range
        && if is_returning {
            is_there(review)
        } else {
            is_at_place(&review.world.agents, review.row)
        };
    let way = if is_home {
        None
    } else {
        towards_place(review).or_else(|| {
            take_nearest_place(review);
            towards_place(review).filter(|_| !is_there(review))
        })
    };
    review.set(Flags::RETURNING, way.is_some());
    if way.is_none() {
        settle(review);
        review.set(Flags::ASLEEP, !is_returning && !review.circle().flags.any(Flags::WAITING));
    }
    way
}

/// The agent has a place, and is at it or in range.
pub(super) fn arrive(review: &mut Review) {
    review.world.agents.record_mut(review.slot).task = Task::Arrived;
    review.set(Flags::FACING_UP, true);
    settle(review);
}

fn settle(review: &mut Review) {
    review.world.forget_way(review.row);
    review.stand();
    review.set(Flags::SETTLED, true);
    let (order, position) = (review.world.order(review.row), review.circle().position);
    let plan = order.plan.as_deref();
    let told =
        plan.and_then(|plan| plan.facing()).or(order.has_formation().then_some(order.facing));
    let came = (!review.world.squad(review.row).gatherings.is_empty() && order.points.len() == 1)
        .then_some(order.facing);
    let to_target = plan.and_then(|plan| plan.ring).map(|ring| ring.to_target(position));
    let is_chasing = order.quarry().is_some();
    match (told, to_target.or(came)) {
        (Some(facing), _) => review.world.agents.motions[review.row].heading = facing,
        (None, offset) => review.world.agents.head_along(review.row, offset.unwrap_or_default()),
    }
    let is_turning =
        told.is_some_and(|facing| facing.distance(review.world.agents.facing(review.row)) > 1e-3);
    if review.circle().flags.any(Flags::FACING_UP) && !is_turning {
        review.set(Flags::FACING_UP, false);
        review.tools.arrivals.push(review.slot.0.into());
    }
    if is_chasing || review.circle().flags.any(Flags::FACING_UP) {
        review.wait(WATCH_INTERVAL);
    }
}

pub(super) fn is_there(review: &Review) -> bool {
    let (circle, place) = (review.circle(), review.world.agents.record(review.slot).place);
    let radii = match () {
        () if review.progress().stalled
            > if circle.flags.any(Flags::CROWDED) {
                STALL_ON_STANDING
            } else {
                STALL_ON_WALKER
            } =>
        {
            ARRIVAL_STALLED
        }
        () if circle.flags.any(Flags::IN_RANGE) => ARRIVAL_IN_RANGE,
        () if circle.flags.any(Flags::CROWDED) => ARRIVAL_IN_COMPANY,
        () => ARRIVAL_ALONE,
    };
    // A place by a wall may be as near to that as rounding allows, and an agent may not.
    circle.position.distance(place)
        <= radii * circle.radius + 6.0 * review.scale.units.tolerance as f32
}

/// `None` if a wall or an obstacle has come on the place, or between.
pub(super) fn towards_place(review: &mut Review) -> Option<Way> {
    let (world, position) = (&*review.world, review.circle().position);
    let place = world.agents.record(review.slot).place;
    if world.is_obstructed(review.row, place)
        || !world.bare_space(review.row).nearly_fits(place.as_dvec2())
    {
        return None;
    }
    match paths::way_to_any(review, &[(place, 0)], 0) {
        Outcome::Way(way, _) => Some(way),
        Outcome::OverBudget => Some(Way { steady_for: 0.5, ..Way::towards(position, place, 0.0) }),
        Outcome::NoWay => None,
    }
}
