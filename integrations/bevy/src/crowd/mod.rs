//! Entities as the agents of a `movement::Crowd`, and as the buildings on its map.
//!
//! `obstacles`, `members`, `orders` and `leaders` copy what the game has written to components into
//! the `resource`. Each fixed step then moves the crowd, and `transforms` copies its positions back.
//! `drawing` interpolates those between two steps.

mod agent;
mod drawing;
mod leaders;
mod members;
mod obstacles;
mod order;
mod orders;
mod resource;
mod terrain;
mod transforms;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::transform::systems::{propagate_parent_transforms, sync_simple_transforms};
use sectorgrid::movement::NavGrid;

use crate::hierarchy;
use crate::membership::on_leaving;
use crate::schedule::{FollowPlugin, Pass};

pub use agent::{CrowdAgent, FacesForward};
pub use obstacles::Obstacle;
pub use order::{Arrived, Order, Paused, Plan};
pub use resource::Crowd;

/// The step of the crowd, in `FixedPostUpdate`. It sees what `FixedUpdate` wrote, and it writes
/// transforms and [`Arrived`] messages.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoveAgents;

/// Keeps the [`Crowd`], and moves it in each fixed step. It needs Bevy's `TimePlugin`.
pub struct CrowdPlugin {
    map: NavGrid,
}

impl CrowdPlugin {
    /// The map may have its walls and classes already.
    pub fn new(map: NavGrid) -> Self {
        Self { map }
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Step;

impl Plugin for CrowdPlugin {
    fn build(&self, app: &mut App) {
        FollowPlugin::add_once(app);
        let follow = (obstacles::follow, members::follow, orders::give, transforms::write);
        // Whatever reads where things are drawn runs after this set.
        let draw = drawing::interpolate.in_set(TransformSystems::Propagate);
        app.insert_resource(Crowd::new(self.map.clone()))
            .add_message::<Arrived>()
            .add_observer(orders::cancel)
            .add_observer(orders::resume)
            .add_observer(hierarchy::mark_changed::<CrowdAgent>)
            .add_systems(Pass::Agents, follow.chain())
            .add_systems(Step, (leaders::move_goals, step, orders::announce).chain())
            .add_systems(FixedPostUpdate, move_agents.in_set(MoveAgents))
            // So that an agent which `Update` put in a wall is not drawn there.
            .add_systems(PostUpdate, sync.before(TransformSystems::Propagate))
            .add_systems(
                PostUpdate,
                draw.after(propagate_parent_transforms).after(sync_simple_transforms),
            );
        on_leaving::<CrowdAgent, _>(app, Crowd::forget_agent);
        on_leaving::<Obstacle, _>(app, Crowd::forget_obstacle);
    }
}

/// Copies components to the crowd, and positions back.
fn sync(world: &mut World) {
    world.run_schedule(Pass::Agents);
}

/// One system, so that no other runs while the transforms are behind the crowd.
fn move_agents(world: &mut World) {
    sync(world);
    world.run_schedule(Step);
    sync(world);
}

/// A bad time step belongs to no entity, so it goes to the app's error handler, to be logged.
fn step(time: Res<Time>, mut crowd: ResMut<Crowd>) -> Result {
    crowd.step(time.delta_secs()).with_severity(Severity::Error)
}
