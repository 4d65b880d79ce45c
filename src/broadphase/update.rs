//! Bringing the pair cache up to date.
//!
//! Most pairs last, and sorting them all would cost more than finding them. So only those that did
//! not overlap before are sorted, and they are merged with the old ones that still do.

use super::ProxyId;
use super::finder::{MOST_PROXIES, widened};
use super::quads::overlap;
use super::records::Records;
use super::set::{MAIN, Set};
use super::shelf::Shelf;
use super::store::Store;
use crate::support::bytes::bytes;
use crate::support::counting_sort::CountingSort;
use crate::support::handles::{pair_key, slot};
use crate::support::outbox::{Deliver, Outbox};
use crate::support::pair_tracker::PairTracker;
use crate::support::reuse::reusing_clone;

pub(super) struct PairCache {
    pub tracker: PairTracker<(ProxyId, ProxyId)>,
    /// The slots of pairs that may be new, the lower in the high half.
    gained: Vec<u64>,
    askers: Vec<u32>,
    sort: CountingSort,
    found: Vec<(ProxyId, ProxyId)>,
    pub tests: u64,
    pub indexed: usize,
}

reusing_clone!([] PairCache { tracker, tests, indexed } scratch { gained, askers, sort, found });

impl PairCache {
    pub fn new() -> Self {
        Self {
            tracker: PairTracker::new(),
            gained: Vec::new(),
            askers: Vec::new(),
            sort: CountingSort::default(),
            found: Vec::new(),
            tests: 0,
            indexed: 0,
        }
    }

    pub fn update<const N: usize>(&mut self, store: &mut Store<N>, ids: &[ProxyId]) {
        (self.tests, self.indexed) = (0, 0);
        if !store.has_lost && store.sets.iter().all(|set| !set.has_changed()) {
            return self.tracker.rest();
        }
        self.gained.clear();
        store.records.start_update();
        self.search_within_sets(store);
        self.search_between_sets(store);
        for set in &mut store.sets {
            self.indexed = self.indexed.saturating_add(set.indexed);
            (set.writes_at_update, set.indexed) = (set.writes, 0);
        }
        store.has_lost = false;
        self.merge(&mut store.records, ids);
    }

    fn search_within_sets<const N: usize>(&mut self, store: &mut Store<N>) {
        let Store { records, sets, maker, .. } = store;
        for set in sets.iter_mut() {
            // Ready for a busy set to fall quiet, as a pile does.
            set.changed.clear();
            set.changed.reserve(set.len / 4);
        }
        if sets.iter().any(|set| set.has_changed() && !set.is_busy()) {
            for slot in records.changed.iter() {
                let set = sets.get_mut(usize::from(records.places[slot].home.set));
                set.filter(|set| !set.is_busy())
                    .into_iter()
                    .for_each(|set| set.changed.push(slot as u32));
            }
        }
        for set in sets.iter_mut().filter(|set| set.len > 0 && set.has_changed()) {
            let (is_busy, has_pairs) = (set.is_busy(), set.filter.pairs_with(&set.filter));
            let needs_index = is_busy || set.is_untidy();
            if needs_index {
                set.gather(MAIN, records, *maker);
            }
            let are_sure = is_busy && set.all_collide();
            let deliver: Deliver = &mut |a, b| sift(records, [a, b], are_sure, &mut self.gained);
            if needs_index {
                self.tests +=
                    set.index(MAIN, records, (is_busy && has_pairs).then_some(&mut *deliver));
            }
            if has_pairs && !is_busy {
                self.tests += ask(records, &set.changed, [set, set], deliver);
            }
        }
    }

    /// A new pair has a member that changed. Whichever makes the fewest searches does the asking:
    /// all of one set, or the changed of both.
    fn search_between_sets<const N: usize>(&mut self, store: &Store<N>) {
        let Store { records, sets, .. } = store;
        let deliver: Deliver = &mut |a, b| sift(records, [a, b], false, &mut self.gained);
        let changed = |set: &Set<N>| if set.is_busy() { set.len } else { set.changed.len() };
        for (place, first) in sets.iter().enumerate() {
            for second in sets[..place].iter().filter(|set| set.filter.pairs_with(&first.filter)) {
                let (few, many) =
                    if first.len < second.len { (first, second) } else { (second, first) };
                if few.len <= changed(few) + changed(many) {
                    self.askers.clear();
                    for shelf in few.shelves_in_use() {
                        match shelf.finder() {
                            Some(finder) => finder.list_by_place(&shelf.slots, &mut self.askers),
                            None => self.askers.extend_from_slice(&shelf.slots),
                        }
                    }
                    self.tests += ask(records, &self.askers, [few, many], deliver);
                } else {
                    // Neither is busy, or it would count for more than `few.len`.
                    self.tests += ask(records, &few.changed, [few, many], deliver);
                    self.tests += ask(records, &many.changed, [many, few], deliver);
                }
            }
        }
    }

    fn merge<const N: usize>(&mut self, records: &mut Records<N>, ids: &[ProxyId]) {
        self.name_gained(ids);
        self.tests += self.tracker.current().len() as u64;
        // The unsettled have empty boxes here, so their pairs last only if they were found again.
        records.end_update(|boxes| {
            let lasts = move |&(a, b): &(ProxyId, ProxyId)| {
                overlap(&boxes[slot(a) as usize], &boxes[slot(b) as usize])
            };
            self.tracker.revise(&self.found, |&(a, b)| pair_key(slot(a), slot(b)), lasts);
        });
    }

    /// Fills `found` with the ids of the gained pairs, sorted and each once.
    fn name_gained(&mut self, ids: &[ProxyId]) {
        let Self { gained, sort, found, .. } = self;
        // Buckets of about one pair each leave next to nothing for comparisons to do.
        let shift = (ids.len() / (gained.len() + 1) + 1).ilog2();
        sort.set_len(gained.len());
        sort.keys
            .iter_mut()
            .zip(&*gained)
            .for_each(|(bucket, key)| *bucket = (key >> 32 >> shift) as u32);
        sort.sort(ids.len() >> shift);
        found.clear();
        found.extend(sort.order[..gained.len()].iter().map(|&place| {
            let key = gained[place as usize];
            (ids[(key >> 32) as usize], ids[key as u32 as usize])
        }));
        let key = |&(a, b): &(ProxyId, ProxyId)| pair_key(slot(a), slot(b));
        let mut place = 1;
        while place < found.len() {
            if key(&found[place]) < key(&found[place - 1]) {
                let bucket = (slot(found[place].0) >> shift) as usize;
                let run = sort.run(bucket, bucket);
                place = run.end;
                found[run].sort_unstable_by_key(key);
            }
            place += 1;
        }
        found.dedup_by_key(|pair| key(pair));
    }

    pub fn bytes(&self) -> usize {
        self.tracker.bytes()
            + bytes(&self.gained)
            + self.sort.bytes()
            + bytes(&self.found)
            + bytes(&self.askers)
    }
}

/// Reports at least the overlaps between some members of one set and all of another, or of the same.
/// Returns the tests made.
fn ask<const N: usize>(
    records: &Records<N>,
    askers: &[u32],
    [own, asked]: [&Set<N>; 2],
    deliver: Deliver,
) -> u64 {
    let mut tests = 0;
    for shelf in asked.shelves_in_use() {
        // A few new walls ask the crowd, and not the whole crowd them.
        if 2 * shelf.slots.len() < askers.len() {
            for own_shelf in own.shelves_in_use() {
                tests += ask_shelf(records, &shelf.slots, own, own_shelf, deliver);
            }
        } else {
            tests += ask_shelf(records, askers, asked, shelf, deliver);
        }
    }
    tests
}

fn ask_shelf<const N: usize>(
    records: &Records<N>,
    askers: &[u32],
    set: &Set<N>,
    shelf: &Shelf<N>,
    deliver: Deliver,
) -> u64 {
    let (bounds, mut tests, mut wanted) = (widened(&shelf.bounds, shelf.drift), 0, [0; 1024]);
    for askers in askers.chunks(wanted.len()) {
        let mut len = 0;
        for &slot in askers {
            let is_near = shelf.finder.is_none() || overlap(&records.boxes[slot as usize], &bounds);
            wanted[len % 1024] = slot;
            len += usize::from(is_near & records.filters[slot as usize].pairs_with(&set.filter));
        }
        tests += match shelf.finder() {
            Some(finder) => finder.join(records.items(&wanted[..len]), shelf.drift, deliver),
            None => ask_each(records, &wanted[..len], &shelf.slots, deliver),
        };
    }
    tests
}

fn ask_each<const N: usize>(
    records: &Records<N>,
    askers: &[u32],
    others: &[u32],
    deliver: Deliver,
) -> u64 {
    let mut outbox = Outbox::new(deliver);
    let mut out = outbox.writer();
    for other in records.items(others).entries() {
        let meeting = records.items(askers).entries().filter(|asker| asker.meets(&other));
        meeting.for_each(|asker| out.push(asker.tag, other.tag));
    }
    out.flush();
    (askers.len() * others.len()) as u64
}

/// Keeps the pairs that did not overlap before, and truly are pairs now. Unless they `are_sure`, a
/// shelf may have reported a proxy that has drifted or left, or whose groups disagree.
#[inline(never)]
fn sift<const N: usize>(
    records: &Records<N>,
    [firsts, seconds]: [&[u32]; 2],
    are_sure: bool,
    gained: &mut Vec<u64>,
) {
    const CHUNK: usize = 256;
    let Records { boxes, before, filters, .. } = records;
    let slot = |tag: u32| (tag % MOST_PROXIES) as usize;
    let (mut are_new, mut keys) = ([false; CHUNK], [0; CHUNK]);
    for (firsts, seconds) in firsts.chunks(CHUNK).zip(seconds.chunks(CHUNK)) {
        // The reads miss the cache, and overlap best in a loop that does nothing else.
        for ((&a, &b), is_new) in firsts.iter().zip(seconds).zip(&mut are_new) {
            *is_new = !overlap(&before[slot(a)], &before[slot(b)]);
        }
        let mut len = 0;
        for ((&a, &b), &is_new) in firsts.iter().zip(seconds).zip(&are_new) {
            keys[len % CHUNK] = pair_key(slot(a).min(slot(b)) as u32, slot(a).max(slot(b)) as u32);
            len += usize::from(is_new);
        }
        for place in 0..if are_sure { 0 } else { std::mem::take(&mut len) } {
            let (a, b) = ((keys[place] >> 32) as usize, keys[place] as u32 as usize);
            keys[len] = keys[place];
            len += usize::from(
                overlap(&boxes[a], &boxes[b]) & filters[a].pairs_with(&filters[b]) & (a != b),
            );
        }
        gained.extend_from_slice(&keys[..len]);
    }
}
