//! A packet: as many agents as a vector has lanes, from consecutive places of the snapshot.

use super::snapshot::{DiscLanes, IntentLanes, MotionLanes, Snapshot};
use super::strips::Strips;
use crate::movement::nav_grid::NavGrid;
use fearless_simd::prelude::*;

/// What every packet reads.
pub(super) struct Surroundings<'a> {
    pub map: &'a NavGrid,
    pub snapshot: &'a Snapshot,
    pub strips: &'a Strips,
    /// In steps.
    pub time_gap: f32,
}

#[derive(Clone, Copy)]
pub(super) struct AgentLanes<S: Simd> {
    pub disc: DiscLanes<S>,
    pub motion: MotionLanes<S>,
    pub intent: IntentLanes<S>,
}

pub(super) struct Packet<S: Simd> {
    pub simd: S,
    pub own: AgentLanes<S>,
    pub places: S::u32s,
    /// How far each wants to go.
    pub pace: S::f32s,
    /// Beats in a step, and steps in a beat.
    pub beats: S::f32s,
    pub beat: S::f32s,
}

impl<S: Simd> Packet<S> {
    #[inline(always)]
    pub fn splat(&self, value: f32) -> S::f32s {
        S::f32s::splat(self.simd, value)
    }

    #[inline(always)]
    pub fn flag(&self, lanes: S::mask32s, flag: u32) -> S::u32s {
        lanes.select(S::u32s::splat(self.simd, flag), S::u32s::splat(self.simd, 0))
    }
}
