//! Bit masks, and sets of small numbers.

use super::memory::reusing_clone;

/// One number that sorts as the pair does.
#[inline(always)]
pub(crate) fn pack(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The indices of the set bits, rising.
#[inline(always)]
pub(crate) fn ones(bits: u64) -> Ones {
    Ones(bits)
}

#[derive(Clone, Copy)]
pub(crate) struct Ones(u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let index = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(index)
    }
}

/// A set of small numbers.
#[derive(Debug, Default)]
pub(crate) struct BitSet {
    pub words: Vec<u64>,
}

reusing_clone!([] BitSet { words });

impl BitSet {
    /// Makes room for the numbers up to this one.
    pub fn grow_to(&mut self, number: usize) {
        self.words.resize(self.words.len().max(number / 64 + 1), 0);
    }

    /// Returns whether the number is new.
    #[inline(always)]
    pub fn insert(&mut self, number: usize) -> bool {
        let (word, bit) = (&mut self.words[number / 64], 1 << (number % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    #[inline]
    pub fn contains(&self, number: usize) -> bool {
        self.words[number / 64] >> (number % 64) & 1 == 1
    }

    #[inline]
    pub fn remove(&mut self, number: usize) {
        self.words[number / 64] &= !(1 << (number % 64));
    }

    /// Each of the two numbers becomes a member if the other was.
    #[inline]
    pub fn swap(&mut self, a: usize, b: usize) {
        if self.contains(a) != self.contains(b) {
            [a, b].into_iter().for_each(|number| self.words[number / 64] ^= 1 << (number % 64));
        }
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// The lowest member from this number on.
    pub fn next_from(&self, number: usize) -> Option<usize> {
        let words = self.words.iter().enumerate().skip(number / 64);
        words
            .flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit))
            .find(|&own| own >= number)
    }

    /// The members, rising.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.words.iter().enumerate();
        words.flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit))
    }
}
