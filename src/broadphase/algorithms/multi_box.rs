//! Multi-box pruning: a coarse grid of regions, each swept on its own, so that boxes which are far
//! apart across the sweep never meet.

use super::cells::{Bounded, Cells};
use super::report::Report;
use super::sorted_run;
use crate::broadphase::finder::{Cursor, Finder, Found, Items, Progress};
use crate::support::bytes::bytes;
use crate::support::order::greater;
use crate::support::outbox::Deliver;
use crate::support::reuse::reusing_clone;
use crate::{Aabb, Regions};

/// The default aims for at most this many boxes in a region.
const REGION: f32 = 128.0;

pub(super) struct MultiBox<const N: usize> {
    regions: Regions,
    cells: Cells<N, Bounded<N>>,
    axis: usize,
    reaches: Vec<f32>,
}

reusing_clone!([const N: usize] MultiBox<N> { regions, cells, axis, reaches });

impl<const N: usize> MultiBox<N> {
    pub fn new(regions: Regions) -> Self {
        Self { regions, cells: Cells::new(Bounded::new()), axis: 0, reaches: Vec::new() }
    }

    fn side(&self, items: Items<N>) -> f32 {
        let area = Bounded::area(items);
        let mut side = greater(area.longest_side(), 1e-18);
        if let Some(across) = self.regions.0 {
            return side / across as f32;
        }
        let regions = |side: f32| {
            area.size().map(|length| greater(length / side, 1.0)).iter().product::<f32>()
        };
        let least = greater(4.0 * items.usual_size(), 1e-18);
        while regions(side) * REGION < items.len() as f32 && side > least {
            side *= 0.75;
        }
        side
    }
}

impl<const N: usize> Finder<N> for MultiBox<N> {
    fn build(&mut self, items: Items<N>) -> Aabb<N> {
        let bounds = self.cells.build(items, self.side(items));
        self.axis = sorted_run::best_axis(items);
        self.reaches.clear();
        self.cells.for_each_run_mut(|region| {
            sorted_run::sort(region, self.axis);
            self.reaches.extend(sorted_run::reaches(region, self.axis));
        });
        bounds
    }

    fn build_and_pair(&mut self, items: Items<N>, deliver: Deliver) -> (Aabb<N>, u64) {
        let bounds = self.build(items);
        let tests = Report::run(deliver, |report| {
            self.cells.pairs(report, |region, report| sorted_run::sweep(region, self.axis, report));
        });
        (bounds, tests)
    }

    fn search(&self, probe: &Aabb<N>, cursor: &mut Cursor, found: &mut Found) -> Progress {
        self.cells.search(probe, cursor, found, |run, probe, at, found| {
            let (region, reaches) = (&self.cells.listed[run.clone()], &self.reaches[run]);
            sorted_run::search(region, reaches, self.axis, probe, at, found)
        })
    }

    fn outline(&self, _: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.cells.outline(visit);
    }

    fn bytes(&self) -> usize {
        self.cells.bytes() + bytes(&self.reaches)
    }
}
