//! Teaches sectorgrid in Bevy: a plugin to copy into your game, and to grow with the layers that
//! you need.
//!
//! Give an entity [`Tracked`], and the [`Bodies`] resource follows its transform. Give it
//! [`Trigger`], and [`Entered`] and [`Left`] messages say who comes and goes.

mod bodies;
#[cfg(feature = "window")]
mod gizmos;
mod zones;

use bevy::prelude::*;
use sectorgrid::prelude::*;

pub use bodies::{Bodies, Crowd, Tracked};
#[cfg(feature = "window")]
pub use gizmos::draw_sectors;
pub use zones::{Entered, Left, Trigger, Zones};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}

/// The systems that bring the layers up to date. They run in `PostUpdate`, once transforms have
/// been propagated.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Follow;

pub struct SectorgridPlugin {
    bodies: Bodies,
    zones: Zones,
}

impl SectorgridPlugin {
    /// `reach` is the largest radius that most bodies have.
    pub fn new(layout: Layout, reach: f32) -> Result<Self, sectorgrid::Error> {
        Ok(Self { bodies: Bodies::new(layout), zones: Zones::new(layout, reach)? })
    }
}

impl Plugin for SectorgridPlugin {
    fn build(&self, app: &mut App) {
        let follow = (bodies::follow, bodies::count, zones::follow, zones::announce).chain();
        app.insert_resource(self.bodies.clone())
            .insert_resource(self.zones.clone())
            .insert_resource(Crowd(Grid::new(self.bodies.layout())))
            .add_message::<Entered>()
            .add_message::<Left>()
            .add_observer(bodies::forget)
            .add_observer(zones::forget)
            .add_systems(PostUpdate, follow.in_set(Follow).after(TransformSystems::Propagate));
    }
}
