//! A set of sectors within a window, as rows of bits.

use crate::Coord;
use crate::grid::Window;
use crate::support::bits::ones;

/// Column `x` is always bit `x % 64` of a word, so two patches compare word by word.
#[derive(Clone)]
pub(super) struct Patch {
    pub window: Window,
    words: Vec<u64>,
    words_in_row: usize,
}

impl Patch {
    pub fn new() -> Self {
        Self { window: Window::EMPTY, words: Vec::new(), words_in_row: 0 }
    }

    /// Makes it empty, over a window that has no negative coordinate.
    #[inline]
    pub fn reset(&mut self, window: Window) {
        self.window = window;
        // Enough wherever the window starts, so that a move needs no more room.
        self.words_in_row = (window.right - window.left + 127) as usize / 64;
        self.words.clear();
        self.words.resize(self.words_in_row * (window.top - window.bottom + 1) as usize, 0);
    }

    pub fn copy_from(&mut self, other: &Self) {
        (self.window, self.words_in_row) = (other.window, other.words_in_row);
        self.words.clone_from(&other.words);
    }

    /// The place of the word for columns `64 * block..` of a row in the window.
    #[inline(always)]
    fn place(&self, block: i32, y: i32) -> usize {
        (y - self.window.bottom) as usize * self.words_in_row
            + (block - (self.window.left >> 6)) as usize
    }

    #[inline(always)]
    pub fn word(&self, block: i32, y: i32) -> u64 {
        let Window { left, right, bottom, top } = self.window;
        let is_inside = (bottom..=top).contains(&y) && (left >> 6..=right >> 6).contains(&block);
        if is_inside { self.words[self.place(block, y)] } else { 0 }
    }

    #[inline(always)]
    pub fn word_mut(&mut self, block: i32, y: i32) -> &mut u64 {
        let place = self.place(block, y);
        &mut self.words[place]
    }

    #[inline(always)]
    pub fn contains(&self, Coord { x, y }: Coord) -> bool {
        self.word(x >> 6, y) >> (x & 63) & 1 == 1
    }

    #[inline(always)]
    pub fn flip(&mut self, Coord { x, y }: Coord) {
        *self.word_mut(x >> 6, y) ^= 1 << (x & 63);
    }

    pub fn any_in(&self, window: &Window) -> bool {
        let has_any = |y: i32| blocks(window).any(|(block, bits)| self.word(block, y) & bits != 0);
        (window.bottom..window.top + 1).any(has_any)
    }

    #[inline(always)]
    pub fn for_each_not_in(&self, other: &Self, mut visit: impl FnMut(Coord)) {
        let Window { left, right, bottom, top } = self.window;
        for block in left >> 6..(right >> 6) + 1 {
            for y in bottom..top + 1 {
                let bits = self.words[self.place(block, y)] & !other.word(block, y);
                ones(bits).for_each(|bit| visit(Coord::new(block * 64 + bit as i32, y)));
            }
        }
    }
}

/// The blocks of 64 columns that a window reaches, each with the bits of its columns.
#[inline(always)]
pub(super) fn blocks(&Window { left, right, .. }: &Window) -> impl Iterator<Item = (i32, u64)> {
    (left >> 6..(right >> 6) + 1).map(move |block| {
        let (first, last) = ((left - block * 64).max(0), (right - block * 64).min(63));
        (block, u64::MAX << first & u64::MAX >> (63 - last))
    })
}
