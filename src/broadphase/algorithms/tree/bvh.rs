//! A bounding volume hierarchy, split from the top where the surface area heuristic says that rays
//! will have the least to do.

use super::flat_tree::FlatTree;
use super::hierarchy::{Hierarchy, hierarchy_methods, surface};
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
use std::ops::Range;

const BINS: usize = 16;

pub(crate) struct Bvh<const N: usize> {
    limits: TreeLimits,
    tree: FlatTree<N>,
}

reusing_clone!([const N: usize] Bvh<N> { limits, tree });

impl<const N: usize> Bvh<N> {
    pub fn new(limits: TreeLimits) -> Self {
        Self { limits, tree: FlatTree::default() }
    }
}

fn grow<const N: usize>(
    tree: &mut FlatTree<N>,
    limits: TreeLimits,
    range: Range<usize>,
    depth: u32,
) {
    if !limits.splits(range.len(), depth) {
        return tree.leaf(range);
    }
    let entries = &mut tree.entries[range.clone()];
    let (axis, low, length) = Entry::widest_spread(entries);
    let bin = |aabb: &Aabb<N>| {
        (((aabb.centre()[axis] - low) / length * BINS as f32) as usize).min(BINS - 1)
    };
    // A lopsided cut is allowed only while halving could still finish within the depth limit.
    let halvings = range.len().div_ceil(limits.capacity as usize).next_power_of_two().ilog2();
    let cut = (depth + halvings < limits.depth).then(|| cheapest_cut(entries, bin)).flatten();
    let middle = match cut {
        Some(cut) => tree.partition(range.clone(), |aabb| bin(aabb) < cut),
        None => range.start + Entry::split_at_median(entries, axis),
    };
    tree.branch(|tree| {
        grow(tree, limits, range.start..middle, depth + 1);
        grow(tree, limits, middle..range.end, depth + 1);
    });
}

/// The first bin of the second child. `None` if all are in one bin.
fn cheapest_cut<const N: usize>(
    entries: &[Entry<N>],
    bin: impl Fn(&Aabb<N>) -> usize,
) -> Option<usize> {
    let empty = (Aabb::EMPTY, 0);
    let join = |(a, m): (Aabb<N>, usize), (b, n): (Aabb<N>, usize)| (a.union(&b), m + n);
    let mut bins = [empty; BINS];
    for Entry { aabb, .. } in entries {
        let bin = &mut bins[bin(aabb)];
        *bin = join(*bin, (*aabb, 1));
    }
    let mut from = bins;
    (1..BINS).rev().for_each(|bin| from[bin - 1] = join(from[bin - 1], from[bin]));
    let cost = |(aabb, len): (Aabb<N>, usize)| f64::from(surface(&aabb)) * len as f64;
    let (mut below, mut best) = (empty, None);
    for cut in 1..BINS {
        below = join(below, bins[cut - 1]);
        let total = cost(below) + cost(from[cut]);
        if below.1 > 0 && from[cut].1 > 0 && best.is_none_or(|(_, least)| total < least) {
            best = Some((cut, total));
        }
    }
    best.map(|(cut, _)| cut)
}

impl<const N: usize> SpatialIndex<N> for Bvh<N> {
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        let bounds = self.tree.restart(items);
        grow(&mut self.tree, self.limits, 0..items.len(), 0);
        bounds
    }

    hierarchy_methods!(self => self.tree);

    fn outline(&self, _: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.tree.outline_below(self.tree.root(), visit);
    }

    fn bytes(&self) -> usize {
        self.tree.bytes()
    }
}
