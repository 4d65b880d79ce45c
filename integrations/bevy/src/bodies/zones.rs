//! Entities as the zones of a `ZoneGrid`, and its events as messages.

use std::ops::Deref;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use sectorgrid::prelude::*;

use super::tracked::Bodies;
use crate::hierarchy::Hierarchy;
use crate::membership::MayHaveChanged;
use crate::refusal::Reporter;

/// Makes an entity a zone: a disc around its global translation, which notices these groups.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
pub struct Trigger {
    /// Of the disc.
    pub radius: f32,
    /// Those of the bodies that it notices.
    pub groups: Groups,
}

/// A body has come into a zone.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Entered {
    /// It has the [`Trigger`].
    pub zone: Entity,
    /// It is [`Tracked`](super::Tracked).
    pub body: Entity,
}

/// Each [`Entered`] gets one, also when either entity is despawned or disabled.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Left {
    /// It has the [`Trigger`].
    pub zone: Entity,
    /// It is [`Tracked`](super::Tracked).
    pub body: Entity,
}

/// Every trigger, and who is in it. It reads as a `ZoneGrid`.
#[derive(Resource, Clone, Debug)]
pub struct Zones {
    grid: ZoneGrid<Entity, Entity>,
    ids: EntityHashMap<ZoneId>,
    /// Removed since the last update. Their visitors have yet to leave.
    removed: Vec<(ZoneId, Entity)>,
    frame: FrameVisits,
}

/// Who was inside at the end of the last frame, and how that differs from the frame before. The
/// grid's own lists cover one update, and a frame may have several.
#[derive(Clone, Debug, Default)]
struct FrameVisits {
    inside: Vec<(ZoneId, Entity)>,
    entered: Vec<(ZoneId, Entity)>,
    left: Vec<(ZoneId, Entity)>,
}

impl Zones {
    pub(crate) fn new(layout: Layout, reach: f32) -> Result<Self, sectorgrid::Error> {
        let grid = ZoneGrid::new(layout, reach)?;
        Ok(Self { grid, ids: default(), removed: Vec::new(), frame: default() })
    }

    /// Who entered in the last frame as a whole. In a fixed step, read [`Entered`] instead.
    pub fn entered(&self) -> &[(ZoneId, Entity)] {
        &self.frame.entered
    }

    /// Who left in the last frame as a whole. In a fixed step, read [`Left`] instead.
    pub fn left(&self) -> &[(ZoneId, Entity)] {
        &self.frame.left
    }

    pub(crate) fn forget(&mut self, entity: Entity) {
        if let Some(id) = self.ids.remove(&entity) {
            self.grid.remove(id);
            self.removed.push((id, entity));
        }
    }
}

impl Deref for Zones {
    type Target = ZoneGrid<Entity, Entity>;

    fn deref(&self) -> &Self::Target {
        &self.grid
    }
}

pub(crate) fn follow(
    mut zones: ResMut<Zones>,
    changed: Query<(Entity, Ref<GlobalTransform>, &Trigger), MayHaveChanged<Trigger>>,
    hierarchy: Hierarchy,
    mut reporter: Reporter,
) {
    for (entity, global, trigger) in &changed {
        let disc = Disc::new(hierarchy.position(entity, &global), trigger.radius);
        let zone = Zone::new(disc).for_groups(trigger.groups);
        let outcome = match zones.ids.get(&entity).copied() {
            // A write would mark the resource as changed, and have every body tested again.
            Some(id) if zones.zone(id) == Some(zone) => Ok(()),
            Some(id) => zones.grid.set_zone(id, zone),
            None => zones.grid.insert(zone, entity).map(|id| _ = zones.ids.insert(entity, id)),
        };
        reporter.report_if_new(entity, outcome);
    }
}

pub(crate) fn announce(
    bodies: Res<Bodies>,
    mut zones: ResMut<Zones>,
    mut entered: MessageWriter<Entered>,
    mut left: MessageWriter<Left>,
) -> Result {
    if !bodies.is_changed() && !zones.is_changed() {
        return Ok(());
    }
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

pub(crate) fn end_frame(mut zones: ResMut<Zones>) {
    // No zone changes here, so `announce` need not run again.
    let Zones { grid, frame, .. } = zones.bypass_change_detection();
    let (before, now) = (&frame.inside[..], grid.inside());
    for (list, from, without) in [(&mut frame.entered, now, before), (&mut frame.left, before, now)]
    {
        list.clear();
        list.extend(from.iter().filter(|visit| without.binary_search(visit).is_err()));
    }
    now.clone_into(&mut frame.inside);
}
