//! Sweep and prune: with the boxes sorted along an axis, each need only be tested against those
//! that start before it ends. One form sorts afresh, one keeps its order between builds, and one
//! sweeps each region of a coarse grid.

mod incremental_sweep;
mod multi_box;
mod sorted_run;
mod sweep_and_prune;

pub(crate) use incremental_sweep::IncrementalSweep;
pub(crate) use multi_box::MultiBox;
pub(crate) use sweep_and_prune::SweepAndPrune;
