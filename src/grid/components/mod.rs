//! The connected components of a grid's open sectors, kept true under edits.
//!
//! The grid is cut into tiles, and each `tile` into *regions*: the open sectors that are connected
//! within it. A sector names its region, and a region its component, so a lookup is two reads.
//!
//! An edit labels its tiles again. Then the `repair` starts a breadth-first search over regions from
//! each one that the edit touched, all at the same pace, and those that meet become one. They stop
//! once the old components of the regions ahead say the rest. So an edit that changes no connection
//! looks only at the tiles around it, and a split or a merge costs about as much as its smaller side.
//! Last, the `ids` go to the parts that hold the most of what they named.
//!
//! Nearly all of it is `#[inline]`, so that only a game with components or a map compiles it.

mod ids;
mod labels;
mod queries;
mod repair;
#[cfg(feature = "serde")]
mod save;
mod tile;

pub use ids::{ComponentChange, ComponentId};
pub use queries::Components;
pub(crate) use repair::ComponentRepair;
