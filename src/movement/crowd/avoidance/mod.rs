//! Keeping agents out of each other, by SIMD kernels that have an agent in each lane of a `packet`.
//!
//! `steering` finds `neighbours`, dodges them, and keeps to the speed limits of its `encounters`,
//! by its `relation` to each.
//! That gives each agent a trial position. `separation` then parts those that overlap, by positions
//! and not by impulses, so a crush stores no energy. Both keep to a `wall_constraint`, which reads
//! the `ground`. `turning` is for those who have a turn rate.
//!
//! A kernel reads what earlier phases wrote, and writes only its own agent. So any number of
//! threads, and packets of any width, give the same bits.

mod encounters;
mod ground;
mod lanes;
mod neighbours;
mod packet;
mod relation;
mod separation;
mod steering;
mod turning;
mod vector_list;
mod wall_constraint;

pub(super) use ground::{Maps, is_uneven_at};
pub(super) use lanes::{
    CircleLanes, DriveLanes, Lanes, MotionLanes, ProgressLanes, RankLanes, Trial, TrialLanes,
    as_count, flag,
};
pub(super) use packet::{Surroundings, Worker};
pub(super) use separation::{Pass, separate};
pub(super) use steering::{SteeringShare, close_range, steer};
pub(super) use wall_constraint::push_out;
