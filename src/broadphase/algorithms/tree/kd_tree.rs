//! A kd-tree of boxes. Each node halves its boxes along one axis, and keeps two planes: where the
//! low half ends, and where the high half starts. A box across the middle moves a plane, so no box
//! is listed twice. This is also known as a bounding interval hierarchy.

use crate::broadphase::algorithms::cull_ray::{CullRay, Span};
use crate::broadphase::algorithms::entry::Entry;
use crate::broadphase::algorithms::pair_tester::PairTester;
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::broadphase::algorithms::spatial_index::{
    Progress, RayCollector, SearchBuffer, SearchCursor, SpatialIndex,
};
use crate::broadphase::settings::TreeLimits;
use crate::geometry::Aabb;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_buffer::PairSink;

pub(crate) struct KdTree<const N: usize> {
    limits: TreeLimits,
    /// The children of `n` are `2n + 1` and `2n + 2`.
    splits: Vec<Split>,
    entries: Vec<Entry<N>>,
}

reusing_clone!([const N: usize] KdTree<N> { limits, splits, entries });

#[derive(Clone, Copy, Default)]
struct Split {
    axis: u8,
    low_ends: f32,
    high_starts: f32,
}

#[derive(Clone, Copy)]
struct Node {
    number: usize,
    start: usize,
    end: usize,
}

impl Node {
    #[inline(always)]
    fn halves(self) -> [Self; 2] {
        let (middle, first) = (self.start.midpoint(self.end), 2 * self.number + 1);
        [
            Self { number: first, end: middle, ..self },
            Self { number: first + 1, start: middle, ..self },
        ]
    }
}

impl<const N: usize> KdTree<N> {
    pub fn new(limits: TreeLimits) -> Self {
        Self { limits, splits: Vec::new(), entries: Vec::new() }
    }

    fn root(&self) -> Node {
        Node { number: 0, start: 0, end: self.entries.len() }
    }

    #[inline(always)]
    fn is_branch(&self, node: Node) -> bool {
        self.limits.splits(node.end - node.start, (node.number + 1).ilog2())
    }

    /// Returns the box around the node.
    fn grow(&mut self, node: Node) -> Aabb<N> {
        if !self.is_branch(node) {
            return Entry::bounds(&self.entries[node.start..node.end]);
        }
        let entries = &mut self.entries[node.start..node.end];
        let (axis, ..) = Entry::widest_spread(entries);
        Entry::split_at_median(entries, axis);
        let [low, high] = node.halves().map(|half| self.grow(half));
        self.splits.resize(self.splits.len().max(node.number + 1), Split::default());
        self.splits[node.number] =
            Split { axis: axis as u8, low_ends: low.max[axis], high_starts: high.min[axis] };
        low.union(&high)
    }

    /// Visits the leaves' entries from `from` on that may overlap `query_box`, in order, with the
    /// index of the first.
    fn descend(
        &self,
        node: Node,
        query_box: &Aabb<N>,
        from: usize,
        visit: &mut impl FnMut(usize, &[Entry<N>]) -> Progress,
    ) -> Progress {
        if node.end <= from {
            return Progress::Done;
        }
        if !self.is_branch(node) {
            let start = node.start.max(from);
            return visit(start, &self.entries[start..node.end]);
        }
        let (Split { axis, low_ends, high_starts }, [low, high]) =
            (self.splits[node.number], node.halves());
        let axis = usize::from(axis);
        if query_box.min[axis] <= low_ends
            && self.descend(low, query_box, from, visit) == Progress::Paused
        {
            return Progress::Paused;
        }
        if query_box.max[axis] >= high_starts {
            self.descend(high, query_box, from, visit)
        } else {
            Progress::Done
        }
    }

    fn cast_below(
        &self,
        node: Node,
        (from, to): Span,
        cull_ray: &CullRay<N>,
        collector: &mut RayCollector,
    ) {
        if from > to || from > CullRay::<N>::up_to(collector.limit).1 {
            return;
        }
        if !self.is_branch(node) {
            return collector.add_each(cull_ray, &self.entries[node.start..node.end]);
        }
        let (Split { axis, low_ends, high_starts }, [low, high]) =
            (self.splits[node.number], node.halves());
        let low = (low, cull_ray.clip((from, to), axis.into(), f32::NEG_INFINITY, low_ends));
        let high = (high, cull_ray.clip((from, to), axis.into(), high_starts, f32::INFINITY));
        for (half, span) in if low.1 <= high.1 { [low, high] } else { [high, low] } {
            self.cast_below(half, span, cull_ray, collector);
        }
    }

    fn outline_below(&self, node: Node, cell: Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        if !self.is_branch(node) {
            return visit(cell);
        }
        let (Split { axis, low_ends, high_starts }, [low, high]) =
            (self.splits[node.number], node.halves());
        let (mut low_cell, mut high_cell) = (cell, cell);
        (low_cell.max[usize::from(axis)], high_cell.min[usize::from(axis)]) =
            (low_ends, high_starts);
        self.outline_below(low, low_cell, visit);
        self.outline_below(high, high_cell, visit);
    }
}

impl<const N: usize> SpatialIndex<N> for KdTree<N> {
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        items.copy_to(&mut self.entries);
        self.splits.clear();
        self.grow(self.root())
    }

    fn build_and_pair(&mut self, items: ProxySlice<N>, sink: PairSink) -> (Aabb<N>, u64) {
        let bounds = self.build(items);
        let tests = PairTester::run(sink, |tester| {
            for (index, entry) in self.entries.iter().enumerate() {
                let _ = self.descend(self.root(), &entry.aabb, index + 1, &mut |_, later| {
                    tester.one_against(entry, later);
                    Progress::Done
                });
            }
        });
        (bounds, tests)
    }

    fn search(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        self.descend(self.root(), query_box, cursor.at as usize, &mut |start, entries| {
            let mut done = 0;
            let progress = found.scan(&Entry::query(query_box), entries, &mut done);
            cursor.at = start as u32 + done;
            progress
        })
    }

    fn cast(&self, cull_ray: &CullRay<N>, collector: &mut RayCollector) -> bool {
        self.cast_below(self.root(), CullRay::<N>::up_to(collector.limit), cull_ray, collector);
        true
    }

    fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.outline_below(self.root(), *bounds, visit);
    }

    fn bytes(&self) -> usize {
        bytes(&self.splits) + bytes(&self.entries)
    }
}
