//! A vector of the plane in each lane.

use fearless_simd::prelude::*;
use glam::Vec2;
use std::ops::{Add, Mul, Sub};

/// Stands in for a length of zero in a division. Its square is still a normal float.
pub(crate) const TINY: f32 = 1e-18;

#[derive(Clone, Copy)]
pub(crate) struct Vec2Lanes<S: Simd> {
    pub x: S::f32s,
    pub y: S::f32s,
}

impl<S: Simd> Vec2Lanes<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self { x: S::f32s::splat(simd, 0.0), y: S::f32s::splat(simd, 0.0) }
    }

    #[inline(always)]
    pub fn select(mask: S::mask32s, if_set: Self, if_clear: Self) -> Self {
        Self { x: mask.select(if_set.x, if_clear.x), y: mask.select(if_set.y, if_clear.y) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> S::f32s {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x.as_slice()[lane], self.y.as_slice()[lane])
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: Vec2) {
        (self.x.as_mut_slice()[lane], self.y.as_mut_slice()[lane]) = (value.x, value.y);
    }

    /// A quarter turn to the left.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// At least [`TINY`].
    #[inline(always)]
    pub fn length(self) -> S::f32s {
        self.dot(self).sqrt().max(TINY)
    }

    #[inline(always)]
    pub fn clamp_length(self, most: S::f32s) -> Self {
        self * (most / self.length()).min(1.0)
    }
}

impl<S: Simd> Add for Vec2Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Vec2Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd> Mul<S::f32s> for Vec2Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: S::f32s) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}
