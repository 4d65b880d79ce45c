//! The contact solver: sequential impulses with warm starting and soft constraints, as in Box2D
//! v3's soft step, but without rotation. The loop over substeps is in `physics/step.rs`.
//!
//! Each contact and tether in turn corrects the velocities of its two bodies. Nothing spins, so
//! every impulse here is divided by the pair's effective mass: it is the change of relative speed
//! that it causes. Between ticks it is also divided by the substep, and so is an acceleration. Only
//! the public `Touch::impulse` is a true impulse.
//!
//! `contact_solver` runs the passes, over `contact_batch`es of four contacts and
//! `tether_constraint`s. Blows and bounces come before them, in `impacts`. `timing` adapts it all
//! to the length of the step. `standalone` is the public [`Solver`].

mod body_pair;
mod contact_batch;
mod contact_solver;
mod impacts;
mod islands;
mod softness;
mod standalone;
mod tether;
mod tether_constraint;
mod timing;

pub(crate) use body_pair::{BodyPair, BodyState};
pub(crate) use contact_solver::{ContactSolver, ITERATIONS};
pub(crate) use impacts::ContactPlane;
pub(crate) use softness::Softness;
pub use standalone::Solver;
pub use tether::Tether;
pub(crate) use timing::Timing;
