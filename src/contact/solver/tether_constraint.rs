//! A tether while it is being solved.

use super::body_pair::{BodyPair, BodyState};
use super::softness::Softness;
use super::tether::Tether;
use crate::contact::mover::Mover;
use crate::support::float::lesser;
use glam::{DVec2, Vec2};

#[derive(Clone, Copy)]
pub(super) struct TetherConstraint {
    bodies: BodyPair,
    /// From the first body to the second, before they moved.
    span: DVec2,
    length: f32,
    is_rod: bool,
    /// As a change of relative speed. It is negative for a pull.
    pub impulse: f32,
}

impl TetherConstraint {
    pub fn new<Id>(
        tether: &Tether<Id>,
        indices: [usize; 2],
        movers: &[Mover],
        warm_start_time: f32,
    ) -> Self {
        Self {
            bodies: BodyPair::new(indices, movers),
            span: movers[indices[1]].exact_position() - movers[indices[0]].exact_position(),
            length: tether.length,
            is_rod: tether.is_rod,
            impulse: tether.load * warm_start_time,
        }
    }

    pub fn warm_start(&self, states: &mut [BodyState]) {
        self.bodies.apply(states, self.direction_and_stretch(states).0, self.impulse);
    }

    pub fn solve(&mut self, states: &mut [BodyState], softness: Softness, inverse_substep: f32) {
        let (direction, stretch) = self.direction_and_stretch(states);
        let speed = self.bodies.relative(states).velocity.dot(direction);
        let is_taut = self.is_rod || stretch > 0.0;
        let Softness { bias_factor, impulse_scale, .. } =
            if is_taut { softness } else { Softness::SPECULATIVE };
        let impulse = (self.impulse - speed - stretch * bias_factor * inverse_substep)
            * (1.0 - impulse_scale);
        let impulse = if self.is_rod { impulse } else { lesser(impulse, 0.0) };
        self.bodies.apply(states, direction, impulse - self.impulse);
        self.impulse = impulse;
    }

    /// Its direction now, and how much too long it is.
    #[inline]
    fn direction_and_stretch(&self, states: &[BodyState]) -> (Vec2, f32) {
        let span = self.span + self.bodies.relative(states).displacement.as_dvec2();
        let distance = span.length();
        let direction = if distance > 0.0 { (span / distance).as_vec2() } else { Vec2::X };
        (direction, (distance - f64::from(self.length)) as f32)
    }
}
