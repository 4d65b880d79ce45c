//! Multi-box pruning: a coarse grid of regions, each swept on its own, so that boxes which are far
//! apart across the sweep never meet.

use super::sorted_run::{self, Sorter};
use crate::broadphase::algorithms::grid::{CellGrid, Numbering, sampled_area};
use crate::broadphase::algorithms::pair_tester::PairTester;
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::broadphase::algorithms::spatial_index::{
    Progress, SearchBuffer, SearchCursor, SpatialIndex,
};
use crate::broadphase::settings::Regions;
use crate::geometry::Aabb;
use crate::support::float::greater;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_buffer::PairSink;

/// The default aims for at most this many boxes in a region.
const REGION: f32 = 128.0;

pub(crate) struct MultiBox<const N: usize> {
    regions: Regions,
    cells: CellGrid<N>,
    axis: usize,
    max_ends: Vec<f32>,
    sorter: Sorter<N>,
}

reusing_clone!([const N: usize] MultiBox<N> { regions, cells, axis, max_ends } scratch { sorter });

impl<const N: usize> MultiBox<N> {
    pub fn new(regions: Regions) -> Self {
        Self {
            regions,
            cells: CellGrid::new(Numbering::dense()),
            axis: 0,
            max_ends: Vec::new(),
            sorter: Sorter::default(),
        }
    }

    fn side(&self, items: ProxySlice<N>) -> f32 {
        let area = sampled_area(items);
        let mut side = greater(area.longest_side(), 1e-18);
        if let Some(across) = self.regions.0 {
            return side / across as f32;
        }
        let regions = |side: f32| {
            area.size().map(|length| greater(length / side, 1.0)).iter().product::<f32>()
        };
        let least = greater(4.0 * items.median_size(), 1e-18);
        while regions(side) * REGION < items.len() as f32 && side > least {
            side *= 0.75;
        }
        side
    }
}

impl<const N: usize> SpatialIndex<N> for MultiBox<N> {
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        let bounds = self.cells.build(items, self.side(items));
        self.axis = sorted_run::best_axis(items);
        self.max_ends.clear();
        self.cells.for_each_run_mut(|region| {
            self.sorter.sort(region, self.axis);
            self.max_ends.extend(sorted_run::max_ends(region, self.axis));
        });
        bounds
    }

    fn build_and_pair(&mut self, items: ProxySlice<N>, sink: PairSink) -> (Aabb<N>, u64) {
        let bounds = self.build(items);
        let tests = PairTester::run(sink, |tester| {
            self.cells.pairs(tester, |region, tester| sorted_run::sweep(region, self.axis, tester));
        });
        (bounds, tests)
    }

    fn search(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        self.cells.search(query_box, cursor, found, |run, query_box, at, found| {
            let (region, max_ends) = (&self.cells.listed[run.clone()], &self.max_ends[run]);
            sorted_run::search(region, max_ends, self.axis, query_box, at, found)
        })
    }

    fn outline(&self, _: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.cells.outline(visit);
    }

    fn bytes(&self) -> usize {
        self.cells.bytes() + bytes(&self.max_ends) + self.sorter.bytes()
    }
}
