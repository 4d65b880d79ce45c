//! Finding the way on a map of square sectors.
//!
//! A [`NavGrid`] holds the walls and the cost of the ground, for units of every size up to a
//! largest one. It says what can be reached, and slides a disc along its walls. A [`PathFinder`]
//! searches it for the cheapest [`Path`]. A [`Crowd`] moves groups of [`Agent`]s on it: through
//! doors, past each other, and to rest.
//!
//! ```
//! use sectorgrid::{movement::*, prelude::*};
//!
//! let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [64, 64])?;
//! let mut map = NavGrid::from_fn(layout, 1.5, |at| u8::from(at.x != 32))?;
//! let (from, to, radius) = ([2.5, 2.5], [60.5, 40.5], 0.4);
//! assert!(!map.is_reachable(from, to, radius));
//!
//! map.set_cost([32, 9], 1)?; // a door
//! let mut finder = PathFinder::new();
//! let path = finder.find(&map, from, to, radius).unwrap();
//! assert_eq!(path.points(), [from, [31.5, 9.5], [33.5, 9.5], to]);
//! # Ok::<(), sectorgrid::Error>(())
//! ```
//!
//! None of these names is in the prelude, where they could clash with a game's own.

mod crowd;
mod nav_grid;
mod path;
mod routes;

pub use crowd::{Agent, AgentId, Crowd, Formation, GoalId, Order, Status};
pub use nav_grid::{ClassId, ClassMap, MoveClass, NavGrid, WallHit};
pub use path::{Path, PathFinder};
