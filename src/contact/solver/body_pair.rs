//! The two bodies of a constraint, as the solver sees them.

use crate::contact::mover::Mover;
use glam::Vec2;

/// One SIMD load wide.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub(crate) struct BodyState {
    pub velocity: Vec2,
    /// Since the contacts were found.
    pub displacement: Vec2,
}

#[derive(Clone, Copy)]
pub(crate) struct BodyPair {
    pub indices: [u32; 2],
    /// Each one's inverse mass times the effective mass: its part of a change in their relative
    /// velocity. They add up to 1, unless both are immovable.
    pub mass_ratios: [f32; 2],
}

impl BodyPair {
    #[inline]
    pub fn new([first, second]: [usize; 2], movers: &[Mover]) -> Self {
        let (a, b) = (movers[first].mass.recip(), movers[second].mass.recip());
        let effective_mass = if a + b > 0.0 { (a + b).recip() } else { 0.0 };
        Self {
            indices: [first as u32, second as u32],
            mass_ratios: [a * effective_mass, b * effective_mass],
        }
    }

    /// The second's state relative to the first's.
    #[inline(always)]
    pub fn relative(&self, states: &[BodyState]) -> BodyState {
        let (a, b) = (states[self.indices[0] as usize], states[self.indices[1] as usize]);
        BodyState {
            velocity: b.velocity - a.velocity,
            displacement: b.displacement - a.displacement,
        }
    }

    /// Makes them part faster along a normal. `impulse` is the change of their relative speed.
    #[inline(always)]
    pub fn apply(&self, states: &mut [BodyState], normal: Vec2, impulse: f32) {
        let change = normal.rotate(Vec2::new(impulse, 0.0));
        states[self.indices[0] as usize].velocity -= change * self.mass_ratios[0];
        states[self.indices[1] as usize].velocity += change * self.mass_ratios[1];
    }

    /// Changes their relative velocity as of some time into the substep. Their displacements are
    /// set back, so that a whole substep at the new velocities ends where they should.
    #[inline(always)]
    pub fn apply_after(&self, states: &mut [BodyState], change: Vec2, time: f32) {
        for (index, share) in
            self.indices.into_iter().zip([-self.mass_ratios[0], self.mass_ratios[1]])
        {
            let state = &mut states[index as usize];
            state.velocity += change * share;
            state.displacement -= change * (share * time);
        }
    }
}
