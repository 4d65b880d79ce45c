//! The component that makes an entity an agent, and the resource that holds them all.

use std::ops::Deref;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use sectorgrid::movement::{Agent, AgentId, Crowd, NavGrid};
use sectorgrid::prelude::*;
use sectorgrid::{Error, ErrorKind, Shape};

use crate::hierarchy::Hierarchy;
use crate::membership::MayHaveChanged;
use crate::refusal::Reporter;

/// Puts an entity in [`Agents`], which from then on writes the x and y of its translation. To
/// teleport it, write them yourself. Its parent does not carry it along, and scale is ignored.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct CrowdAgent {
    pub radius: f32,
    /// Its top speed, in units a second.
    pub speed: f32,
    /// `None` is the square of the radius.
    pub mass: Option<f32>,
    pub groups: Groups,
    /// The groups whose agents it walks through.
    pub passes_through: Groups,
}

impl CrowdAgent {
    /// In group 0, and passing through nobody.
    pub const fn new(radius: f32, speed: f32) -> Self {
        Self { radius, speed, mass: None, groups: Groups::bit(0), passes_through: Groups::NONE }
    }

    fn at(&self, position: Vec2) -> Agent {
        let agent = Agent::new(position, self.radius, self.speed);
        let mass = self.mass.unwrap_or(agent.mass());
        agent.with_mass(mass).in_groups(self.groups).passing_through(self.passes_through)
    }
}

/// Every agent, and their map. It reads as a `movement::Crowd`, so `agents[hit.id]` is an `Entity`.
#[derive(Resource, Clone, Debug)]
pub struct Agents {
    pub(super) crowd: Crowd<Entity>,
    pub(super) members: EntityHashMap<Member>,
    /// Those who have just joined the crowd, and have yet to be given their orders.
    pub(super) joined: Vec<Entity>,
    /// The goals whose arrival has yet to be announced. They outlast a spell outside the crowd, so
    /// that an agent which is disabled and enabled does not arrive twice.
    pub(super) goals: EntityHashMap<Vec2>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub id: AgentId,
    /// The local translation as the crowd last saw or wrote it. Any other is a teleport.
    pub translation: Vec2,
}

impl Agents {
    pub(super) fn new(map: NavGrid) -> Self {
        Self { crowd: Crowd::new(map), members: default(), joined: Vec::new(), goals: default() }
    }

    pub fn id_of(&self, entity: Entity) -> Option<AgentId> {
        self.members.get(&entity).map(|member| member.id)
    }

    /// Sets the cost of the ground under a box or a disc. A cost of 0 is a wall.
    pub fn fill(&mut self, shape: impl Into<Shape>, cost: u8) -> Result<(), Error> {
        self.crowd.fill(shape, cost)
    }

    /// Sets the cost of each of these sectors of the map.
    pub fn set_costs(
        &mut self,
        costs: impl IntoIterator<Item = (impl Into<Coord>, u8)>,
    ) -> Result<(), Error> {
        self.crowd.set_costs(costs)
    }

    /// Knocks an agent back by `offset` over `duration` seconds. Its order then goes on.
    pub fn shove(&mut self, entity: Entity, offset: Vec2, duration: f32) -> Result<(), Error> {
        let Some(id) = self.id_of(entity) else {
            let complaint = format_args!("{entity} is not in the crowd: check it with `id_of`");
            return Err(Error::new(ErrorKind::StaleId, "entity", complaint));
        };
        self.crowd.shove(id, offset, duration)
    }

    /// Sets the seconds that an agent keeps between itself and the one ahead.
    pub fn set_time_gap(&mut self, gap: f32) -> Result<(), Error> {
        self.crowd.set_time_gap(gap)
    }

    pub(super) fn forget(&mut self, entity: Entity) {
        if let Some(member) = self.members.remove(&entity) {
            self.crowd.remove(member.id);
        }
    }
}

impl Deref for Agents {
    type Target = Crowd<Entity>;

    fn deref(&self) -> &Self::Target {
        &self.crowd
    }
}

pub(super) fn follow(
    mut agents: ResMut<Agents>,
    changed: Query<(Entity, &Transform, Ref<CrowdAgent>), MayHaveChanged<CrowdAgent>>,
    hierarchy: Hierarchy,
    mut reporter: Reporter,
) {
    for (entity, transform, settings) in &changed {
        let Agents { crowd, members, joined, .. } = &mut *agents;
        let translation = transform.translation.xy();
        let Some(member) = members.get_mut(&entity) else {
            let agent = settings.at(hierarchy.computed_position(entity));
            let outcome = crowd.insert(agent, entity).map(|id| {
                members.insert(entity, Member { id, translation });
                joined.push(entity);
            });
            reporter.report_if_new(entity, outcome);
            continue;
        };
        // The radius goes first, since it decides where a teleported agent fits.
        if settings.is_changed()
            && let Err(error) = edit(crowd, member.id, &settings)
        {
            reporter.report(entity, error);
        }
        if std::mem::replace(&mut member.translation, translation) != translation
            && let Err(error) = crowd.move_to(member.id, hierarchy.computed_position(entity))
        {
            reporter.report(entity, error);
        }
    }
}

/// Takes every good value, and names the first bad one.
fn edit(crowd: &mut Crowd<Entity>, id: AgentId, settings: &CrowdAgent) -> Result<(), Error> {
    let resized = crowd.set_radius(id, settings.radius);
    // A radius that was refused must not set the mass.
    let radius = crowd.body(id).map_or(settings.radius, |body| body.radius());
    resized
        .and(crowd.set_mass(id, CrowdAgent { radius, ..*settings }.at(Vec2::ZERO).mass()))
        .and(crowd.set_speed(id, settings.speed))
        .and(crowd.set_groups(id, settings.groups))
        .and(crowd.set_passes_through(id, settings.passes_through))
}
