//! The bodies that touch a shape, as an iterator that pops from a buffer which a kernel refills.

use super::ids::IdMap;
use crate::geometry::{Groups, RoundedBox, Shape, rounding_margin};
use crate::sectors::bodies::index::{BodyIndex, Cursor, Reader, RowScan, Scratch};
use crate::support::bits::Ones;
use crate::support::simd::{MAX_LANES, count, store, with_simd};
use fearless_simd::prelude::*;

const CAPACITY: usize = 64;

pub(super) struct Overlaps<'a, I> {
    ids: I,
    scan: OverlapScan<'a>,
    /// The part of the scan's buffer that is still to be given.
    next: usize,
    len: usize,
}

impl<'a, I> Overlaps<'a, I> {
    #[inline(always)]
    pub fn new(index: BodyIndex<'a>, ids: I, shape: Shape, groups: Groups) -> Self {
        let (shape, state) = (shape.into(), ScanState::Start);
        let scan = OverlapScan { index, shape, groups, state, scratch: None, found: [0; _] };
        Self { ids, scan, next: 0, len: 0 }
    }
}

impl<I: IdMap> Iterator for Overlaps<'_, I> {
    type Item = I::Id;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Id> {
        while self.next == self.len {
            if matches!(self.scan.state, ScanState::Done) {
                return None;
            }
            (self.next, self.len) = (0, self.scan.refill());
        }
        self.next += 1;
        Some(self.ids.id(self.scan.found[(self.next - 1) % CAPACITY]))
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, I::Id) -> B>(mut self, mut sum: B, mut add: F) -> B {
        loop {
            let found = self.scan.found[self.next..self.len].iter();
            sum = found.fold(sum, |sum, &index| add(sum, self.ids.id(index)));
            if matches!(self.scan.state, ScanState::Done) {
                return sum;
            }
            (self.next, self.len) = (0, self.scan.refill());
        }
    }
}

/// A scan of every level's cells under a shape, which pauses when its buffer is full.
struct OverlapScan<'a> {
    index: BodyIndex<'a>,
    shape: RoundedBox<2>,
    groups: Groups,
    state: ScanState,
    scratch: Scratch,
    found: [u32; CAPACITY],
}

#[derive(Clone, Copy)]
enum ScanState {
    Start,
    Paused { key: usize, parts: RowScan, cursor: Cursor, later_levels: Ones },
    Done,
}

impl OverlapScan<'_> {
    /// Fills the buffer from its start, and returns how many bodies it found.
    #[inline(never)]
    fn refill(&mut self) -> usize {
        with_simd!(|simd| self.scan_cells(simd))
    }

    #[inline(always)]
    fn scan_cells<S: Simd>(&mut self, simd: S) -> usize {
        let (index, shape, groups) = (self.index, self.shape, self.groups);
        let (mut paused, mut later_levels) =
            match std::mem::replace(&mut self.state, ScanState::Done) {
                ScanState::Paused { key, parts, cursor, later_levels } => {
                    (Some((key, parts, cursor)), later_levels)
                }
                ScanState::Start if !shape.is_well_formed() => return 0,
                ScanState::Start => (None, index.summary.levels_in_use()),
                ScanState::Done => return 0,
            };
        let mut len = 0;
        loop {
            let (key, mut parts, mut cursor) = match paused.take() {
                Some(paused) => paused,
                None => {
                    let Some(key) = later_levels.next() else { return len };
                    let Some(level) = index.summary.level_with(key, groups) else { continue };
                    let mut parts = RowScan::new(level.rect(simd, shape.aabb()));
                    let Some(first) = parts.next(level, groups) else { continue };
                    (key, parts, Cursor::new(first))
                }
            };
            let (reader, core) = (index.reader(key, groups), [shape.core.min, shape.core.max]);
            let level = &index.summary.levels[key];
            let error = rounding_margin(shape.aabb().magnitude() + level.max_radius);
            loop {
                while let Some((bodies, wanted)) = reader.next(simd, &mut cursor, &mut self.scratch)
                {
                    let touching = bodies.touching(wanted, core, shape.radius, error);
                    store(bodies.indices.compress(touching), &mut self.found, len);
                    len += count::<S>(touching);
                    if len > CAPACITY - MAX_LANES {
                        self.state = ScanState::Paused { key, parts, cursor, later_levels };
                        return len;
                    }
                }
                let Some(part) = parts.next(level, groups) else { break };
                cursor = Cursor::new(part);
            }
        }
    }
}
