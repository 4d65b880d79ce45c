//! A spatial join: each body of one level looks for those that it touches in another level, or in
//! its own.
//!
//! The bodies that look, the *query bodies*, go in the order of their cells, so the cells that they
//! read stay in the cache.

use super::band::{Band, BandReader};
use crate::geometry::{BodyLanes, Groups};
use crate::grid::Rect;
use crate::sectors::bodies::index::{
    AnyReader, Cursor, IndexView, Reader, Rects, RowScan, SizeLevel,
};
use crate::support::bits::ones;
use crate::support::simd::with_chosen_simd;
use fearless_simd::prelude::*;

#[derive(Clone, Copy)]
pub(super) struct Join {
    pub query_level: usize,
    pub query_groups: Groups,
    pub target_level: usize,
    pub target_groups: Groups,
    /// Stands in for each query body's own radius.
    pub range: Option<f32>,
    /// Which of the query bodies take part.
    pub band: Band,
}

/// Takes what a [`Join`] finds. Each method gets the query body's index and groups.
pub(super) trait JoinVisitor<S: Simd> {
    /// Whether a query body looks only at later rows, and to the right in its own. Where the query
    /// bodies are the targets, that finds each pair once.
    const LOOKS_FORWARD_ONLY: bool = false;

    /// The `touching` lanes of `targets` touch the query body.
    fn visit(&mut self, index: u32, groups: Groups, targets: &BodyLanes<S>, touching: S::mask32s);

    /// The query body has seen all its targets.
    fn finish(&mut self, _index: u32, _groups: Groups) {}

    /// The join has ended.
    fn flush(&mut self);
}

/// A vector of query bodies, with the cells that each must read.
struct QueryBodies<S: Simd> {
    bodies: BodyLanes<S>,
    /// A bit for each lane that has anything to read.
    active: u64,
    rects: Rects<S>,
    are_small: bool,
    /// The column and the row of each centre, among the targets' cells.
    cells: [S::i32s; 2],
}

impl Join {
    #[inline(always)]
    pub fn run<S: Simd, V: JoinVisitor<S>>(&self, simd: S, index: &IndexView, visitor: V) {
        if index.summary.level_with(self.query_level, self.query_groups).is_none()
            || index.summary.level_with(self.target_level, self.target_groups).is_none()
        {
            return;
        }
        // Matching on the storage for each query body would cost about 20%.
        match index.reader(self.target_level, self.target_groups) {
            AnyReader::Sorted(reader) => self.run_on(simd, index, reader, visitor),
            AnyReader::Listed(reader) => self.run_on(simd, index, reader, visitor),
        }
    }

    #[inline(always)]
    fn run_on<S: Simd, V: JoinVisitor<S>>(
        &self,
        simd: S,
        index: &IndexView,
        reader: impl Reader,
        mut visitor: V,
    ) {
        let mut query_reader =
            BandReader::new(index, self.query_level, self.query_groups, self.band);
        let level = &index.summary.levels[self.target_level];
        let (mut own_row_scratch, mut scratch) = (None, None);
        while let Some(queries) = &self.next_queries(simd, &mut query_reader, level) {
            for lane in ones(queries.active).map(|lane| lane % BodyLanes::<S>::LEN) {
                let bodies = &queries.bodies;
                let (position, radius) = (bodies.position(lane), bodies.radius.as_slice()[lane]);
                let (own, groups) = (
                    bodies.indices.as_slice()[lane],
                    Groups::from_bits(bodies.groups.as_slice()[lane]),
                );
                let (mut rect, error) =
                    (queries.rects.get(lane), queries.rects.errors.as_slice()[lane]);
                if V::LOOKS_FORWARD_ONLY {
                    let (column, row) =
                        (queries.cells[0].as_slice()[lane], queries.cells[1].as_slice()[lane]);
                    let own_row = Rect { left: column, right: rect.right, bottom: row, top: row };
                    let mut cursor = Cursor::new(own_row);
                    while let Some((targets, wanted)) =
                        reader.next(simd, &mut cursor, &mut own_row_scratch)
                    {
                        let wins_tie =
                            targets.x.simd_eq(position[0]) & targets.indices.simd_gt(own);
                        let wanted = wanted & (targets.x.simd_gt(position[0]) | wins_tie);
                        visitor.visit(
                            own,
                            groups,
                            &targets,
                            targets.touching_disc(wanted, position, radius, error),
                        );
                    }
                    rect.bottom = row + 1;
                }
                let mut parts = RowScan::sized(rect, queries.are_small);
                while let Some(part) = parts.next(level, self.target_groups) {
                    let mut cursor = Cursor::new(part);
                    while let Some((targets, wanted)) = reader.next(simd, &mut cursor, &mut scratch)
                    {
                        let touching = targets.touching_disc(wanted, position, radius, error);
                        visitor.visit(own, groups, &targets, touching);
                    }
                }
                visitor.finish(own, groups);
            }
        }
        visitor.flush();
    }

    /// Not inlined, so that every visitor shares it.
    #[inline(never)]
    fn next_queries<S: Simd>(
        &self,
        simd: S,
        reader: &mut BandReader,
        targets: &SizeLevel,
    ) -> Option<QueryBodies<S>> {
        with_chosen_simd!(simd, {
            let (mut bodies, wanted) = reader.next(simd)?;
            if let Some(range) = self.range {
                bodies.radius = S::f32s::splat(simd, range);
            }
            let rects = targets.rects(&bodies);
            let wanted = wanted & rects.may_hold_bodies;
            let mut active = wanted.to_bitmask();
            // Where two armies are far apart, one look at the tree serves the whole vector.
            if !self.target_groups.intersects(self.query_groups)
                && active != 0
                && targets.tree.next_leaf(None, &rects.union(wanted), self.target_groups).is_none()
            {
                active = 0;
            }
            let axes = targets.cells.axes();
            let cells =
                [axes.x.clamped_lanes(simd, bodies.x), axes.y.clamped_lanes(simd, bodies.y)];
            Some(QueryBodies { bodies, active, are_small: rects.are_small(wanted), rects, cells })
        })
    }
}
