//! When the layers are brought up to date.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

use crate::hierarchy;
use crate::plane::GroundPlane;
use crate::refusal::Refused;

/// The systems that bring the layers up to date. They run in `FixedFirst` and `FixedLast`, and in
/// `PostUpdate` once transforms have been propagated.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Follow;

/// Schedules that are run from several places. A system that was added to each place instead would
/// keep a change tick for each, and so handle every change several times.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pass {
    Agents,
    Layers,
}

/// What the public plugins share. Whichever is built first adds it.
pub(crate) struct FollowPlugin;

impl FollowPlugin {
    pub fn add_once(app: &mut App) {
        if !app.is_plugin_added::<Self>() {
            app.add_plugins(Self);
        }
    }
}

impl Plugin for FollowPlugin {
    fn build(&self, app: &mut App) {
        for pass in [Pass::Agents, Pass::Layers] {
            let mut schedule = Schedule::new(pass);
            schedule.set_executor(SingleThreadedExecutor::new());
            app.add_schedule(schedule);
        }
        app.add_message::<Refused>()
            .init_resource::<GroundPlane>()
            .add_observer(hierarchy::mark_changed::<(ChildOf, Disabled)>)
            .add_systems(FixedFirst, follow.in_set(Follow))
            .add_systems(FixedLast, follow.in_set(Follow))
            .add_systems(PostUpdate, follow.in_set(Follow).after(TransformSystems::Propagate));
    }
}

/// Agents go first, since they write the transforms that the other layers read.
pub(crate) fn follow(world: &mut World) {
    world.run_schedule(Pass::Agents);
    world.run_schedule(Pass::Layers);
}
