//! Four contacts that share no body that can move, solved side by side.
//!
//! The width is the same on every CPU, and the outcome is that of solving them one after another.

use super::body_pair::{BodyPair, BodyState};
use super::softness::Softness;
use fearless_simd::{f32x4, f64x2, prelude::*};
use glam::Vec2;

pub(super) const LANES: usize = 4;

/// A lane that is not in use is all zeros, and changes nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct ContactBatch {
    pub indices: [[u32; LANES]; 2],
    mass_ratios: [[f32; LANES]; 2],
    normal: [[f32; LANES]; 2],
    /// Infinite switches a lane off.
    pub separation: [f32; LANES],
    pub friction: [f32; LANES],
    /// The impulses of the current substep, as changes of relative speed.
    pub normal_impulse: [f32; LANES],
    pub tangent_impulse: [f32; LANES],
    /// The normal impulses of the substeps that are done.
    pub total_impulse: [f32; LANES],
    /// The index of each among the contacts.
    pub source: [u32; LANES],
    /// How many lanes are in use.
    pub len: u8,
    /// A bit for each lane that has an impact, and for each that is predicted or may bounce.
    pub impacts: u8,
    pub candidates: u8,
}

impl ContactBatch {
    #[inline(always)]
    pub fn set(
        &mut self,
        lane: usize,
        bodies: BodyPair,
        normal: [f32; 2],
        separation: f32,
        friction: f32,
    ) {
        [self.indices[0][lane], self.indices[1][lane]] = bodies.indices;
        [self.mass_ratios[0][lane], self.mass_ratios[1][lane]] = bodies.mass_ratios;
        self.set_normal(lane, normal.into());
        (self.separation[lane], self.friction[lane]) = (separation, friction);
    }

    #[inline(always)]
    pub fn bodies(&self, lane: usize) -> BodyPair {
        let Self { indices, mass_ratios, .. } = self;
        BodyPair {
            indices: [indices[0][lane], indices[1][lane]],
            mass_ratios: [mass_ratios[0][lane], mass_ratios[1][lane]],
        }
    }

    /// The lanes that are in use.
    #[inline(always)]
    pub fn lanes(&self) -> std::ops::Range<usize> {
        0..LANES.min(self.len.into())
    }

    /// A lane's bodies, with the other one in place of a wall.
    #[inline(always)]
    pub fn dynamic_bodies(&self, lane: usize) -> [u32; 2] {
        let BodyPair { indices: [a, b], mass_ratios } = self.bodies(lane);
        [if mass_ratios[0] > 0.0 { a } else { b }, if mass_ratios[1] > 0.0 { b } else { a }]
    }

    #[inline(always)]
    pub fn set_normal(&mut self, lane: usize, normal: Vec2) {
        [self.normal[0][lane], self.normal[1][lane]] = normal.into();
    }

    #[inline(always)]
    pub fn normal(&self, lane: usize) -> Vec2 {
        Vec2::new(self.normal[0][lane], self.normal[1][lane])
    }

    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, states: &mut [BodyState]) {
        self.apply(
            simd,
            states,
            load_lanes(simd, self.normal_impulse),
            load_lanes(simd, self.tangent_impulse),
        );
    }

    /// Corrects the relative velocity along the normal, and then along the tangent for friction.
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        states: &mut [BodyState],
        softness: Softness,
        inverse_substep: f32,
    ) {
        let (x, y) = (load_lanes(simd, self.normal[0]), load_lanes(simd, self.normal[1]));
        let (old_normal, old_tangent) =
            (load_lanes(simd, self.normal_impulse), load_lanes(simd, self.tangent_impulse));
        let [speed_x, speed_y, moved_x, moved_y] = self.relative(simd, states);
        let (zero, one) = (f32x4::splat(simd, 0.0), f32x4::splat(simd, 1.0));

        let separation = load_lanes(simd, self.separation) + (moved_x * x + moved_y * y);
        // A speculative contact lets its bodies close the gap, and no more.
        let is_apart = separation.simd_gt(zero);
        let bias_rate = is_apart.select(
            f32x4::splat(simd, inverse_substep),
            f32x4::splat(simd, softness.bias_factor * inverse_substep),
        );
        let mass_scale = is_apart.select(one, f32x4::splat(simd, 1.0 - softness.impulse_scale));
        let normal_impulse =
            (old_normal - (speed_x * x + speed_y * y) - separation * bias_rate) * mass_scale;
        let normal_impulse = normal_impulse.simd_gt(zero).select(normal_impulse, zero);
        let most = old_normal + f32x4::splat(simd, softness.max_speculation);
        let normal_impulse = (is_apart & normal_impulse.simd_gt(most)).select(most, normal_impulse);

        // Not `min` and `max`, which treat zeros and NaNs differently from CPU to CPU.
        let max_friction = load_lanes(simd, self.friction) * normal_impulse;
        let tangent_impulse = old_tangent - (speed_y * x - speed_x * y);
        let tangent_impulse =
            tangent_impulse.simd_gt(-max_friction).select(tangent_impulse, -max_friction);
        let tangent_impulse =
            max_friction.simd_gt(tangent_impulse).select(tangent_impulse, max_friction);

        self.apply(simd, states, normal_impulse - old_normal, tangent_impulse - old_tangent);
        (self.normal_impulse, self.tangent_impulse) =
            (normal_impulse.to_array(), tangent_impulse.to_array());
    }

    /// The second bodies' velocities and displacements relative to the first's, one part to a
    /// vector.
    #[inline(always)]
    fn relative<S: Simd>(&self, simd: S, states: &[BodyState]) -> [f32x4<S>; 4] {
        let mut lanes = [f32x4::splat(simd, 0.0); LANES];
        for (lane, relative) in lanes.iter_mut().enumerate() {
            let (a, b) = (self.indices[0][lane] as usize, self.indices[1][lane] as usize);
            *relative = load_state(simd, &states[b]) - load_state(simd, &states[a]);
        }
        let (even, odd) = (lanes[0].interleave(lanes[2]), lanes[1].interleave(lanes[3]));
        let (velocity, displacement) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        [velocity.0, velocity.1, displacement.0, displacement.1]
    }

    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        simd: S,
        states: &mut [BodyState],
        normal_impulse: f32x4<S>,
        tangent_impulse: f32x4<S>,
    ) {
        let (x, y) = (load_lanes(simd, self.normal[0]), load_lanes(simd, self.normal[1]));
        let (x, y) =
            (x * normal_impulse - y * tangent_impulse, y * normal_impulse + x * tangent_impulse);
        let mass_ratios =
            [-load_lanes(simd, self.mass_ratios[0]), load_lanes(simd, self.mass_ratios[1])];
        for (indices, mass_ratios) in self.indices.iter().zip(mass_ratios) {
            let (low, high) = (x * mass_ratios).interleave(y * mass_ratios);
            let zero = f32x4::splat(simd, 0.0);
            // A whole state is stored at once: a load that spans two stores has to wait for them.
            let (low, high) = (halves(low, zero), halves(high, zero));
            for (&index, change) in indices.iter().zip([low.0, low.1, high.0, high.1]) {
                let state = &mut states[index as usize];
                let [a, b, c, d] = (load_state(simd, state) + change).to_array();
                *state = BodyState { velocity: Vec2::new(a, b), displacement: Vec2::new(c, d) };
            }
        }
    }
}

#[inline(always)]
fn load_lanes<S: Simd>(simd: S, lanes: [f32; LANES]) -> f32x4<S> {
    f32x4::load_array(simd, lanes)
}

#[inline(always)]
fn load_state<S: Simd>(simd: S, BodyState { velocity, displacement }: &BodyState) -> f32x4<S> {
    load_lanes(simd, [velocity.x, velocity.y, displacement.x, displacement.y])
}

/// The low halves of both, and their high halves.
#[inline(always)]
fn halves<S: Simd>(a: f32x4<S>, b: f32x4<S>) -> (f32x4<S>, f32x4<S>) {
    let (low, high) = a.bitcast::<f64x2<S>>().interleave(b.bitcast::<f64x2<S>>());
    (low.bitcast(), high.bitcast())
}
