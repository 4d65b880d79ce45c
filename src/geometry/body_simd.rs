//! Shape tests on a vector of bodies.
//!
//! Each test does the arithmetic of its scalar form in the same order, so the bits are the same at
//! any width.

use super::aabb::Aabb2;
use crate::support::simd::transpose;
use fearless_simd::prelude::*;

/// The bits of a body's x, y, radius and groups.
pub(crate) type BodyBits = [u32; 4];

/// One body in each lane.
#[derive(Clone, Copy)]
pub(crate) struct BodyLanes<S: Simd> {
    pub x: S::f32s,
    pub y: S::f32s,
    pub radius: S::f32s,
    pub groups: S::u32s,
    /// Each body's index in its layer. Indices sort as the bodies' ids do.
    pub indices: S::u32s,
}

impl<S: Simd> BodyLanes<S> {
    pub const LEN: usize = S::f32s::LEN;

    /// The first [`Self::LEN`] bodies.
    #[inline(always)]
    pub fn transposed(simd: S, bodies: &[BodyBits], indices: S::u32s) -> Self {
        let [x, y, radius, groups] = transpose(simd, bodies);
        Self { x: x.bitcast(), y: y.bitcast(), radius: radius.bitcast(), groups, indices }
    }

    #[inline(always)]
    pub fn position(&self, lane: usize) -> [f32; 2] {
        [self.x.as_slice()[lane], self.y.as_slice()[lane]]
    }

    /// The lanes that share a group with `groups`.
    #[inline(always)]
    pub fn in_groups(&self, groups: u32) -> S::mask32s {
        (self.groups & groups).simd_ne(0)
    }

    /// Those of the `wanted` lanes that touch the box `min..=max` rounded by `radius`. `error` is
    /// more than the rounding error of a coordinate or a radius of that shape, or of a body near
    /// it.
    #[inline(always)]
    pub fn touching(
        &self,
        wanted: S::mask32s,
        [min, max]: [[f32; 2]; 2],
        radius: f32,
        error: f32,
    ) -> S::mask32s {
        let dx = self.x - self.x.max(min[0]).min(max[0]);
        let dy = self.y - self.y.max(min[1]).min(max[1]);
        self.within_reach(wanted, dx * dx + dy * dy, [min, max], radius, error)
    }

    /// [`Self::touching`] for a box that is a point.
    #[inline(always)]
    pub fn touching_disc(
        &self,
        wanted: S::mask32s,
        centre: [f32; 2],
        radius: f32,
        error: f32,
    ) -> S::mask32s {
        let (dx, dy) = (self.x - centre[0], self.y - centre[1]);
        self.within_reach(wanted, dx * dx + dy * dy, [centre; 2], radius, error)
    }

    #[inline(always)]
    fn within_reach(
        &self,
        wanted: S::mask32s,
        squared: S::f32s,
        [min, max]: [[f32; 2]; 2],
        radius: f32,
        error: f32,
    ) -> S::mask32s {
        let reach = self.radius + radius;
        let are_in_reach = wanted & squared.simd_le(reach * reach);
        // Shapes touch only if their boxes do too, which is in doubt only when they barely touch.
        let are_well_inside = squared.simd_lt(reach * (reach - 2.0 * error));
        if !(are_in_reach & !are_well_inside).any_true() {
            return are_in_reach;
        }
        rarely();
        are_in_reach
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

/// The box around many, of which each lane has seen some.
pub(crate) struct BoundsLanes<S: Simd> {
    min: [S::f32s; 2],
    max: [S::f32s; 2],
}

impl<S: Simd> BoundsLanes<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let far = S::f32s::splat(simd, f32::INFINITY);
        Self { min: [far; 2], max: [-far; 2] }
    }

    /// Takes in the boxes of the `wanted` lanes.
    #[inline(always)]
    pub fn include(&mut self, wanted: S::mask32s, min: [S::f32s; 2], max: [S::f32s; 2]) {
        let far = S::f32s::splat(min[0].token(), f32::INFINITY);
        for i in 0..2 {
            self.min[i] = wanted.select(min[i], far).min(self.min[i]);
            self.max[i] = wanted.select(max[i], -far).max(self.max[i]);
        }
    }

    #[inline(always)]
    pub fn aabb(&self) -> Aabb2 {
        Aabb2 {
            min: [self.min[0].reduce_min(), self.min[1].reduce_min()],
            max: [self.max[0].reduce_max(), self.max[1].reduce_max()],
        }
    }
}

/// Tells the compiler that the branch which calls it is seldom taken.
#[cold]
#[inline(always)]
fn rarely() {}
