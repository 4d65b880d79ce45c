//! Giving agents their orders, and taking them away.

use crate::error::Error;
use crate::movement::crowd::agent::GoalId;
use crate::movement::crowd::scale::position_of;
use crate::movement::crowd::settings::DRIFT;
use crate::movement::crowd::storage::{Flags, Kind, OrderSlot, Slot, Task};
use crate::movement::crowd::world::World;
use crate::movement::routes::{GoalKind, Router};
use crate::support::arena::slot;
use crate::support::counting_sort::sort_keys;
use crate::support::float::greater;
use glam::Vec2;

/// A first heading is for the nearest of this many of the goals.
const GOALS_TRIED: usize = 16;

/// Sends agents to the nearest of some points. `slots` is scratch.
pub(crate) fn send(
    world: &mut World,
    group: &[Slot],
    points: &[[f32; 2]],
    slots: &mut Vec<u64>,
) -> Result<(), Error> {
    if group.is_empty() {
        return Ok(());
    }
    let order = match (world.book.find_shared(points), order_to_move(world, group, points, slots)) {
        (Some(shared), _) => shared,
        (None, Some(own)) => {
            set_points(world, own, points, slots);
            own
        }
        (None, None) => OrderSlot(slot(world.book.start(points, false, None)?)),
    };
    enrol(world, group, order);
    Ok(())
}

/// Those who have the order already go on as they are.
pub(super) fn enrol(world: &mut World, group: &[Slot], order: OrderSlot) {
    for &member in group {
        if world.agents.ranks[world.agents.row(member)].order != order {
            join(world, member, order);
        } else if world.agents.record(member).task == Task::Arrived {
            arrive_again(world, member);
        }
    }
    prepare(world, order);
}

/// The order of the group, if it is to be moved a little, and nobody else has it. So a game may send
/// a group in every tick to a point that drifts.
fn order_to_move(
    world: &World,
    group: &[Slot],
    points: &[[f32; 2]],
    slots: &mut Vec<u64>,
) -> Option<OrderSlot> {
    let number = world.agents.ranks[world.agents.row(group[0])].order;
    let order = world.book.get(number).filter(|order| !order.is_lasting && order.plan.is_none())?;
    let moves = order.points != points && Router::are_near(&order.points, points, &world.map);
    (moves && has_only(world, number, group, slots)).then_some(number)
}

/// Whether all of an order's members are in a group. `slots` is scratch.
pub(super) fn has_only(
    world: &World,
    number: OrderSlot,
    group: &[Slot],
    slots: &mut Vec<u64>,
) -> bool {
    let order_of = |member: Slot| world.agents.ranks[world.agents.row(member)].order;
    let members = world.book[number].members as usize;
    if members > group.len() {
        return false;
    }
    slots.clear();
    slots.extend(
        group
            .iter()
            .filter(|&&member| order_of(member) == number)
            .map(|member| u64::from(member.0)),
    );
    sort_keys(slots);
    slots.dedup();
    slots.len() == members
}

/// One that is sent where it has arrived keeps its place, and is reported again. One that stopped
/// short tries again. One that is in range stays so, since a game may order an attack in every tick.
fn arrive_again(world: &mut World, member: Slot) {
    let flags = world.agents.circles[world.agents.row(member)].flags;
    if flags.any(Flags::IN_RANGE | Flags::FACING_UP) {
        return;
    } else if world.agents.record(member).is_short {
        return world.set_off(member);
    }
    let row = world.agents.wake(member);
    world.agents.record_mut(member).task = Task::Moving;
    world.agents.ranks[row].remaining = 0.0;
}

/// Makes room for what a group needs on its way, so that its steps need not.
fn prepare(world: &mut World, number: OrderSlot) {
    let order = &mut world.book[number];
    for squad in order.squads.iter_mut().filter(|squad| squad.shares_flow()) {
        world.router.prepare(&mut squad.destination);
        if squad.gatherings.is_empty() {
            let spots = &mut squad.gatherings.reserve_one().spots;
            spots.clear();
            spots.reserve((squad.members as usize + 64).min(1024));
        }
    }
}

/// An order that its last member leaves for one nearby hands that its routes.
fn join(world: &mut World, member: Slot, number: OrderSlot) {
    let row = world.agents.wake(member);
    let old = leave(world, row);
    let new = &world.book[number];
    let (leg, quarry) =
        (new.march().map_or(0, |march| march.leg), new.quarry().unwrap_or(Slot::NONE));
    let is_near = world.book.get(old).is_some_and(|old| {
        old.plan.is_none()
            && new.plan.is_none()
            && Router::are_near(&old.points, &new.points, &world.map)
    });
    world.agents.set_kind(row, Kind { quarry, ..world.agents.kind(row) });
    link(world, row, number);
    let was_moving =
        std::mem::replace(&mut world.agents.record_mut(member).task, Task::Moving) == Task::Moving;
    world.agents.circles[row].flags.set(Flags::STEERED | Flags::PAUSED, false);
    let surface = world.surface_for(row, true);
    world.join_squad(row, surface, leg);
    world.update_obstacle(row);
    if !(is_near && was_moving) {
        world.forget_way(row);
        face_goal(world, row);
    }
    if is_unused(world, old) {
        if is_near {
            hand_over(world, old, number);
        }
        world.book.end(old, &mut world.router);
    }
}

/// Puts an agent that has no order in the list of one's members.
pub(crate) fn link(world: &mut World, row: usize, number: OrderSlot) {
    let (order, agents) = (&mut world.book[number], &mut world.agents);
    let member = agents.ranks[row].slot;
    let next = std::mem::replace(&mut order.first, member);
    order.members += 1;
    if let Some(next) = agents.records.get_mut(next.index()) {
        next.previous = member;
    }
    let record = agents.record_mut(member);
    (record.previous, record.next, agents.ranks[row].order) = (Slot::NONE, next, number);
}

/// Until its route is ready, an agent heads straight for its goal.
fn face_goal(world: &mut World, row: usize) {
    let (destination, point) = (&world.squad(row).destination, world.agents.world_position(row));
    world.agents.memberships[row].goal =
        destination.nearest_given(point, destination.given.div_ceil(GOALS_TRIED)).into();
    let offset = world.goal_of(row) - world.agents.circles[row].position;
    world.agents.head_along(row, offset);
    world.agents.ranks[row].remaining = offset.length() + world.squad(row).beyond;
}

fn hand_over(world: &mut World, from: OrderSlot, to: OrderSlot) {
    let Ok([from, to]) = world.book.orders.get_disjoint_mut([from.0 as usize, to.0 as usize])
    else {
        return;
    };
    for old in from.squads.iter_mut() {
        if let Some(new) =
            to.squads.iter_mut().find(|new| new.destination.surface == old.destination.surface)
        {
            world.router.hand_over(&mut old.destination, &mut new.destination);
        }
    }
}

/// Takes an agent out of its order, if it has one, and returns that.
fn leave(world: &mut World, row: usize) -> OrderSlot {
    let (number, member) = (world.agents.ranks[row].order, world.agents.ranks[row].slot);
    if number == OrderSlot::NONE {
        return number;
    }
    world.set_place(row, None);
    world.squad_mut(row).members -= 1;
    let (order, records) = (&mut world.book[number], &mut world.agents.records);
    let (previous, next) = (records[member.index()].previous, records[member.index()].next);
    *records.get_mut(previous.index()).map_or(&mut order.first, |previous| &mut previous.next) =
        next;
    if let Some(next) = records.get_mut(next.index()) {
        next.previous = previous;
    }
    (order.members, records[member.index()].is_short) = (order.members - 1, false);
    world.agents.ranks[row].order = OrderSlot::NONE;
    world.agents.set_kind(row, Kind { quarry: Slot::NONE, ..world.agents.kind(row) });
    world.agents.circles[row]
        .flags
        .set(Flags::FACING_UP | Flags::IN_RANGE | Flags::WAITS_FOR_ROOM, false);
    number
}

/// Whether an order has no members, and the game does not hold it.
fn is_unused(world: &World, order: OrderSlot) -> bool {
    world.book.get(order).is_some_and(|order| order.members == 0 && !order.is_lasting)
}

/// For a task that has no order. The agent stands.
pub(crate) fn set_task(world: &mut World, member: Slot, task: Task) {
    if world.agents.record(member).task == task {
        return;
    }
    let row = world.agents.wake(member);
    let old = leave(world, row);
    if is_unused(world, old) {
        world.book.end(old, &mut world.router);
    }
    world.forget_way(row);
    let agents = &mut world.agents;
    agents.record_mut(member).task = task;
    agents.circles[row].flags.set(Flags::WALKING | Flags::KEEPS_OFF_DEAR | Flags::PAUSED, false);
    agents.circles[row].flags.set(Flags::STEERED, task == Task::Steered);
    (agents.motions[row].heading, agents.drives[row].pace, agents.ranks[row].remaining) =
        (agents.facing(row), 0.0, 0.0);
    (agents.memberships[row].squad, agents.memberships[row].goal) = (0, 0);
    if task == Task::Holding {
        agents.motions[row].velocity = Vec2::ZERO;
    }
    world.update_obstacle(row);
}

pub(crate) fn insert_goal(world: &mut World, points: &[[f32; 2]]) -> Result<GoalId, Error> {
    world.book.start(points, true, None)
}

/// Those that already follow the goal go on as they are.
pub(crate) fn follow(world: &mut World, group: &[Slot], order: OrderSlot) {
    let before = world.book[order].members;
    for &member in group {
        if world.agents.ranks[world.agents.row(member)].order != order {
            join(world, member, order);
        }
    }
    if world.book[order].members > before {
        prepare(world, order);
    }
}

pub(crate) fn move_goal(
    world: &mut World,
    order: OrderSlot,
    points: &[[f32; 2]],
    slots: &mut Vec<u64>,
) {
    if world.book[order].points != points {
        set_points(world, order, points, slots);
    }
}

/// Its members keep their routes if the points are near, and their places if those are very near.
pub(super) fn set_points(
    world: &mut World,
    number: OrderSlot,
    points: &[[f32; 2]],
    slots: &mut Vec<u64>,
) {
    let World { book, router, map, agents, .. } = &mut *world;
    let is_far = points.len() == 1 && !Router::are_near(&book[number].points, points, map);
    book.set_points(number, points);
    let order = &mut book[number];
    order.moved_at = Some(router.now);
    let drift =
        position_of(agents.units, points[0]).distance(position_of(agents.units, order.settled_at));
    let reach = order.squads.iter().fold(1.0, |most, squad| greater(squad.reach, most));
    let has_fallbacks = order.squads.iter().any(|squad| squad.destination.goals.len() > 1);
    let sets_off = is_far || points.len() > 1 || has_fallbacks || drift > DRIFT * reach;
    let last_leg = order.plan.as_ref().map_or(0, |plan| plan.order.waypoints.len() as u32);
    for squad in order.squads.iter_mut().filter(|squad| squad.leg == last_leg) {
        if is_far {
            router.release(&mut squad.destination);
        }
        router.set_goals(map, &mut squad.destination, points);
        if sets_off {
            squad.clear_gatherings();
        }
    }
    // Those who chase see for themselves whether they are in range, unless they have stopped short.
    let is_chase = order.quarry().is_some();
    if is_far && !is_chase || sets_off && order.placed > 0 && (has_fallbacks || !is_chase) {
        world.list_members(number, slots, |member| {
            let record = world.agents.record(member);
            if is_chase { record.is_short } else { is_far || record.has_place }
        });
        for member in slots.iter().map(|&member| Slot(member as u32)) {
            world.set_off(member);
            if is_far {
                face_goal(world, world.agents.row(member));
            }
        }
    }
}

/// Its followers stop.
pub(crate) fn remove_goal(world: &mut World, order: OrderSlot, slots: &mut Vec<u64>) {
    world.list_members(order, slots, |_| true);
    slots.iter().for_each(|&member| set_task(world, Slot(member as u32), Task::Idle));
    world.book.end(order, &mut world.router);
}

/// Follows whatever has opened or shut a way to a squad's goals. Those who were to settle by a
/// fallback goal that is now wrong set off again. So do those who have, if they pursue it.
pub(crate) fn check_fallbacks(
    world: &mut World,
    number: OrderSlot,
    squad: usize,
    slots: &mut Vec<u64>,
) {
    let own = &mut world.book[number].squads[squad];
    if !world.router.check_fallbacks(&world.map, &mut own.destination) {
        return;
    }
    own.clear_gatherings();
    let (agents, order) = (&world.agents, &world.book[number]);
    world.list_members(number, slots, |member| {
        let (record, membership) = (agents.record(member), agents.memberships[agents.row(member)]);
        let goal = order.squads[squad].destination.goals.get(membership.goal as usize);
        record.has_place
            && (order.pursues() || record.task == Task::Moving)
            && membership.squad as usize == squad
            && goal.is_some_and(|goal| goal.kind == GoalKind::Unused)
    });
    slots.iter().for_each(|&member| world.set_off(Slot(member as u32)));
}
