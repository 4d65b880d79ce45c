//! Entities as the bodies of a `PreciseGrid`, and their count in each sector.

use std::ops::Deref;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use sectorgrid::prelude::*;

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

type HasChanged = Or<(Changed<GlobalTransform>, Changed<Tracked>)>;

pub(crate) fn follow(
    mut bodies: ResMut<Bodies>,
    changed: Query<(Entity, &GlobalTransform, &Tracked), HasChanged>,
) {
    let Bodies { grid, ids } = &mut *bodies;
    for (entity, transform, tracked) in &changed {
        // Bevy's own vector goes straight in.
        let position = transform.translation().xy();
        let body = Body::new(position, tracked.radius).in_groups(tracked.groups);
        let outcome = match ids.get(&entity) {
            Some(&id) => grid.set_body(id, body),
            None => grid.insert(body, entity).map(|id| _ = ids.insert(entity, id)),
        };
        // A refusal changes nothing, so one NaN harms nobody else.
        if let Err(error) = outcome {
            warn!("{entity} is not followed: {error}");
        }
    }
}

pub(crate) fn count(bodies: Res<Bodies>, mut crowd: ResMut<Crowd>) -> Result {
    crowd.0.recount(bodies.iter().map(|(_, body, _)| body.position()))?;
    Ok(())
}

/// An observer and not a system, so that no query can find an entity after it is despawned.
pub(crate) fn forget(removal: On<Remove, Tracked>, mut bodies: ResMut<Bodies>) {
    if let Some(id) = bodies.ids.remove(&removal.entity) {
        bodies.grid.remove(id);
    }
}
