//! Walking a tree of boxes, however it was built. Every tree here has a bounded height, so the
//! recursion is shallow.

use crate::broadphase::algorithms::cull_ray::CullRay;
use crate::broadphase::algorithms::entry::Entry;
use crate::broadphase::algorithms::pair_tester::PairTester;
use crate::broadphase::algorithms::spatial_index::{
    Progress, RayCollector, SearchBuffer, SearchCursor,
};
use crate::geometry::Aabb;

/// An octree's eight, and one for the boxes that fit in none of them.
const MAX_CHILDREN: usize = 9;

pub(super) trait Hierarchy<const N: usize> {
    fn root(&self) -> u32;

    fn bounds(&self, node: u32) -> &Aabb<N>;

    /// Empty unless it is a leaf.
    fn entries(&self, node: u32) -> &[Entry<N>];

    fn children(&self, node: u32) -> impl Iterator<Item = u32> + Clone;

    /// The node that a depth-first walk comes to when it has done with all below this one.
    fn after(&self, node: u32) -> Option<u32>;

    fn pairs_within(&self, node: u32, tester: &mut PairTester) {
        tester.every_pair(self.entries(node));
        let mut children = self.children(node);
        while let Some(child) = children.next() {
            self.pairs_within(child, tester);
            children.clone().for_each(|other| self.pairs_between(child, other, tester));
        }
    }

    #[inline(always)]
    fn pairs_between(&self, a: u32, b: u32, tester: &mut PairTester) {
        if tester.overlap(self.bounds(a), self.bounds(b)) {
            self.open_larger(a, b, tester);
        }
    }

    fn open_larger(&self, a: u32, b: u32, tester: &mut PairTester) {
        let rank = |node: u32| (self.entries(node).is_empty(), self.bounds(node).longest_side());
        let (larger, other) = if rank(a) > rank(b) { (a, b) } else { (b, a) };
        self.children(larger).for_each(|child| self.pairs_between(child, other, tester));
        for entry in self.entries(larger) {
            if tester.overlap(&entry.aabb, self.bounds(other)) {
                tester.one_against(entry, self.entries(other));
            }
        }
    }

    fn walk(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        let mut next = Some(if cursor.part == 0 { self.root() } else { cursor.cell });
        while let Some(node) = next {
            found.tests += 1;
            next = None;
            if self.bounds(node).separation(query_box) <= 0.0 {
                if found.scan(&Entry::query(query_box), self.entries(node), &mut cursor.at)
                    == Progress::Paused
                {
                    (cursor.part, cursor.cell) = (1, node);
                    return Progress::Paused;
                }
                next = self.children(node).next();
            }
            next = next.or_else(|| self.after(node));
        }
        Progress::Done
    }

    fn cast_below(&self, node: u32, cull_ray: &CullRay<N>, collector: &mut RayCollector) {
        collector.add_each(cull_ray, self.entries(node));
        let (mut met, mut len) = ([(0.0, 0); MAX_CHILDREN], 0);
        for child in self.children(node) {
            if let Some((enter, _)) = cull_ray.span(self.bounds(child), collector.limit) {
                // An insertion sort, since there are so few.
                let mut at = len;
                while at > 0 && met[at - 1].0 > enter {
                    (met[at], at) = (met[at - 1], at - 1);
                }
                (met[at], len) = ((enter, child), len + 1);
            }
        }

        for &(enter, child) in &met[..len] {
            if enter <= CullRay::<N>::up_to(collector.limit).1 {
                self.cast_below(child, cull_ray, collector);
            }
        }
    }

    fn outline_below(&self, node: u32, visit: &mut dyn FnMut(Aabb<N>)) {
        visit(*self.bounds(node));
        self.children(node).for_each(|child| self.outline_below(child, visit));
    }
}

/// The methods of `SpatialIndex` that a tree has by being a [`Hierarchy`].
macro_rules! hierarchy_methods {
    ($self:ident => $tree:expr) => {
        fn build_and_pair(&mut $self, items: ProxySlice<N>, sink: PairSink) -> (Aabb<N>, u64) {
            let bounds = $self.build(items);
            (bounds, PairTester::run(sink, |tester| $tree.pairs_within($tree.root(), tester)))
        }

        fn search(
            &$self,
            query_box: &Aabb<N>,
            cursor: &mut SearchCursor,
            found: &mut SearchBuffer,
        ) -> Progress {
            $tree.walk(query_box, cursor, found)
        }

        fn cast(&$self, cull_ray: &CullRay<N>, collector: &mut RayCollector) -> bool {
            $tree.cast_below($tree.root(), cull_ray, collector);
            true
        }
    };
}

pub(super) use hierarchy_methods;

/// Half a box's surface, or its perimeter in 2D: how likely a ray is to meet it.
#[inline(always)]
pub(super) fn surface<const N: usize>(aabb: &Aabb<N>) -> f32 {
    match aabb.size()[..] {
        [x, y, z] => x * y + y * z + z * x,
        ref sides => sides.iter().sum(),
    }
}
