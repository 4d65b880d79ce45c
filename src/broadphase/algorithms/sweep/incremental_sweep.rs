//! Incremental sweep and prune. The ends of the boxes stay sorted on every axis. Two boxes can only
//! begin to overlap when a low end passes a high one, so an insertion sort finds the new pairs.

use super::sorted_run::best_axis;
use super::sweep_and_prune::SweepAndPrune;
use crate::broadphase::algorithms::entry::Entry;
use crate::broadphase::algorithms::pair_tester::PairTester;
use crate::broadphase::algorithms::proxy_slice::{ProxySlice, retain_still_listed};
use crate::broadphase::algorithms::spatial_index::{
    Progress, SearchBuffer, SearchCursor, SpatialIndex,
};
use crate::geometry::Aabb;
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;
use crate::support::float::{from_sort_key, sort_key};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_buffer::PairSink;

/// With more swaps than this for each end, starting afresh is quicker.
const MAX_SWAPS: u64 = 256;

const GONE: u32 = u32::MAX;

pub(crate) struct IncrementalSweep<const N: usize> {
    /// A box's number is its index in this list.
    entries: Vec<Entry<N>>,
    endpoints: [Vec<Endpoint>; N],
    /// Empty, unless the last build was asked for them.
    pairs: Vec<[u32; 2]>,
    knows_pairs: bool,
    tests: u64,
    /// The best axis, for searches.
    sorted: SweepAndPrune<N>,
    new_indices: Vec<u32>,
    /// As sort keys.
    new_endpoints: Vec<u64>,
}

reusing_clone!([const N: usize] IncrementalSweep<N> {
    entries, endpoints, pairs, knows_pairs, tests, sorted
} scratch {
    new_indices, new_endpoints
});

#[derive(Clone, Copy)]
struct Endpoint {
    value: f32,
    number: u32,
    is_high: bool,
}

impl Endpoint {
    /// At a tie low ends come first, so that touching counts.
    #[inline(always)]
    fn rank(&self) -> (f32, bool) {
        (self.value, self.is_high)
    }

    /// Sorts by [rank](Self::rank), and then by number.
    fn to_key(self) -> u64 {
        pack(sort_key(self.value), u32::from(self.is_high) << 31 | self.number)
    }

    fn from_key(key: u64) -> Self {
        Self {
            value: from_sort_key((key >> 32) as u32),
            number: key as u32 & !(1 << 31),
            is_high: key >> 31 & 1 == 1,
        }
    }

    #[inline(always)]
    fn of<const N: usize>(aabb: &Aabb<N>, axis: usize, number: u32, is_high: bool) -> Self {
        // Adding zero turns -0 into 0, so that every way of comparing agrees.
        Self { value: if is_high { aabb.max[axis] } else { aabb.min[axis] } + 0.0, number, is_high }
    }
}

impl<const N: usize> IncrementalSweep<N> {
    pub fn new() -> Self {
        Self {
            entries: Vec::new(),
            endpoints: [const { Vec::new() }; N],
            pairs: Vec::new(),
            knows_pairs: false,
            tests: 0,
            sorted: SweepAndPrune::default(),
            new_indices: Vec::new(),
            new_endpoints: Vec::new(),
        }
    }

    fn update(&mut self, items: ProxySlice<N>, wants_pairs: bool) -> Aabb<N> {
        self.drop_removed(items);
        let knew_pairs = std::mem::replace(&mut self.knows_pairs, wants_pairs);
        self.knows_pairs &= knew_pairs;
        self.tests = self.pairs.len() as u64;
        let now = |number: u32| &items.boxes[items.slots[number as usize] as usize];
        self.pairs.retain(|&[a, b]| self.knows_pairs && now(a).overlaps(now(b)));
        if !(0..N).all(|axis| self.insertion_sort(axis, items)) {
            self.endpoints.iter_mut().for_each(Vec::clear);
            self.entries.clear();
            self.pairs.clear();
        }
        let first_new = self.entries.len();
        let bounds = items.copy_to(&mut self.entries);
        (0..N).for_each(|axis| self.add_endpoints(axis, first_new));
        let axis = best_axis(items);
        let low_ends = self.endpoints[axis].iter().filter(|end| !end.is_high);
        let with_id =
            |end: &Endpoint| Entry { index: end.number, ..self.entries[end.number as usize] };
        self.sorted.adopt(axis, low_ends.map(with_id));
        if wants_pairs {
            self.pair_new_boxes(if knew_pairs { first_new } else { 0 });
        }
        self.knows_pairs = wants_pairs;
        bounds
    }

    fn drop_removed(&mut self, items: ProxySlice<N>) {
        let Self { entries, new_indices, endpoints, pairs, .. } = self;
        new_indices.clear();
        new_indices.resize(entries.len(), 0);
        retain_still_listed(
            entries,
            items.slots,
            |entry| entry.index,
            |number, _| new_indices[number] = GONE,
        );
        if entries.len() == new_indices.len() {
            return;
        }
        new_indices
            .iter_mut()
            .filter(|number| **number != GONE)
            .zip(0..)
            .for_each(|(number, new)| *number = new);
        let renumber = |number: &mut u32| {
            *number = new_indices[*number as usize];
            *number != GONE
        };
        endpoints
            .iter_mut()
            .for_each(|endpoints| endpoints.retain_mut(|end| renumber(&mut end.number)));
        pairs.retain_mut(|[a, b]| renumber(a) && renumber(b));
    }

    /// Sorts an axis again by the boxes' new positions, while `entries` holds the old ones, and
    /// notes the pairs that begin. False if it gave up after too many swaps.
    fn insertion_sort(&mut self, axis: usize, items: ProxySlice<N>) -> bool {
        let now = |number: u32| &items.boxes[items.slots[number as usize] as usize];
        let endpoints = &mut self.endpoints[axis][..];
        let mut swaps_left = MAX_SWAPS * endpoints.len() as u64;
        for start in 0..endpoints.len() {
            let Endpoint { number, is_high, .. } = endpoints[start];
            let (own, mut at) = (now(number), start);
            let end = Endpoint::of(own, axis, number, is_high);
            while at > 0 && end.rank() < endpoints[at - 1].rank() {
                let passed = endpoints[at - 1];
                if self.knows_pairs && !is_high && passed.is_high {
                    self.tests += 1;
                    let [a, b] =
                        [number, passed.number].map(|number| &self.entries[number as usize].aabb);
                    // The first axis on which they were apart reports them.
                    let overlapped = |i: usize| a.min[i] <= b.max[i] && b.min[i] <= a.max[i];
                    if own.separation(now(passed.number)) <= 0.0 && (0..axis).all(overlapped) {
                        self.pairs.push([number, passed.number]);
                    }
                }
                (endpoints[at], at) = (passed, at - 1);
            }
            endpoints[at] = end;
            let Some(left) = swaps_left.checked_sub((start - at) as u64) else { return false };
            swaps_left = left;
        }
        true
    }

    /// Merges in the ends of the boxes from `first_new` on.
    fn add_endpoints(&mut self, axis: usize, first_new: usize) {
        let (endpoints, new) = (&mut self.endpoints[axis], &mut self.new_endpoints);
        new.clear();
        for (entry, number) in self.entries.iter().zip(0..).skip(first_new) {
            new.push(Endpoint::of(&entry.aabb, axis, number, false).to_key());
            new.push(Endpoint::of(&entry.aabb, axis, number, true).to_key());
        }
        sort_keys(new);
        let mut old = endpoints.len();
        endpoints.resize(old + new.len(), Endpoint::from_key(0));
        for (earlier_new, end) in new.iter().map(|&key| Endpoint::from_key(key)).enumerate().rev() {
            while old > 0 && end.rank() < endpoints[old - 1].rank() {
                (endpoints[old + earlier_new], old) = (endpoints[old - 1], old - 1);
            }
            endpoints[old + earlier_new] = end;
        }
    }

    fn pair_new_boxes(&mut self, first_new: usize) {
        // A search reads back as far as the longest box, so for many new boxes one sweep is less
        // work.
        if first_new < self.entries.len() - self.entries.len() / 8 {
            self.tests += self.sorted.pairs(&mut |firsts, seconds| {
                let pairs = firsts.iter().zip(seconds).map(|(&a, &b)| [a, b]);
                self.pairs.extend(pairs.filter(|&[a, b]| a.max(b) as usize >= first_new));
            });
            return;
        }
        let mut found = SearchBuffer::new();
        for (entry, number) in self.entries.iter().zip(0..).skip(first_new) {
            (&self.sorted as &dyn SpatialIndex<N>).search_all(
                &entry.aabb,
                &mut found,
                &mut |others| {
                    self.pairs.extend(
                        others
                            .iter()
                            .filter(|&&other| other < number)
                            .map(|&other| [other, number]),
                    );
                },
            );
        }
        self.tests += found.tests;
    }
}

impl<const N: usize> SpatialIndex<N> for IncrementalSweep<N> {
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        self.update(items, false)
    }

    fn build_and_pair(&mut self, items: ProxySlice<N>, sink: PairSink) -> (Aabb<N>, u64) {
        let bounds = self.update(items, true);
        let slot = |number: u32| self.entries[number as usize].index;
        PairTester::run(sink, |tester| {
            self.pairs.iter().for_each(|&[a, b]| tester.pair(slot(a), slot(b)))
        });
        (bounds, self.tests)
    }

    fn search(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        let first = found.len;
        let progress = self.sorted.search(query_box, cursor, found);
        let numbers = &mut found.slots[first..found.len];
        numbers.iter_mut().for_each(|number| *number = self.entries[*number as usize].index);
        progress
    }

    fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.sorted.outline(bounds, visit);
    }

    fn bytes(&self) -> usize {
        let endpoints: usize = self.endpoints.iter().map(bytes).sum();
        endpoints
            + bytes(&self.entries)
            + bytes(&self.pairs)
            + bytes(&self.new_indices)
            + bytes(&self.new_endpoints)
            + self.sorted.bytes()
    }
}
