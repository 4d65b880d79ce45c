//! The levels of strips, as one index. Its searches are those of a `SpatialIndex`.

use super::level::StripLevel;
use super::plan::Planner;
use super::sweep::JoinCounts;
use crate::broadphase::algorithms::entry::{COPY, slot_of};
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::broadphase::algorithms::spatial_index::{Progress, SearchBuffer, SearchCursor};
use crate::geometry::{Aabb, aabb_simd};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_buffer::{PairBuffer, PairSink};
use crate::support::simd::with_simd;

/// Each level passes on about a tenth of its boxes at most, and the last is a single strip.
const MAX_LEVELS: usize = 4;

pub(super) struct Strips<const N: usize> {
    /// Only the first `level_count` hold anything.
    levels: Vec<StripLevel<N>>,
    level_count: usize,
    planner: Planner<N>,
    /// How many pairs overlapped last time.
    overlaps: usize,
}

reusing_clone!([const N: usize] Strips<N> { levels, level_count, overlaps } scratch { planner });

impl<const N: usize> Strips<N> {
    pub fn new() -> Self {
        Self { levels: Vec::new(), level_count: 0, planner: Planner::default(), overlaps: 0 }
    }

    /// Returns the box around the items.
    pub fn build(&mut self, items: ProxySlice<N>, slow_limit: f32) -> Aabb<N> {
        let mut bounds = Aabb::EMPTY;
        for number in 0..MAX_LEVELS {
            if number == self.levels.len() {
                self.levels.push(StripLevel::new());
            }
            let (earlier, later) = self.levels.split_at_mut(number);
            let slots = earlier.last().map_or(items.slots, |level| &level.oversize);
            let (items, is_last) = (ProxySlice { slots, ..items }, number + 1 == MAX_LEVELS);
            bounds = bounds.union(&later[0].build(items, is_last, slow_limit, &mut self.planner));
            self.level_count = number + 1;
            if later[0].oversize.is_empty() {
                break;
            }
        }
        bounds
    }

    /// A displacement since the last update that about seven boxes in eight stay within. Two such
    /// boxes that overlap by more than twice that overlapped before, and need not be reported. It
    /// is infinite where flagging the faster boxes would cost more than it saves.
    pub fn slow_limit(&self, items: ProxySlice<N>) -> f32 {
        let (mut shifts, mut len) = ([0.0; 32], 0);
        for (now, before) in
            items.sample(32).zip(ProxySlice { boxes: items.before, ..items }.sample(32))
        {
            (shifts[len], len) = (aabb_simd::displacement(&now, &before), len + 1);
        }
        let slow_limit =
            *shifts[..len].select_nth_unstable_by(len * 7 / 8, f32::total_cmp).1 * 1.125;
        let pays = self.overlaps > items.len() / 4 && 5.0 * slow_limit < items.median_size();
        if pays { slow_limit } else { f32::INFINITY }
    }

    /// Whether the last build planned any level afresh.
    pub fn has_new_plan(&self) -> bool {
        self.levels[..self.level_count].iter().any(|level| level.has_new_plan)
    }

    /// The slots that each level was given, if the first was given `all`.
    pub fn inputs<'a>(&'a self, all: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
        let passed_on = self.levels.iter().map(|level| &level.oversize[..]);
        [all].into_iter().chain(passed_on).take(self.level_count)
    }

    /// Reports the pairs among the items that it has just been built from.
    pub fn pair(&mut self, items: ProxySlice<N>, sink: PairSink) -> JoinCounts {
        let (pair_buffer, mut counts) = (&mut PairBuffer::new(sink), JoinCounts::default());
        for level in &mut self.levels[..self.level_count] {
            with_simd!(|simd| level.sweep(simd, pair_buffer, &mut counts));
            let larger = ProxySlice { slots: &level.oversize, ..items };
            level.join(larger, 0.0, level.slow_limit, pair_buffer, &mut counts);
        }
        self.overlaps = counts.overlaps;
        counts
    }

    pub fn search(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        with_simd!(|simd| {
            for level in &self.levels[cursor.part as usize..self.level_count] {
                if level.search(simd, query_box, cursor, found) == Progress::Paused {
                    return Progress::Paused;
                }
                *cursor = SearchCursor { part: cursor.part + 1, cell: 0, at: 0 };
            }
            Progress::Done
        })
    }

    pub fn join(&self, queries: ProxySlice<N>, margin: f32, sink: PairSink) -> u64 {
        let (pair_buffer, mut counts) = (&mut PairBuffer::new(sink), JoinCounts::default());
        for level in &self.levels[..self.level_count] {
            level.join(queries, margin, f32::INFINITY, pair_buffer, &mut counts);
        }
        counts.tests
    }

    pub fn list_in_spatial_order(&self, slots: &mut Vec<u32>) {
        for level in &self.levels[..self.level_count] {
            let (indices, mut len) = (&level.sort.order[..level.listing_count], slots.len());
            slots.extend_from_slice(indices);
            for &index in indices {
                slots[len] = slot_of(index);
                len += usize::from(index < COPY[1]);
            }
            slots.truncate(len);
        }
    }

    pub fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.levels[..self.level_count].iter().for_each(|level| level.outline(bounds, visit));
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.levels)
            + self.levels.iter().map(StripLevel::bytes).sum::<usize>()
            + self.planner.bytes()
    }
}
