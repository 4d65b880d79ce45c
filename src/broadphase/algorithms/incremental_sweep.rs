//! Incremental sweep and prune. The ends of the boxes stay sorted on every axis. Two boxes can only
//! begin to overlap when a low end passes a high one, so an insertion sort finds the new pairs.

use super::match_up;
use super::report::Report;
use super::sorted_run::best_axis;
use super::sweep_and_prune::SweepAndPrune;
use crate::Aabb;
use crate::broadphase::finder::{Cursor, Entry, Finder, Found, Items, Progress};
use crate::support::bytes::bytes;
use crate::support::outbox::Deliver;
use crate::support::reuse::reusing_clone;

/// With more swaps than this for each end, starting afresh is quicker.
const MOST_SWAPS: u64 = 256;

const GONE: u32 = u32::MAX;

pub(super) struct IncrementalSweep<const N: usize> {
    /// A box is named here by its place in this list.
    entries: Vec<Entry<N>>,
    ends: [Vec<End>; N],
    /// Empty, unless the last build was asked for them.
    pairs: Vec<[u32; 2]>,
    knows_pairs: bool,
    tests: u64,
    /// The best axis, for searches.
    sorted: SweepAndPrune<N>,
    new_names: Vec<u32>,
    new_ends: Vec<End>,
}

reusing_clone!(
    [const N: usize] IncrementalSweep<N> { entries, ends, pairs, knows_pairs, tests, sorted }
    scratch { new_names, new_ends }
);

#[derive(Clone, Copy)]
struct End {
    value: f32,
    name: u32,
    is_high: bool,
}

impl End {
    /// At a tie low ends come first, so that touching counts.
    #[inline(always)]
    fn rank(&self) -> (f32, bool) {
        (self.value, self.is_high)
    }

    #[inline(always)]
    fn of<const N: usize>(aabb: &Aabb<N>, axis: usize, name: u32, is_high: bool) -> Self {
        // Adding zero turns -0 into 0, so that every way of comparing agrees.
        Self { value: if is_high { aabb.max[axis] } else { aabb.min[axis] } + 0.0, name, is_high }
    }
}

impl<const N: usize> IncrementalSweep<N> {
    pub fn new() -> Self {
        Self {
            entries: Vec::new(),
            ends: [const { Vec::new() }; N],
            pairs: Vec::new(),
            knows_pairs: false,
            tests: 0,
            sorted: SweepAndPrune::default(),
            new_names: Vec::new(),
            new_ends: Vec::new(),
        }
    }

    fn update(&mut self, items: Items<N>, wants_pairs: bool) -> Aabb<N> {
        self.drop_leavers(items);
        let knew_pairs = std::mem::replace(&mut self.knows_pairs, wants_pairs);
        self.knows_pairs &= knew_pairs;
        self.tests = self.pairs.len() as u64;
        let now = |name: u32| &items.boxes[items.slots[name as usize] as usize];
        self.pairs.retain(|&[a, b]| self.knows_pairs && now(a).overlaps(now(b)));
        if !(0..N).all(|axis| self.follow(axis, items)) {
            self.ends.iter_mut().for_each(Vec::clear);
            self.entries.clear();
            self.pairs.clear();
        }
        let first_new = self.entries.len();
        let bounds = items.copy_to(&mut self.entries);
        (0..N).for_each(|axis| self.add_ends(axis, first_new));
        let axis = best_axis(items);
        let low_ends = self.ends[axis].iter().filter(|end| !end.is_high);
        let named = |end: &End| Entry { tag: end.name, ..self.entries[end.name as usize] };
        self.sorted.adopt(axis, low_ends.map(named));
        if wants_pairs {
            self.pair_newcomers(if knew_pairs { first_new } else { 0 });
        }
        self.knows_pairs = wants_pairs;
        bounds
    }

    fn drop_leavers(&mut self, items: Items<N>) {
        let Self { entries, new_names, ends, pairs, .. } = self;
        new_names.clear();
        new_names.resize(entries.len(), 0);
        match_up(entries, items.slots, |entry| entry.tag, |name, _| new_names[name] = GONE);
        if entries.len() == new_names.len() {
            return;
        }
        new_names
            .iter_mut()
            .filter(|name| **name != GONE)
            .zip(0..)
            .for_each(|(name, new)| *name = new);
        let rename = |name: &mut u32| {
            *name = new_names[*name as usize];
            *name != GONE
        };
        ends.iter_mut().for_each(|ends| ends.retain_mut(|end| rename(&mut end.name)));
        pairs.retain_mut(|[a, b]| rename(a) && rename(b));
    }

    /// Sorts an axis again for the new boxes, while `entries` holds the old. False if it gave up.
    fn follow(&mut self, axis: usize, items: Items<N>) -> bool {
        let now = |name: u32| &items.boxes[items.slots[name as usize] as usize];
        let ends = &mut self.ends[axis][..];
        let mut swaps_left = MOST_SWAPS * ends.len() as u64;
        for start in 0..ends.len() {
            let End { name, is_high, .. } = ends[start];
            let (own, mut place) = (now(name), start);
            let end = End::of(own, axis, name, is_high);
            while place > 0 && end.rank() < ends[place - 1].rank() {
                let passed = ends[place - 1];
                if self.knows_pairs && !is_high && passed.is_high {
                    self.tests += 1;
                    let [a, b] = [name, passed.name].map(|name| &self.entries[name as usize].aabb);
                    // The first axis on which they were apart reports them.
                    let overlapped = |i: usize| a.min[i] <= b.max[i] && b.min[i] <= a.max[i];
                    if own.separation(now(passed.name)) <= 0.0 && (0..axis).all(overlapped) {
                        self.pairs.push([name, passed.name]);
                    }
                }
                (ends[place], place) = (passed, place - 1);
            }
            ends[place] = end;
            let Some(left) = swaps_left.checked_sub((start - place) as u64) else { return false };
            swaps_left = left;
        }
        true
    }

    /// Merges in the ends of the boxes from `first_new` on.
    fn add_ends(&mut self, axis: usize, first_new: usize) {
        let (ends, new) = (&mut self.ends[axis], &mut self.new_ends);
        new.clear();
        for (entry, name) in self.entries.iter().zip(0..).skip(first_new) {
            new.extend([false, true].map(|is_high| End::of(&entry.aabb, axis, name, is_high)));
        }
        new.sort_unstable_by(|a, b| {
            a.value.total_cmp(&b.value).then((a.is_high, a.name).cmp(&(b.is_high, b.name)))
        });
        let mut old = ends.len();
        ends.extend_from_slice(new);
        for (earlier_new, end) in new.iter().enumerate().rev() {
            while old > 0 && end.rank() < ends[old - 1].rank() {
                (ends[old + earlier_new], old) = (ends[old - 1], old - 1);
            }
            ends[old + earlier_new] = *end;
        }
    }

    fn pair_newcomers(&mut self, first_new: usize) {
        // A search looks both ways, and back as far as the longest box, so for many a sweep is less.
        if first_new < self.entries.len() - self.entries.len() / 8 {
            self.tests += self.sorted.pairs(&mut |firsts, seconds| {
                let pairs = firsts.iter().zip(seconds).map(|(&a, &b)| [a, b]);
                self.pairs.extend(pairs.filter(|&[a, b]| a.max(b) as usize >= first_new));
            });
            return;
        }
        let mut found = Found::new();
        for (entry, name) in self.entries.iter().zip(0..).skip(first_new) {
            self.sorted.search_all(&entry.aabb, &mut found, &mut |others| {
                self.pairs.extend(
                    others.iter().filter(|&&other| other < name).map(|&other| [other, name]),
                );
            });
        }
        self.tests += found.tests;
    }
}

impl<const N: usize> Finder<N> for IncrementalSweep<N> {
    fn build(&mut self, items: Items<N>) -> Aabb<N> {
        self.update(items, false)
    }

    fn build_and_pair(&mut self, items: Items<N>, deliver: Deliver) -> (Aabb<N>, u64) {
        let bounds = self.update(items, true);
        let slot = |name: u32| self.entries[name as usize].tag;
        Report::run(deliver, |report| {
            self.pairs.iter().for_each(|&[a, b]| report.pair(slot(a), slot(b)))
        });
        (bounds, self.tests)
    }

    fn search(&self, probe: &Aabb<N>, cursor: &mut Cursor, found: &mut Found) -> Progress {
        let first = found.len;
        let progress = self.sorted.search(probe, cursor, found);
        let names = &mut found.slots[first..found.len];
        names.iter_mut().for_each(|name| *name = self.entries[*name as usize].tag);
        progress
    }

    fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.sorted.outline(bounds, visit);
    }

    fn bytes(&self) -> usize {
        let ends: usize = self.ends.iter().chain([&self.new_ends]).map(bytes).sum();
        ends + bytes(&self.entries)
            + bytes(&self.pairs)
            + bytes(&self.new_names)
            + self.sorted.bytes()
    }
}
