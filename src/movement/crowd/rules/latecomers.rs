//! One whom those who have settled shut out goes round them, or else settles beside them.

use super::arrival::{claim_range, take_place};
use super::detours::{self, Round};
use super::places::{is_short_of_goal, take_nearest_place};
use super::ranges::{Walk, ask_for_room, is_lining_up, move_up, wait_for_room};
use super::review::Review;
use super::trace::{samples, trace};
use crate::movement::crowd::orders::patch_radius;
use crate::movement::crowd::settings::{BYPASS_TRIES, CLAIM_RANGE, FORMATION_TRIES, RIM_RANGE};
use crate::movement::crowd::storage::{Circle, Flags, OrderSlot};
use crate::movement::crowd::world::World;
use crate::support::float::lesser;

fn rim_distance(world: &World, row: usize, radius: f32) -> f32 {
    claim_range(world.order(row), world.squad(row).reach, radius)
}

/// Whether two agents are of one group, or of two whose patches are each on the other's goal.
fn share_patch(world: &World, row: usize, other: usize) -> bool {
    let [own, its] = [row, other].map(|row| world.agents.ranks[row].order);
    let patch = |row: usize, order: OrderSlot| {
        patch_radius(world.book[order].members as usize, world.agents.circles[row].radius)
    };
    ![own, its].contains(&OrderSlot::NONE)
        && (own == its
            || world.goal_of(row).distance(world.goal_of(other))
                < lesser(patch(row, own), patch(other, its)))
}

/// Whether an agent has others give way, and does not settle beside them: on its way to a waypoint,
/// and for a time in a formation.
fn keeps_place(review: &Review) -> bool {
    let order = review.world.book.get(review.world.agents.ranks[review.row].order);
    let has_tried = review.manoeuvre().stall.is_some_and(|stall| stall.tries > FORMATION_TRIES);
    order.is_some_and(|order| {
        review.world.waypoint(review.row).is_some()
            || order.march().is_some()
            || order.has_formation() && !has_tried
    })
}

/// Whether one who has settled stands among those that the agent is to settle with.
pub(super) fn settles_beside(review: &Review, other: usize) -> bool {
    let (agents, flags) = (&review.world.agents, review.circle().flags);
    if keeps_place(review) || agents.kind(other).quarry == review.slot {
        return false;
    }
    flags.any(Flags::SETTLING) || share_patch(review.world, review.row, other) || {
        let (world, radius) = (&*review.world, review.circle().radius);
        // At the rim of another group, all the next places on its way are taken.
        let ahead = review.circle().position + agents.heading(review.row) * 4.0 * radius;
        !flags.any(Flags::RETURNING)
            && agents.ranks[review.row].remaining < RIM_RANGE * radius
            && !world.is_free(review.row, ahead)
            && !world.is_free(review.row, world.goal_of(review.row))
    }
}

/// Whether the agent and another of its group both have places, and nobody else's way to clear. To
/// ask such a one for way would stir up the whole group.
pub(super) fn are_gathering(review: &Review, other: usize) -> bool {
    let (agents, at_home) =
        (&review.world.agents, Flags::SETTLING | Flags::RETURNING | Flags::SETTLED);
    let Circle { position, radius, .. } = review.circle();
    share_patch(review.world, review.row, other)
        && !keeps_place(review)
        && position.distance(review.world.goal_of(review.row))
            < rim_distance(review.world, review.row, radius)
        && [review.row, other].iter().all(|&row| {
            agents.circles[row].flags.any(at_home)
                && !agents.circles[row].flags.any(Flags::GIVING_WAY)
        })
}

/// For an agent that one who has settled holds up. Returns false if it must get past that one.
pub(super) fn settle_beside(review: &mut Review, other: usize, tries: u32) -> bool {
    let (agents, has_place) =
        (&review.world.agents, review.world.agents.record(review.slot).has_place);
    let is_same_group = share_patch(review.world, review.row, other)
        && agents.record(agents.ranks[other].slot).is_short == is_short_of_goal(review);
    let round = if agents.circles[other].flags.any(Flags::SETTLED) {
        Round::Settled
    } else {
        Round::Standing
    };
    let ring = review.world.order(review.row).plan.as_ref().and_then(|plan| plan.ring);
    let is_ranged = ring.is_some() && !review.world.agents.record(review.slot).is_short;
    if is_ranged {
        let patience = if is_lining_up(review) { 4 * BYPASS_TRIES } else { BYPASS_TRIES };
        if tries > patience && move_up(review, other, Walk::Straight) {
            return true;
        }
        ask_for_room(review, other);
        if is_lining_up(review) {
            return true;
        }
    }
    if has_place && (tries <= BYPASS_TRIES || is_ranged) && detours::bypass(review, round) {
        return true;
    } else if is_ranged {
        // The ring may reach from wall to wall.
        if tries > BYPASS_TRIES && move_up(review, other, Walk::RoundWalls) {
            return true;
        }
        // Anywhere beside them would be out of range.
        let waits = is_same_group && !has_place;
        return waits.then(|| wait_for_room(review)).is_some();
    } else if review.world.is_blocked(review.row) || !is_same_group && !is_at_rim(review) {
        return false;
    }
    if has_place || !take_place(review) && tries > BYPASS_TRIES {
        take_nearest_place(review);
    }
    true
}

/// Whether there is no free place on an agent's way, but for its own.
fn is_at_rim(review: &mut Review) -> bool {
    let (world, radius, line) = (&*review.world, review.circle().radius, &mut review.tools.trace);
    line.clear();
    trace(world, review.row, RIM_RANGE * radius, line);
    let (start, end) = (line[0], line[line.len() - 1]);
    let has_place = world.agents.record(review.slot).has_place;
    let mut between = samples(line, 2.0 * radius).filter(|at| {
        at.distance(start) > 2.0 * radius && (!has_place || at.distance(end) > 2.0 * radius)
    });
    world.agents.ranks[review.row].remaining < RIM_RANGE * radius
        && (!has_place
            || world.order(review.row).members > 1
            || !world.is_free(review.row, world.goal_of(review.row)))
        && between.all(|at| !world.is_free(review.row, at))
}

/// For an agent that cannot get to its place: it takes one where it is, if that is within a few radii
/// and so many sectors.
pub(super) fn settle_if_near(review: &mut Review, slack: f32) {
    let (record, circle) = (review.world.agents.record(review.slot), review.circle());
    let is_ranged =
        || review.world.order(review.row).plan.as_ref().is_some_and(|plan| plan.ring.is_some());
    if record.has_place
        && (record.is_short || !is_ranged())
        && record.place.distance(circle.position) < CLAIM_RANGE * circle.radius + slack
    {
        take_nearest_place(review);
    }
}
