//! What every peer needs beside its index: sorted pairs, and which of them began and ended.

use super::sorter::Sorter;
use crate::race::Answer;
use std::mem::swap;

/// Two ids, the lower in the high half, so that pairs sort as numbers.
pub type Pair = u64;

#[inline(always)]
pub fn pair(a: u32, b: u32) -> Pair {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

#[inline(always)]
pub fn ids(pair: Pair) -> [usize; 2] {
    [(pair >> 32) as usize, pair as u32 as usize]
}

/// Adds a list to an answer. The hash depends on the order, and on where each list ends.
pub fn digest(answer: &mut Answer, list: impl Iterator<Item = Pair>) {
    for pair in list.chain([Pair::MAX]) {
        answer.count += u64::from(pair != Pair::MAX);
        answer.ids = (answer.ids.rotate_left(29) ^ pair).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

pub struct Ledger {
    pub sorter: Sorter,
    current: Vec<Pair>,
    previous: Vec<Pair>,
    began: Vec<Pair>,
    ended: Vec<Pair>,
}

impl Ledger {
    pub fn new(population: usize) -> Self {
        let [current, previous, began, ended] = Default::default();
        Self { sorter: Sorter::new(population), current, previous, began, ended }
    }

    /// Starts a frame, and gives the list to fill with its pairs.
    pub fn open(&mut self) -> &mut Vec<Pair> {
        swap(&mut self.current, &mut self.previous);
        self.current.clear();
        &mut self.current
    }

    pub fn close(&mut self) {
        self.sorter.sort(&mut self.current);
        self.close_sorted();
    }

    /// Ends a frame whose pairs came in order.
    pub fn close_sorted(&mut self) {
        self.began.clear();
        self.ended.clear();
        let (mut now, mut before) = (&self.current[..], &self.previous[..]);
        while let ([new, later @ ..], [old, older @ ..]) = (now, before) {
            if new == old {
                (now, before) = (later, older);
            } else if new < old {
                self.began.push(*new);
                now = later;
            } else {
                self.ended.push(*old);
                before = older;
            }
        }
        self.began.extend(now);
        self.ended.extend(before);
    }

    pub fn answer(&self) -> Answer {
        let mut answer = Answer::default();
        for list in [&self.current, &self.began, &self.ended] {
            digest(&mut answer, list.iter().copied());
        }
        answer
    }
}
