//! Entities as the bodies of a `PreciseGrid`, and their count in each sector.

use std::ops::Deref;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use sectorgrid::prelude::*;

use crate::hierarchy::Hierarchy;
use crate::membership::MayHaveChanged;
use crate::refusal::Reporter;
use crate::sectors::Sectors;

/// Puts an entity in [`Bodies`], as a disc around its global translation. Scale is ignored.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
pub struct Tracked {
    /// Of the disc.
    pub radius: f32,
    /// Those by which queries and zones choose.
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

    /// `None` unless the entity is tracked.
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

pub(crate) fn count(bodies: Res<Bodies>, mut counts: ResMut<Sectors<CrowdSector>>) -> Result {
    if bodies.is_changed() {
        counts.recount(bodies.iter().map(|(_, body, _)| body.position()))?;
    }
    Ok(())
}
