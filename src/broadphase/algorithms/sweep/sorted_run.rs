//! Boxes in the order of their low edges on one axis, which every kind of sweep and prune keeps.

use crate::broadphase::algorithms::entry::Entry;
use crate::broadphase::algorithms::pair_tester::PairTester;
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::broadphase::algorithms::spatial_index::{Progress, SearchBuffer};
use crate::geometry::Aabb;
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;
use crate::support::float::{greater, sort_key};
use crate::support::memory::bytes;
use crate::support::vector::per_axis;

/// The axis along which the fewest boxes overlap, going by a sample.
pub(super) fn best_axis<const N: usize>(items: ProxySlice<N>) -> usize {
    let (mut sample, mut len) = ([Aabb::<N>::EMPTY; 48], 0);
    for aabb in items.sample(sample.len()) {
        (sample[len], len) = (aabb, len + 1);
    }
    let sample = &sample[..len];
    // The variance decides where the sample is too thin to overlap. On its own, a few outliers
    // would mislead it.
    let rank: [(usize, f64); N] = per_axis(|axis| {
        let pairs = sample.iter().flat_map(|a| sample.iter().map(move |b| (a, b)));
        pairs.fold((0, 0.0), |(overlaps, spread), (a, b)| {
            let overlap = a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis];
            let apart = f64::from(a.min[axis] - b.min[axis]);
            (overlaps + usize::from(overlap), spread - apart * apart)
        })
    });
    let rank = rank.map(|(overlaps, spread)| ((overlaps - len) / 32, spread));
    (1..N).fold(0, |best, axis| if rank[axis] < rank[best] { axis } else { best })
}

/// The buffers for sorting entries.
#[derive(Default)]
pub(super) struct Sorter<const N: usize> {
    keys: Vec<u64>,
    unsorted: Vec<Entry<N>>,
}

impl<const N: usize> Sorter<N> {
    /// By the low edges along an axis. A tie keeps its order.
    pub fn sort(&mut self, entries: &mut [Entry<N>], axis: usize) {
        self.keys.clear();
        self.keys.extend(
            entries.iter().zip(0..).map(|(entry, at)| pack(sort_key(entry.aabb.min[axis]), at)),
        );
        sort_keys(&mut self.keys);
        self.unsorted.clear();
        self.unsorted.extend_from_slice(entries);
        for (entry, &key) in entries.iter_mut().zip(&self.keys) {
            *entry = self.unsorted[key as u32 as usize];
        }
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.keys) + bytes(&self.unsorted)
    }
}

/// For each entry, the furthest end of it and of all before it.
pub(super) fn max_ends<const N: usize>(
    entries: &[Entry<N>],
    axis: usize,
) -> impl Iterator<Item = f32> {
    entries.iter().scan(f32::NEG_INFINITY, move |furthest, entry| {
        *furthest = greater(*furthest, entry.aabb.max[axis]);
        Some(*furthest)
    })
}

pub(super) fn sweep<const N: usize>(
    mut entries: &[Entry<N>],
    axis: usize,
    tester: &mut PairTester,
) {
    while let Some(first) = entries.split_off_first() {
        let end = first.aabb.max[axis];
        let started = entries.iter().take_while(|other| other.aabb.min[axis] <= end);
        started.for_each(|other| tester.test(first, other));
    }
}

pub(super) fn search<const N: usize>(
    entries: &[Entry<N>],
    max_ends: &[f32],
    axis: usize,
    query_box: &Entry<N>,
    at: &mut u32,
    found: &mut SearchBuffer,
) -> Progress {
    let end = entries.partition_point(|entry| entry.aabb.min[axis] <= query_box.aabb.max[axis]);
    let start = max_ends[..end].partition_point(|&reach| reach < query_box.aabb.min[axis]);
    found.scan(query_box, &entries[start..end], at)
}
