//! One array of bodies, handed out in regions and compacted a little at a time.

use crate::geometry::{BodyBits, BodyLanes};
use crate::support::memory::{bytes, reserve, reusing_clone, set_len};
use crate::support::simd::{MAX_LANES, load, prefetch};
use crate::support::work;
use fearless_simd::prelude::*;
use std::ops::Range;

/// Compaction starts when one entry in this many is garbage.
const GARBAGE_RATIO: usize = 8;

/// For each entry that is allocated or freed, compaction goes on by this many.
const COMPACTION_RATE: usize = 32;

/// An entry that holds no body is a *hole*. It is in no groups, so every query passes over it.
const HOLE: BodyBits = [0; 4];
const HOLE_INDEX: u32 = u32::MAX;

/// Is told the index of each body that is moved to another entry, and that entry.
pub(crate) type OnMove<'a> = &'a mut dyn FnMut(u32, u32);

#[derive(Default)]
pub(super) struct EntryArena {
    /// These are padded, so that a kernel masks the end of a run instead of looping over it.
    pub bodies: Vec<BodyBits>,
    pub indices: Vec<u32>,
    /// The owner and the start of each region, live or not, in the order of the array.
    regions: Vec<(u32, u32)>,
    /// The entries up to the end of the last region, and those of the live ones.
    len: usize,
    live: usize,
    compaction: Option<Compaction>,
}

reusing_clone!([] EntryArena { bodies, indices, regions, len, live, compaction });

/// How far a compaction has come: of the first `seen` regions, `kept` are live and fill `len`
/// entries.
#[derive(Clone, Copy, Default)]
struct Compaction {
    seen: usize,
    kept: usize,
    len: usize,
}

/// What an arena needs to know of those who own its regions.
pub(super) trait Owners {
    /// An owner's live region, which may be empty.
    fn region(&self, owner: u32) -> Range<usize>;

    /// An owner's region now starts this much earlier.
    fn shift(&mut self, owner: u32, by: u32);
}

impl EntryArena {
    pub fn clear(&mut self) {
        self.regions.clear();
        (self.len, self.live, self.compaction) = (0, 0, None);
    }

    /// Returns the start of a new region of holes.
    pub fn allocate(&mut self, owner: u32, size: usize) -> usize {
        let start = self.len;
        (self.len, self.live) = (start + size, self.live + size);
        self.reserve(self.len);
        self.bodies[start..self.len].fill(HOLE);
        self.indices[start..self.len].fill(HOLE_INDEX);
        self.regions.push((owner, start as u32));
        start
    }

    pub fn reserve(&mut self, entries: usize) {
        if entries + MAX_LANES > self.bodies.len() {
            set_len(&mut self.bodies, entries + MAX_LANES);
            set_len(&mut self.indices, entries + MAX_LANES);
            reserve(&mut self.regions, entries / 32);
        }
    }

    /// To be called when an owner has given up a region of this size.
    pub fn free(&mut self, size: usize, owners: &mut impl Owners, on_move: OnMove) {
        self.live -= size;
        if self.compaction.is_none() && (self.len - self.live) * GARBAGE_RATIO < self.len + 256 {
            return;
        }
        let (mut done, mut budget) =
            (self.compaction.take().unwrap_or_default(), COMPACTION_RATE * size);
        while let Some(&(owner, start)) = self.regions.get(done.seen) {
            if budget == 0 {
                self.compaction = Some(done);
                return;
            }
            let (region, mut cost) = (owners.region(owner), 1);
            if region.start == start as usize && !region.is_empty() {
                if region.start > done.len {
                    self.copy(region.clone(), done.len, on_move);
                    owners.shift(owner, start - done.len as u32);
                    cost = region.len();
                }
                self.regions[done.kept] = (owner, done.len as u32);
                (done.kept, done.len) = (done.kept + 1, done.len + region.len());
            }
            (done.seen, budget) = (done.seen + 1, budget.saturating_sub(cost));
        }
        self.regions.truncate(done.kept);
        self.len = done.len;
    }

    /// The ranges may overlap.
    #[inline]
    pub fn copy(&mut self, entries: Range<usize>, to: usize, on_move: OnMove) {
        work::add(entries.len() / 8);
        for step in 0..entries.len() {
            let step = if to > entries.start { entries.len() - 1 - step } else { step };
            let index = self.indices[entries.start + step];
            self.set(to + step, self.bodies[entries.start + step], index);
            if index != HOLE_INDEX {
                on_move(index, (to + step) as u32);
            }
        }
    }

    #[inline(always)]
    pub fn set(&mut self, entry: usize, body: BodyBits, index: u32) {
        (self.bodies[entry], self.indices[entry]) = (body, index);
    }

    /// Moves an entry to another, and leaves a hole. Returns its index.
    #[inline(always)]
    pub fn take(&mut self, entry: usize, to: usize) -> u32 {
        let index = self.indices[entry];
        self.set(to, self.bodies[entry], index);
        self.set(entry, HOLE, HOLE_INDEX);
        index
    }

    /// Prefetches the ends of a run, and the middle of a short one.
    #[inline(always)]
    pub fn prefetch(&self, (start, end): (usize, usize)) {
        for at in [start, start + 4, start + 8, start + 12, end] {
            prefetch(&self.bodies, at);
        }
        prefetch(&self.indices, start);
        prefetch(&self.indices, end);
    }

    /// The entries from `at` on, of which any past the end of the run are to be masked.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> BodyLanes<S> {
        BodyLanes::transposed(simd, &self.bodies[at..], load(simd, &self.indices, at))
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        bytes(&self.bodies) + bytes(&self.indices) + bytes(&self.regions)
    }
}
