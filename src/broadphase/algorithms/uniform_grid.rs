//! A uniform grid: equal cells, in each of which every box meets every other.

use super::cells::{Bounded, Cells, Numbering, natural_side};
use super::report::Report;
use crate::broadphase::finder::{Cursor, Finder, Found, Items, Progress};
use crate::support::outbox::Deliver;
use crate::support::reuse::reusing_clone;
use crate::{Aabb, CellSize};

pub(super) type UniformGrid<const N: usize> = Grid<N, Bounded<N>>;

impl<const N: usize> UniformGrid<N> {
    pub fn new(size: CellSize) -> Self {
        Self { size, cells: Cells::new(Bounded::new()) }
    }
}

/// The spatial hash is the same, with other numbers for its cells.
pub(super) struct Grid<const N: usize, M> {
    pub size: CellSize,
    pub cells: Cells<N, M>,
}

reusing_clone!([const N: usize, M: Clone] Grid<N, M> { size, cells });

impl<const N: usize, M: Numbering<N> + Clone + Send + Sync + 'static> Finder<N> for Grid<N, M> {
    fn build(&mut self, items: Items<N>) -> Aabb<N> {
        self.cells.build(items, self.size.0.unwrap_or_else(|| natural_side(items)))
    }

    fn build_and_pair(&mut self, items: Items<N>, deliver: Deliver) -> (Aabb<N>, u64) {
        let bounds = self.build(items);
        let tests = Report::run(deliver, |report| {
            self.cells.pairs(report, |cell, report| report.every_pair(cell))
        });
        (bounds, tests)
    }

    fn search(&self, probe: &Aabb<N>, cursor: &mut Cursor, found: &mut Found) -> Progress {
        let listed = &self.cells.listed;
        self.cells.search(probe, cursor, found, |run, probe, at, found| {
            found.scan(probe, &listed[run], at)
        })
    }

    fn outline(&self, _: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.cells.outline(visit);
    }

    fn bytes(&self) -> usize {
        self.cells.bytes()
    }
}
