//! Laying out a group's places round its goal, and giving them out.
//!
//! The first agent to come near lays out places for its *cohort*: those who will come soon after it.
//! The far side is filled first, so nobody has to pass one who has settled. Those who can walk
//! straight there all get theirs at once, and the rest one by one.

use super::floor::Plan;
use super::matching::match_points;
use super::paths::is_in_sight;
use super::review::Review;
use crate::movement::crowd::orders::{Gathering, Spot, patch_radius};
use crate::movement::crowd::settings::{
    CLAIM_RANGE, COHORT_RANGE, FULL_STEPS, MAX_COHORT, MAX_MOVING_COHORT, MOVING_STEPS,
    NEAR_SIDE_BIAS,
};
use crate::movement::crowd::storage::{Task, level_of};
use crate::movement::crowd::world::World;
use crate::movement::routes::GoalKind;
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;
use crate::support::float::{greater, sort_key};
use glam::Vec2;

fn find(world: &World, row: usize) -> Option<usize> {
    let own = (world.agents.memberships[row].goal, level_of(world.agents.circles[row].radius));
    world
        .squad(row)
        .gatherings
        .iter()
        .position(|gathering| (gathering.goal.into(), gathering.level.into()) == own)
}

/// How far from an agent's goal places have been laid out for it.
pub(super) fn reach(world: &World, row: usize) -> f32 {
    find(world, row).map_or(0.0, |number| world.squad(row).gatherings[number].reach)
}

/// Gives the agent a place round a centre. Returns false if there is none, or no budget to find one.
pub(super) fn deal(review: &mut Review, centre: Vec2) -> bool {
    let number = find(review.world, review.row).unwrap_or_else(|| {
        let (goal, radius) =
            (review.world.agents.memberships[review.row].goal, review.circle().radius);
        let gatherings = &mut review.world.squad_mut(review.row).gatherings;
        let new = gatherings.extend_by_one();
        (new.goal, new.level, new.reach) = (goal as u16, level_of(radius) as u8, 0.0);
        new.spots.clear();
        new.full_until = 0;
        gatherings.len() - 1
    });
    let mut gathering = std::mem::take(&mut review.world.squad_mut(review.row).gatherings[number]);
    let may_have_room = review.world.router.now >= gathering.full_until;
    if !take_next(review, &mut gathering)
        && may_have_room
        && review.budget.allows(review.budget.local)
    {
        lay_out(review, &mut gathering, centre);
        if !review.world.agents.record(review.slot).has_place {
            take_next(review, &mut gathering);
        }
    }
    let squad = review.world.squad_mut(review.row);
    squad.reach = greater(gathering.reach, squad.reach);
    squad.gatherings[number] = gathering;
    review.world.agents.record(review.slot).has_place
}

/// Of about one row of the next spots, the agent takes one on its own side.
fn take_next(review: &mut Review, gathering: &mut Gathering) -> bool {
    let (position, spots) = (review.circle().position, &mut gathering.spots);
    while !spots.is_empty() {
        let first = spots.len().saturating_sub(4 * spots.len().isqrt() + 8);
        let score = |&at: &usize| {
            sort_key(spots[at].lateness + NEAR_SIDE_BIAS * spots[at].position.distance(position))
        };
        let spot = spots.remove((first..spots.len()).rev().min_by_key(score).unwrap_or(first));
        if review.world.is_free(review.row, spot.position) {
            review.world.set_place(review.row, Some(spot.position));
            return true;
        }
    }
    false
}

/// Leaves the rows of the cohort among the keys, each below what it has left to walk. `rim` is how
/// far the places reach that are taken already.
fn find_cohort(review: &mut Review, centre: Vec2, rim: f32) {
    let (agents, rows, own) = (&review.world.agents, &mut review.tools.keys, review.row);
    let (order, radius) = (review.world.order(own), agents.circles[own].radius);
    let is_moving = order
        .moved_at
        .is_some_and(|step| review.world.router.now < step.saturating_add(MOVING_STEPS));
    let most = (if is_moving { MAX_MOVING_COHORT } else { MAX_COHORT })
        .min((order.members - order.placed) as usize);
    let range = |count: usize| {
        greater(rim, agents.ranks[own].remaining)
            + COHORT_RANGE * patch_radius(count, radius)
            + CLAIM_RANGE * radius
    };
    let kind = |row: usize| {
        let membership = &agents.memberships[row];
        (
            agents.ranks[row].order.0,
            membership.squad,
            membership.goal,
            level_of(agents.circles[row].radius),
        )
    };
    let mut count = most.min(32);
    loop {
        rows.clear();
        agents.for_each_near(centre, range(count), &mut |row| {
            review.budget.local -= 1;
            let record = agents.record(agents.ranks[row].slot);
            if kind(row) == kind(own) && record.task == Task::Moving && !record.has_place {
                rows.push(pack(sort_key(agents.ranks[row].remaining), row as u32));
            }
        });
        if rows.len() <= count || count == most {
            break;
        }
        count = (4 * count).min(most);
    }
    sort_keys(rows);
    let is_in_time =
        |&nth: &usize| agents.ranks[rows[nth] as u32 as usize].remaining <= range(nth + 1);
    rows.truncate((0..rows.len().min(most)).rfind(is_in_time).map_or(0, |last| last + 1));
}

fn lay_out(review: &mut Review, gathering: &mut Gathering, centre: Vec2) {
    find_cohort(review, centre, gathering.reach);
    let (world, tools, position) =
        (&*review.world, &mut *review.tools, review.world.agents.circles[review.row].position);
    let (agents, space) = (&world.agents, world.space(review.row));
    let cohort = tools.keys.iter().map(|&key| agents.circles[key as u32 as usize]);
    let radius = cohort
        .clone()
        .fold(agents.circles[review.row].radius, |most, circle| greater(circle.radius, most));
    // Its length is 1 if they all come from one side, and 0 if from all round.
    let side = cohort.map(|circle| (circle.position - centre).normalize_or_zero()).sum::<Vec2>()
        / greater(tools.keys.len() as f32, 1.0);
    let count = tools.keys.len().max(1);

    let is_free = |at: Vec2| world.is_free(review.row, at);
    let plan = Plan { space: &space, centre, radius, count, is_free: &is_free };
    let survey = tools.floor.find_spots(&plan, &mut tools.spots);
    let is_fresh = survey.rim < 0.5 * patch_radius(count, radius) || survey.rim == 0.0;
    let depth_weight = if is_fresh { side.length() * f32::from(count > 1) } else { 0.0 };
    tools.spots.truncate(if is_fresh { count } else { usize::MAX });
    gathering.reach =
        tools.spots.iter().fold(gathering.reach, |most, spot| greater(spot.lateness, most));
    let bias = if is_fresh { -depth_weight } else { NEAR_SIDE_BIAS };
    tools.floor.visit_walks(&space, position, survey.is_open, &mut tools.spots, |spot, walk| {
        spot.lateness = (1.0 - depth_weight) * spot.lateness + bias * walk;
    });
    review.budget.local -= tools.floor.work;
    if tools.spots.is_empty() {
        gathering.full_until = world.router.now + FULL_STEPS;
    }

    let [members, spots] = &mut tools.points;
    members.clear();
    for row in tools.keys.iter().map(|&key| key as u32).take(tools.spots.len()) {
        let position = agents.circles[row as usize].position;
        if survey.is_open && is_in_sight(&space, position, centre) {
            members.push((position, row));
        }
    }
    tools.keys.clear();
    tools.keys.extend(
        tools.spots.iter().zip(0..).map(|(spot, index)| pack(sort_key(spot.lateness), index)),
    );
    sort_keys(&mut tools.keys);
    gathering.spots.clear();
    gathering.spots.extend(tools.keys.iter().rev().map(|&key| tools.spots[key as u32 as usize]));
    spots.clear();
    spots.extend(
        gathering
            .spots
            .drain(gathering.spots.len() - members.len()..)
            .map(|Spot { position, .. }| position)
            .zip(0..),
    );
    match_points(members, spots, side.normalize_or(Vec2::X));

    let (number, is_first) = (agents.ranks[review.row].order, world.order(review.row).placed == 0);
    let came =
        if side.length() > 0.5 { -side.normalize() } else { agents.motions[review.row].heading };
    let is_short = world.squad(review.row).destination.goals[usize::from(gathering.goal)].kind
        == GoalKind::Short;
    if is_first && !review.world.book[number].has_formation() {
        review.world.book[number].facing = came;
    }
    for (&(_, row), &(place, _)) in members.iter().zip(&*spots) {
        let slot = review.world.agents.ranks[row as usize].slot;
        let row = review.world.agents.wake(slot);
        review.world.set_place(row, Some(place));
        review.world.agents.record_mut(slot).is_short = is_short;
    }
}
