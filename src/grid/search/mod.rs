//! Dijkstra's algorithm over sectors, with a bucket queue in place of a heap.
//!
//! `dijkstra` holds the queue, and the rule for a step and its cost. The flow field runs it to its end
//! on a grid of its own. A [`Search`] runs it on a game's grid, a ring at a time, and the next clears
//! just its `visits`.

mod bucket_queue;
mod dijkstra;
mod outward;
mod visits;

pub(crate) use dijkstra::{Dijkstra, Terrain};
pub use outward::Search;
