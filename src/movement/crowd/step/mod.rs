//! A step, as a list of phases.
//!
//! `phases` has the list. `reviews` runs the rules for those whose turn it is. After the kernels of
//! avoidance, `integration` makes each move, through the exact tests of `collision` where it must.
//! `dormancy` takes those who sleep out of the steps.

mod collision;
mod dormancy;
mod integration;
mod phases;
mod reviews;
mod scratch;
mod shoves;

pub(super) use phases::step;
pub(super) use scratch::Scratch;
