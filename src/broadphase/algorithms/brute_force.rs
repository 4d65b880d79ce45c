//! Every box against every other: the reference.

use super::cull_ray::CullRay;
use super::entry::Entry;
use super::pair_tester::PairTester;
use super::proxy_slice::ProxySlice;
use super::spatial_index::{Progress, RayCollector, SearchBuffer, SearchCursor, SpatialIndex};
use crate::geometry::Aabb;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_buffer::PairSink;

#[derive(Default)]
pub(super) struct BruteForce<const N: usize> {
    entries: Vec<Entry<N>>,
}

reusing_clone!([const N: usize] BruteForce<N> { entries });

impl<const N: usize> SpatialIndex<N> for BruteForce<N> {
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        items.copy_to(&mut self.entries)
    }

    fn build_and_pair(&mut self, items: ProxySlice<N>, sink: PairSink) -> (Aabb<N>, u64) {
        let bounds = self.build(items);
        let tests = PairTester::run(sink, |tester| tester.every_pair(&self.entries));
        (bounds, tests)
    }

    fn search(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        found.scan(&Entry::query(query_box), &self.entries, &mut cursor.at)
    }

    fn cast(&self, cull_ray: &CullRay<N>, collector: &mut RayCollector) -> bool {
        collector.add_each(cull_ray, &self.entries);
        true
    }

    fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        visit(*bounds);
    }

    fn bytes(&self) -> usize {
        bytes(&self.entries)
    }
}
