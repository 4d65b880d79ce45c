//! Overlapping boxes in 2D and 3D: one front, and a choice of algorithms behind it.
//!
//! The front sorts proxies into *sets* that can or cannot collide, and a set keeps its proxies on
//! *shelves*, each indexed by one [`Finder`](finder::Finder). Inside this folder a proxy is named by
//! its slot.

mod algorithm;
mod algorithms;
mod beam;
mod entry;
mod finder;
mod front;
mod march;
mod proxy;
mod quads;
mod queries;
mod records;
#[cfg(feature = "serde")]
mod save;
mod search;
mod set;
mod shelf;
mod store;
mod update;

pub use algorithm::{Algorithm, CellSize, Margin, Regions, TreeLimits};
pub use front::{BroadPhase, BroadPhase2, BroadPhase3, BroadPhaseStats, Pairs};
pub use proxy::{Proxy, ProxyId};
