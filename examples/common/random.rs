//! Seeded random numbers that are the same on every machine.

/// SplitMix64. Every seed is good, 0 included.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The whole state, for a checksum or a save: `new` carries on from it.
    pub fn state(&self) -> u64 {
        self.0
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// In `0..limit`; 0 if that is empty.
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.bits()) * limit as u128) >> 64) as usize
    }

    /// In `0.0..1.0`.
    pub fn fraction(&mut self) -> f32 {
        // An f32 holds 24 bits exactly, so this cannot round up to 1.
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// In `low..=high`: rounding can reach `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.fraction()
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    /// A point in the disc of radius 1 around the origin.
    pub fn in_disc(&mut self) -> [f32; 2] {
        loop {
            let [x, y] = [self.between(-1.0, 1.0), self.between(-1.0, 1.0)];
            if x * x + y * y < 1.0 {
                return [x, y];
            }
        }
    }

    /// A vector of length 1. Not from an angle, since `sin` and `cos` differ between machines.
    pub fn direction(&mut self) -> [f32; 2] {
        loop {
            let [x, y] = self.in_disc();
            let length = (x * x + y * y).sqrt();
            if length > 0.01 {
                return [x / length, y / length];
            }
        }
    }

    /// From a bell curve around 0 whose deviation is 1, which twelve fractions add up to.
    pub fn bell(&mut self) -> f32 {
        (0..12).map(|_| self.fraction()).sum::<f32>() - 6.0
    }
}
