//! Testing pairs one at a time, and counting the tests.

use super::entry::Entry;
use crate::geometry::Aabb;
use crate::support::pair_buffer::{PairBuffer, PairSink, PairWriter};

pub(super) struct PairTester<'a, 'b> {
    out: PairWriter<'a, 'b>,
    pub tests: u64,
}

impl PairTester<'_, '_> {
    /// Returns the tests that `search` made.
    #[inline(always)]
    pub fn run(sink: PairSink, search: impl FnOnce(&mut PairTester)) -> u64 {
        let mut pair_buffer = PairBuffer::new(sink);
        let mut tester = PairTester { out: pair_buffer.writer(), tests: 0 };
        search(&mut tester);
        tester.out.flush();
        tester.tests
    }

    #[inline(always)]
    pub fn pair(&mut self, a: u32, b: u32) {
        self.out.push(a, b);
    }

    /// Tests two nodes.
    #[inline(always)]
    pub fn overlap<const N: usize>(&mut self, a: &Aabb<N>, b: &Aabb<N>) -> bool {
        self.tests += 1;
        a.separation(b) <= 0.0
    }

    #[inline(always)]
    pub fn test<const N: usize>(&mut self, a: &Entry<N>, b: &Entry<N>) {
        self.tests += 1;
        if a.overlaps_here(b) {
            self.pair(a.index, b.index);
        }
    }

    #[inline(always)]
    pub fn one_against<const N: usize>(&mut self, one: &Entry<N>, others: &[Entry<N>]) {
        others.iter().for_each(|other| self.test(one, other));
    }

    #[inline(always)]
    pub fn every_pair<const N: usize>(&mut self, mut entries: &[Entry<N>]) {
        while let Some(first) = entries.split_off_first() {
            self.one_against(first, entries);
        }
    }
}
