//! Testing pairs one at a time, and counting the tests.

use crate::Aabb;
use crate::broadphase::finder::Entry;
use crate::support::outbox::{Deliver, Outbox, Writer};

pub(super) struct Report<'a, 'b> {
    out: Writer<'a, 'b>,
    pub tests: u64,
}

impl Report<'_, '_> {
    /// Returns the tests that `search` made.
    #[inline(always)]
    pub fn run(deliver: Deliver, search: impl FnOnce(&mut Report)) -> u64 {
        let mut outbox = Outbox::new(deliver);
        let mut report = Report { out: outbox.writer(), tests: 0 };
        search(&mut report);
        report.out.flush();
        report.tests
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
        if a.meets(b) {
            self.pair(a.tag, b.tag);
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
