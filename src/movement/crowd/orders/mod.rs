//! What the crowd remembers of its orders, and of the ways by which agents carry them out.
//!
//! The `book` has each order, with a *squad* for those of its members who share a surface, and so a
//! route. An agent that is not on flow tiles has a path among the `trails`, and one that is out of
//! its way has one of the `manoeuvres`. `obstacles` keeps the surfaces up to date with those who
//! cannot be pushed, and `queues` the congestion costs. `dispatch` hands orders out.

mod book;
mod dispatch;
mod manoeuvres;
mod obstacles;
mod queues;
mod trails;

pub(super) use book::{Book, Gathering, Order, Spot, Squad, patch_radius};
#[cfg(feature = "serde")]
pub(super) use dispatch::link;
pub(super) use dispatch::{
    check_fallbacks, follow, insert_goal, move_goal, remove_goal, send, set_task,
};
pub(super) use manoeuvres::{Detour, Manoeuvre, Purpose, Stall, Waypoints};
pub(super) use obstacles::Obstacles;
pub(super) use queues::Queues;
pub(super) use trails::{Trail, Trails};
