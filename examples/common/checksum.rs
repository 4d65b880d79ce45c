//! FNV-1a, for comparing runs and machines. std's hashers may change between releases.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Checksum(pub u64);

impl Checksum {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    pub fn of(bytes: &[u8]) -> u64 {
        let mut sum = Self::EMPTY;
        sum.add_bytes(bytes.iter().copied());
        sum.0
    }

    pub fn add_bytes(&mut self, bytes: impl Iterator<Item = u8>) {
        for byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    pub fn add(&mut self, words: impl IntoIterator<Item = u32>) {
        self.add_bytes(words.into_iter().flat_map(u32::to_le_bytes));
    }

    pub fn add_point(&mut self, point: impl Into<[f32; 2]>) {
        self.add(point.into().map(f32::to_bits));
    }
}
