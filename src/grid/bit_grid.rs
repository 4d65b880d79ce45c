//! A set of sectors within a rectangle, as rows of bits.

use super::coord::Coord;
use super::rect::Rect;
use crate::support::bits::ones;
use crate::support::memory::{bytes, reusing_clone};

/// Each row starts at the rectangle's left, so a narrow one needs one word a row.
pub(crate) struct BitGrid {
    pub rect: Rect,
    words: Vec<u64>,
    words_in_row: usize,
}

reusing_clone!([] BitGrid { rect, words, words_in_row });

impl Default for BitGrid {
    fn default() -> Self {
        Self::new()
    }
}

impl BitGrid {
    pub fn new() -> Self {
        Self { rect: Rect::EMPTY, words: Vec::new(), words_in_row: 0 }
    }

    /// Makes it empty, over a rectangle that has no negative coordinate.
    #[inline]
    pub fn reset(&mut self, rect: Rect) {
        self.rect = rect;
        self.words_in_row = (rect.right - rect.left + 64) as usize / 64;
        self.words.clear();
        self.words.resize(self.words_in_row * (rect.top - rect.bottom + 1) as usize, 0);
    }

    /// The `block`th word of a row, which is 0 outside the rectangle.
    #[inline(always)]
    pub fn word(&self, block: i32, y: i32) -> u64 {
        // Below the rectangle the row wraps round, to an index far past the last word.
        let row = (y - self.rect.bottom) as u32 as u64;
        let index = usize::try_from(row * self.words_in_row as u64 + block as u32 as u64).ok();
        let index = index.filter(|_| (block as usize) < self.words_in_row);
        index.and_then(|index| self.words.get(index)).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn word_mut(&mut self, block: i32, y: i32) -> &mut u64 {
        &mut self.words[(y - self.rect.bottom) as usize * self.words_in_row + block as usize]
    }

    /// The 64 sectors from column `x` on.
    #[inline(always)]
    pub fn bits_from(&self, x: i32, y: i32) -> u64 {
        let column = x - self.rect.left;
        let (block, shift) = (column >> 6, column & 63);
        self.word(block, y) >> shift | self.word(block + 1, y) << 1 << (63 - shift)
    }

    #[inline(always)]
    pub fn contains(&self, at: Coord) -> bool {
        let column = at.x.wrapping_sub(self.rect.left);
        self.rect.contains(at) && self.word(column >> 6, at.y) >> (column & 63) & 1 == 1
    }

    #[inline(always)]
    pub fn flip(&mut self, Coord { x, y }: Coord) {
        let column = x - self.rect.left;
        *self.word_mut(column >> 6, y) ^= 1 << (column & 63);
    }

    /// Adds the columns `left..=right` of a row. They are in the rectangle.
    #[inline(always)]
    pub fn insert_run(&mut self, y: i32, left: i32, right: i32) {
        for (block, bits) in self.blocks(&Rect { left, right, bottom: y, top: y }) {
            *self.word_mut(block, y) |= bits;
        }
    }

    /// Adds those of the 64 sectors from column `x` on whose bits are set, all in the rectangle.
    #[inline(always)]
    pub fn insert_bits(&mut self, x: i32, y: i32, bits: u64) {
        let column = x - self.rect.left;
        let (block, shift) = (column >> 6, column & 63);
        for (block, bits) in [(block, bits << shift), (block + 1, bits >> 1 >> (63 - shift))] {
            if (block as usize) < self.words_in_row {
                *self.word_mut(block, y) |= bits;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.words)
    }

    pub fn any_in(&self, rect: &Rect) -> bool {
        self.blocks(rect).any(|(block, bits)| {
            (rect.bottom..rect.top + 1).any(|y| self.word(block, y) & bits != 0)
        })
    }

    /// The blocks of 64 columns that a part of the rectangle reaches, each with the bits of its
    /// columns.
    #[inline(always)]
    pub fn blocks(&self, part: &Rect) -> impl Iterator<Item = (i32, u64)> + use<> {
        let (left, right) = (part.left - self.rect.left, part.right - self.rect.left);
        (left >> 6..(right >> 6) + 1).map(move |block| {
            let (first, last) = ((left - block * 64).max(0), (right - block * 64).min(63));
            (block, u64::MAX << first & u64::MAX >> (63 - last))
        })
    }

    /// Visits the sectors that only one of two sets has, and says whether that is `new`.
    #[inline(always)]
    pub fn for_each_change(&self, new: &Self, mut visit: impl FnMut(Coord, bool)) {
        let (from, to) = (self.rect, new.rect);
        if from.intersection(&to).is_empty() {
            self.for_each_not_in(new, |coord| visit(coord, false));
            return new.for_each_not_in(self, |coord| visit(coord, true));
        }
        let (left, right) = (from.left.min(to.left), from.right.max(to.right));
        let rows = from.bottom.min(to.bottom)..from.top.max(to.top) + 1;
        // One loop for both kinds of change has half as many ends to mispredict.
        let mut compare = |x: i32, y: i32, before: u64, after: u64| {
            for bit in ones(before ^ after) {
                visit(Coord::new(x + bit as i32, y), after >> bit & 1 == 1);
            }
        };
        if right - left < 64 {
            let row = |bits: &Self, y: i32| {
                let word = bits.words.get((y - bits.rect.bottom) as usize);
                word.map_or(0, |word| word << (bits.rect.left - left))
            };
            return rows.for_each(|y| compare(left, y, row(self, y), row(new, y)));
        }
        for x in (left..right + 1).step_by(64) {
            rows.clone().for_each(|y| compare(x, y, self.bits_from(x, y), new.bits_from(x, y)));
        }
    }

    #[inline(always)]
    pub fn for_each_not_in(&self, other: &Self, mut visit: impl FnMut(Coord)) {
        for y in self.rect.bottom..self.rect.top + 1 {
            for block in 0..self.words_in_row as i32 {
                let x = self.rect.left + block * 64;
                let bits = self.word(block, y) & !other.bits_from(x, y);
                ones(bits).for_each(|bit| visit(Coord::new(x + bit as i32, y)));
            }
        }
    }
}
