//! Where the agents are kept.
//!
//! What a step reads is in `columns`, with a *row* for each agent. The rows are kept sorted into
//! `strips`, so that neighbours on the map are neighbours in memory. What is seldom read is in a
//! record for each *slot*, which is the lasting part of an id. `agents` keeps the two in step.
//! A `disc_hash` finds the few discs that stay put: places and obstacles.

mod agents;
mod columns;
mod disc_hash;
mod flags;
mod permutation;
mod strips;

#[cfg(feature = "serde")]
pub(super) use agents::index_layout;
pub(super) use agents::{Agents, Record, Task};
pub(super) use columns::{
    Circle, Drive, Handling, Kind, Membership, Motion, OrderSlot, Progress, Rank, Slot, Words,
};
pub(super) use disc_hash::{DiscHash, Entry};
pub(super) use flags::{Flags, Seen};
pub(super) use strips::{READ_AHEAD, Strips, level_of};
