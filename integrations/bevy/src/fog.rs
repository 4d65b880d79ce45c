//! Entities as the viewers of a `Fog`.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use sectorgrid::Error;
use sectorgrid::prelude::*;

use crate::hierarchy::Hierarchy;
use crate::membership::{MayHaveChanged, on_leaving};
use crate::refusal::Reporter;
use crate::schedule::{FollowPlugin, Pass};

/// Makes an entity see for a team in [`FogOfWar`], from its global translation.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct FogViewer {
    /// One of the fog's.
    pub team: u8,
    /// How far it sees.
    pub range: f32,
    /// The levels from the ground to its eye. With 1 it sees over walls.
    pub height: u8,
}

impl FogViewer {
    /// On the ground.
    pub const fn new(team: u8, range: f32) -> Self {
        Self { team, range, height: 0 }
    }
}

/// What each team sees. It reads and writes as a `Fog`, so a game sets its walls and alliances here.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct FogOfWar {
    #[deref]
    fog: Fog,
    ids: EntityHashMap<ViewerId>,
}

impl FogOfWar {
    /// `None` unless the entity is a viewer.
    pub fn id_of(&self, entity: Entity) -> Option<ViewerId> {
        self.ids.get(&entity).copied().filter(|&id| self.fog.viewer(id).is_some())
    }

    fn forget(&mut self, entity: Entity) {
        if let Some(id) = self.ids.remove(&entity) {
            self.fog.remove(id);
        }
    }

    fn write(&mut self, entity: Entity, viewer: Viewer, height: u8) -> Result<(), Error> {
        match self.id_of(entity) {
            Some(id) => self
                .fog
                .set_viewer(id, viewer)
                .and_then(|()| self.fog.set_viewer_height(id, height)),
            None => self
                .fog
                .insert_with_height(viewer, height)
                .map(|id| _ = self.ids.insert(entity, id)),
        }
    }
}

/// Keeps [`FogOfWar`].
pub struct FogPlugin {
    fog: Fog,
}

impl FogPlugin {
    /// The fog may have its walls and heights already.
    pub fn new(fog: Fog) -> Self {
        Self { fog }
    }
}

impl Plugin for FogPlugin {
    fn build(&self, app: &mut App) {
        FollowPlugin::add_once(app);
        app.insert_resource(FogOfWar { fog: self.fog.clone(), ids: default() })
            .add_systems(Pass::Layers, follow);
        on_leaving::<FogViewer, _>(app, FogOfWar::forget);
    }
}

fn follow(
    mut fog: ResMut<FogOfWar>,
    changed: Query<(Entity, Ref<GlobalTransform>, &FogViewer), MayHaveChanged<FogViewer>>,
    hierarchy: Hierarchy,
    mut reporter: Reporter,
) {
    for (entity, global, &FogViewer { team, range, height }) in &changed {
        let viewer = Viewer::new(hierarchy.position(entity, &global), team, range);
        let old = fog.id_of(entity).map(|id| (fog.viewer(id), fog.viewer_height(id)));
        // A write would mark the resource as changed, and have the game draw its fog again.
        let is_same = old == Some((Some(viewer), Some(height)));
        let outcome = if is_same { Ok(()) } else { fog.write(entity, viewer, height) };
        reporter.report_if_new(entity, outcome);
    }
}
