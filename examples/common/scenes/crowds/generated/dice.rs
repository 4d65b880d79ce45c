//! The scenes' own generator, so that a seed always names the same scene.

use glam::{Vec2, vec2};

/// Knuth's linear congruential generator.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 20) as f32 / (1 << 20) as f32
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn vector(&mut self, low: f32, high: f32) -> Vec2 {
        vec2(self.between(low, high), self.between(low, high))
    }

    /// On a square map, and off its edges.
    pub fn point(&mut self, side: f32) -> Vec2 {
        self.vector(3.0, side - 3.0)
    }
}
