//! Agents that go where they are told, and keep out of walls and of each other.
//!
//! `agents` and `commands` are the public face. Behind it a `simulation` holds a `record` for each
//! agent, their bodies in a precise layer, and their `orders`, which `dispatch` hands out.
//! `step` lists the phases of a step.
//!
//! Agents at rest sleep, so a step takes only a `working_set`. Those get their `headings` from the
//! routes, which `routing` then builds where they were lacking. Next they are sorted into `strips`
//! and copied into a `snapshot`, on which SIMD kernels work with an agent in each lane of a
//! `packet`:
//!
//! - `steering` finds `neighbours`, dodges them, and keeps to the limits of its `encounters`.
//! - `separation` parts those on the `contact_list`.
//! - Both keep to a `wall_constraint`, which reads the `wall_masks`.
//!
//! `motion` writes the outcome back, through the exact tests of `collision`. `gathering` settles a
//! group round its goal, and `jams` tells the routes where agents are stuck.
//!
//! Nothing here is in seconds or metres. A length is in sectors or in radii, and a time in steps or
//! in *beats*: the time that an agent takes to walk its own radius. So a crowd moves alike in any
//! units.

mod agent;
mod agents;
mod collision;
mod commands;
mod contact_list;
mod dispatch;
mod encounters;
mod gathering;
mod headings;
mod jams;
mod motion;
mod neighbours;
mod orders;
mod packet;
mod record;
mod routing;
#[cfg(feature = "serde")]
mod save;
mod scratch;
mod separation;
mod simulation;
mod snapshot;
mod steering;
mod step;
mod strips;
mod wall_constraint;
mod wall_masks;
mod working_set;

pub use agent::{Agent, AgentId, GoalId, Status};
pub use agents::Crowd;
