//! A world of bodies that runs every stage.
//!
//! [`Physics`] owns the ids and payloads, and `simulation` everything else, in arrays by slot. That
//! keeps `step` free of the payload type, so it is compiled once, in this crate. `bulk`, `queries`
//! and `tiles` are the rest of the public face.
//!
//! In a step, `narrow_phase` examines each `shape_pair`. `walls` rejects its contact if another
//! wall buries it, and `embedded` finds the way out where all are buried. After the solver,
//! `overlap` parts what is still too deep, and `continuous` has the last word on each move.
//! Only a body that was spawned inside walls may leave through others: see `Simulation::spawned`.

mod bulk;
mod continuous;
mod embedded;
mod narrow_phase;
mod overlap;
mod physics_world;
mod queries;
mod shape_pair;
mod simulation;
mod step;
mod tether_list;
mod tile_map;
mod tiles;
mod walls;

pub use physics_world::Physics;
#[cfg(feature = "serde")]
pub(crate) use {simulation::BodyShape, tile_map::TileMap};
