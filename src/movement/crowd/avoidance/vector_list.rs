//! A list of vectors that a kernel appends to.
//!
//! A `Vec` may grow at each push, and the chance of that call drives a loop's vectors out of their
//! registers. Here a loop asks for room once, and says afterwards how much it has filled.

use crate::support::memory::{bytes, reserve, set_len};
use std::ops::Index;

/// Where some vectors are in a list.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    start: usize,
    end: usize,
}

#[derive(Default)]
pub(crate) struct VectorList {
    words: Vec<u32>,
    len: usize,
}

impl VectorList {
    /// Empties it, and makes room for so many words.
    pub(super) fn reset(&mut self, words: usize) {
        reserve(&mut self.words, words);
        self.len = 0;
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// So many words after its end, which hold anything.
    #[inline(always)]
    pub(super) fn room(&mut self, words: usize) -> &mut [u32] {
        if self.len + words > self.words.len() {
            set_len(&mut self.words, self.len + words);
        }
        &mut self.words[self.len..][..words]
    }

    /// Takes in the first so many of them.
    #[inline(always)]
    pub(super) fn commit(&mut self, words: usize) -> Span {
        self.len += words;
        Span { start: self.len - words, end: self.len }
    }

    pub fn as_slice(&self) -> &[u32] {
        &self.words[..self.len]
    }

    pub(super) fn bytes(&self) -> usize {
        bytes(&self.words)
    }
}

impl Index<Span> for VectorList {
    type Output = [u32];

    #[inline(always)]
    fn index(&self, span: Span) -> &[u32] {
        &self.words[span.start..span.end]
    }
}
