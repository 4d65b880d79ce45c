//! Counting everyone's neighbours.

use super::band::Band;
use super::join::{Join, JoinVisitor};
use crate::bodies::index::IndexView;
use crate::geometry::{BodyLanes, Groups};
use crate::support::pair_buffer::{PairBuffer, PairSink, PairWriter};
use crate::support::simd::{count, with_simd};
use fearless_simd::prelude::*;

/// Whose neighbours are wanted, who counts as one, and how far off.
#[derive(Clone, Copy)]
pub(crate) struct NeighbourQuery {
    pub askers: Groups,
    pub neighbours: Groups,
    pub range: f32,
}

impl IndexView<'_> {
    /// Sends indices with counts. A body gets one count for each level, and they are to be added
    /// up.
    #[inline(never)]
    pub(super) fn count_neighbours(&self, query: NeighbourQuery, band: Band, sink: PairSink) {
        let NeighbourQuery { askers: query_groups, neighbours: target_groups, range } = query;
        if range < 0.0 || range.is_nan() {
            return;
        }
        let buffer = &mut PairBuffer::new(sink);
        for query_level in self.summary.levels_in_use() {
            for target_level in self.summary.levels_in_use() {
                let range = Some(range);
                let join =
                    Join { query_level, query_groups, target_level, target_groups, range, band };
                let finds_itself =
                    if query_level == target_level { target_groups } else { Groups::NONE };
                let counter = NeighbourCounter { out: buffer.writer(), count: 0, finds_itself };
                with_simd!(|simd| join.run(simd, self, counter));
            }
        }
    }
}

struct NeighbourCounter<'a, 'b> {
    out: PairWriter<'a, 'b>,
    /// Of the current query body.
    count: u32,
    /// A query body in any of these groups is among its own targets, and must not count itself.
    finds_itself: Groups,
}

impl<S: Simd> JoinVisitor<S> for NeighbourCounter<'_, '_> {
    #[inline(always)]
    fn visit(&mut self, _: u32, _: Groups, _: &BodyLanes<S>, touching: S::mask32s) {
        self.count += count::<S>(touching) as u32;
    }

    #[inline(always)]
    fn finish(&mut self, index: u32, groups: Groups) {
        let itself = u32::from(groups.intersects(self.finds_itself));
        self.out.push(index, std::mem::take(&mut self.count) - itself);
    }

    #[inline(always)]
    fn flush(&mut self) {
        self.out.flush();
    }
}
