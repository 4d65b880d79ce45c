//! Teaches sectorgrid in Bevy: a plugin to copy into your game, and to grow with the layers that
//! you need.
//!
//! Give an entity [`Tracked`], and the [`Bodies`] resource follows its transform. Give it
//! [`Trigger`], and [`Entered`] and [`Left`] messages say who comes and goes. Give it
//! [`CrowdAgent`], and it walks where its [`Order`] says.

mod bodies;
mod crowd;
#[cfg(feature = "window")]
mod gizmos;
mod hierarchy;
mod membership;
mod refusal;
mod schedule;
mod zones;

use bevy::prelude::*;
use sectorgrid::prelude::*;

use membership::on_leaving;
use schedule::{FollowPlugin, Pass};

pub use bodies::{Bodies, Crowd, Tracked};
pub use crowd::{Agents, Arrived, CrowdAgent, CrowdPlugin, MoveAgents, Order};
#[cfg(feature = "window")]
pub use gizmos::draw_sectors;
pub use refusal::Refused;
pub use schedule::Follow;
pub use zones::{Entered, Left, Trigger, Zones};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}

/// Keeps [`Bodies`], [`Zones`] and [`Crowd`].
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
        FollowPlugin::add_once(app);
        let follow = (bodies::follow, bodies::count, zones::follow, zones::announce).chain();
        app.insert_resource(self.bodies.clone())
            .insert_resource(self.zones.clone())
            .insert_resource(Crowd(Grid::new(self.bodies.layout())))
            .add_message::<Entered>()
            .add_message::<Left>()
            .add_systems(Pass::BodiesAndZones, follow)
            .add_systems(PostUpdate, zones::end_frame.in_set(Follow).after(schedule::follow));
        on_leaving::<Tracked, _>(app, Bodies::forget);
        on_leaving::<Trigger, _>(app, Zones::forget);
    }
}
