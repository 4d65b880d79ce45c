//! A bounding volume hierarchy that halves its boxes at every node. It goes by their order and not
//! by distances, so no spread or shape of boxes unbalances it.

use super::flat_tree::FlatTree;
use super::hierarchy::{Hierarchy, hierarchy_methods};
use crate::broadphase::algorithms::cull_ray::CullRay;
use crate::broadphase::algorithms::entry::Entry;
use crate::broadphase::algorithms::pair_tester::PairTester;
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::broadphase::algorithms::spatial_index::{
    Progress, RayCollector, SearchBuffer, SearchCursor, SpatialIndex,
};
use crate::geometry::Aabb;
use crate::support::memory::reusing_clone;
use crate::support::pair_buffer::PairSink;
use std::ops::Range;

const LEAF_BOXES: usize = 8;

/// About this many of a node's boxes choose its axis.
const SAMPLE: usize = 32;

#[derive(Default)]
pub(crate) struct MedianTree<const N: usize> {
    tree: FlatTree<N>,
}

reusing_clone!([const N: usize] MedianTree<N> { tree });

fn grow<const N: usize>(tree: &mut FlatTree<N>, range: Range<usize>) {
    if range.len() <= LEAF_BOXES {
        return tree.leaf(range);
    }
    let entries = &mut tree.entries[range.clone()];
    let middle = range.start + Entry::split_at_median(entries, roomiest_axis(entries));
    tree.branch(|tree| {
        grow(tree, range.start..middle);
        grow(tree, middle..range.end);
    });
}

/// The axis along which the most boxes would fit side by side. Long boxes are then parted across
/// their length, where a cut along it would leave the halves overlapping.
fn roomiest_axis<const N: usize>(entries: &[Entry<N>]) -> usize {
    let (mut centres, mut sizes) = (Aabb::EMPTY, [0.0; N]);
    for Entry { aabb, .. } in entries.iter().step_by(entries.len().div_ceil(SAMPLE)) {
        centres = centres.union(&Aabb::point(aabb.centre()));
        sizes.iter_mut().zip(aabb.size()).for_each(|(sum, side)| *sum += side);
    }
    // Points have no size, and go by their spread alone.
    let least = centres.longest_side() * 1e-6 + f32::MIN_POSITIVE;
    let room = |axis: usize| centres.size()[axis] / (sizes[axis] + least);
    (1..N).fold(0, |best, axis| if room(axis) > room(best) { axis } else { best })
}

impl<const N: usize> SpatialIndex<N> for MedianTree<N> {
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        let bounds = self.tree.restart(items);
        grow(&mut self.tree, 0..items.len());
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
