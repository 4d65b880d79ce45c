//! The bodies that touch a shape, as an iterator that pops from a buffer which a kernel refills.

use super::ids::IdMap;
use crate::bodies::index::{AnyReader, Cursor, IndexView, Reader, RowScan, SizeLevel};
use crate::geometry::{Aabb2, Groups, RoundedBox, Shape, rounding_margin};
use crate::grid::{Coord, Rect};
use crate::support::bits::{Ones, ones};
use crate::support::simd::{MAX_LANES, compress, count, store, with_simd};
use fearless_simd::prelude::*;

const CAPACITY: usize = 64;

/// So few bodies stay in the cache, and prefetching them only costs time.
const CACHED_BODIES: usize = 4096;

pub(super) struct Overlaps<'a, I> {
    ids: I,
    index: IndexView<'a>,
    query: Query,
    progress: Progress,
    found: [u32; CAPACITY],
    /// The part of the buffer that is still to be given.
    next: usize,
    len: usize,
}

impl<'a, I> Overlaps<'a, I> {
    #[inline(always)]
    pub fn new(index: IndexView<'a>, ids: I, shape: Shape, groups: Groups) -> Self {
        let RoundedBox { core: Aabb2 { min, max }, radius } = shape.into();
        let query = Query { min, radius, groups, max, excluded: u32::MAX };
        Self { ids, index, query, progress: Progress::START, found: [0; _], next: 0, len: 0 }
    }

    #[inline(always)]
    pub fn without(mut self, index: u32) -> Self {
        self.query.excluded = index;
        self
    }

    /// Folds over the indices that are left, a buffer at a time.
    #[inline(always)]
    pub fn fold_chunks<B>(mut self, mut sum: B, mut add: impl FnMut(B, &[u32]) -> B) -> B {
        loop {
            sum = add(sum, &self.found[self.next..self.len]);
            if !self.refill() {
                return sum;
            }
        }
    }
}

impl<I: IdMap> Iterator for Overlaps<'_, I> {
    type Item = I::Id;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Id> {
        while self.next == self.len {
            if !self.refill() {
                return None;
            }
        }
        self.next += 1;
        Some(self.ids.id(self.found[(self.next - 1) % CAPACITY]))
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, I::Id) -> B>(self, sum: B, mut add: F) -> B {
        let ids = self.ids;
        self.fold_chunks(sum, |sum, found| {
            found.iter().fold(sum, |sum, &index| add(sum, ids.id(index)))
        })
    }
}

impl<I> Overlaps<'_, I> {
    /// Returns false if there are no more.
    #[inline(always)]
    fn refill(&mut self) -> bool {
        if self.progress.phase == Phase::Done {
            return false;
        }
        (self.next, self.len) =
            (0, scan(&self.index, &self.query, &mut self.progress, &mut self.found));
        true
    }
}

/// The corners are apart, so that the kernel reads each as it was written. A load that spanned both
/// would wait for the whole of the query before.
#[derive(Clone, Copy)]
#[repr(C)]
struct Query {
    min: [f32; 2],
    radius: f32,
    groups: Groups,
    max: [f32; 2],
    /// The index of a body to leave out.
    excluded: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Start,
    Paused,
    Done,
}

/// How far a scan has come. All but the phase mean something only while it is paused.
struct Progress {
    phase: Phase,
    key: usize,
    later_levels: Ones,
    parts: RowScan,
    cursor: Cursor,
}

impl Progress {
    const START: Self = Self {
        phase: Phase::Start,
        key: 0,
        later_levels: ones(0),
        parts: RowScan::sized(Rect::of(Coord::new(0, 0)), false),
        cursor: Cursor::new(Rect::of(Coord::new(0, 0))),
    };
}

/// Scans every level's cells under the shape, and pauses when the buffer is full. Fills that from
/// its start, and returns how many bodies it found.
#[inline(never)]
fn scan(
    index: &IndexView,
    query: &Query,
    progress: &mut Progress,
    found: &mut [u32; CAPACITY],
) -> usize {
    with_simd!(|simd| query.scan_levels(simd, index, progress, found))
}

impl Query {
    #[inline(always)]
    fn shape(&self) -> RoundedBox<2> {
        RoundedBox { core: Aabb2 { min: self.min, max: self.max }, radius: self.radius }
    }

    #[inline(always)]
    fn scan_levels<S: Simd>(
        &self,
        simd: S,
        index: &IndexView,
        progress: &mut Progress,
        found: &mut [u32; CAPACITY],
    ) -> usize {
        let mut is_resuming = std::mem::replace(&mut progress.phase, Phase::Done) == Phase::Paused;
        let mut later_levels = match is_resuming {
            true => progress.later_levels,
            false if !self.shape().is_well_formed() => return 0,
            false if index.are_small_groups(self.groups) => {
                return self.scan_small_groups(index, found);
            }
            false => index.summary.levels_in_use(),
        };
        let mut len = 0;
        while let Some(key) = if is_resuming { Some(progress.key) } else { later_levels.next() } {
            let Some(level) = index.summary.level_with(key, self.groups) else { continue };
            let pass = LevelScan { query: self, level, is_resuming, progress, found };
            // With one loop for both, each would spill its vectors for the other's.
            len = match index.reader(key, self.groups, &Default::default()) {
                AnyReader::Sorted(reader) => pass.run(simd, reader, len),
                AnyReader::Gapped(reader) => pass.run(simd, reader, len),
            };
            if len > CAPACITY - MAX_LANES {
                (progress.phase, progress.key, progress.later_levels) =
                    (Phase::Paused, key, later_levels);
                break;
            }
            is_resuming = false;
        }
        len
    }

    /// So few bodies always fit in the buffer.
    #[inline(never)]
    fn scan_small_groups(&self, index: &IndexView, found: &mut [u32; CAPACITY]) -> usize {
        let (shape, mut len) = (self.shape(), 0);
        index.for_each_in_small_groups(self.groups, |index, body| {
            found[len] = index;
            len += usize::from(index != self.excluded && shape.touches(&Shape::from(body).into()));
        });
        len
    }
}

struct LevelScan<'a> {
    query: &'a Query,
    level: &'a SizeLevel,
    is_resuming: bool,
    progress: &'a mut Progress,
    found: &'a mut [u32; CAPACITY],
}

impl LevelScan<'_> {
    /// Adds to the `len` bodies in the buffer, and returns their number. If that fills it, notes
    /// where to go on.
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, reader: impl Reader, mut len: usize) -> usize {
        let (Query { min, max, radius, groups, excluded }, level) = (*self.query, self.level);
        let aabb = self.query.shape().aabb();
        let (mut parts, mut cursor) = match self.is_resuming {
            true => (self.progress.parts, self.progress.cursor),
            false => {
                let mut parts = RowScan::new(level.rect(simd, aabb));
                let Some(first) = parts.next(level, groups) else { return len };
                if level.len > CACHED_BODIES {
                    reader.prefetch(first);
                }
                (parts, Cursor::new(first))
            }
        };
        let error = rounding_margin(aabb.magnitude() + level.max_radius);
        loop {
            while let Some((bodies, wanted)) = reader.next(simd, &mut cursor) {
                let wanted = wanted & bodies.indices.simd_ne(excluded);
                let touching = bodies.touching(wanted, [min, max], radius, error);
                store(
                    compress::<S>(bodies.indices, touching),
                    self.found,
                    len.min(CAPACITY - MAX_LANES),
                );
                len += count::<S>(touching);
                if len > CAPACITY - MAX_LANES {
                    (self.progress.parts, self.progress.cursor) = (parts, cursor);
                    return len;
                }
            }
            let Some(part) = parts.next(level, groups) else { return len };
            cursor = Cursor::new(part);
        }
    }
}
