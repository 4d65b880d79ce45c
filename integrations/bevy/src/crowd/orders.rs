//! Giving the crowd the orders that components hold, and announcing arrivals.

use std::collections::BTreeMap;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use sectorgrid::movement::{self, AgentId, Status};
use sectorgrid::{Error, ErrorKind};

use super::leaders::Leaders;
use super::order::{Arrived, Order, Paused};
use super::resource::Crowd;
use crate::refusal::Reporter;

/// An order is compared with so many others that have its goal. A NaN equals none of them. The crowd
/// joins equal orders anyway.
const MAX_RIVALS: usize = 16;

/// It includes the disabled, whose change would be too old to see once they are enabled.
type IsNew<C> = (Changed<C>, Allow<Disabled>);

pub(super) fn give(
    mut crowd: ResMut<Crowd>,
    (changed, newly_paused): (Query<Entity, IsNew<Order>>, Query<Entity, IsNew<Paused>>),
    (orders, paused): (Query<&Order>, Query<(), With<Paused>>),
    leaders: Leaders,
    mut reporter: Reporter,
) -> Result {
    if crowd.unordered.is_empty() && changed.is_empty() && newly_paused.is_empty() {
        return Ok(());
    }
    let mut entities = std::mem::take(&mut crowd.unordered);
    entities.extend(&changed);
    crowd.awaited.extend(&changed);

    // Sorted by id, since a query's order changes whenever a component is added to an entity.
    let due = entities
        .iter()
        .filter_map(|&entity| Some((crowd.id_of(entity)?, orders.get(entity).ok()?)));
    for (order, group) in groups(due.collect()) {
        if let Err(error) = carry_out(&mut crowd, &leaders, order, &group) {
            crowd.has_lost_targets |= order.target().is_some();
            // The order before is no longer on the entity, so the agent must not go on with it.
            for id in group {
                crowd.crowd.stop(id)?;
                reporter.report(crowd[id], error.clone());
            }
        }
    }
    // A new order has ended any pause.
    entities.extend(&newly_paused);
    let pausing = entities.into_iter().filter(|&entity| paused.contains(entity));
    let mut pausing: Vec<AgentId> = pausing.filter_map(|entity| crowd.id_of(entity)).collect();
    pausing.sort_unstable();
    Ok(pausing.into_iter().try_for_each(|id| crowd.crowd.pause(id))?)
}

/// Those with equal orders. A group that is sent in one call keeps its route when its goal moves a
/// little.
fn groups(due: BTreeMap<AgentId, &Order>) -> impl Iterator<Item = (&Order, Vec<AgentId>)> {
    let mut alike = BTreeMap::<[u32; 2], Vec<(&Order, Vec<AgentId>)>>::new();
    for (id, order) in due {
        // Adding 0 makes the two zeros one.
        let bits = |point: Vec2| (point + 0.0).to_array().map(f32::to_bits);
        let key = match order.aim() {
            Order::GoTo(point) | Order::Steer(point) => bits(*point),
            Order::GoToNearest(all) | Order::Patrol(all) => bits(all.iter().sum()),
            Order::Approach(shape, _) => bits(shape.centre().into()),
            Order::Chase(target, _) | Order::Follow(target) => [target.index_u32(), 0],
            _ => [0; 2],
        };
        let groups = alike.entry(key).or_default();
        match groups.iter_mut().rev().take(MAX_RIVALS).find(|(own, _)| *own == order) {
            Some((_, group)) => group.push(id),
            None => groups.push((order, vec![id])),
        }
    }
    alike.into_values().flatten()
}

fn carry_out(
    crowd: &mut Crowd,
    leaders: &Leaders,
    order: &Order,
    group: &[AgentId],
) -> Result<(), Error> {
    let mut ids = group.iter().copied();
    match order {
        Order::Stop => ids.try_for_each(|id| crowd.crowd.stop(id)),
        Order::Hold => ids.try_for_each(|id| crowd.crowd.hold(id)),
        Order::Steer(velocity) => ids.try_for_each(|id| crowd.crowd.steer(id, *velocity)),
        Order::GoToNearest(points) => crowd.crowd.send_to_nearest(ids, points.iter().copied()),
        Order::Follow(leader) => {
            let goal = leaders.goal(crowd, *leader)?;
            crowd.crowd.follow(ids, goal)
        }
        _ => {
            let order = to_library(crowd, order)?;
            crowd.crowd.order(ids, order)
        }
    }
}

fn to_library(crowd: &Crowd, order: &Order) -> Result<movement::Order, Error> {
    let aim = match order.aim() {
        Order::GoTo(point) => movement::Order::to(*point),
        Order::Patrol(points) => movement::Order::patrol(points.iter().copied()),
        Order::Approach(shape, range) => movement::Order::approach(*shape, *range),
        Order::Chase(target, range) => match crowd.terrain.bounds(crowd.map().layout(), *target) {
            Some(area) => movement::Order::approach(area, *range),
            None => movement::Order::chase(crowd.checked_id("the target", *target)?, *range),
        },
        _ => {
            let complaint = "has waypoints, a formation or a facing: it must be `GoTo`, `Patrol`, `Approach` or `Chase`";
            return Err(Error::new(ErrorKind::Setting, "the order", complaint));
        }
    };
    let Order::Planned(plan) = order else { return Ok(aim) };
    let order = aim.via(plan.waypoints.iter().copied());
    let order = plan.formation.iter().cloned().fold(order, movement::Order::in_formation);
    Ok(plan.facing.into_iter().fold(order, movement::Order::facing))
}

pub(super) fn cancel(
    removal: On<Remove, Order>,
    mut crowd: ResMut<Crowd>,
    paused: Query<(), With<Paused>>,
) -> Result {
    crowd.awaited.remove(&removal.entity);
    if let Some(id) = crowd.id_of(removal.entity) {
        crowd.crowd.stop(id)?;
        if paused.contains(removal.entity) {
            crowd.crowd.pause(id)?;
        }
    }
    Ok(())
}

pub(super) fn resume(removal: On<Remove, Paused>, mut crowd: ResMut<Crowd>) -> Result {
    Ok(crowd.id_of(removal.entity).map_or(Ok(()), |id| crowd.crowd.resume(id))?)
}

pub(super) fn announce(
    mut crowd: ResMut<Crowd>,
    mut orders: Query<(Entity, &mut Order)>,
    mut arrivals: MessageWriter<Arrived>,
) {
    let Crowd { crowd, awaited, members, terrain, goals, has_lost_targets, .. } = &mut *crowd;
    for &id in crowd.arrived() {
        let agent = crowd[id];
        let is_due = awaited.remove(&agent)
            || orders.get(agent).is_ok_and(|(_, order)| order.target().is_some());
        if let Some(goal) = crowd.goal(id).filter(|_| is_due) {
            arrivals.write(Arrived {
                agent,
                goal: goal.into(),
                stopped_short: crowd.stopped_short(id),
            });
        }
    }
    if std::mem::take(has_lost_targets) {
        for (entity, mut order) in &mut orders {
            let Some((target, own)) = order.target().zip(members.get(&entity)) else { continue };
            let has_gone = match *order {
                Order::Follow(_) => !goals.contains_key(&target),
                _ => !members.contains_key(&target) && !terrain.contains(target),
            };
            if has_gone || crowd.status(own.id) == Some(Status::Idle) {
                *order = Order::Stop;
            }
        }
    }
}
