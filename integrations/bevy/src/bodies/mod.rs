//! Entities as the bodies of a `PreciseGrid`, and as the zones that notice those.

mod tracked;
mod zones;

use bevy::prelude::*;
use sectorgrid::prelude::*;

use crate::membership::on_leaving;
use crate::schedule::{self, Follow, FollowPlugin, Pass};
use crate::sectors::Sectors;

pub use tracked::{Bodies, Tracked};
pub use zones::{Entered, Left, Trigger, Zones};

/// Keeps [`Bodies`] and [`Zones`], and counts the bodies in [`Sectors<CrowdSector>`].
pub struct SectorgridPlugin {
    bodies: Bodies,
    zones: Zones,
}

impl SectorgridPlugin {
    /// `reach` is the largest radius that most bodies have.
    ///
    /// # Errors
    /// If that is negative or a NaN.
    pub fn new(layout: Layout, reach: f32) -> Result<Self, sectorgrid::Error> {
        Ok(Self { bodies: Bodies::new(layout), zones: Zones::new(layout, reach)? })
    }
}

impl Plugin for SectorgridPlugin {
    fn build(&self, app: &mut App) {
        FollowPlugin::add_once(app);
        let follow = (tracked::follow, tracked::count, zones::follow, zones::announce).chain();
        app.insert_resource(self.bodies.clone())
            .insert_resource(self.zones.clone())
            .insert_resource(Sectors(Grid::<CrowdSector>::new(self.bodies.layout())))
            .add_message::<Entered>()
            .add_message::<Left>()
            .add_systems(Pass::Layers, follow)
            .add_systems(PostUpdate, zones::end_frame.in_set(Follow).after(schedule::follow));
        on_leaving::<Tracked, _>(app, Bodies::forget);
        on_leaving::<Trigger, _>(app, Zones::forget);
    }
}
