//! How the length of a step bears on the solver.
//!
//! The springs are as stiff as the *usual* step allows. If they followed each step's own length,
//! one short step would find every resting contact far too deep, and throw its bodies apart.

use super::softness::Softness;
use crate::support::float::lesser;

/// The stiffest spring that stays stable with one pass in each substep: its angular frequency times
/// the substep, and its damping ratio.
const STIFFNESS: f32 = 2.0;
const DAMPING: f32 = 4.0;

/// The most that the usual step grows by in a step, and shrinks by in its own length of time. It
/// stays near the longest of uneven steps, and a spring never stiffens fast enough to throw a body.
const GROWTH: f32 = 0.1;
const DECAY: f32 = 0.02;

/// Loads that were measured over short steps are noisy, so they warm start at most this many.
const MAX_EXTRAPOLATION: f32 = 8.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Timing {
    pub step: f32,
    pub substep: f32,
    /// The step over the usual one, and at most 1.
    pub shortness: f32,
    /// The time over which the last step's loads are applied, in each substep.
    pub warm_start_time: f32,
}

impl Timing {
    pub fn new(step: f32, usual_step: f32, substeps: u32) -> Self {
        Self {
            step,
            substep: step / substeps as f32,
            shortness: lesser(step / usual_step, 1.0),
            warm_start_time: lesser(step, MAX_EXTRAPOLATION * usual_step) / substeps as f32,
        }
    }

    /// The usual step, after one more.
    pub fn adapt(usual_step: f32, step: f32) -> f32 {
        step.clamp(usual_step - DECAY * step.min(usual_step), usual_step * (1.0 + GROWTH))
    }

    pub fn softness(&self) -> Softness {
        Softness::new(STIFFNESS * self.shortness, DAMPING)
    }

    /// How deep the spring gives under an acceleration of 1.
    pub fn depth_per_load(&self) -> f32 {
        let period = self.substep / (STIFFNESS * self.shortness);
        period * period
    }

    /// The load to keep, from the old one and the last substep's impulse. A short step counts for
    /// little.
    #[inline(always)]
    pub fn next_load(&self, old: f32, impulse: f32) -> f32 {
        old * (1.0 - self.shortness) + impulse * (self.shortness / self.substep)
    }
}
