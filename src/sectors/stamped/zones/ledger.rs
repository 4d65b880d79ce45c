//! The visits of the last update by rank, and comparing them with those of the next.

use super::bins::Bins;
use super::marks::Marks;
use super::meeting::Meetings;
use super::stored_zone::ZoneStore;
use super::zone::ZoneId;
use crate::support::arena::slot;
use crate::support::counting_sort::sort_keys;
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_tracker::PairTracker;
use crate::support::work;
use std::ops::Range;

/// It says what the list of those inside says, in a form that needs no search for an id.
pub(super) struct Ledger<B> {
    /// By rank. The rank after the last is that of the bodies that have gone.
    ids: Vec<B>,
    visits: RankedVisits,
    /// By old rank.
    new_ranks: Vec<u32>,
    comparison: Comparison,
}

reusing_clone!([B: Clone] Ledger<B> { ids, visits } scratch { new_ranks, comparison });

#[derive(Default)]
struct RankedVisits {
    /// Each zone that has a visitor, and where its visits end.
    zones: Vec<(ZoneId, usize)>,
    ranks: Vec<u32>,
}

reusing_clone!([] RankedVisits { zones, ranks });

impl<B: Copy + Ord> Ledger<B> {
    pub fn new(inside: &[(ZoneId, B)]) -> Self {
        let mut ids: Vec<B> = inside.iter().map(|&(_, id)| id).collect();
        ids.sort_unstable();
        ids.dedup();
        let mut visits = RankedVisits::default();
        for visitors in inside.chunk_by(|a, b| a.0 == b.0) {
            let rank = |&(_, id): &(ZoneId, B)| ids.partition_point(|&other| other < id) as u32;
            visits.ranks.extend(visitors.iter().map(rank));
            visits.zones.push((visitors[0].0, visits.ranks.len()));
        }
        Self { ids, visits, new_ranks: Vec::new(), comparison: Comparison::default() }
    }

    /// Gives the visits the ranks that their bodies have among these ids, which are sorted.
    pub fn rank_by(&mut self, ids: &[B]) {
        if self.ids == ids {
            return;
        }
        let (gone, mut rank) = (ids.len() as u32, 0);
        self.new_ranks.clear();
        self.new_ranks.extend(self.ids.iter().map(|old| {
            while ids.get(rank).is_some_and(|id| id < old) {
                rank += 1;
            }
            if ids.get(rank) == Some(old) { rank as u32 } else { gone }
        }));
        self.new_ranks.push(gone);
        let new_ranks = &self.new_ranks[..];
        self.visits.ranks.iter_mut().for_each(|rank| *rank = new_ranks[*rank as usize]);
        self.ids.clear();
        self.ids.extend_from_slice(ids);
    }

    /// Makes its visits and those of `tracker` the ones that the bins and the meetings have.
    pub fn update<T>(
        &mut self,
        zones: &ZoneStore<T>,
        (bins, meetings): (&Bins, &mut Meetings),
        tracker: &mut PairTracker<(ZoneId, B)>,
    ) {
        let Self { ids, visits, comparison, .. } = self;
        comparison.reset(ids.len());
        let (mut old_zones, mut old_start) = (&visits.zones[..], 0);
        let mut scanning = zones.items.iter().take_while(|_| bins.has_cells()).peekable();
        // In the order of ids, each zone that has had a visitor or may have one.
        while let Some(id) = [
            old_zones.first().map(|&(id, _)| id),
            scanning.peek().map(|&(id, _)| id),
            meetings.next_slot().map(|slot| zones.items.by_slot()[slot as usize]),
        ]
        .into_iter()
        .flatten()
        .min()
        {
            let mut old = old_start..old_start;
            if let [(old_id, end), rest @ ..] = old_zones
                && *old_id == id
            {
                (old.end, old_start, old_zones) = (*end, *end, rest);
            }
            comparison.start_zone(&visits.ranks[old.clone()], bins);
            if let Some((_, (zone, _))) = scanning.next_if(|&(next, _)| next == id) {
                bins.scan(zone, &mut comparison.marks);
            }
            // A zone that has been removed may share its slot with a new one.
            while zones.items.contains(id)
                && let Some((rank, nearness)) = meetings.take(slot(id))
            {
                comparison.marks.note(bins.places()[rank as usize], nearness);
            }
            comparison.finish_zone(id, (&visits.ranks, old), bins);
        }

        let arrivals = comparison.arrivals.iter();
        let arrivals = arrivals.map(|new| (new.before, (new.zone, ids[new.rank as usize])));
        tracker.splice(arrivals, &comparison.departures);
        std::mem::swap(visits, &mut comparison.visits);
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.ids) + self.visits.bytes() + bytes(&self.new_ranks) + self.comparison.bytes()
    }
}

impl RankedVisits {
    #[inline]
    fn bytes(&self) -> usize {
        bytes(&self.zones) + bytes(&self.ranks)
    }
}

/// A visit that has begun.
struct Arrival {
    zone: ZoneId,
    rank: u32,
    /// The index of the old visit that it belongs before.
    before: usize,
}

/// The new visits and the changes, as they are found zone by zone.
#[derive(Default)]
struct Comparison {
    visits: RankedVisits,
    arrivals: Vec<Arrival>,
    /// The indices of the old visits that have ended.
    departures: Vec<usize>,
    marks: Marks,
    /// Of the zone in hand: the places of its old visitors, and the ranks of its new ones.
    old_places: Vec<u32>,
    entered: Vec<u64>,
}

impl Comparison {
    #[inline]
    fn reset(&mut self, bodies: usize) {
        self.visits.zones.clear();
        self.visits.ranks.clear();
        self.arrivals.clear();
        self.departures.clear();
        self.marks.reset(bodies);
    }

    #[inline]
    fn start_zone(&mut self, old_ranks: &[u32], bins: &Bins) {
        work::add(1 + old_ranks.len());
        let places = bins.places();
        self.old_places.clear();
        self.old_places.extend(old_ranks.iter().map(|&rank| places[rank as usize]));
        self.marks.start_zone(&self.old_places);
    }

    /// Merges those who have entered with those who stay. `old` is the zone's part of `old_ranks`.
    #[inline]
    fn finish_zone(&mut self, zone: ZoneId, (old_ranks, old): (&[u32], Range<usize>), bins: &Bins) {
        let Self { visits, arrivals, departures, marks, old_places, entered } = self;
        entered.clear();
        entered.extend(marks.entered.iter().map(|&place| u64::from(bins.rank_at(place))));
        sort_keys(entered);
        let (len_before, mut at) = (visits.ranks.len(), old.start);
        for next in entered.iter().map(|&rank| Some(rank as u32)).chain([None]) {
            let limit = next.unwrap_or(u32::MAX);
            loop {
                let (ranks, places) = (&old_ranks[at..old.end], &old_places[at - old.start..]);
                let stays =
                    |&(&rank, &place): &(&u32, &u32)| rank < limit && marks.is_inside(place);
                let run = ranks.iter().zip(places).take_while(stays).count();
                visits.ranks.extend_from_slice(&ranks[..run]);
                at += run;
                if places.get(run).is_none_or(|&place| marks.is_inside(place)) {
                    break;
                }
                departures.push(at);
                at += 1;
            }
            if let Some(rank) = next {
                visits.ranks.push(rank);
                arrivals.push(Arrival { zone, rank, before: at });
            }
        }
        if visits.ranks.len() > len_before {
            visits.zones.push((zone, visits.ranks.len()));
        }
    }

    #[inline]
    fn bytes(&self) -> usize {
        let zone = self.marks.bytes() + bytes(&self.old_places) + bytes(&self.entered);
        self.visits.bytes() + bytes(&self.arrivals) + bytes(&self.departures) + zone
    }
}
