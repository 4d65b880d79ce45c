//! The resource that holds the crowd.

use std::ops::Deref;

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;
use sectorgrid::movement::{self, AgentId, ClassId, MoveClass, NavGrid};
use sectorgrid::prelude::*;
use sectorgrid::{Error, ErrorKind, Shape};

use super::leaders::Goals;
use super::terrain::Terrain;

/// Every agent, and their map. It reads as a `movement::Crowd`, so `crowd[hit.id]` is an `Entity`.
#[derive(Resource, Clone, Debug)]
pub struct Crowd {
    pub(super) crowd: movement::Crowd<Entity>,
    pub(super) members: EntityHashMap<Member>,
    pub(super) terrain: Terrain,
    pub(super) goals: Goals,
    /// Those who have yet to be given their orders: they have just joined, or the obstacle that they
    /// chase has moved.
    pub(super) unordered: Vec<Entity>,
    /// Those whose arrival has yet to be announced. This outlasts a spell outside the crowd, so that
    /// an agent which is disabled and enabled does not arrive twice.
    pub(super) awaited: EntityHashSet,
    /// Whether an order may have lost its target since they were last looked at.
    pub(super) has_lost_targets: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pose {
    pub position: Vec2,
    pub facing: Vec2,
}

impl Pose {
    pub fn of(agent: movement::Agent) -> Self {
        Self { position: agent.position().into(), facing: agent.facing().into() }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub id: AgentId,
    /// The local translation as the crowd last saw or wrote it. Any other is a teleport.
    pub translation: Vec2,
    /// Before the last step. `None` if it has joined or been teleported since.
    pub previous: Option<Pose>,
    /// Whether it was last drawn anywhere but where it is.
    pub is_drawn_behind: bool,
}

impl Crowd {
    pub(super) fn new(map: NavGrid) -> Self {
        Self {
            crowd: movement::Crowd::new(map),
            members: default(),
            terrain: default(),
            goals: default(),
            unordered: Vec::new(),
            awaited: default(),
            has_lost_targets: false,
        }
    }

    /// For the library's calls, such as `status` and `distance_left`. `None` unless it is an agent.
    pub fn id_of(&self, entity: Entity) -> Option<AgentId> {
        self.members.get(&entity).map(|member| member.id)
    }

    pub(super) fn checked_id(
        &self,
        subject: &'static str,
        entity: Entity,
    ) -> Result<AgentId, Error> {
        self.id_of(entity).ok_or_else(|| {
            let complaint = format_args!("{entity} is not in the crowd: check it with `id_of`");
            Error::new(ErrorKind::StaleId, subject, complaint)
        })
    }

    /// Sets the terrain under a box or a disc, where 0 is a wall. Under an
    /// [`Obstacle`](super::Obstacle), it shows once that has gone.
    ///
    /// # Errors
    /// If the shape has a NaN or is inside out.
    pub fn fill(&mut self, shape: impl Into<Shape>, cost: u8) -> Result<(), Error> {
        let shape = shape.into();
        self.set_costs(Terrain::footprint(self.map().layout(), shape)?.map(|at| (at, cost)))
    }

    /// [`fill`](Self::fill), for each of these sectors.
    ///
    /// # Errors
    /// If one is outside the map. The others are set.
    pub fn set_costs(
        &mut self,
        costs: impl IntoIterator<Item = (impl Into<Coord>, u8)>,
    ) -> Result<(), Error> {
        let costs = costs.into_iter().map(|(at, cost)| (at.into(), cost));
        self.crowd.set_costs(costs.map(|(at, cost)| (at, self.terrain.set_ground(at, cost))))
    }

    /// Adds a kind of mover to the map, for [`CrowdAgent::class`](super::CrowdAgent::class).
    ///
    /// # Errors
    /// If a speed is out of range, or the map has no room for another class.
    pub fn add_class(&mut self, class: MoveClass) -> Result<ClassId, Error> {
        self.crowd.add_class(class)
    }

    /// Changes one, such as when a gate opens to a new ally.
    ///
    /// # Errors
    /// If a speed is out of range, or the map lacks the class.
    pub fn redefine_class(&mut self, id: ClassId, class: MoveClass) -> Result<(), Error> {
        self.crowd.redefine_class(id, class)
    }

    /// Knocks an agent back by `offset` over `duration` seconds. Its order then goes on.
    ///
    /// # Errors
    /// If the entity is no agent, or a number is out of range.
    pub fn shove(&mut self, entity: Entity, offset: Vec2, duration: f32) -> Result<(), Error> {
        self.crowd.shove(self.checked_id("entity", entity)?, offset, duration)
    }

    /// Has an agent that stands face along a direction, at its turn rate: to aim, say.
    ///
    /// # Errors
    /// If the entity is no agent, or the direction is zero or has a NaN.
    pub fn face(&mut self, entity: Entity, direction: Vec2) -> Result<(), Error> {
        self.crowd.face(self.checked_id("entity", entity)?, direction)
    }

    /// Sets the seconds that an agent keeps between itself and the one ahead.
    ///
    /// # Errors
    /// If that is not from 0 to 1e6.
    pub fn set_time_gap(&mut self, gap: f32) -> Result<(), Error> {
        self.crowd.set_time_gap(gap)
    }

    /// Sets how many sectors a step may search for routes.
    pub fn set_route_budget(&mut self, sectors: u32) {
        self.crowd.set_route_budget(sectors);
    }

    /// Whether steps spread over rayon's threads. They give the same bits either way.
    #[cfg(feature = "rayon")]
    pub fn set_parallel(&mut self, is_parallel: bool) {
        self.crowd.set_parallel(is_parallel);
    }

    pub(super) fn step(&mut self, time_step: f32) -> Result<(), Error> {
        for member in self.members.values_mut() {
            member.previous = self.crowd.agent(member.id).map(Pose::of);
        }
        self.crowd.step(time_step)
    }

    pub(super) fn forget_agent(&mut self, entity: Entity) {
        if let Some(member) = self.members.remove(&entity) {
            self.crowd.remove(member.id);
            self.has_lost_targets = true;
        }
    }

    pub(super) fn forget_obstacle(&mut self, entity: Entity) {
        self.terrain.cover(&mut self.crowd, entity, Vec::new(), 0);
        self.has_lost_targets = true;
    }
}

impl Deref for Crowd {
    type Target = movement::Crowd<Entity>;

    fn deref(&self) -> &Self::Target {
        &self.crowd
    }
}
