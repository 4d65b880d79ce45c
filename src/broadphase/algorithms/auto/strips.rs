//! The levels of strips, as one index. Its searches are those of a `SpatialIndex`.

use super::level::StripLevel;
use super::plan::Planner;
use super::sweep::JoinCounts;
use crate::broadphase::algorithms::entry::{COPY, slot_of};
use crate::broadphase::algorithms::proxy_slice::ProxySlice;
use crate::broadphase::algorithms::spatial_index::{Progress, SearchBuffer, SearchCursor};
use crate::geometry::{Aabb, ROUNDING, aabb_simd};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pair_buffer::{PairBuffer, PairSink};
use crate::support::simd::with_simd;

/// Each level passes on about a tenth of its boxes at most, and the last is a single strip.
const MAX_LEVELS: usize = 4;

/// A margin lasts for two ticks at the present speed, with a little to spare. It is not worth
/// the extra tests beyond this share of a usual box's shortest side.
const MARGIN_IN_TICKS: f32 = 2.125;
const MAX_MARGIN: f32 = 0.25;

pub(super) struct Strips<const N: usize> {
    /// Only the first `level_count` hold anything.
    levels: Vec<StripLevel<N>>,
    level_count: usize,
    planner: Planner<N>,
    /// How many pairs overlapped last time.
    overlaps: usize,
    /// How many boxes were listed, the box around them with their margin, and how much of that
    /// margin they have not used up.
    len: usize,
    bounds: Aabb<N>,
    slack: f32,
}

reusing_clone!([const N: usize] Strips<N> {
    levels, level_count, overlaps, len, bounds, slack
} scratch {
    planner
});

impl<const N: usize> Strips<N> {
    pub fn new() -> Self {
        Self {
            levels: Vec::new(),
            level_count: 0,
            planner: Planner::default(),
            overlaps: 0,
            len: 0,
            bounds: Aabb::EMPTY,
            slack: 0.0,
        }
    }

    /// Returns a box around the items.
    pub fn build(&mut self, items: ProxySlice<N>, slow_limit: f32, margin: f32) -> Aabb<N> {
        let mut bounds = Aabb::EMPTY;
        for number in 0..MAX_LEVELS {
            if number == self.levels.len() {
                self.levels.push(StripLevel::new());
            }
            let (earlier, later) = self.levels.split_at_mut(number);
            let slots = earlier.last().map_or(items.slots, |level| &level.oversize);
            let (items, is_last) = (ProxySlice { slots, ..items }, number + 1 == MAX_LEVELS);
            bounds = bounds.union(&later[0].build(
                items,
                is_last,
                (slow_limit, margin),
                &mut self.planner,
            ));
            self.level_count = number + 1;
            if later[0].oversize.is_empty() {
                break;
            }
        }
        (self.len, self.bounds, self.slack) = (items.len(), bounds, margin);
        bounds
    }

    /// [`Self::build`] for a sweep. Slow boxes are listed with a margin, and are then not sorted
    /// again until one of them may have left it.
    pub fn build_or_refit(&mut self, items: ProxySlice<N>, may_refit: bool) -> Aabb<N> {
        let (moved, slow_limit) = (items.max_displacement, self.slow_limit(items));
        // No box is new if `moved` is finite, so the same number means the same boxes.
        if !(may_refit && moved < self.slack && items.len() == self.len) {
            let margin = MARGIN_IN_TICKS * moved;
            let pays = margin < MAX_MARGIN * items.median_thickness();
            return self.build(items, slow_limit, if pays { margin } else { 0.0 });
        }
        self.slack = (self.slack - moved) * (1.0 - ROUNDING);
        for level in &mut self.levels[..self.level_count] {
            // The flags are old, so the limit must hold for every box.
            level.refit(items.boxes, slow_limit.max(moved));
        }
        self.bounds
    }

    /// A displacement since the last update that about seven boxes in eight stay within. Two such
    /// boxes that overlap by more than twice that overlapped before, and need not be reported. It
    /// is infinite where flagging the faster boxes would cost more than it saves.
    fn slow_limit(&self, items: ProxySlice<N>) -> f32 {
        let (mut shifts, mut len) = ([0.0; 32], 0);
        for (now, before) in
            items.sample(32).zip(ProxySlice { boxes: items.before, ..items }.sample(32))
        {
            (shifts[len], len) = (aabb_simd::displacement(&now, &before), len + 1);
        }
        let slow_limit =
            *shifts[..len].select_nth_unstable_by(len * 7 / 8, f32::total_cmp).1 * 1.125;
        // If the fastest box is hardly faster, none need be flagged.
        let slow_limit = if items.max_displacement <= 1.5 * slow_limit {
            items.max_displacement
        } else {
            slow_limit
        };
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
            level.join(queries, margin, queries.max_displacement, pair_buffer, &mut counts);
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
