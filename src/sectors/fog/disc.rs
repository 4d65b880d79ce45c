//! The sectors that are within a range of a viewer, worked out once for all who share that range.

use super::sector::FogSector;
use crate::grid::{BitGrid, Coord, Layout, Rect, SectorRange};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::work;
use std::ops::Range;

/// A game has few kinds of viewer. With more ranges than this, some are worked out again.
const CACHED_RANGES: usize = 8;

#[derive(Default)]
pub(super) struct SectorDisc {
    range: f32,
    /// In columns and rows. It is no more than the size of the layout.
    pub reach: [i32; 2],
    /// In columns, for the middle row and each one above it.
    pub half_widths: Vec<i32>,
    /// For each step to a neighbouring sector, the part of `offsets` that lists the sectors which
    /// come into range. It is empty until it is needed.
    rims: [Range<usize>; 9],
    /// Each is a sector's index, less that of the middle after the step.
    offsets: Vec<i32>,
}

reusing_clone!([] SectorDisc { range, reach, half_widths, rims, offsets });

impl SectorDisc {
    fn set_range(&mut self, layout: &Layout, range: f32) {
        let sectors = SectorRange::new(&layout.axes, layout.origin(), range);
        let ([across, up], columns) = (sectors.reach(), layout.columns() as i32);
        let (across, up) = ((across as i32).min(columns), (up as i32).min(layout.rows() as i32));
        (self.range, self.reach, self.rims) = (range, [across, up], Default::default());
        self.offsets.clear();
        self.half_widths.clear();
        self.half_widths
            .extend((0..up + 1).map(|row| (sectors.half_width(row.into()) as i32).min(across)));
    }

    /// The box around it, which may reach beyond the layout.
    #[inline(always)]
    pub fn rect(&self, Coord { x, y }: Coord) -> Rect {
        let [across, up] = self.reach;
        Rect { left: x - across, right: x + across, bottom: y - up, top: y + up }
    }

    /// In any row, counted from the middle. It is -1 beyond the disc.
    #[inline(always)]
    pub fn half_width(&self, row: i32) -> i32 {
        self.half_widths.get(row.unsigned_abs() as usize).copied().unwrap_or(-1)
    }

    /// Replaces `seen` with the part of the disc that is in `rect`.
    pub fn fill(&self, middle: Coord, rect: Rect, seen: &mut BitGrid) {
        seen.reset(rect);
        for y in rect.bottom..rect.top + 1 {
            let half = self.half_width(y - middle.y);
            seen.insert_run(y, rect.left.max(middle.x - half), rect.right.min(middle.x + half));
        }
    }

    /// Moves a viewer's counts by one step, to the sector with this index. It sees its whole disc,
    /// both before and after.
    #[inline]
    pub fn shift_counts(
        &mut self,
        sectors: &mut [FogSector],
        columns: i32,
        to: i32,
        [x, y]: [i32; 2],
    ) {
        let step = (3 * y + x + 4) as usize;
        if self.rims[step].is_empty() {
            self.rims[step] = self.list_rim(columns, [x, y]);
        }
        let (rim, from) = (&self.offsets[self.rims[step].clone()], to - y * columns - x);
        work::add(2 * rim.len());
        // The disc is symmetric, so what goes out of range mirrors what comes in.
        for &offset in rim {
            sectors[(to + offset) as usize].count_viewer(true);
            sectors[(from - offset) as usize].count_viewer(false);
        }
    }

    #[inline(never)]
    fn list_rim(&mut self, columns: i32, [x, y]: [i32; 2]) -> Range<usize> {
        let (start, [across, up]) = (self.offsets.len(), self.reach);
        // This is room for all eight, so that a first step in a new direction does not allocate.
        self.offsets.reserve_exact(12 * (across + up + 1) as usize - start);
        for row in -up..up + 1 {
            let (new, old) = (self.half_width(row), self.half_width(row + y));
            let left_end = (-old - x).min(new + 1);
            for part in [-new..left_end, (old - x + 1).max(left_end).max(-new)..new + 1] {
                part.for_each(|column| self.offsets.push(row * columns + column));
            }
        }
        start..self.offsets.len()
    }
}

/// The discs of the ranges that were last used.
#[derive(Default)]
pub(super) struct DiscCache {
    discs: Vec<SectorDisc>,
    oldest: usize,
}

reusing_clone!([] DiscCache { discs, oldest });

impl DiscCache {
    #[inline]
    pub fn get(&mut self, layout: &Layout, range: f32) -> &mut SectorDisc {
        let found = self.discs.iter().position(|disc| disc.range == range);
        let index = found.unwrap_or_else(|| self.insert(layout, range));
        &mut self.discs[index]
    }

    #[inline(never)]
    fn insert(&mut self, layout: &Layout, range: f32) -> usize {
        let index = self.oldest;
        if index == self.discs.len() {
            self.discs.push(SectorDisc::default());
        }
        self.discs[index].set_range(layout, range);
        self.oldest = (index + 1) % CACHED_RANGES;
        index
    }

    pub fn bytes(&self) -> usize {
        let of_disc = |disc: &SectorDisc| bytes(&disc.half_widths) + bytes(&disc.offsets);
        bytes(&self.discs) + self.discs.iter().map(of_disc).sum::<usize>()
    }
}
