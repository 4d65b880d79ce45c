//! Whoever has arrived has a place.
//!
//! An agent takes one as it nears its goal. Once there, it steps aside for traffic, and goes back when
//! that has passed.

use super::gathering;
use super::paths::{self, Outcome};
use super::places::{is_at_place, take_nearest_place};
use super::review::{Review, Way};
use super::swaps::{Company, look_around, swap_places};
use crate::movement::crowd::orders::{Manoeuvre, Order, Squad};
use crate::movement::crowd::settings::{
    ARRIVAL_ALONE, ARRIVAL_IN_COMPANY, ARRIVAL_STALLED, CLAIM_RANGE, STALL_ON_STANDING,
    STALL_ON_WALKER,
};
use crate::movement::crowd::storage::{Flags, Task};
use crate::movement::routes::GoalKind;
use crate::support::float::greater;

/// Within this walk of its goal, an agent of the squad may be due to take a place.
#[inline(always)]
pub(crate) fn claim_range(order: &Order, squad: &Squad, radius: f32) -> f32 {
    greater(order.expected_patch(radius), squad.reach) + CLAIM_RANGE * radius + 1.0
}

/// Returns whether the agent now has a place.
pub(super) fn take_place_if_near(review: &mut Review, remaining: f32) -> bool {
    let (world, radius) = (&*review.world, review.circle().radius);
    let (order, squad) =
        (&world.book[world.agents.ranks[review.row].order], world.squad(review.row));
    let range =
        |reach: f32| greater(order.expected_patch(radius), reach) + CLAIM_RANGE * radius + 1.0;
    let is_near =
        remaining <= range(squad.reach) && remaining <= range(gathering::reach(world, review.row));
    is_near && take_place(review)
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
    let (centre, is_alone) =
        (end.position.as_vec2(), world.book[world.agents.ranks[row].order].members == 1);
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
        review.world.agents.record_mut(review.slot).task = Task::Arrived;
        review.tools.arrivals.push(review.slot.0.into());
        settle(review);
        return None;
    }
    if !review.circle().flags.any(Flags::SETTLING)
        && review.world.book[review.world.agents.ranks[review.row].order].members > 1
    {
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
    let is_home =
        if is_returning { is_there(review) } else { is_at_place(&review.world.agents, review.row) };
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
        review.set(Flags::ASLEEP, !is_returning);
    }
    way
}

fn settle(review: &mut Review) {
    review.world.forget_way(review.row);
    review.stand();
    review.set(Flags::SETTLED, true);
}

fn is_there(review: &Review) -> bool {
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
        () if circle.flags.any(Flags::CROWDED) => ARRIVAL_IN_COMPANY,
        () => ARRIVAL_ALONE,
    };
    // A place by a wall may be as near to that as rounding allows, and an agent may not.
    circle.position.distance(place)
        <= radii * circle.radius + 6.0 * review.scale.units.tolerance as f32
}

/// `None` if a wall or an obstacle has come on the place, or between.
fn towards_place(review: &mut Review) -> Option<Way> {
    let (world, position) = (&*review.world, review.circle().position);
    let place = world.agents.record(review.slot).place;
    if world.is_taken_in(&world.obstacles.discs, review.row, place)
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
