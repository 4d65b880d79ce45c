//! The pairs that a kernel has found, as bit masks.
//!
//! Packing pairs as they are found would make each write's address depend on the test before it.
//! So a kernel writes every mask, empty or not, and they are turned into pairs afterwards.

use crate::support::bits::ones;
use crate::support::pair_buffer::PairBuffer;
use crate::support::simd::{store, with_baseline};
use fearless_simd::{prelude::*, u32x16};

const ROOM: usize = 256;

/// Bit `i` of a mask pairs the box with index `own` and the listing at `start + i`.
pub(super) struct PairMasks {
    own: [u32; ROOM],
    start: [u32; ROOM],
    bits: [u32; ROOM],
}

impl PairMasks {
    pub const ROOM: usize = ROOM;

    #[inline(always)]
    pub fn new() -> Self {
        Self { own: [0; ROOM], start: [0; ROOM], bits: [0; ROOM] }
    }

    #[inline(always)]
    pub fn set(&mut self, at: usize, own: u32, start: u32, bits: u32) {
        (self.own[at % ROOM], self.start[at % ROOM], self.bits[at % ROOM]) = (own, start, bits);
    }

    #[inline(always)]
    pub fn set_lanes<S: Simd>(&mut self, at: usize, own: S::u32s, start: S::u32s, bits: S::u32s) {
        store(own, &mut self.own, at);
        store(start, &mut self.start, at);
        store(bits, &mut self.bits, at);
    }

    /// Empties the first `len` masks. It takes one bit from each in every round, so that no loop's
    /// length depends on a single mask.
    #[inline(never)]
    pub fn write_pairs(&mut self, len: usize, indices: &[u32], pair_buffer: &mut PairBuffer) {
        let mut out = pair_buffer.writer();
        for first in (0..len).step_by(64) {
            let mut left = non_empty(&self.bits[first..first + 64]);
            while left != 0 {
                for nth in ones(left) {
                    let at = (first + nth) % ROOM;
                    let bits = self.bits[at];
                    out.push(
                        self.own[at],
                        indices[(self.start[at] + bits.trailing_zeros()) as usize],
                    );
                    self.bits[at] = bits & (bits - 1);
                    left ^= u64::from(bits & (bits - 1) == 0) << nth;
                }
            }
        }
        out.flush();
    }
}

/// A bit for each of 64 masks that is not 0.
#[inline(always)]
fn non_empty(masks: &[u32]) -> u64 {
    with_baseline!(|simd| {
        let empty =
            |at: usize| u32x16::from_slice(simd, &masks[at..at + 16]).simd_eq(0).to_bitmask() << at;
        !(empty(0) | empty(16) | empty(32) | empty(48))
    })
}
