//! Soft constraints: overlap is undone by a stiff, heavily damped spring, which cannot overshoot.

/// How a pass treats overlap.
#[derive(Clone, Copy)]
pub(crate) struct Softness {
    /// The share of the overlap that it aims to undo in one substep.
    pub bias_factor: f32,
    /// The share of the accumulated impulse that it lets go of.
    pub impulse_scale: f32,
    /// How much it may add to the impulse between bodies that are apart.
    pub max_speculation: f32,
}

impl Softness {
    /// Stops bodies from closing, and leaves their overlap. A pass with this takes back the speed
    /// that a soft pass gave them. It leaves those that are still apart to the next substep.
    pub const RELAX: Self = Self { bias_factor: 0.0, impulse_scale: 0.0, max_speculation: 0.0 };

    /// For bodies that are still apart: they may close the gap in one substep, and no more.
    pub const SPECULATIVE: Self =
        Self { bias_factor: 1.0, impulse_scale: 0.0, max_speculation: f32::INFINITY };

    /// An implicit spring whose angular frequency times the substep is `omega_h`.
    pub const fn new(omega_h: f32, damping_ratio: f32) -> Self {
        let sum = 2.0 * damping_ratio + omega_h;
        Self {
            bias_factor: omega_h / sum,
            impulse_scale: 1.0 / (1.0 + omega_h * sum),
            ..Self::SPECULATIVE
        }
    }
}
