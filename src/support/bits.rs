//! Bit masks, and sets of small numbers.

use super::memory::reusing_clone;
use super::work;

/// One number that sorts as the pair does.
#[inline(always)]
pub(crate) fn pack(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The indices of the set bits, rising.
#[inline(always)]
pub(crate) const fn ones(bits: u64) -> Ones {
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

/// A hierarchical bit set of small numbers. Going through it or clearing it costs as much as it has
/// members, however many it once had.
#[derive(Debug, Default)]
pub(crate) struct BitSet {
    /// Level by level. Level 0 has a bit for each number, and each other one a bit for each word
    /// below it that is not 0.
    pub words: Vec<u64>,
    /// Where each level starts, and where the last ends.
    starts: [usize; TOP + 2],
}

/// A word of this level stands for 2^18 numbers.
const TOP: usize = 2;

reusing_clone!([] BitSet { words, starts });

impl BitSet {
    /// Makes room for the numbers up to this one.
    #[inline]
    pub fn grow_to(&mut self, number: usize) {
        if number / 64 >= self.starts[1] {
            self.grow(number / 64 + 1);
        }
    }

    #[inline(never)]
    fn grow(&mut self, least_words: usize) {
        let old = self.starts[1];
        let mut len = least_words.max(old + old / 2);
        for level in 0..=TOP {
            (self.starts[level + 1], len) = (self.starts[level] + len, len.div_ceil(64));
        }
        self.words.truncate(old);
        self.words.resize(self.starts[TOP + 1], 0);
        (0..old).for_each(|index| self.summarise(index));
    }

    /// Makes the upper levels agree with one word of level 0.
    fn summarise(&mut self, mut index: usize) {
        for level in 0..TOP {
            let is_used = self.words[self.starts[level] + index] != 0;
            let above = &mut self.words[self.starts[level + 1] + index / 64];
            *above = *above & !(1 << (index % 64)) | u64::from(is_used) << (index % 64);
            index /= 64;
        }
    }

    /// Returns whether the number is new.
    #[inline(always)]
    pub fn insert(&mut self, number: usize) -> bool {
        let (word, bit) = (&mut self.words[number / 64], 1 << (number % 64));
        let old = std::mem::replace(word, *word | bit);
        if old == 0 {
            self.summarise(number / 64);
        }
        old & bit == 0
    }

    /// Inserts many numbers, with one write for each run that shares a word.
    #[inline]
    pub fn extend(&mut self, numbers: impl Iterator<Item = usize>) {
        let mut write = |index: usize, bits: u64| {
            if bits != 0 {
                self.words[index] |= bits;
                self.summarise(index);
            }
        };
        let (mut index, mut bits) = (0, 0);
        for number in numbers {
            if number / 64 != index {
                write(index, bits);
                (index, bits) = (number / 64, 0);
            }
            bits |= 1 << (number % 64);
        }
        write(index, bits);
    }

    /// Inserts four numbers from `first` on, if they share a word and none is a member yet. Returns
    /// whether it did.
    #[inline(always)]
    pub fn insert_four_if_new(&mut self, first: usize) -> bool {
        let (word, bits) = (&mut self.words[first / 64], 0xf << (first % 64));
        if first % 64 > 60 || *word & bits != 0 {
            return false;
        }
        if std::mem::replace(word, *word | bits) == 0 {
            self.summarise(first / 64);
        }
        true
    }

    #[inline]
    pub fn contains(&self, number: usize) -> bool {
        self.words[number / 64] >> (number % 64) & 1 == 1
    }

    #[inline]
    pub fn remove(&mut self, number: usize) {
        self.words[number / 64] &= !(1 << (number % 64));
        if self.words[number / 64] == 0 {
            self.summarise(number / 64);
        }
    }

    pub fn clear(&mut self) {
        let mut from = 0;
        while let Some(index) = self.next_in(1, from) {
            (self.words[index], from) = (0, index + 1);
            self.summarise(index);
        }
    }

    fn level(&self, level: usize) -> &[u64] {
        &self.words[self.starts[level]..self.starts[level + 1]]
    }

    /// The lowest set bit of a level, from this one on.
    fn next_in(&self, level: usize, from: usize) -> Option<usize> {
        work::add(1);
        let words = self.level(level);
        let rest = words.get(from / 64)? >> (from % 64);
        if rest != 0 {
            return Some(from + rest.trailing_zeros() as usize);
        }
        let index = match level {
            TOP => (from / 64 + 1..words.len()).find(|&index| words[index] != 0)?,
            _ => self.next_in(level + 1, from / 64 + 1)?,
        };
        Some(index * 64 + words[index].trailing_zeros() as usize)
    }

    /// The lowest member from this number on.
    pub fn next_from(&self, number: usize) -> Option<usize> {
        self.next_in(0, number)
    }

    /// The highest member.
    pub fn last(&self) -> Option<usize> {
        let top = self.level(TOP).iter().rposition(|&word| word != 0)?;
        let descend = |index: usize, level| index * 64 + self.level(level)[index].ilog2() as usize;
        Some((0..=TOP).rev().fold(top, descend))
    }

    /// The words of level 0 that are not 0, with their indices.
    fn used_words(&self) -> impl Iterator<Item = (usize, u64)> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let index = self.next_in(1, from)?;
            from = index + 1;
            Some((index, self.words[index]))
        })
    }

    /// The members, rising.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.used_words().flat_map(|(index, word)| ones(word).map(move |bit| index * 64 + bit))
    }

    /// The members that another set lacks, rising. The other has room for them all.
    pub fn difference(&self, other: &Self) -> impl Iterator<Item = usize> {
        self.used_words().flat_map(|(index, word)| {
            ones(word & !other.words[index]).map(move |bit| index * 64 + bit)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn a_bit_set_agrees_with_a_sorted_set_as_it_grows_past_each_level() {
        let (mut bits, mut copy, mut model) =
            (BitSet::default(), BitSet::default(), BTreeSet::new());
        for step in 0..1500usize {
            let number = step * step * 7919 % (1 << (step / 70));
            bits.grow_to(number);
            match model.range(number..).next().copied() {
                _ if step % 400 == 399 => _ = (bits.clear(), model.clear()),
                Some(next) if step % 3 == 0 => _ = (bits.remove(next), model.remove(&next)),
                _ => assert_eq!(bits.insert(number), model.insert(number)),
            }
            assert!(bits.iter().eq(model.iter().copied()));
            assert_eq!(bits.last(), model.last().copied());
            assert_eq!(bits.next_from(number / 2), model.range(number / 2..).next().copied());
            copy.clone_from(&bits);
            assert!(copy.iter().eq(bits.iter()) && bits.difference(&copy).next().is_none());
        }
    }
}
