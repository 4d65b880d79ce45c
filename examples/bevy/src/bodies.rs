//! Entities as the bodies of a `PreciseGrid`, and their count in each sector.

use std::ops::Deref;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use sectorgrid::prelude::*;

use crate::hierarchy::Hierarchy;
use crate::membership::MayHaveChanged;
use crate::refusal::Reporter;

/// Puts an entity in [`Bodies`], as a disc around its global translation. Scale is ignored.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
pub struct Tracked {
    pub radius: f32,
    pub groups: Groups,
}

/// Every tracked entity. It reads as a `PreciseGrid`, so `bodies[hit.id]` is an `Entity`.
#[derive(Resource, Clone, Debug)]
pub struct Bodies {
    grid: PreciseGrid<Entity>,
    ids: EntityHashMap<BodyId>,
}

impl Bodies {
    pub(crate) fn new(layout: Layout) -> Self {
        Self { grid: PreciseGrid::new(layout), ids: default() }
    }

    pub fn id_of(&self, entity: Entity) -> Option<BodyId> {
        self.ids.get(&entity).copied()
    }

    pub(crate) fn forget(&mut self, entity: Entity) {
        if let Some(id) = self.ids.remove(&entity) {
            self.grid.remove(id);
        }
    }
}

impl Deref for Bodies {
    type Target = PreciseGrid<Entity>;

    fn deref(&self) -> &Self::Target {
        &self.grid
    }
}

/// How many tracked entities each sector held when the layers last followed them.
#[derive(Resource, Debug, Deref)]
pub struct Crowd(pub Grid<CrowdSector>);

pub(crate) fn follow(
    mut bodies: ResMut<Bodies>,
    changed: Query<(Entity, Ref<GlobalTransform>, &Tracked), MayHaveChanged<Tracked>>,
    hierarchy: Hierarchy,
    mut reporter: Reporter,
) {
    for (entity, global, tracked) in &changed {
        // Bevy's own vector goes straight in.
        let position = hierarchy.position(entity, &global);
        let body = Body::new(position, tracked.radius).in_groups(tracked.groups);
        let outcome = match bodies.id_of(entity) {
            // A write would mark the resource as changed, and have every body counted again.
            Some(id) if bodies.body(id) == Some(body) => Ok(()),
            Some(id) => bodies.grid.set_body(id, body),
            None => bodies.grid.insert(body, entity).map(|id| _ = bodies.ids.insert(entity, id)),
        };
        // A refusal changes nothing, so one NaN harms nobody else.
        reporter.report_if_new(entity, outcome);
    }
}

pub(crate) fn count(bodies: Res<Bodies>, mut crowd: ResMut<Crowd>) -> Result {
    if bodies.is_changed() {
        crowd.0.recount(bodies.iter().map(|(_, body, _)| body.position()))?;
    }
    Ok(())
}
