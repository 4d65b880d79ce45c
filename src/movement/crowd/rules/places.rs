//! Changing an agent's place for one that it can get to.

use super::review::Review;
use crate::movement::crowd::settings::{
    BYPASS_TRIES, CLAIM_RANGE, OUSTING_RANGE, RETURN_DISTANCE, SHARED_PLACE,
};
use crate::movement::crowd::storage::{Agents, Entry, Slot, Task};
use crate::movement::crowd::world::{OVERLAP, World};
use crate::movement::routes::GoalKind;
use crate::support::counting_sort::sort_keys;
use crate::support::float::greater;
use glam::Vec2;

pub(super) fn is_at_place(agents: &Agents, row: usize) -> bool {
    let (circle, place) = (agents.circles[row], agents.record(agents.ranks[row].slot).place);
    circle.position.distance(place)
        <= RETURN_DISTANCE * greater(circle.radius, 0.05) + 6.0 * agents.units.tolerance as f32
}

/// Takes a place within a few radii: the nearest that nobody has arrived at, and of those one towards
/// the goal. With none, it stays where it is. Whoever was on its way there takes another.
pub(super) fn take_nearest_place(review: &mut Review) {
    // The sines of the multiples of 30 degrees.
    const SINES: [f32; 12] =
        [0.0, 0.5, 0.866, 1.0, 0.866, 0.5, 0.0, -0.5, -0.866, -1.0, -0.866, -0.5];
    let (world, circle, row) = (&*review.world, review.circle(), review.row);
    let (space, goal, agents) = (world.bare_space(row), world.goal_of(row), &world.agents);
    let is_of = |task: Task, other: &Entry| {
        other.owner != review.slot
            && agents.record(other.owner).task == task
            && agents.meet(row, agents.row(other.owner))
    };
    let is_good = |at: &Vec2| {
        !world
            .places
            .any_near(*at, OVERLAP * circle.radius, &mut |other| is_of(Task::Arrived, other))
            && !world.is_obstructed(row, *at)
            && space.fits(at.as_dvec2())
            && space.is_clear(circle.position.as_dvec2(), at.as_dvec2())
    };
    let best_at = |radii: f32| {
        let around = (0..12).map(|n| {
            circle.position + Vec2::new(SINES[(n + 3) % 12], SINES[n]) * radii * circle.radius
        });
        around
            .take(if radii == 0.0 { 1 } else { 12 })
            .filter(is_good)
            .min_by_key(|at| at.distance_squared(goal).to_bits())
    };
    let has_tried = review.manoeuvre().stall.is_some_and(|stall| stall.tries > 2 * BYPASS_TRIES);
    let place = [0.0, 0.25, 0.6, 1.2, 2.0]
        .into_iter()
        .filter_map(best_at)
        .min_by_key(|at| (at.distance(goal) + 0.5 * at.distance(circle.position)).to_bits())
        .filter(|_| !has_tried)
        .unwrap_or(circle.position);
    let mut ousted = std::mem::take(&mut review.tools.keys);
    ousted.clear();
    // In a large squad, one who is nearly there would have to leave through all the rest.
    let can_leave = |other: &Entry| {
        let row = agents.row(other.owner);
        !world.squad(row).shares_flow()
            || agents.circles[row].position.distance(other.position) > OUSTING_RANGE * other.radius
    };
    world.places.for_each_near(place, OVERLAP * circle.radius, |other| {
        ousted.extend(
            (is_of(Task::Moving, other) && can_leave(other)).then_some(u64::from(other.owner.0)),
        );
    });
    sort_keys(&mut ousted);
    let is_short = is_short_of_goal(review);
    ousted.iter().for_each(|&owner| review.world.set_off(Slot(owner as u32)));
    (review.tools.keys, review.budget.local) = (ousted, review.budget.local - 16);
    review.world.agents.record_mut(review.slot).is_short = is_short;
    change_place(review.world, row, place);
}

/// Two whose places overlap would push each other off them in turn, for ever. So one who has been
/// pushed a little way off such a place stays where it is.
pub(super) fn leave_shared_place(review: &mut Review) {
    let (world, circle, row) = (&*review.world, review.circle(), review.row);
    let (agents, place) = (&world.agents, world.agents.record(review.slot).place);
    let is_rival = &mut |other: &Entry| {
        let its = agents.row(other.owner);
        its != row && agents.record(other.owner).task == Task::Arrived && agents.meet(row, its)
    };
    if !is_at_place(agents, row)
        && place.distance(circle.position) < CLAIM_RANGE * circle.radius
        && world.places.any_near(place, SHARED_PLACE * circle.radius, is_rival)
    {
        review.world.set_place(row, Some(circle.position));
    }
}

/// Whether walls keep the agent from the goal that it was given.
pub(super) fn is_short_of_goal(review: &Review) -> bool {
    let (record, agents) = (review.world.agents.record(review.slot), &review.world.agents);
    let goal = review
        .world
        .squad(review.row)
        .destination
        .goals
        .get(agents.memberships[review.row].goal as usize);
    if record.has_place {
        record.is_short
    } else {
        goal.is_some_and(|goal| goal.kind == GoalKind::Short)
    }
}

pub(super) fn change_place(world: &mut World, row: usize, place: Vec2) {
    let slot = world.agents.ranks[row].slot;
    world.set_place(row, Some(place));
    world.trails.remove(slot);
    world.manoeuvres.entry(slot).and_modify(|manoeuvre| manoeuvre.detour = None);
    world.agents.wake(slot);
}
