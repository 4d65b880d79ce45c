//! The contact solver: sequential impulses (projected Gauss-Seidel) with warm starting and soft
//! constraints.
//!
//! Each contact and tether in turn corrects the velocities of its two bodies. Nothing spins, so an
//! impulse is kept as the change of relative speed that it causes, which the two share by their
//! inverse masses. `contact_solver` runs the passes, over `contact_batch`es of four contacts and
//! `tether_constraint`s. `standalone` is the public [`Solver`].

mod body_pair;
mod contact_batch;
mod contact_solver;
mod softness;
mod standalone;
mod tether;
mod tether_constraint;

pub(crate) use body_pair::BodyState;
pub(crate) use contact_solver::{ContactSolver, ITERATIONS};
pub(crate) use softness::Softness;
pub use standalone::Solver;
pub use tether::Tether;
