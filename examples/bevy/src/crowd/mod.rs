//! Entities as the agents of a `movement::Crowd`.
//!
//! `agents` and `orders` copy what the game has written to components into the crowd. Each fixed
//! step then moves the crowd, and `transforms` copies its positions back.

mod agents;
mod orders;
mod transforms;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use sectorgrid::movement::NavGrid;

use crate::membership::on_leaving;
use crate::schedule::{FollowPlugin, Pass};

pub use agents::{Agents, CrowdAgent};
pub use orders::{Arrived, Order};

/// The step of the crowd, in `FixedPostUpdate`. It sees what `FixedUpdate` wrote, and it writes
/// transforms and [`Arrived`] messages.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoveAgents;

/// Keeps [`Agents`], and moves them in each fixed step. It needs Bevy's `TimePlugin`.
pub struct CrowdPlugin {
    map: NavGrid,
}

impl CrowdPlugin {
    pub fn new(map: NavGrid) -> Self {
        Self { map }
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Step;

impl Plugin for CrowdPlugin {
    fn build(&self, app: &mut App) {
        FollowPlugin::add_once(app);
        app.insert_resource(Agents::new(self.map.clone()))
            .add_message::<Arrived>()
            .add_observer(orders::cancel)
            .add_systems(Pass::Agents, (agents::follow, orders::give, transforms::write).chain())
            .add_systems(Step, (step, orders::announce).chain())
            .add_systems(FixedPostUpdate, move_agents.in_set(MoveAgents))
            // So that an agent which `Update` put in a wall is not drawn there.
            .add_systems(PostUpdate, sync.before(TransformSystems::Propagate));
        on_leaving::<CrowdAgent, _>(app, Agents::forget);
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
fn step(time: Res<Time>, mut agents: ResMut<Agents>) -> Result {
    agents.crowd.step(time.delta_secs()).with_severity(Severity::Error)
}
