//! Making the index that an [`Algorithm`] names.

use super::auto::Auto;
use super::brute_force::BruteForce;
use super::grid::{Numbering, UniformGrid};
use super::spatial_index::SpatialIndex;
use super::sweep::{IncrementalSweep, MultiBox, SweepAndPrune};
use super::tree::{Bvh, DynamicTree, KdTree, Quadtree};
use crate::broadphase::settings::Algorithm;

/// Makes indexes through a function pointer, which only non-generic code takes. So the algorithms
/// are compiled once, in this crate, and not again in a game's.
#[derive(Clone, Copy)]
pub(crate) struct IndexFactory<const N: usize> {
    pub algorithm: Algorithm,
    make: fn(Algorithm) -> Box<dyn SpatialIndex<N>>,
}

impl IndexFactory<2> {
    #[inline(never)]
    pub fn in_2d(algorithm: Algorithm) -> Self {
        Self { algorithm, make }
    }
}

impl IndexFactory<3> {
    #[inline(never)]
    pub fn in_3d(algorithm: Algorithm) -> Self {
        Self { algorithm, make }
    }
}

impl<const N: usize> IndexFactory<N> {
    pub fn make(self) -> BoxedIndex<N> {
        BoxedIndex { factory: self, index: (self.make)(self.algorithm) }
    }
}

/// An index of any algorithm.
pub(crate) struct BoxedIndex<const N: usize> {
    factory: IndexFactory<N>,
    pub index: Box<dyn SpatialIndex<N>>,
}

/// Both methods go through the index's `clone_from`, so its `clone` is never compiled.
impl<const N: usize> Clone for BoxedIndex<N> {
    fn clone(&self) -> Self {
        let mut copy = self.factory.make();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        if self.factory.algorithm != source.factory.algorithm {
            *self = source.factory.make();
        }
        (*self.index).clone_from_any(&*source.index);
    }
}

fn make<const N: usize>(algorithm: Algorithm) -> Box<dyn SpatialIndex<N>> {
    match algorithm {
        Algorithm::Auto => Box::new(Auto::new()),
        Algorithm::UniformGrid(size) => Box::new(UniformGrid::new(size, Numbering::dense())),
        Algorithm::SpatialHash(size) => Box::new(UniformGrid::new(size, Numbering::hashed())),
        Algorithm::Quadtree(limits) => Box::new(Quadtree::new(limits)),
        Algorithm::SweepAndPrune => Box::new(SweepAndPrune::default()),
        Algorithm::IncrementalSweep => Box::new(IncrementalSweep::new()),
        Algorithm::MultiBox(regions) => Box::new(MultiBox::new(regions)),
        Algorithm::DynamicTree(margin) => Box::new(DynamicTree::new(margin)),
        Algorithm::Bvh(limits) => Box::new(Bvh::new(limits)),
        Algorithm::KdTree(limits) => Box::new(KdTree::new(limits)),
        Algorithm::BruteForce => Box::new(BruteForce::default()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broadphase::algorithms::proxy_slice::ProxySlice;
    use crate::geometry::Aabb2;

    /// `BroadPhase` would hide a pair that is reported twice, or one too many.
    #[test]
    fn each_algorithm_reports_each_pair_once() {
        let slots: Vec<u32> = (0..900).collect();
        for algorithm in Algorithm::all() {
            let mut spatial_index = make::<2>(algorithm);
            for frame in 0..3 {
                let aabb = |&i: &u32| {
                    let centre = [i * 37 % 211 + i % 3 * frame, i * 91 % 197].map(|x| x as f32);
                    Aabb2::around(centre, [if i.is_multiple_of(50) { 60.0 } else { 4.0 }; 2])
                };
                let boxes: Vec<_> = slots.iter().map(aabb).collect();
                let items = ProxySlice {
                    slots: &slots,
                    boxes: &boxes,
                    before: &[Aabb2::EMPTY; 900],
                    max_displacement: f32::INFINITY,
                };
                let mut found = Vec::new();
                spatial_index.build_and_pair(items, &mut |firsts, seconds| {
                    let slots = firsts.iter().zip(seconds).map(|(a, b)| (a % 1024, b % 1024));
                    found.extend(slots.map(|(a, b)| (a.min(b) as usize, a.max(b) as usize)));
                });
                found.sort();
                let all = (0..900).flat_map(|a| (a + 1..900).map(move |b| (a, b)));
                let expected = all.filter(|&(a, b)| boxes[a].touches(boxes[b]));
                assert!(found.into_iter().eq(expected), "{algorithm}");
            }
        }
    }
}
