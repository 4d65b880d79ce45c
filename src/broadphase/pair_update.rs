//! Bringing the pair cache up to date.
//!
//! Most pairs persist, and sorting them all would cost more than finding them. So only those that
//! did not overlap before are sorted, and they are merged with the old ones that still do.

use super::algorithms::{ProxySlice, slot_of, widened};
use super::proxy::ProxyId;
use super::storage::{MAIN, Partition, ProxyStorage, Records, Segment};
use crate::geometry::aabb_simd;
use crate::support::arena::slot;
use crate::support::bits::pack;
use crate::support::counting_sort::{CountingSort, sort_keys};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_buffer::{PairBuffer, PairSink};
use crate::support::pair_tracker::PairTracker;
use crate::support::work;

pub(crate) struct PairCache {
    pub tracker: PairTracker<(ProxyId, ProxyId)>,
    /// The slots of pairs that may be new, the lower in the high half.
    new_keys: Vec<u64>,
    /// The same, sorted.
    sorted: Vec<u64>,
    queries: Vec<u32>,
    sort: CountingSort,
    /// The same again, as ids and each once.
    found: Vec<(ProxyId, ProxyId)>,
    pub tests: u64,
    pub indexed: usize,
}

reusing_clone!(
    [] PairCache { tracker, tests, indexed } scratch { new_keys, sorted, queries, sort, found }
);

impl PairCache {
    pub fn new() -> Self {
        Self {
            tracker: PairTracker::new(),
            new_keys: Vec::new(),
            sorted: Vec::new(),
            queries: Vec::new(),
            sort: CountingSort::default(),
            found: Vec::new(),
            tests: 0,
            indexed: 0,
        }
    }

    pub fn update<const N: usize>(&mut self, storage: &mut ProxyStorage<N>, ids: &[ProxyId]) {
        (self.tests, self.indexed) = (0, 0);
        if !storage.has_removed
            && storage.partitions.iter().all(|partition| !partition.has_changed())
        {
            return self.tracker.clear_events();
        }
        self.new_keys.clear();
        storage.records.start_update();
        self.search_within_partitions(storage);
        self.search_between_partitions(storage);
        for partition in &mut storage.partitions {
            self.indexed = self.indexed.saturating_add(partition.indexed);
            (partition.writes_at_update, partition.indexed) = (partition.writes, 0);
            partition.settled_len = partition.len;
        }
        storage.has_removed = false;
        self.merge(&mut storage.records, ids);
        work::add(self.tests as usize);
    }

    fn search_within_partitions<const N: usize>(&mut self, storage: &mut ProxyStorage<N>) {
        let ProxyStorage { records, partitions, factory, .. } = storage;
        for partition in partitions.iter_mut() {
            // Reserved even in a full pass, so that nothing is allocated when a pile comes to rest.
            partition.changed.clear();
            partition.changed.reserve(partition.len / 4);
        }
        if partitions
            .iter()
            .any(|partition| partition.has_changed() && !partition.needs_full_pass())
        {
            for slot in records.changed.iter() {
                let number = usize::from(records.locations[slot].segment_id.partition);
                if let Some(partition) = partitions.get_mut(number)
                    && !partition.needs_full_pass()
                {
                    partition.changed.push(slot as u32);
                }
            }
        }
        for partition in
            partitions.iter_mut().filter(|partition| partition.len > 0 && partition.has_changed())
        {
            let (needs_full_pass, has_pairs) =
                (partition.needs_full_pass(), partition.filter.pairs_with(&partition.filter));
            let needs_index = needs_full_pass || partition.is_fragmented();
            if needs_index {
                partition.gather(MAIN, records, *factory);
            }
            let need_no_check = needs_full_pass && partition.all_collide();
            let sink: PairSink =
                &mut |a, b| keep_new_pairs(records, [a, b], need_no_check, &mut self.new_keys);
            if needs_index {
                self.tests += partition.build_index(
                    MAIN,
                    records,
                    (needs_full_pass && has_pairs).then_some(&mut *sink),
                );
            }
            if has_pairs && !needs_full_pass {
                self.tests +=
                    join_partitions(records, &partition.changed, [partition, partition], sink);
            }
        }
    }

    /// A new pair has a member that changed. So either all of one partition query the other, or the
    /// changed of both do, whichever takes fewer searches.
    fn search_between_partitions<const N: usize>(&mut self, storage: &ProxyStorage<N>) {
        let ProxyStorage { records, partitions, .. } = storage;
        let sink: PairSink = &mut |a, b| keep_new_pairs(records, [a, b], false, &mut self.new_keys);
        let changed = |partition: &Partition<N>| {
            if partition.needs_full_pass() { partition.len } else { partition.changed.len() }
        };
        for (at, first) in partitions.iter().enumerate() {
            for second in partitions[..at]
                .iter()
                .filter(|partition| partition.filter.pairs_with(&first.filter))
            {
                let (few, many) =
                    if first.len < second.len { (first, second) } else { (second, first) };
                if few.len <= changed(few) + changed(many) {
                    self.queries.clear();
                    for segment in few.segments_in_use() {
                        match segment.spatial_index() {
                            Some(spatial_index) => spatial_index
                                .list_in_spatial_order(&segment.slots, &mut self.queries),
                            None => self.queries.extend_from_slice(&segment.slots),
                        }
                    }
                    self.tests += join_partitions(records, &self.queries, [few, many], sink);
                } else {
                    // Neither needs a full pass, or all of it would count as changed.
                    self.tests += join_partitions(records, &few.changed, [few, many], sink);
                    self.tests += join_partitions(records, &many.changed, [many, few], sink);
                }
            }
        }
    }

    fn merge<const N: usize>(&mut self, records: &mut Records<N>, ids: &[ProxyId]) {
        self.sort_new_pairs(ids);
        self.tests += self.tracker.current().len() as u64;
        // Proxies that were inserted, removed or given another filter have empty boxes here, so
        // their pairs persist only if they were found again.
        records.end_update(|boxes| {
            let persists = move |&(a, b): &(ProxyId, ProxyId)| {
                aabb_simd::overlap(&boxes[slot(a) as usize], &boxes[slot(b) as usize])
            };
            self.tracker.update(&self.found, |&(a, b)| pack(slot(a), slot(b)), persists);
        });
    }

    /// Fills `found` with the ids of the new pairs, sorted and each once.
    fn sort_new_pairs(&mut self, ids: &[ProxyId]) {
        let Self { new_keys, sorted, sort, found, .. } = self;
        // Buckets of about one pair each leave next to nothing for comparisons to do.
        let shift = (ids.len() / (new_keys.len() + 1) + 1).ilog2();
        sort.set_len(new_keys.len());
        sort.keys
            .iter_mut()
            .zip(&*new_keys)
            .for_each(|(bucket, key)| *bucket = (key >> 32 >> shift) as u32);
        sort.sort(ids.len() >> shift);
        sorted.clear();
        sorted.extend(sort.order[..new_keys.len()].iter().map(|&at| new_keys[at as usize]));
        let mut at = 1;
        while at < sorted.len() {
            if sorted[at] < sorted[at - 1] {
                let bucket = (sorted[at] >> 32 >> shift) as usize;
                let run = sort.run(bucket, bucket);
                at = run.end;
                sort_keys(&mut sorted[run]);
            }
            at += 1;
        }
        sorted.dedup();
        found.clear();
        found.extend(
            sorted.iter().map(|&key| (ids[(key >> 32) as usize], ids[key as u32 as usize])),
        );
    }

    pub fn bytes(&self) -> usize {
        self.tracker.bytes()
            + bytes(&self.new_keys)
            + bytes(&self.sorted)
            + self.sort.bytes()
            + bytes(&self.found)
            + bytes(&self.queries)
    }
}

/// Reports at least the overlaps between some members of one partition and all of another, or of
/// the same. Returns the tests made.
fn join_partitions<const N: usize>(
    records: &Records<N>,
    queries: &[u32],
    [own, target]: [&Partition<N>; 2],
    sink: PairSink,
) -> u64 {
    let mut tests = 0;
    // A full pass has just found out how far its members moved.
    let is_known = own.needs_full_pass() && !target.has_changed();
    for segment in target.segments_in_use() {
        // Query from the smaller side of the join.
        if 2 * segment.slots.len() < queries.len() {
            for own_segment in own.segments_in_use() {
                tests +=
                    join_segment(records, records.items(&segment.slots), own, own_segment, sink);
            }
        } else {
            let mut queries = records.items(queries);
            if is_known && segment.drift == 0.0 {
                queries.max_displacement = own.max_displacement;
            }
            tests += join_segment(records, queries, target, segment, sink);
        }
    }
    tests
}

fn join_segment<const N: usize>(
    records: &Records<N>,
    queries: ProxySlice<N>,
    partition: &Partition<N>,
    segment: &Segment<N>,
    sink: PairSink,
) -> u64 {
    let (bounds, mut tests, mut wanted) = (widened(&segment.bounds, segment.drift), 0, [0; 1024]);
    for slots in queries.slots.chunks(wanted.len()) {
        let mut len = 0;
        for &slot in slots {
            let is_near = segment.spatial_index.is_none()
                || aabb_simd::overlap(&records.boxes[slot as usize], &bounds);
            wanted[len % 1024] = slot;
            len +=
                usize::from(is_near & records.filters[slot as usize].pairs_with(&partition.filter));
        }
        let slots = &wanted[..len];
        tests += match segment.spatial_index() {
            Some(spatial_index) => {
                spatial_index.join_or_search(ProxySlice { slots, ..queries }, segment.drift, sink)
            }
            None => join_all(records, slots, &segment.slots, sink),
        };
    }
    tests
}

fn join_all<const N: usize>(
    records: &Records<N>,
    queries: &[u32],
    others: &[u32],
    sink: PairSink,
) -> u64 {
    let mut pair_buffer = PairBuffer::new(sink);
    let mut out = pair_buffer.writer();
    for other in records.items(others).entries() {
        let meeting = records.items(queries).entries().filter(|query| query.overlaps_here(&other));
        meeting.for_each(|query| out.push(query.index, other.index));
    }
    out.flush();
    (queries.len() * others.len()) as u64
}

/// Keeps the pairs that did not overlap before, and truly are pairs now. Unless they
/// `need_no_check`, a segment may have reported a proxy that has drifted or left, or whose groups
/// disagree.
#[inline(never)]
fn keep_new_pairs<const N: usize>(
    records: &Records<N>,
    [firsts, seconds]: [&[u32]; 2],
    need_no_check: bool,
    new_keys: &mut Vec<u64>,
) {
    const CHUNK: usize = 256;
    let Records { boxes, before, filters, .. } = records;
    let slot = |index: u32| slot_of(index) as usize;
    let (mut are_new, mut keys) = ([false; CHUNK], [0; CHUNK]);
    for (firsts, seconds) in firsts.chunks(CHUNK).zip(seconds.chunks(CHUNK)) {
        // The reads miss the cache, and overlap best in a loop that does nothing else.
        for ((&a, &b), is_new) in firsts.iter().zip(seconds).zip(&mut are_new) {
            *is_new = !aabb_simd::overlap(&before[slot(a)], &before[slot(b)]);
        }
        let mut len = 0;
        for ((&a, &b), &is_new) in firsts.iter().zip(seconds).zip(&are_new) {
            keys[len % CHUNK] = pack(slot(a).min(slot(b)) as u32, slot(a).max(slot(b)) as u32);
            len += usize::from(is_new);
        }
        let to_check = if need_no_check { 0 } else { std::mem::take(&mut len) };
        for at in 0..to_check {
            let (a, b) = ((keys[at] >> 32) as usize, keys[at] as u32 as usize);
            keys[len] = keys[at];
            len += usize::from(
                aabb_simd::overlap(&boxes[a], &boxes[b])
                    & filters[a].pairs_with(&filters[b])
                    & (a != b),
            );
        }
        new_keys.extend_from_slice(&keys[..len]);
    }
}
