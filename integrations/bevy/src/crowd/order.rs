//! Orders as components, and arrivals as messages.

use bevy::prelude::*;
use sectorgrid::Shape;
use sectorgrid::movement::Formation;

/// What an agent is to do, until the next order. An agent without one stops. Those who are given
/// equal ones are a group: they share a route, a formation and the room round their goal.
///
/// Each insertion or write is a new order, even of the same value. So a system that decides in
/// every step should use `set_if_neq`.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Stand, and give way.
    #[default]
    Stop,
    /// Stand as hard as a wall.
    Hold,
    /// Go at this velocity, dodging others and sliding along walls.
    Steer(Vec2),
    /// Go to a point, and settle round it.
    GoTo(Vec2),
    /// Go to whichever of these is the cheapest to walk to.
    GoToNearest(Vec<Vec2>),
    /// Pass each of these in turn, for ever.
    Patrol(Vec<Vec2>),
    /// Go to within a range of a box or a disc, from edge to edge. A group surrounds it.
    Approach(Shape, f32),
    /// The same for another agent, or for the box round an [`Obstacle`](super::Obstacle)'s sectors,
    /// wherever that goes. Once it has left the crowd or the map, this component becomes `Stop`.
    Chase(Entity, f32),
    /// Settle round any entity that has a `Transform`, wherever that goes: a player who is no agent,
    /// say. Once it is despawned or disabled, this component becomes `Stop`.
    Follow(Entity),
    /// What [`via`](Self::via), [`in_formation`](Self::in_formation) and [`facing`](Self::facing)
    /// make. They are for `GoTo`, `Patrol`, `Approach` and `Chase`, and any other is refused.
    Planned(Box<Plan>),
}

/// An order, and how to carry it out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    order: Order,
    pub(super) waypoints: Vec<Vec2>,
    pub(super) formation: Option<Formation>,
    pub(super) facing: Option<Vec2>,
}

impl Order {
    /// The same, by way of these points, after any that it has already.
    #[must_use]
    pub fn via(self, points: impl IntoIterator<Item = Vec2>) -> Self {
        self.planned(|plan| plan.waypoints.extend(points))
    }

    /// The same, keeping a shape at the pace of the group's slowest.
    #[must_use]
    pub fn in_formation(self, formation: Formation) -> Self {
        self.planned(|plan| plan.formation = Some(formation))
    }

    /// The same, after which all face along a direction.
    #[must_use]
    pub fn facing(self, direction: Vec2) -> Self {
        self.planned(|plan| plan.facing = Some(direction))
    }

    /// The order without its plan, to match on.
    pub fn aim(&self) -> &Self {
        if let Self::Planned(plan) = self { &plan.order } else { self }
    }

    pub(super) fn target(&self) -> Option<Entity> {
        if let Self::Chase(target, _) = self.aim() { Some(*target) } else { self.leader() }
    }

    pub(super) fn leader(&self) -> Option<Entity> {
        if let Self::Follow(leader) = self { Some(*leader) } else { None }
    }

    fn planned(self, change: impl FnOnce(&mut Plan)) -> Self {
        let mut plan = match self {
            Self::Planned(plan) => plan,
            order => Box::new(Plan { order, ..default() }),
        };
        change(&mut plan);
        Self::Planned(plan)
    }
}

/// While an agent has this, it stands as hard as a wall and keeps its order: to shoot, say.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Paused;

/// An agent has come to rest at its goal, or in range of its target. It is written once for each
/// agent and order, and for `Chase` and `Follow` each time that it catches up.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrived {
    /// Who has.
    pub agent: Entity,
    /// The point, or the centre of the target.
    pub goal: Vec2,
    /// The goal is out of reach, and the agent is as near as it could get.
    pub stopped_short: bool,
}
