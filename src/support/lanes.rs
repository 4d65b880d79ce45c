//! The kernels: shape tests on a vector of bodies at a time.
//!
//! Each does the same operations in the same order as its scalar twin in `geometry`, so the bits
//! are the same at any width.

use super::simd::MAX_LANES;
use fearless_simd::prelude::*;

/// The bits of a body's x, y, radius and groups.
pub(crate) type Words = [u32; 4];

/// One body in each lane. A lane with no groups is idle, and matches nothing.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd> {
    pub x: S::f32s,
    pub y: S::f32s,
    pub radius: S::f32s,
    pub groups: S::u32s,
    /// Small numbers that stand for the bodies' ids, and sort as those do.
    pub tags: S::u32s,
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> S::u32s {
    const NUMBERS: [u32; MAX_LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    load(simd, &NUMBERS, 0)
}

/// The vector that starts at `at`.
#[inline(always)]
pub(crate) fn load<S: Simd, V: SimdBase<S>>(simd: S, values: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &values[at..at + V::LEN])
}

/// Writes a vector from `at` on.
#[inline(always)]
pub(crate) fn store<S: Simd, V: SimdBase<S>>(vector: V, values: &mut [V::Element], at: usize) {
    vector.store_slice(&mut values[at..at + V::LEN]);
}

#[inline(always)]
pub(crate) fn count<S: Simd>(mask: S::mask32s) -> usize {
    mask.to_bitmask().count_ones() as usize
}

impl<S: Simd> Lanes<S> {
    pub const LEN: usize = S::f32s::LEN;

    /// The first [`Self::LEN`] bodies.
    #[inline(always)]
    pub fn transposed(simd: S, bodies: &[Words], tags: S::u32s) -> Self {
        let words = bodies[..Self::LEN].as_flattened();
        let (first, second): (S::u32s, S::u32s) =
            (load(simd, words, 0), load(simd, words, Self::LEN));
        let third: S::u32s = load(simd, words, 2 * Self::LEN);
        let fourth: S::u32s = load(simd, words, 3 * Self::LEN);
        Self::from_rows([first, second, third, fourth], tags)
    }

    /// The bodies of from one to [`Self::LEN`] tags. They go straight into registers, since reading
    /// a vector back from several small writes stalls.
    #[inline(always)]
    pub fn gathered(simd: S, tags: &[u32], body: impl Fn(u32) -> Words) -> Self {
        let last = tags.len() - 1;
        let (mut bodies, mut own_tags) = ([[0; 4]; MAX_LANES], [0; MAX_LANES]);
        for lane in 0..Self::LEN {
            own_tags[lane] = tags[lane.min(last)];
            bodies[lane] = body(own_tags[lane]);
        }
        let mut lanes = Self::transposed(simd, &bodies, load(simd, &own_tags, 0));
        let is_idle = lane_numbers(simd).simd_gt(last as u32);
        lanes.groups = is_idle.select(S::u32s::splat(simd, 0), lanes.groups);
        lanes
    }

    #[inline(always)]
    fn from_rows([first, second, third, fourth]: [S::u32s; 4], tags: S::u32s) -> Self {
        let ((even, odd), (more_even, more_odd)) =
            (first.deinterleave(second), third.deinterleave(fourth));
        let ((x, radius), (y, groups)) = (even.deinterleave(more_even), odd.deinterleave(more_odd));
        Self { x: x.bitcast(), y: y.bitcast(), radius: radius.bitcast(), groups, tags }
    }

    #[inline(always)]
    pub fn words(&self, lane: usize) -> Words {
        let [x, y, radius] =
            [&self.x, &self.y, &self.radius].map(|all| all.as_slice()[lane].to_bits());
        [x, y, radius, self.groups.as_slice()[lane]]
    }

    /// The lanes that share a group with `groups`.
    #[inline(always)]
    pub fn among(&self, groups: u32) -> S::mask32s {
        (self.groups & groups).simd_ne(0)
    }

    /// The lanes that touch the box `min..=max` rounded by `radius`.
    #[inline(always)]
    pub fn touching(&self, min: [f32; 2], max: [f32; 2], radius: f32) -> S::mask32s {
        let dx = self.x - self.x.max(min[0]).min(max[0]);
        let dy = self.y - self.y.max(min[1]).min(max[1]);
        self.reaching([dx, dy], min, max, radius)
    }

    /// [`Self::touching`] for a box that is a point.
    #[inline(always)]
    pub fn touching_disc(&self, centre: [f32; 2], radius: f32) -> S::mask32s {
        self.reaching([self.x - centre[0], self.y - centre[1]], centre, centre, radius)
    }

    #[inline(always)]
    fn reaching(
        &self,
        [dx, dy]: [S::f32s; 2],
        min: [f32; 2],
        max: [f32; 2],
        radius: f32,
    ) -> S::mask32s {
        let reach = self.radius + radius;
        (dx * dx + dy * dy).simd_le(reach * reach)
            & (self.x + self.radius).simd_ge(min[0] - radius)
            & (self.y + self.radius).simd_ge(min[1] - radius)
            & (self.x - self.radius).simd_le(max[0] + radius)
            & (self.y - self.radius).simd_le(max[1] + radius)
    }

    /// From the point to each body's edge, and 0 inside.
    #[inline(always)]
    pub fn distances_to(&self, [x, y]: [f32; 2]) -> S::f32s {
        let (dx, dy) = (self.x - x, self.y - y);
        ((dx * dx + dy * dy).sqrt() - self.radius).max(0.0)
    }
}
