//! What the crowd remembers of its orders, and of the ways by which agents carry them out.
//!
//! The `book` has each order, with a *squad* for those of its members who share a surface, and so a
//! route. An agent that is not on flow tiles has a path among the `trails`, and one that is out of
//! its way has one of the `manoeuvres`. `obstacles` keeps the surfaces up to date with those who
//! cannot be pushed, and `queues` the congestion costs. `dispatch` hands orders out.
//!
//! An order that says more than where to go has a `plan`, which `planning` makes. That may have a
//! `ring` round its target, and a formation on its `march`.

mod book;
mod dispatch;
mod manoeuvres;
mod march;
mod obstacles;
mod plan;
mod planning;
mod queues;
mod ring;
mod trails;

pub(super) use book::{Book, Gathering, IssuedOrder, Spot, Squad, patch_radius};
#[cfg(feature = "serde")]
pub(super) use dispatch::link;
pub(super) use dispatch::{
    check_fallbacks, follow, insert_goal, move_goal, remove_goal, send, set_task,
};
pub(super) use manoeuvres::{Detour, Manoeuvre, Purpose, Stall, Waypoints};
pub(super) use march::{Bend, March};
#[cfg(feature = "serde")]
pub(super) use obstacles::Listing;
pub(super) use obstacles::Obstacles;
#[cfg(feature = "serde")]
pub(super) use plan::Plan;
pub(super) use planning::{aim_point, call_off_chases, follow_target, give, ring_of};
pub(super) use queues::Queues;
pub(super) use ring::Ring;
pub(super) use trails::{Trail, Trails};
