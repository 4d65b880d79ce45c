//! Boxes in the order of their low edges on one axis, which every kind of sweep and prune keeps.

use super::report::Report;
use crate::broadphase::finder::{Entry, Found, Items, Progress};
use crate::support::order::greater;
use std::array::from_fn;

/// The axis along which the fewest boxes overlap, judged by a sample.
pub(super) fn best_axis<const N: usize>(items: Items<N>) -> usize {
    let (mut sample, mut len) = ([crate::Aabb::<N>::EMPTY; 48], 0);
    for aabb in items.sample(sample.len()) {
        (sample[len], len) = (aabb, len + 1);
    }
    let sample = &sample[..len];
    // The variance decides where the sample is too thin to overlap. Alone, a few outliers fool it.
    let rank: [(usize, f64); N] = from_fn(|axis| {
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

pub(super) fn sort<const N: usize>(entries: &mut [Entry<N>], axis: usize) {
    entries.sort_unstable_by(|a, b| {
        a.aabb.min[axis].total_cmp(&b.aabb.min[axis]).then(a.tag.cmp(&b.tag))
    });
}

/// For each entry, the furthest that it or an earlier one reaches.
pub(super) fn reaches<const N: usize>(
    entries: &[Entry<N>],
    axis: usize,
) -> impl Iterator<Item = f32> {
    entries.iter().scan(f32::NEG_INFINITY, move |furthest, entry| {
        *furthest = greater(*furthest, entry.aabb.max[axis]);
        Some(*furthest)
    })
}

pub(super) fn sweep<const N: usize>(mut entries: &[Entry<N>], axis: usize, report: &mut Report) {
    while let Some(first) = entries.split_off_first() {
        let end = first.aabb.max[axis];
        let started = entries.iter().take_while(|other| other.aabb.min[axis] <= end);
        started.for_each(|other| report.test(first, other));
    }
}

pub(super) fn search<const N: usize>(
    entries: &[Entry<N>],
    reaches: &[f32],
    axis: usize,
    probe: &Entry<N>,
    at: &mut u32,
    found: &mut Found,
) -> Progress {
    let end = entries.partition_point(|entry| entry.aabb.min[axis] <= probe.aabb.max[axis]);
    let start = reaches[..end].partition_point(|&reach| reach < probe.aabb.min[axis]);
    found.scan(probe, &entries[start..end], at)
}
