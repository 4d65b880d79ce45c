//! A world of bodies that runs every stage.
//!
//! [`Physics`] owns the ids and payloads, and `simulation` everything else, in arrays by slot. That
//! keeps `step` free of the payload type, so it is compiled once, in this crate.

mod physics_world;
mod simulation;
mod step;

pub use physics_world::Physics;
#[cfg(feature = "serde")]
pub(crate) use simulation::BodyShape;
