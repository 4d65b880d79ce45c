//! The levels of strips, as one index.

use super::level::StripLevel;
use super::plan::Planner;
use super::sweep::JoinCounts;
use crate::broadphase::algorithms::entry::{COPY, MAX_PROXIES};
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::broadphase::algorithms::spatial_index::{
    Progress, SearchBuffer, SearchCursor, SpatialIndex,
};
use crate::geometry::{Aabb, aabb_simd};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_buffer::{PairBuffer, PairSink};
use crate::support::simd::with_simd;

/// Each level passes on about a tenth of its boxes at most, and the last is a single strip.
const MAX_LEVELS: usize = 4;

pub(crate) struct Strips<const N: usize> {
    /// Only the first `height` hold anything.
    levels: Vec<StripLevel<N>>,
    height: usize,
    planner: Planner<N>,
    /// How many pairs overlapped last time.
    overlaps: usize,
}

reusing_clone!([const N: usize] Strips<N> { levels, height, overlaps } scratch { planner });

impl<const N: usize> Strips<N> {
    pub fn new() -> Self {
        Self { levels: Vec::new(), height: 0, planner: Planner::default(), overlaps: 0 }
    }

    fn build_levels(&mut self, items: ProxySlice<N>, max_displacement: f32) -> Aabb<N> {
        let mut bounds = Aabb::EMPTY;
        for number in 0..MAX_LEVELS {
            if number == self.levels.len() {
                self.levels.push(StripLevel::new());
            }
            let (earlier, later) = self.levels.split_at_mut(number);
            let slots = earlier.last().map_or(items.slots, |level| &level.oversize);
            let (items, is_last) = (ProxySlice { slots, ..items }, number + 1 == MAX_LEVELS);
            bounds =
                bounds.union(&later[0].build(items, is_last, max_displacement, &mut self.planner));
            self.height = number + 1;
            if later[0].oversize.is_empty() {
                break;
            }
        }
        bounds
    }

    /// How far nearly every box has moved at most since the last update. Two such boxes that
    /// overlap by more than twice that overlapped before, and need not be reported. It is infinite
    /// where flagging the other boxes would cost more than it saves.
    fn max_displacement(&self, items: ProxySlice<N>) -> f32 {
        let (mut shifts, mut len) = ([0.0; 32], 0);
        for (now, before) in
            items.sample(32).zip(ProxySlice { boxes: items.before, ..items }.sample(32))
        {
            (shifts[len], len) = (aabb_simd::displacement(&now, &before), len + 1);
        }
        let max_displacement =
            *shifts[..len].select_nth_unstable_by(len * 7 / 8, f32::total_cmp).1 * 1.125;
        let pays = self.overlaps > items.len() / 4 && 5.0 * max_displacement < items.median_size();
        if pays { max_displacement } else { f32::INFINITY }
    }
}

impl<const N: usize> SpatialIndex<N> for Strips<N> {
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N> {
        self.build_levels(items, f32::INFINITY)
    }

    fn build_and_pair(&mut self, items: ProxySlice<N>, sink: PairSink) -> (Aabb<N>, u64) {
        let bounds = self.build_levels(items, self.max_displacement(items));
        let (pair_buffer, mut counts) = (&mut PairBuffer::new(sink), JoinCounts::default());
        for level in &mut self.levels[..self.height] {
            with_simd!(|simd| level.sweep(simd, pair_buffer, &mut counts));
            let larger = ProxySlice { slots: &level.oversize, ..items };
            level.join(larger, 0.0, level.max_displacement, pair_buffer, &mut counts);
        }
        self.overlaps = counts.overlaps;
        (bounds, counts.tests)
    }

    fn search(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        with_simd!(|simd| {
            for level in &self.levels[cursor.part as usize..self.height] {
                if level.search(simd, query_box, cursor, found) == Progress::Paused {
                    return Progress::Paused;
                }
                *cursor = SearchCursor { part: cursor.part + 1, cell: 0, at: 0 };
            }
            Progress::Done
        })
    }

    fn join(&self, queries: ProxySlice<N>, margin: f32, sink: PairSink) -> Option<u64> {
        let (pair_buffer, mut counts) = (&mut PairBuffer::new(sink), JoinCounts::default());
        for level in &self.levels[..self.height] {
            level.join(queries, margin, f32::INFINITY, pair_buffer, &mut counts);
        }
        Some(counts.tests)
    }

    fn list_in_spatial_order(&self, _: &[u32], slots: &mut Vec<u32>) {
        for level in &self.levels[..self.height] {
            let (indices, mut len) = (&level.sort.order[..level.listings], slots.len());
            slots.extend_from_slice(indices);
            for &index in indices {
                slots[len] = index % MAX_PROXIES;
                len += usize::from(index < COPY[1]);
            }
            slots.truncate(len);
        }
    }

    fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.levels[..self.height].iter().for_each(|level| level.outline(bounds, visit));
    }

    fn bytes(&self) -> usize {
        bytes(&self.levels)
            + self.levels.iter().map(StripLevel::bytes).sum::<usize>()
            + self.planner.bytes()
    }
}
