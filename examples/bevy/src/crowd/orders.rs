//! Orders as components, and arrivals as messages.

use std::collections::BTreeMap;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::agents::Agents;
use crate::refusal::Reporter;

/// What an agent is to do, until the next order. An agent without one stops.
///
/// Each insertion or write is a new order, even of the same value. So a system that decides in
/// every step should use `set_if_neq`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Stand, and give way.
    #[default]
    Stop,
    /// Stand as hard as a wall.
    Hold,
    /// Go to a point. Those with the same point share a route, and settle round it as one group.
    GoTo(Vec2),
    /// Go at this velocity, dodging others and sliding along walls.
    Steer(Vec2),
}

/// An agent has come to rest at its goal. It is written once for each agent and [`Order::GoTo`].
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrived {
    pub agent: Entity,
    pub goal: Vec2,
    /// The goal is out of reach, and the agent is as near as it could get.
    pub stopped_short: bool,
}

/// It includes the disabled, whose change would be too old to see once they are enabled.
type HasNewOrder = (Changed<Order>, Allow<Disabled>);

pub(super) fn give(
    mut agents: ResMut<Agents>,
    changed: Query<(Entity, &Order), HasNewOrder>,
    orders: Query<&Order>,
    mut reporter: Reporter,
) -> Result {
    if agents.joined.is_empty() && changed.is_empty() {
        return Ok(());
    }
    let mut entities = std::mem::take(&mut agents.joined);
    for (entity, order) in &changed {
        entities.push(entity);
        match *order {
            Order::GoTo(goal) => agents.goals.insert(entity, goal),
            _ => agents.goals.remove(&entity),
        };
    }

    // Sorted by id, since a query's order changes whenever a component is added to an entity.
    let due: BTreeMap<_, _> = entities
        .into_iter()
        .filter_map(|entity| Some((agents.id_of(entity)?, *orders.get(entity).ok()?)))
        .collect();
    let crowd = &mut agents.crowd;
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    let mut refusals = Vec::new();
    for (id, order) in due {
        let outcome = match order {
            Order::Stop => crowd.stop(id),
            Order::Hold => crowd.hold(id),
            Order::Steer(velocity) => crowd.steer(id, velocity),
            Order::GoTo(goal) => {
                groups.entry(goal.to_array().map(f32::to_bits)).or_default().push(id);
                Ok(())
            }
        };
        refusals.extend(outcome.err().map(|error| (id, error)));
    }
    // A group that is sent in one call keeps its route when its goal moves a little.
    for (goal, group) in groups {
        if let Err(error) = crowd.send(group.iter().copied(), goal.map(f32::from_bits)) {
            refusals.extend(group.into_iter().map(|id| (id, error.clone())));
        }
    }
    // The order before is no longer on the entity, so the agent must not go on with it.
    for (id, error) in refusals {
        crowd.stop(id)?;
        reporter.report(crowd[id], error);
    }
    Ok(())
}

pub(super) fn cancel(removal: On<Remove, Order>, mut agents: ResMut<Agents>) -> Result {
    agents.goals.remove(&removal.entity);
    if let Some(id) = agents.id_of(removal.entity) {
        agents.crowd.stop(id)?;
    }
    Ok(())
}

pub(super) fn announce(mut agents: ResMut<Agents>, mut arrivals: MessageWriter<Arrived>) {
    let Agents { crowd, goals, .. } = &mut *agents;
    for &id in crowd.arrived() {
        let agent = crowd[id];
        if let Some(goal) = goals.remove(&agent) {
            arrivals.write(Arrived { agent, goal, stopped_short: crowd.stopped_short(id) });
        }
    }
}
