//! Strips, or a tree for a scene that strips do not suit.
//!
//! Equal steps along each axis cannot serve a crowd among many strays, or long boxes that lie both
//! ways. Trial searches find that out before the sweep has to.

use super::strips::Strips;
use crate::broadphase::algorithms::cull_ray::CullRay;
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::broadphase::algorithms::spatial_index::{
    Progress, RayCollector, SearchBuffer, SearchCursor, SpatialIndex,
};
use crate::broadphase::algorithms::tree::MedianTree;
use crate::geometry::Aabb;
use crate::support::memory::reusing_clone;
use crate::support::pair_buffer::PairSink;

/// Strips are kept while a search for each box takes no more tests than this, and so many more for
/// each overlap. A sweep takes about half as many. Beyond that the tree is quicker.
const TESTS_PER_BOX: u64 = 160;
const TESTS_PER_OVERLAP: u64 = 16;

pub(crate) struct Auto<const N: usize> {
    strips: Strips<N>,
    tree: MedianTree<N>,
    uses_tree: bool,
    /// Whether the last sweep took too many tests.
    was_slow: bool,
}

reusing_clone!([const N: usize] Auto<N> { strips, tree, uses_tree, was_slow });

fn allowance(boxes: usize, overlaps: u64) -> u64 {
    TESTS_PER_BOX * boxes as u64 + TESTS_PER_OVERLAP.saturating_mul(overlaps)
}

impl<const N: usize> Auto<N> {
    pub fn new() -> Self {
        let (strips, tree) = (Strips::new(), MedianTree::default());
        Self { strips, tree, uses_tree: false, was_slow: false }
    }

    /// To be called when the strips have been built. A steady scene keeps its plan, and so makes no
    /// trials.
    fn choose(&mut self, items: ProxySlice<N>) {
        let is_in_doubt = self.uses_tree || self.was_slow || self.strips.has_new_plan();
        self.was_slow = false;
        self.uses_tree =
            is_in_doubt && items.len() as u64 > TESTS_PER_BOX && self.fails_trials(items);
    }

    /// Estimates the tests and the overlaps from a sample. Each level has its own, since a few
    /// giants can make most of the tests.
    #[inline(never)]
    fn fails_trials(&self, items: ProxySlice<N>) -> bool {
        let (mut tests, mut overlaps) = (0, 0);
        for (level, slots) in self.strips.inputs(items.slots).enumerate() {
            let sample = ProxySlice { slots, ..items }.sample(2 * slots.len().isqrt());
            let weight = (slots.len() / sample.len()) as u64;
            // Without a limit, a pile would make the trials cost more than the build.
            let most = 2 * (items.len() as u64 + allowance(sample.len(), 0));
            let mut found = SearchBuffer::new();
            for aabb in sample {
                let mut cursor = SearchCursor { part: level as u32, cell: 0, at: 0 };
                while self.strips.search(&aabb, &mut cursor, &mut found) == Progress::Paused {
                    overlaps += weight * found.take().len() as u64;
                }
                // Each finds itself.
                overlaps = overlaps + weight * found.take().len() as u64 - weight;
                if found.tests > most {
                    break;
                }
            }
            tests += weight * found.tests;
        }
        tests > allowance(items.len(), overlaps)
    }
}

impl<const N: usize> SpatialIndex<N> for Auto<N> {
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        let bounds = self.strips.build(items, f32::INFINITY, 0.0);
        self.choose(items);
        if self.uses_tree { self.tree.build(items) } else { bounds }
    }

    fn build_and_pair(&mut self, items: ProxySlice<N>, sink: PairSink) -> (Aabb<N>, u64) {
        let bounds = self.strips.build_or_refit(items, !self.uses_tree && !self.was_slow);
        self.choose(items);
        if self.uses_tree {
            return self.tree.build_and_pair(items, sink);
        }
        let counts = self.strips.pair(items, sink);
        self.was_slow = 2 * counts.tests > allowance(items.len(), 2 * counts.overlaps as u64);
        (bounds, counts.tests)
    }

    fn search(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        match self.uses_tree {
            true => self.tree.search(query_box, cursor, found),
            false => self.strips.search(query_box, cursor, found),
        }
    }

    fn join(&self, queries: ProxySlice<N>, margin: f32, sink: PairSink) -> Option<u64> {
        (!self.uses_tree).then(|| self.strips.join(queries, margin, sink))
    }

    fn cast(&self, ray: &CullRay<N>, collector: &mut RayCollector) -> bool {
        self.uses_tree && self.tree.cast(ray, collector)
    }

    fn list_in_spatial_order(&self, _: &[u32], slots: &mut Vec<u32>) {
        self.strips.list_in_spatial_order(slots);
    }

    fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        match self.uses_tree {
            true => self.tree.outline(bounds, visit),
            false => self.strips.outline(bounds, visit),
        }
    }

    fn bytes(&self) -> usize {
        self.strips.bytes() + self.tree.bytes()
    }
}
