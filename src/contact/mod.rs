//! From overlapping boxes to bodies that keep apart, in five stages: the narrow phase, the time of
//! impact, lasting contacts, the solver, and integration.

mod block;
mod collider;
mod gap;
mod impact;
mod lasting;
mod mover;
mod narrow;
mod passes;
mod physics;
mod polygon;
#[cfg(feature = "serde")]
mod save;
mod solver;
mod step;
mod tether;
mod world;

pub use collider::Collider;
pub use impact::{Impact, Impact2, Impact3};
pub use lasting::{Contacts, Touch};
pub use mover::Mover;
pub use narrow::{Contact, Contact2, Contact3};
pub use physics::Physics;
pub use polygon::Polygon;
pub use solver::Solver;
pub use tether::Tether;
