//! Sweep and prune that sorts afresh each time, along the axis on which the fewest boxes overlap.

use super::sorted_run::{self, Sorter};
use crate::broadphase::algorithms::entry::Entry;
use crate::broadphase::algorithms::pair_tester::PairTester;
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::broadphase::algorithms::spatial_index::{
    Progress, SearchBuffer, SearchCursor, SpatialIndex,
};
use crate::geometry::Aabb;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_buffer::PairSink;

#[derive(Default)]
pub(crate) struct SweepAndPrune<const N: usize> {
    axis: usize,
    entries: Vec<Entry<N>>,
    max_ends: Vec<f32>,
    sorter: Sorter<N>,
}

reusing_clone!([const N: usize] SweepAndPrune<N> { axis, entries, max_ends } scratch { sorter });

impl<const N: usize> SweepAndPrune<N> {
    /// Takes entries that are in order already.
    pub fn adopt(&mut self, axis: usize, sorted: impl Iterator<Item = Entry<N>>) {
        self.axis = axis;
        self.entries.clear();
        self.entries.extend(sorted);
        self.measure();
    }

    pub fn pairs(&self, sink: PairSink) -> u64 {
        PairTester::run(sink, |tester| sorted_run::sweep(&self.entries, self.axis, tester))
    }

    fn measure(&mut self) {
        self.max_ends.clear();
        self.max_ends.extend(sorted_run::max_ends(&self.entries, self.axis));
    }
}

impl<const N: usize> SpatialIndex<N> for SweepAndPrune<N> {
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        let bounds = items.copy_to(&mut self.entries);
        self.axis = sorted_run::best_axis(items);
        self.sorter.sort(&mut self.entries, self.axis);
        self.measure();
        bounds
    }

    fn build_and_pair(&mut self, items: ProxySlice<N>, sink: PairSink) -> (Aabb<N>, u64) {
        (self.build(items), self.pairs(sink))
    }

    fn search(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        let Self { axis, entries, max_ends, .. } = self;
        sorted_run::search(
            entries,
            max_ends,
            *axis,
            &Entry::query(query_box),
            &mut cursor.at,
            found,
        )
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
        bytes(&self.entries) + bytes(&self.max_ends) + self.sorter.bytes()
    }
}
