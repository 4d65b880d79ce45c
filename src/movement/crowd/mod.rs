//! Agents that go where they are told, and keep out of walls and of each other.
//!
//! `crowd`, `changes`, `commands` and `progress` are the public face. Behind it a `world` holds the agents, in `storage`,
//! and their `orders`. `step` lists the phases of a step, which has two halves.
//!
//! First, each agent whose turn it is has a *review*, in which the `rules` say where it wants to go:
//! along its route, to its place, or out of another's way. Most reviews only read a flow tile. Then
//! `avoidance` moves everyone who is awake as near to that as their neighbours allow.
//!
//! `settings` has every tunable, and the units that they are in.

mod agent;
mod avoidance;
mod changes;
mod commands;
#[allow(clippy::module_inception, reason = "it is named for its type")]
mod crowd;
mod edits;
mod order;
mod orders;
mod progress;
mod rules;
#[cfg(feature = "serde")]
mod save;
mod scale;
mod settings;
mod step;
mod storage;
mod world;

pub use agent::{Agent, AgentId, GoalId, Status};
pub use crowd::Crowd;
pub use order::{Formation, Order};
