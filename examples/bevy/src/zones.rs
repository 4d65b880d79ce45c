//! Entities as the zones of a `ZoneGrid`, and its events as messages.

use std::ops::Deref;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use sectorgrid::prelude::*;

use crate::Bodies;

/// Makes an entity a zone: a disc around its global translation, which notices these groups.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
pub struct Trigger {
    pub radius: f32,
    pub groups: Groups,
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Entered {
    pub zone: Entity,
    pub body: Entity,
}

/// Each [`Entered`] gets one, also when either entity is despawned.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Left {
    pub zone: Entity,
    pub body: Entity,
}

/// Every trigger, and who is in it. It reads as a `ZoneGrid`.
#[derive(Resource, Clone, Debug)]
pub struct Zones {
    grid: ZoneGrid<Entity, Entity>,
    ids: EntityHashMap<ZoneId>,
    /// Removed since the last update. Their visitors have yet to leave.
    removed: Vec<(ZoneId, Entity)>,
}

impl Zones {
    pub(crate) fn new(layout: Layout, reach: f32) -> Result<Self, sectorgrid::Error> {
        Ok(Self { grid: ZoneGrid::new(layout, reach)?, ids: default(), removed: Vec::new() })
    }
}

impl Deref for Zones {
    type Target = ZoneGrid<Entity, Entity>;

    fn deref(&self) -> &Self::Target {
        &self.grid
    }
}

type HasChanged = Or<(Changed<GlobalTransform>, Changed<Trigger>)>;

pub(crate) fn follow(
    mut zones: ResMut<Zones>,
    changed: Query<(Entity, &GlobalTransform, &Trigger), HasChanged>,
) {
    let Zones { grid, ids, .. } = &mut *zones;
    for (entity, transform, trigger) in &changed {
        let disc = Disc::new(transform.translation().xy(), trigger.radius);
        let zone = Zone::new(disc).for_groups(trigger.groups);
        let outcome = match ids.get(&entity) {
            Some(&id) => grid.set_zone(id, zone),
            None => grid.insert(zone, entity).map(|id| _ = ids.insert(entity, id)),
        };
        if let Err(error) = outcome {
            warn!("{entity} is not followed: {error}");
        }
    }
}

pub(crate) fn announce(
    bodies: Res<Bodies>,
    mut zones: ResMut<Zones>,
    mut entered: MessageWriter<Entered>,
    mut left: MessageWriter<Left>,
) -> Result {
    let Zones { grid, removed, .. } = &mut *zones;
    grid.update(bodies.iter().map(|(_, body, &entity)| (entity, body)))?;
    removed.sort_unstable();
    let entity_of = |id: ZoneId| match removed.binary_search_by_key(&id, |&(id, _)| id) {
        Ok(place) => removed[place].1,
        Err(_) => grid[id],
    };
    left.write_batch(grid.left().iter().map(|&(id, body)| Left { zone: entity_of(id), body }));
    entered.write_batch(grid.entered().iter().map(|&(id, body)| Entered { zone: grid[id], body }));
    removed.clear();
    Ok(())
}

pub(crate) fn forget(removal: On<Remove, Trigger>, mut zones: ResMut<Zones>) {
    if let Some(id) = zones.ids.remove(&removal.entity) {
        zones.grid.remove(id);
        zones.removed.push((id, removal.entity));
    }
}
