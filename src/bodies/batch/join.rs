//! A spatial join: each body of one level looks for those that it touches in another level, or in
//! its own.
//!
//! The bodies that look, the *query bodies*, go in the order of their cells, so the cells that they
//! read stay in the cache.

use super::band::{Band, BandReader};
use super::target_buffer::TargetBuffer;
use crate::bodies::index::{AnyReader, Cursor, IndexView, Reader, Rects, RowScan, SizeLevel};
use crate::geometry::{BodyLanes, Groups};
use crate::grid::Rect;
use crate::support::bits::ones;
use crate::support::simd::{first_lanes, with_chosen_simd};
use fearless_simd::prelude::*;

/// Query bodies share a copy of their targets if there are this many, over no more columns than
/// this.
const MIN_SHARING: u32 = 3;
const MAX_SHARED_WIDTH: i32 = 256;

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
    /// Whether a query body looks only at later rows, and at later entries in its own. Where the
    /// query bodies are the targets, that finds each pair once.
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
    /// Where the first is stored.
    entry: usize,
    /// A bit for each lane that has anything to read.
    active: u64,
    rects: Rects<S>,
    are_small: bool,
    /// The cells that all of them read, if they are several and those are few.
    shared: Option<Rect>,
    /// The column and the row of each centre, among the targets' cells.
    cells: [S::i32s; 2],
}

impl<S: Simd> QueryBodies<S> {
    /// Fills the buffer with the targets of all, if that is worth it and they fit, and returns
    /// their number.
    #[inline(always)]
    fn fill(
        &self,
        simd: S,
        buffer: &mut TargetBuffer,
        reader: &impl Reader,
        forward_only: bool,
    ) -> Option<usize> {
        let (mut rect, mut len) = (self.shared?, 0);
        if forward_only {
            let first = self.active.trailing_zeros() as usize % BodyLanes::<S>::LEN;
            let (left, row) = (self.cells[0].as_slice()[first], self.cells[1].as_slice()[first]);
            let own_row = reader
                .start_after(Rect { left, bottom: row, top: row, ..rect }, self.entry + first);
            (len, rect.bottom) = (buffer.add(simd, reader, own_row, 0)?, row + 1);
        }
        buffer.add(simd, reader, Cursor::new(rect), len)
    }

    /// Each finds the same targets as in its own cells, and in the same order.
    #[inline(always)]
    fn visit_buffer<V: JoinVisitor<S>>(
        &self,
        simd: S,
        buffer: &TargetBuffer,
        len: usize,
        visitor: &mut V,
    ) {
        for (before, lane) in ones(self.active).map(|lane| lane % BodyLanes::<S>::LEN).enumerate() {
            let (position, radius) =
                (self.bodies.position(lane), self.bodies.radius.as_slice()[lane]);
            let (own, groups) = (
                self.bodies.indices.as_slice()[lane],
                Groups::from_bits(self.bodies.groups.as_slice()[lane]),
            );
            let error = self.rects.errors.as_slice()[lane];
            // Looking forward, the buffer starts with the query bodies after the first.
            let mut at = if V::LOOKS_FORWARD_ONLY { before } else { 0 };
            while at < len {
                let targets = buffer.load(simd, at);
                let touching =
                    targets.touching_disc(first_lanes(simd, len - at), position, radius, error);
                visitor.visit(own, groups, &targets, touching);
                at += BodyLanes::<S>::LEN;
            }
            visitor.finish(own, groups);
        }
    }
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
        match index.reader(self.target_level, self.target_groups, &Default::default()) {
            AnyReader::Sorted(reader) => self.run_on(simd, index, reader, visitor),
            AnyReader::Gapped(reader) => self.run_on(simd, index, reader, visitor),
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
        let recent = Default::default();
        let mut query_reader =
            BandReader::new(index, self.query_level, self.query_groups, self.band, &recent);
        let level = &index.summary.levels[self.target_level];
        let mut buffer = TargetBuffer::new();
        while let Some(queries) = &self.next_queries(simd, &mut query_reader, level) {
            if let Some(len) = queries.fill(simd, &mut buffer, &reader, V::LOOKS_FORWARD_ONLY) {
                queries.visit_buffer(simd, &buffer, len, &mut visitor);
                continue;
            }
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
                    let mut cursor = reader.start_after(own_row, queries.entry + lane);
                    while let Some((targets, wanted)) = reader.next(simd, &mut cursor) {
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
                    while let Some((targets, wanted)) = reader.next(simd, &mut cursor) {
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
            let entry = reader.last_entry::<S>();
            let (are_small, mut shared) = (rects.are_small(wanted), None);
            if are_small && active.count_ones() >= MIN_SHARING {
                shared = Some(rects.union(wanted))
                    .filter(|all| all.right - all.left <= MAX_SHARED_WIDTH);
            }
            Some(QueryBodies { bodies, entry, active, are_small, shared, rects, cells })
        })
    }
}
