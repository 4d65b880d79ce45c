//! Soft constraints: overlap is undone by a stiff, heavily damped spring, which cannot overshoot.

/// How a pass treats overlap.
#[derive(Clone, Copy)]
pub(crate) struct Softness {
    /// The share of the overlap that it aims to undo in one time step.
    pub bias_rate: f32,
    /// The share of the accumulated impulse that it lets go of.
    pub impulse_scale: f32,
}

impl Softness {
    /// Stops bodies from closing, and leaves their overlap. A pass with this takes back the speed
    /// that a soft pass gave them.
    pub const RELAX: Self = Self { bias_rate: 0.0, impulse_scale: 0.0 };

    /// For bodies that are still apart: they may close the gap in one time step, and no more.
    pub const SPECULATIVE: Self = Self { bias_rate: 1.0, impulse_scale: 0.0 };

    /// An implicit spring that oscillates through `angle` radians in a time step.
    pub const fn new(angle: f32, damping_ratio: f32) -> Self {
        let sum = 2.0 * damping_ratio + angle;
        Self { bias_rate: angle / sum, impulse_scale: 1.0 / (1.0 + angle * sum) }
    }
}
