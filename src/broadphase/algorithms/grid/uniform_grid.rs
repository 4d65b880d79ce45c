//! A uniform grid: equal cells, in each of which every box is tested against every other. With
//! hashed cell numbers it is a spatial hash.

use super::cells::{CellGrid, natural_side};
use super::numbering::Numbering;
use crate::broadphase::algorithms::pair_tester::PairTester;
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::broadphase::algorithms::spatial_index::{
    Progress, SearchBuffer, SearchCursor, SpatialIndex,
};
use crate::broadphase::settings::CellSize;
use crate::geometry::Aabb;
use crate::support::memory::reusing_clone;
use crate::support::pair_buffer::PairSink;

pub(crate) struct UniformGrid<const N: usize> {
    size: CellSize,
    cells: CellGrid<N>,
}

impl<const N: usize> UniformGrid<N> {
    pub fn new(size: CellSize, numbering: Numbering<N>) -> Self {
        Self { size, cells: CellGrid::new(numbering) }
    }
}

reusing_clone!([const N: usize] UniformGrid<N> { size, cells });

impl<const N: usize> SpatialIndex<N> for UniformGrid<N> {
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        self.cells.build(items, self.size.0.unwrap_or_else(|| natural_side(items)))
    }

    fn build_and_pair(&mut self, items: ProxySlice<N>, sink: PairSink) -> (Aabb<N>, u64) {
        let bounds = self.build(items);
        let tests = PairTester::run(sink, |tester| {
            self.cells.pairs(tester, |cell, tester| tester.every_pair(cell))
        });
        (bounds, tests)
    }

    fn search(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        let listed = &self.cells.listed;
        self.cells.search(query_box, cursor, found, |run, query_box, at, found| {
            found.scan(query_box, &listed[run], at)
        })
    }

    fn outline(&self, _: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.cells.outline(visit);
    }

    fn bytes(&self) -> usize {
        self.cells.bytes()
    }
}
