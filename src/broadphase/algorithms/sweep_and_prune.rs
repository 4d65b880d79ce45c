//! Sweep and prune: sorted along the best axis, a box need only meet those that start before it
//! ends.

use super::report::Report;
use super::sorted_run;
use crate::Aabb;
use crate::broadphase::finder::{Cursor, Entry, Finder, Found, Items, Progress};
use crate::support::bytes::bytes;
use crate::support::outbox::Deliver;
use crate::support::reuse::reusing_clone;

#[derive(Default)]
pub(super) struct SweepAndPrune<const N: usize> {
    axis: usize,
    entries: Vec<Entry<N>>,
    reaches: Vec<f32>,
}

reusing_clone!([const N: usize] SweepAndPrune<N> { axis, entries, reaches });

impl<const N: usize> SweepAndPrune<N> {
    /// Takes entries that are in order already.
    pub fn adopt(&mut self, axis: usize, sorted: impl Iterator<Item = Entry<N>>) {
        self.axis = axis;
        self.entries.clear();
        self.entries.extend(sorted);
        self.measure();
    }

    pub fn pairs(&self, deliver: Deliver) -> u64 {
        Report::run(deliver, |report| sorted_run::sweep(&self.entries, self.axis, report))
    }

    fn measure(&mut self) {
        self.reaches.clear();
        self.reaches.extend(sorted_run::reaches(&self.entries, self.axis));
    }
}

impl<const N: usize> Finder<N> for SweepAndPrune<N> {
    fn build(&mut self, items: Items<N>) -> Aabb<N> {
        let bounds = items.copy_to(&mut self.entries);
        self.axis = sorted_run::best_axis(items);
        sorted_run::sort(&mut self.entries, self.axis);
        self.measure();
        bounds
    }

    fn build_and_pair(&mut self, items: Items<N>, deliver: Deliver) -> (Aabb<N>, u64) {
        (self.build(items), self.pairs(deliver))
    }

    fn search(&self, probe: &Aabb<N>, cursor: &mut Cursor, found: &mut Found) -> Progress {
        let Self { axis, entries, reaches } = self;
        sorted_run::search(entries, reaches, *axis, &Entry::probe(probe), &mut cursor.at, found)
    }

    /// The slab that each box sweeps.
    fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        for Entry { aabb, .. } in &self.entries {
            let mut slab = *bounds;
            (slab.min[self.axis], slab.max[self.axis]) = (aabb.min[self.axis], aabb.max[self.axis]);
            visit(slab);
        }
    }

    fn bytes(&self) -> usize {
        bytes(&self.entries) + bytes(&self.reaches)
    }
}
