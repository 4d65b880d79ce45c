//! From overlapping boxes to bodies that keep apart.
//!
//! `narrow` finds where two shapes touch, and when. `contacts` keeps those from tick to tick, with
//! their impulses. `solver` changes velocities so that they hold, and `mover` integrates. Each can
//! be used alone, and `physics` runs them all in a step.

mod contacts;
mod mover;
mod narrow;
mod physics;
#[cfg(feature = "serde")]
mod save;
mod solver;

pub use contacts::{Contacts, Touch};
pub use mover::Mover;
pub use narrow::{Collider, Contact, Contact2, Contact3, Impact, Impact2, Impact3};
pub use physics::Physics;
pub use solver::{Solver, Tether};
