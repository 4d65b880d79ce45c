//! The algorithms, and the parts that some of them share.

mod brute_force;
mod bvh;
mod cells;
mod dynamic_tree;
mod flat_tree;
mod hierarchy;
mod incremental_sweep;
mod kd_tree;
mod multi_box;
mod quadtree;
mod report;
mod sorted_run;
mod spatial_hash;
mod strips;
mod sweep_and_prune;
mod uniform_grid;

use super::Algorithm;
use super::finder::Finder;

/// Makes finders. It goes through a function of one dimension, so that the algorithms are compiled
/// once and in this crate.
#[derive(Clone, Copy)]
pub(super) struct Maker<const N: usize> {
    pub algorithm: Algorithm,
    make: fn(Algorithm) -> Box<dyn Finder<N>>,
}

impl Maker<2> {
    #[inline(never)]
    pub fn flat(algorithm: Algorithm) -> Self {
        Self { algorithm, make }
    }
}

impl Maker<3> {
    #[inline(never)]
    pub fn solid(algorithm: Algorithm) -> Self {
        Self { algorithm, make }
    }
}

impl<const N: usize> Maker<N> {
    pub fn make(&self) -> Box<dyn Finder<N>> {
        (self.make)(self.algorithm)
    }
}

fn make<const N: usize>(algorithm: Algorithm) -> Box<dyn Finder<N>> {
    match algorithm {
        Algorithm::Auto => Box::new(strips::Strips::new()),
        Algorithm::UniformGrid(size) => Box::new(uniform_grid::UniformGrid::new(size)),
        Algorithm::SpatialHash(size) => Box::new(spatial_hash::SpatialHash::new(size)),
        Algorithm::Quadtree(limits) => Box::new(quadtree::Quadtree::new(limits)),
        Algorithm::SweepAndPrune => Box::new(sweep_and_prune::SweepAndPrune::default()),
        Algorithm::IncrementalSweep => Box::new(incremental_sweep::IncrementalSweep::new()),
        Algorithm::MultiBox(regions) => Box::new(multi_box::MultiBox::new(regions)),
        Algorithm::DynamicTree(margin) => Box::new(dynamic_tree::DynamicTree::new(margin)),
        Algorithm::Bvh(limits) => Box::new(bvh::Bvh::new(limits)),
        Algorithm::KdTree(limits) => Box::new(kd_tree::KdTree::new(limits)),
        Algorithm::BruteForce => Box::new(brute_force::BruteForce::default()),
    }
}

/// For an algorithm that keeps its work between builds: moves what it `holds` for each slot that is
/// still in `slots` to the front, hands the rest to `leave`, and returns the slots that are new.
fn match_up<'a, T>(
    holds: &mut Vec<T>,
    mut slots: &'a [u32],
    slot_of: impl Fn(&T) -> u32,
    mut leave: impl FnMut(usize, &T),
) -> &'a [u32] {
    let mut place = 0;
    holds.retain(|held| {
        let stays = slots.first() == Some(&slot_of(held));
        match stays {
            true => slots = &slots[1..],
            false => leave(place, held),
        }
        place += 1;
        stays
    });
    slots
}

#[cfg(test)]
mod tests {
    use super::super::finder::Items;
    use super::*;
    use crate::Aabb2;

    /// The front would hide a pair that is reported twice, or one too many.
    #[test]
    fn each_algorithm_reports_each_pair_once() {
        let slots: Vec<u32> = (0..900).collect();
        for algorithm in Algorithm::all() {
            let mut finder = make::<2>(algorithm);
            for frame in 0..3 {
                let aabb = |&i: &u32| {
                    let centre = [i * 37 % 211 + i % 3 * frame, i * 91 % 197].map(|x| x as f32);
                    Aabb2::around(centre, [if i.is_multiple_of(50) { 60.0 } else { 4.0 }; 2])
                };
                let boxes: Vec<_> = slots.iter().map(aabb).collect();
                let items = Items { slots: &slots, boxes: &boxes, before: &[Aabb2::EMPTY; 900] };
                let mut found = Vec::new();
                finder.build_and_pair(items, &mut |firsts, seconds| {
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
