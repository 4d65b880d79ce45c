//! A loose quadtree, which in 3D is an octree.
//!
//! A box goes to the quarter that holds its centre, and may straddle that quarter's edges. Only one
//! that is larger than the quarter stays behind. So no box is listed twice, and those on a dividing
//! line do not pile up at the root.

use super::flat_tree::FlatTree;
use super::hierarchy::{Hierarchy, hierarchy_methods};
use crate::broadphase::algorithms::cull_ray::CullRay;
use crate::broadphase::algorithms::entry::Entry;
use crate::broadphase::algorithms::pair_tester::PairTester;
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::broadphase::algorithms::spatial_index::{
    Progress, RayCollector, SearchBuffer, SearchCursor, SpatialIndex,
};
use crate::broadphase::settings::TreeLimits;
use crate::geometry::Aabb;
use crate::support::memory::reusing_clone;
use crate::support::pair_buffer::PairSink;
use crate::support::vector::per_axis;
use std::ops::Range;

pub(crate) struct Quadtree<const N: usize> {
    limits: TreeLimits,
    tree: FlatTree<N>,
    root: Cell<N>,
}

reusing_clone!([const N: usize] Quadtree<N> { limits, tree, root });

#[derive(Clone, Copy)]
struct Cell<const N: usize> {
    centre: [f32; N],
    half: f32,
    depth: u32,
}

impl<const N: usize> Cell<N> {
    /// A bit of `number` is set for the high side of each axis.
    fn quarter(&self, number: usize) -> Self {
        let half = self.half * 0.5;
        let centre = per_axis(|i| self.centre[i] + if number >> i & 1 == 1 { half } else { -half });
        Self { centre, half, depth: self.depth + 1 }
    }

    /// `None` for a box that stays behind.
    #[inline(always)]
    fn quarter_of(&self, aabb: &Aabb<N>) -> Option<usize> {
        let centre = aabb.centre();
        let number = (0..N).map(|i| usize::from(centre[i] >= self.centre[i]) << i).sum();
        (aabb.longest_side() <= self.half).then_some(number)
    }
}

impl<const N: usize> Quadtree<N> {
    pub fn new(limits: TreeLimits) -> Self {
        Self {
            limits,
            tree: FlatTree::default(),
            root: Cell { centre: [0.0; N], half: 0.0, depth: 0 },
        }
    }

    fn outline_cell(
        &self,
        cell: Cell<N>,
        mut entries: &[Entry<N>],
        visit: &mut dyn FnMut(Aabb<N>),
    ) {
        visit(Aabb::around(cell.centre, [cell.half; N]));
        if self.limits.splits(entries.len(), cell.depth) {
            while let Some(number) = entries.first().map(|entry| cell.quarter_of(&entry.aabb)) {
                let len = entries.partition_point(|entry| cell.quarter_of(&entry.aabb) == number);
                if let Some(number) = number {
                    self.outline_cell(cell.quarter(number), &entries[..len], visit);
                }
                entries = &entries[len..];
            }
        }
    }
}

fn grow<const N: usize>(
    tree: &mut FlatTree<N>,
    limits: TreeLimits,
    cell: Cell<N>,
    range: Range<usize>,
) {
    if !limits.splits(range.len(), cell.depth) {
        return tree.leaf(range);
    }
    let fitting = tree.partition(range.clone(), |aabb| aabb.longest_side() > cell.half);
    // Quarter `n` is `starts[n]..starts[n + 1]`. Each axis halves every part so far.
    let mut starts = [range.end; 9];
    starts[0] = fitting;
    for axis in (0..N).rev() {
        for first in (0..1 << N).step_by(2 << axis) {
            let part = starts[first]..starts[first + (2 << axis)];
            starts[first + (1 << axis)] =
                tree.partition(part, |aabb| aabb.centre()[axis] < cell.centre[axis]);
        }
    }
    let quarters = (0..1 << N).map(|n| (cell.quarter(n), starts[n]..starts[n + 1]));
    // A node with a single child would only lengthen the way down.
    if let Some((only, _)) = quarters.clone().find(|(_, part)| *part == range) {
        return grow(tree, limits, only, range);
    }
    tree.branch(|tree| {
        tree.leaf(range.start..fitting);
        quarters.for_each(|(quarter, part)| grow(tree, limits, quarter, part));
    });
}

impl<const N: usize> SpatialIndex<N> for Quadtree<N> {
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        let bounds = self.tree.restart(items);
        self.root = Cell { centre: bounds.centre(), half: bounds.longest_side() * 0.5, depth: 0 };
        grow(&mut self.tree, self.limits, self.root, 0..items.len());
        bounds
    }

    hierarchy_methods!(self => self.tree);

    fn outline(&self, _: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.outline_cell(self.root, &self.tree.entries, visit);
    }

    fn bytes(&self) -> usize {
        self.tree.bytes()
    }
}
