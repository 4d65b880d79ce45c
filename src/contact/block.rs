//! Four contacts that share no body that can move, solved side by side.
//!
//! The width is the same on every CPU, and the outcome is that of solving them one after another.

use super::passes::{Ends, State};
use fearless_simd::{f32x4, f64x2, prelude::*};

pub(super) const LANES: usize = 4;

/// A lane that is not in use is all zeros, and changes nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    places: [[u32; LANES]; 2],
    shares: [[f32; LANES]; 2],
    normal: [[f32; LANES]; 2],
    separation: [f32; LANES],
    friction: [f32; LANES],
    /// The change of relative speed in one time step, along the normal and across it.
    pub push: [f32; LANES],
    pub drag: [f32; LANES],
    /// The pushes of the time steps that are done.
    pub total: [f32; LANES],
    /// Places among the contacts.
    pub source: [u32; LANES],
    /// How many lanes are in use.
    pub len: u32,
}

impl Block {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, ends: Ends, normal: [f32; 2], gap: f32, friction: f32) {
        [self.places[0][lane], self.places[1][lane]] = ends.places;
        [self.shares[0][lane], self.shares[1][lane]] = ends.shares;
        [self.normal[0][lane], self.normal[1][lane]] = normal;
        (self.separation[lane], self.friction[lane]) = (gap, friction);
    }

    #[inline(always)]
    pub fn ends(&self, lane: usize) -> Ends {
        let Self { places, shares, .. } = self;
        Ends {
            places: [places[0][lane], places[1][lane]],
            shares: [shares[0][lane], shares[1][lane]],
        }
    }

    #[inline(always)]
    pub fn normal(&self, lane: usize) -> [f32; 2] {
        [self.normal[0][lane], self.normal[1][lane]]
    }

    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, states: &mut [State]) {
        self.apply(simd, states, load(simd, self.push), load(simd, self.drag));
    }

    /// Overlap is undone at `rate`, keeping only `keep` of the push.
    #[inline(always)]
    pub fn pass<S: Simd>(
        &mut self,
        simd: S,
        states: &mut [State],
        [per_time, rate, keep]: [f32; 3],
    ) {
        let (x, y) = (load(simd, self.normal[0]), load(simd, self.normal[1]));
        let (old_push, old_drag) = (load(simd, self.push), load(simd, self.drag));
        let [speed_x, speed_y, moved_x, moved_y] = self.relative(simd, states);
        let (zero, one) = (f32x4::splat(simd, 0.0), f32x4::splat(simd, 1.0));

        let separation = load(simd, self.separation) + (moved_x * x + moved_y * y);
        // Those that are still apart may close the gap, and no more.
        let is_apart = separation.simd_gt(zero);
        let rate = is_apart.select(f32x4::splat(simd, per_time), f32x4::splat(simd, rate));
        let keep = is_apart.select(one, f32x4::splat(simd, keep));
        let push = (old_push - (speed_x * x + speed_y * y) - separation * rate) * keep;
        let push = push.simd_gt(zero).select(push, zero);

        // Not `min` and `max`, which treat zeros and NaNs differently from CPU to CPU.
        let most = load(simd, self.friction) * push;
        let drag = old_drag - (speed_y * x - speed_x * y);
        let drag = drag.simd_gt(-most).select(drag, -most);
        let drag = most.simd_gt(drag).select(drag, most);

        self.apply(simd, states, push - old_push, drag - old_drag);
        (self.push, self.drag) = (push.to_array(), drag.to_array());
    }

    /// The parts of the second bodies' states, as the first see them.
    #[inline(always)]
    fn relative<S: Simd>(&self, simd: S, states: &[State]) -> [f32x4<S>; 4] {
        let mut lanes = [f32x4::splat(simd, 0.0); LANES];
        for (lane, relative) in lanes.iter_mut().enumerate() {
            let (a, b) = (self.places[0][lane] as usize, self.places[1][lane] as usize);
            *relative = whole(simd, &states[b]) - whole(simd, &states[a]);
        }
        let (even, odd) = (lanes[0].interleave(lanes[2]), lanes[1].interleave(lanes[3]));
        let (velocity, moved) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        [velocity.0, velocity.1, moved.0, moved.1]
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, states: &mut [State], push: f32x4<S>, drag: f32x4<S>) {
        let (x, y) = (load(simd, self.normal[0]), load(simd, self.normal[1]));
        let (x, y) = (x * push - y * drag, y * push + x * drag);
        let shares = [-load(simd, self.shares[0]), load(simd, self.shares[1])];
        for (places, shares) in self.places.iter().zip(shares) {
            let (low, high) = (x * shares).interleave(y * shares);
            let zero = f32x4::splat(simd, 0.0);
            // A whole state is stored at once: a load that spans two stores has to wait for them.
            let (low, high) = (halves(low, zero), halves(high, zero));
            for (&place, change) in places.iter().zip([low.0, low.1, high.0, high.1]) {
                let state = &mut states[place as usize];
                let [a, b, c, d] = (whole(simd, state) + change).to_array();
                *state = State { velocity: [a, b], moved: [c, d] };
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: [f32; LANES]) -> f32x4<S> {
    f32x4::load_array(simd, lanes)
}

#[inline(always)]
fn whole<S: Simd>(simd: S, State { velocity, moved }: &State) -> f32x4<S> {
    load(simd, [velocity[0], velocity[1], moved[0], moved[1]])
}

/// The low halves of both, and their high halves.
#[inline(always)]
fn halves<S: Simd>(a: f32x4<S>, b: f32x4<S>) -> (f32x4<S>, f32x4<S>) {
    let (low, high) = a.bitcast::<f64x2<S>>().interleave(b.bitcast::<f64x2<S>>());
    (low.bitcast(), high.bitcast())
}
