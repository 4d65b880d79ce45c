//! The bodies that touch a shape, as an iterator that pops from a buffer which a kernel refills.

use super::ids::IdMap;
use crate::geometry::{Groups, RoundedBox, Shape, rounding_margin};
use crate::sectors::bodies::index::{AnyReader, Cursor, IndexView, Reader, RowScan, Scratch};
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
    pub fn new(index: IndexView<'a>, ids: I, shape: Shape, groups: Groups) -> Self {
        let (shape, state) = (shape.into(), ScanState::Start);
        let scan = OverlapScan {
            index,
            shape,
            groups,
            excluded: u32::MAX,
            state,
            scratch: None,
            found: [0; _],
        };
        Self { ids, scan, next: 0, len: 0 }
    }

    #[inline(always)]
    pub fn without(mut self, index: u32) -> Self {
        self.scan.excluded = index;
        self
    }

    /// Folds over the indices that are left, a buffer at a time.
    #[inline(always)]
    pub fn fold_chunks<B>(mut self, mut sum: B, mut add: impl FnMut(B, &[u32]) -> B) -> B {
        loop {
            sum = add(sum, &self.scan.found[self.next..self.len]);
            if matches!(self.scan.state, ScanState::Done) {
                return sum;
            }
            (self.next, self.len) = (0, self.scan.refill());
        }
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
    fn fold<B, F: FnMut(B, I::Id) -> B>(self, sum: B, mut add: F) -> B {
        let ids = self.ids;
        self.fold_chunks(sum, |sum, found| {
            found.iter().fold(sum, |sum, &index| add(sum, ids.id(index)))
        })
    }
}

/// A scan of every level's cells under a shape, which pauses when its buffer is full.
struct OverlapScan<'a> {
    index: IndexView<'a>,
    shape: RoundedBox<2>,
    groups: Groups,
    /// The index of a body to leave out.
    excluded: u32,
    state: ScanState,
    scratch: Scratch,
    found: [u32; CAPACITY],
}

#[derive(Clone, Copy)]
enum ScanState {
    Start,
    Paused { scan: LevelScan, later_levels: Ones },
    Done,
}

/// How far the scan of one level has come.
#[derive(Clone, Copy)]
struct LevelScan {
    key: usize,
    parts: RowScan,
    cursor: Cursor,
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
                ScanState::Paused { scan, later_levels } => (Some(scan), later_levels),
                ScanState::Start if !shape.is_well_formed() => return 0,
                ScanState::Start if index.are_small_groups(groups) => {
                    return self.scan_small_groups();
                }
                ScanState::Start => (None, index.summary.levels_in_use()),
                ScanState::Done => return 0,
            };
        let mut len = 0;
        loop {
            let scan = match paused.take() {
                Some(paused) => paused,
                None => {
                    let Some(key) = later_levels.next() else { return len };
                    let Some(level) = index.summary.level_with(key, groups) else { continue };
                    let mut parts = RowScan::new(level.rect(simd, shape.aabb()));
                    let Some(first) = parts.next(level, groups) else { continue };
                    LevelScan { key, parts, cursor: Cursor::new(first) }
                }
            };
            // With one loop for both, the sorted one would spill its vectors for the other's calls.
            let rest = match index.reader(scan.key, groups) {
                AnyReader::Sorted(reader) => self.scan_level(simd, reader, scan, &mut len),
                AnyReader::Listed(reader) => self.scan_level(simd, reader, scan, &mut len),
            };
            if let Some(scan) = rest {
                self.state = ScanState::Paused { scan, later_levels };
                return len;
            }
        }
    }

    /// Adds to the `len` bodies in the buffer. If that fills it, returns where to go on.
    #[inline(always)]
    fn scan_level<S: Simd>(
        &mut self,
        simd: S,
        reader: impl Reader,
        LevelScan { key, mut parts, mut cursor }: LevelScan,
        len: &mut usize,
    ) -> Option<LevelScan> {
        let (shape, level) = (self.shape, &self.index.summary.levels[key]);
        let core = [shape.core.min, shape.core.max];
        let error = rounding_margin(shape.aabb().magnitude() + level.max_radius);
        loop {
            while let Some((bodies, wanted)) = reader.next(simd, &mut cursor, &mut self.scratch) {
                let wanted = wanted & bodies.indices.simd_ne(self.excluded);
                let touching = bodies.touching(wanted, core, shape.radius, error);
                store(bodies.indices.compress(touching), &mut self.found, *len);
                *len += count::<S>(touching);
                if *len > CAPACITY - MAX_LANES {
                    return Some(LevelScan { key, parts, cursor });
                }
            }
            cursor = Cursor::new(parts.next(level, self.groups)?);
        }
    }

    /// So few bodies always fit in the buffer.
    #[inline(never)]
    fn scan_small_groups(&mut self) -> usize {
        let mut len = 0;
        self.index.for_each_in_small_groups(self.groups, |index, body| {
            self.found[len] = index;
            len += usize::from(
                index != self.excluded && self.shape.touches(&Shape::from(body).into()),
            );
        });
        len
    }
}
