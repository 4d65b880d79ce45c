//! Every box against every other: the reference.

use super::report::Report;
use crate::Aabb;
use crate::broadphase::beam::Beam;
use crate::broadphase::finder::{Best, Cursor, Entry, Finder, Found, Items, Progress};
use crate::support::bytes::bytes;
use crate::support::outbox::Deliver;
use crate::support::reuse::reusing_clone;

#[derive(Default)]
pub(super) struct BruteForce<const N: usize> {
    entries: Vec<Entry<N>>,
}

reusing_clone!([const N: usize] BruteForce<N> { entries });

impl<const N: usize> Finder<N> for BruteForce<N> {
    fn build(&mut self, items: Items<N>) -> Aabb<N> {
        items.copy_to(&mut self.entries)
    }

    fn build_and_pair(&mut self, items: Items<N>, deliver: Deliver) -> (Aabb<N>, u64) {
        let bounds = self.build(items);
        let tests = Report::run(deliver, |report| report.every_pair(&self.entries));
        (bounds, tests)
    }

    fn search(&self, probe: &Aabb<N>, cursor: &mut Cursor, found: &mut Found) -> Progress {
        found.scan(&Entry::probe(probe), &self.entries, &mut cursor.at)
    }

    fn cast(&self, beam: &Beam<N>, best: &mut Best) -> bool {
        best.offer_each(beam, &self.entries);
        true
    }

    fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        visit(*bounds);
    }

    fn bytes(&self) -> usize {
        bytes(&self.entries)
    }
}
