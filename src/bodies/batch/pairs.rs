//! Every touching pair.

use super::band::Band;
use super::join::{Join, JoinVisitor};
use crate::bodies::index::IndexView;
use crate::geometry::{BodyLanes, Groups};
use crate::support::pair_buffer::{PairBuffer, PairSink, PairWriter};
use crate::support::simd::{compress, count, with_simd};
use fearless_simd::prelude::*;

impl IndexView<'_> {
    /// Sends the indices of each pair, in the order that `for_each_pair` promises.
    #[inline(never)]
    pub(super) fn pairs(&self, first: Groups, second: Groups, sink: PairSink) {
        let lists = &self.summary.group_lists;
        let (first, second) = (first & lists.present(), second & lists.present());
        // Query from the smaller side of the join.
        let queries_are_first = lists.count(first) <= lists.count(second);
        let (query_groups, target_groups) =
            if queries_are_first { (first, second) } else { (second, first) };
        let buffer = &mut PairBuffer::new(sink);
        for query_level in self.summary.levels_in_use() {
            for target_level in self.summary.levels_in_use() {
                let (range, band) = (None, Band::WHOLE);
                let join =
                    Join { query_level, query_groups, target_level, target_groups, range, band };
                if first == second && query_level == target_level {
                    with_simd!(|simd| join.run(simd, self, PairsWithin(buffer.writer())));
                // With the same groups on both sides, joining two levels once finds all their
                // pairs.
                } else if first != second || target_level < query_level {
                    let out = buffer.writer();
                    let visitor =
                        PairsBetween { out, query_groups, target_groups, queries_are_first };
                    with_simd!(|simd| join.run(simd, self, visitor));
                }
            }
        }
    }
}

/// For a join of some bodies with themselves.
struct PairsWithin<'a, 'b>(PairWriter<'a, 'b>);

impl<S: Simd> JoinVisitor<S> for PairsWithin<'_, '_> {
    const LOOKS_FORWARD_ONLY: bool = true;

    #[inline(always)]
    fn visit(&mut self, index: u32, _: Groups, targets: &BodyLanes<S>, touching: S::mask32s) {
        let others = compress::<S>(targets.indices, touching);
        self.0.push_lanes::<S>(others.min(index), others.max(index), count::<S>(touching));
    }

    #[inline(always)]
    fn flush(&mut self) {
        self.0.flush();
    }
}

/// For a join whose two sides differ in their level or their groups.
struct PairsBetween<'a, 'b> {
    out: PairWriter<'a, 'b>,
    query_groups: Groups,
    target_groups: Groups,
    queries_are_first: bool,
}

impl<S: Simd> JoinVisitor<S> for PairsBetween<'_, '_> {
    #[inline(always)]
    fn visit(
        &mut self,
        index: u32,
        groups: Groups,
        targets: &BodyLanes<S>,
        mut touching: S::mask32s,
    ) {
        let own = S::u32s::splat(targets.indices.token(), index);
        let (mut first, mut second) =
            if self.queries_are_first { (own, targets.indices) } else { (targets.indices, own) };
        if self.query_groups == self.target_groups {
            (first, second) = (first.min(second), first.max(second));
        } else if groups.intersects(self.target_groups) {
            // A pair that fits both ways is found from both ends: keep the one with the lower
            // first.
            touching &= first.simd_lt(second) | !targets.in_groups(self.query_groups.bits());
        }
        self.out.push_lanes::<S>(
            compress::<S>(first, touching),
            compress::<S>(second, touching),
            count::<S>(touching),
        );
    }

    #[inline(always)]
    fn flush(&mut self) {
        self.out.flush();
    }
}
