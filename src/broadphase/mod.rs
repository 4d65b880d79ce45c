//! Finding which boxes overlap, in 2D and 3D.
//!
//! [`BroadPhase`] owns the ids and payloads. `storage` keeps the boxes and answers queries, so that
//! no algorithm has to follow single writes, groups or ids. `algorithms` are the interchangeable
//! spatial indexes under it, and `pair_update` finds the pairs that began and ended. Below the
//! public methods a proxy is named by its slot.

mod algorithms;
mod broad_phase;
mod bulk;
mod pair_update;
mod proxy;
mod queries;
#[cfg(feature = "serde")]
mod save;
mod settings;
mod storage;

pub(crate) use algorithms::IndexFactory;
pub use broad_phase::{BroadPhase, BroadPhase2, BroadPhase3, BroadPhaseStats, Pairs};
pub(crate) use pair_update::PairCache;
pub use proxy::{Proxy, ProxyId};
pub use settings::{Algorithm, CellSize, Margin, Regions, TreeLimits};
pub(crate) use storage::{ProxyStorage, check_room_for_proxy};
