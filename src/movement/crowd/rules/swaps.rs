//! Those of a group swap places as they come in, so that no two ways cross.

use super::places::{change_place, is_at_place};
use super::review::Review;
use crate::movement::crowd::settings::{BYPASS_TRIES, COMPANY_RANGE, STALL_ON_WALL};
use crate::movement::crowd::storage::{Agents, Flags};
use crate::movement::crowd::world::World;
use crate::support::counting_sort::sort_keys;

/// Swaps with one of the same group and size that walks to its place too, if that shortens the sum
/// of the squares of their ways. Then no two ways cross, and who is ahead goes further.
pub(super) fn swap_places(review: &mut Review, other: usize) -> bool {
    let (agents, row) = (&review.world.agents, review.row);
    let [own, its] = [row, other].map(|row| agents.record(agents.ranks[row].slot));
    let (circle, beside) = (agents.circles[row], agents.circles[other]);
    let places = [its.place, own.place];
    let gain = (beside.position - circle.position).dot(own.place - its.place);
    // A formation has no room to pass between its ranks, so one who comes late moves the others up.
    let has_formation = review.world.order(row).has_formation();
    let settled = if has_formation { Flags::SETTLED } else { Flags::default() };
    // One who is in range may be moving up to let the other in.
    let is_moving_up = |first: usize, second: usize| {
        let is_in_range = |row: usize| agents.circles[row].flags.any(Flags::IN_RANGE);
        is_in_range(first) && !is_in_range(second) && !is_at_place(agents, first)
    };
    let swaps = may_swap(agents, row, other, settled)
        && !(is_moving_up(row, other) || is_moving_up(other, row))
        && gain > 0.25 * circle.radius * circle.radius
        && (has_formation || !is_shut_out(review.world, row) && !is_shut_out(review.world, other));
    if swaps {
        let memberships = &mut review.world.agents.memberships;
        (memberships[row].goal, memberships[other].goal) =
            (memberships[other].goal, memberships[row].goal);
        change_place(review.world, row, places[0]);
        change_place(review.world, other, places[1]);
    }
    swaps
}

/// Whether an agent has failed to get further in, and would only fail again.
fn is_shut_out(world: &World, row: usize) -> bool {
    let stall =
        world.manoeuvres.get(&world.agents.ranks[row].slot).and_then(|manoeuvre| manoeuvre.stall);
    stall.is_some_and(|stall| stall.tries > BYPASS_TRIES)
}

/// The first has a place. The other walks to its own, or has one of these flags.
fn may_swap(agents: &Agents, row: usize, other: usize, flags: Flags) -> bool {
    let [own, its] = [row, other].map(|row| agents.record(agents.ranks[row].slot));
    agents.ranks[row].order == agents.ranks[other].order
        && agents.circles[other].flags.any(Flags::SETTLING | Flags::RETURNING | flags)
        && !agents.circles[other].flags.any(Flags::OBSTACLE)
        && (its.has_place, its.is_short, agents.circles[other].radius)
            == (true, own.is_short, agents.circles[row].radius)
        && agents.memberships[row].squad == agents.memberships[other].squad
}

/// What an agent that is at its place finds round it.
#[derive(PartialEq)]
pub(super) enum Company {
    /// It has a new place, and walks on.
    Swapped,
    /// Someone near may still need to pass, or to swap.
    Unsettled,
    Settled,
}

/// So that an agent does not settle in the way of one whose place is beyond its own.
pub(super) fn look_around(review: &mut Review) -> Company {
    let (circle, agents, mut rows) =
        (review.circle(), &review.world.agents, std::mem::take(&mut review.tools.keys));
    rows.clear();
    if review.world.squad(review.row).members > 1
        && !review.world.shares_places(review.row)
        && !is_shut_out(review.world, review.row)
    {
        agents.for_each_near(circle.position, COMPANY_RANGE * circle.radius, &mut |row| {
            let is_coming = agents.circles[row].flags.any(Flags::SETTLING)
                && agents.progress[row].stalled < STALL_ON_WALL;
            if may_swap(agents, review.row, row, Flags::default())
                && !is_at_place(agents, row)
                && is_coming
            {
                rows.push(row as u64);
            }
        });
    }
    sort_keys(&mut rows);
    let has_swapped = rows.iter().any(|&row| {
        let is_close = review.world.agents.circles[row as usize].position.distance(circle.position)
            < 3.5 * circle.radius;
        is_close && swap_places(review, row as usize)
    });
    let company = if has_swapped {
        Company::Swapped
    } else if rows.is_empty() {
        Company::Settled
    } else {
        Company::Unsettled
    };
    review.tools.keys = rows;
    company
}
