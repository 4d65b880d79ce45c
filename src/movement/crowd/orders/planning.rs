//! Giving orders that have a plan, and keeping a chase on its target.

use super::book::{fingerprint_of, patch_radius};
use super::dispatch::{enrol, has_only, set_points, set_task};
use super::march::March;
use super::plan::Plan;
use super::ring::Ring;
use crate::error::Error;
use crate::movement::crowd::order::{Aim, Order};
use crate::movement::crowd::scale::position_of;
use crate::movement::crowd::settings::{CHASE_DRIFT, LOOSE_GROUP};
use crate::movement::crowd::storage::{OrderSlot, Slot, Task};
use crate::movement::crowd::world::World;
use crate::movement::path::PathFinder;
use crate::movement::routes::Router;
use crate::support::arena::slot;
use crate::support::memory::set_len;
use glam::DVec2;

/// A route leads to the nearest of so many points round a target that stays put.
const RING_GOALS: usize = 8;

/// The first so many legs are measured on foot, and the rest as the crow flies.
const MEASURED_LEGS: usize = 32;

/// The order is valid, and so is its target, which is not in the group. `slots` is scratch.
pub(crate) fn give(
    world: &mut World,
    group: &[Slot],
    order: Order,
    (finder, slots): (&mut PathFinder, &mut Vec<u64>),
) -> Result<(), Error> {
    let Some(&first) = group.first() else { return Ok(()) };
    let number = match (find_same(world, group, &order), order_to_move(world, group, &order, slots))
    {
        (Some(number), _) => number,
        (None, Some((own, point))) => {
            world.book.set_aim(own, point);
            set_points(world, own, &[point], slots);
            if world.book[own].placed == 0 {
                restart_march(world, own, slots);
            }
            own
        }
        (None, None) => start(world, world.agents.row(first), order, finder)?,
    };
    let is_new = |&member: &Slot| world.agents.ranks[world.agents.row(member)].order != number;
    slots.clear();
    slots.extend(group.iter().copied().filter(is_new).map(|member| u64::from(member.0)));
    let has_newcomers = !slots.is_empty();
    note_offsets(world, slots);
    if has_newcomers {
        restart_march(world, number, slots);
        world.book[number].march_mut().into_iter().for_each(|march| march.has_newcomers = true);
    }
    enrol(world, group, number);
    Ok(())
}

/// One that says the same, and that a member has, or else others. A formation that is past its first
/// waypoint takes in no strangers, who would miss that.
fn find_same(world: &World, group: &[Slot], order: &Order) -> Option<OrderSlot> {
    let says_same = |number: &OrderSlot| {
        world
            .book
            .get(*number)
            .and_then(|own| own.plan.as_ref())
            .is_some_and(|plan| plan.order == *order)
    };
    let numbers = group.iter().map(|&member| world.agents.ranks[world.agents.row(member)].order);
    let mut last = OrderSlot::NONE;
    let own =
        numbers.filter(|&number| std::mem::replace(&mut last, number) != number).find(says_same);
    let is_open = |&number: &OrderSlot| {
        order.formation.is_none()
            || order.waypoints.is_empty()
            || world.book[number].march().is_some_and(|march| march.leg == 0)
    };
    own.or_else(|| world.book.find_by(fingerprint_of(order)).filter(says_same).filter(is_open))
}

/// The group's own order and its new point, if that has only drifted.
fn order_to_move(
    world: &World,
    group: &[Slot],
    new: &Order,
    slots: &mut Vec<u64>,
) -> Option<(OrderSlot, [f32; 2])> {
    let number = world.agents.ranks[world.agents.row(group[0])].order;
    let old = &world.book.get(number)?.plan.as_ref()?.order;
    let (Aim::Point(from), Aim::Point(to)) = (old.aim, new.aim) else { return None };
    let moves = from != to
        && (&old.waypoints, &old.formation, old.facing)
            == (&new.waypoints, &new.formation, new.facing)
        && Router::are_near(&[from], &[to], &world.map)
        && has_only(world, number, group, slots);
    moves.then_some((number, to))
}

/// `row` is that of the first member.
fn start(
    world: &mut World,
    row: usize,
    order: Order,
    finder: &mut PathFinder,
) -> Result<OrderSlot, Error> {
    let (ring, units) = (ring_of(world, &order), world.agents.units);
    let (mut points, mut len) = ([[0.0; 2]; RING_GOALS], 1);
    match (order.aim, ring) {
        (Aim::Approach(..), Some(ring)) => {
            // These are in free blocks beside a building whose edges are those of sectors.
            let width = world.agents.record(world.agents.ranks[row].slot).width;
            let offset = ring.offset_for(0.5 * f32::from(width));
            let gap = ring.length(offset) / RING_GOALS as f32;
            let at = |nth: usize| units.to_world(ring.at(offset, gap * nth as f32).as_dvec2());
            (points, len) = (
                std::array::from_fn(|nth| at(nth).map(|part| part.clamp(-1e18, 1e18))),
                RING_GOALS,
            );
        }
        _ => points[0] = aim_point(world, &order),
    }
    let beyond = measure_legs(world, row, &order, finder);
    let march = order.formation.as_ref().map(|_| March::default());
    let plan = Box::new(Plan { order, beyond, ring, march: march.into() });
    world.book.start(&points[..len], false, Some(plan)).map(|id| OrderSlot(slot(id)))
}

/// Where an order ends, in the world. For a patrol, where it begins.
pub(crate) fn aim_point(world: &World, order: &Order) -> [f32; 2] {
    match order.aim {
        Aim::Point(point) => point,
        Aim::Patrol(_) => order.waypoints[0],
        Aim::Approach(shape, _) => shape.centre(),
        Aim::Chase(target, _) => world.agents.bodies.body(slot(target)).position,
    }
}

pub(crate) fn ring_of(world: &World, order: &Order) -> Option<Ring> {
    let (target, range) = match order.aim {
        Aim::Approach(shape, range) => (shape, range),
        Aim::Chase(target, range) => (world.agents.bodies.body(slot(target)).into(), range),
        Aim::Point(_) | Aim::Patrol(_) => return None,
    };
    Some(Ring::new(world.agents.units, target, range))
}

/// For each leg, how far the agent in a row has to walk after it.
fn measure_legs(world: &World, row: usize, order: &Order, finder: &mut PathFinder) -> Vec<f32> {
    let (map, units, radius) = (
        world.map_of(row),
        world.agents.units,
        world.agents.agent(world.agents.ranks[row].slot).radius(),
    );
    let ends = order.waypoints.iter().copied().chain([aim_point(world, order)]);
    let mut beyond = vec![0.0; order.waypoints.len() + 1];
    for (leg, (&from, to)) in order.waypoints.iter().zip(ends.skip(1)).enumerate() {
        let path = (leg < MEASURED_LEGS).then(|| finder.find(map, from, to, radius)).flatten();
        let straight = [from, to];
        let parts = path.map_or(&straight[..], |path| path.points()).windows(2);
        beyond[leg] = parts
            .map(|part| position_of(units, part[0]).distance(position_of(units, part[1])))
            .sum();
    }
    (0..order.waypoints.len()).rev().for_each(|leg| beyond[leg] += beyond[leg + 1]);
    beyond
}

/// Those who pass waypoints keep their offsets from the middle of those that were sent with them.
fn note_offsets(world: &mut World, members: &[u64]) {
    let agents = &world.agents;
    let circles = members.iter().map(|&member| agents.circles[agents.row(Slot(member as u32))]);
    let middle = circles.clone().map(|circle| circle.position.as_dvec2()).sum::<DVec2>()
        / members.len() as f64;
    set_len(&mut world.stations, agents.records.len());
    for (&member, circle) in members.iter().zip(circles) {
        let most = LOOSE_GROUP * patch_radius(members.len(), circle.radius);
        world.stations[member as usize] =
            (circle.position - middle.as_vec2()).clamp_length_max(most);
    }
}

/// A formation that has come to its end sets off again. `slots` is scratch.
fn restart_march(world: &mut World, number: OrderSlot, slots: &mut Vec<u64>) {
    let order = &mut world.book[number];
    let Some(plan) = order.plan.as_mut().filter(|plan| plan.order.formation.is_some()) else {
        return;
    };
    if plan.march.is_none() && plan.ring.is_none() {
        let leg = plan.order.waypoints.len() as u32;
        plan.march.set(Some(&March { leg, forward: order.facing, ..March::default() }));
        world.list_members(number, slots, |_| true);
        slots.iter().for_each(|&member| world.set_off(Slot(member as u32)));
    }
}

/// Moves the ring of a chase, and its goal if that is far enough off. `slots` is scratch.
pub(crate) fn follow_target(world: &mut World, number: OrderSlot, slots: &mut Vec<u64>) {
    let (order, units) = (&world.book[number], world.agents.units);
    let Some(plan) = order.plan.as_ref().filter(|plan| plan.is_chase()) else { return };
    let (ring, point) = (ring_of(world, &plan.order), aim_point(world, &plan.order));
    let drift = position_of(units, point) - position_of(units, order.points[0]);
    world.book[number].plan.iter_mut().for_each(|plan| plan.ring = ring);
    if drift.length() > CHASE_DRIFT {
        set_points(world, number, &[point], slots);
    }
}

/// Those who chase an agent become idle.
pub(crate) fn call_off_chases(world: &mut World, target: Slot) {
    while let Some(number) = world.book.chase_of(target) {
        set_task(world, world.book[number].first, Task::Idle);
    }
}
