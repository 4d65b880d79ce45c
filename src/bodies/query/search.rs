//! The search for the closest bodies, from a point or along a ray.
//!
//! It first scans the cells around the start in the fullest level, which is usually enough. If not,
//! it scans whichever other cells could hold something closer than the collector's limit.

use super::best_first::BestFirst;
use super::collector::Collector;
use super::lower_bound::LowerBound;
use crate::bodies::index::{AnyReader, Cursor, IndexSummary, IndexView, Reader, SizeLevel};
use crate::geometry::{Aabb2, Groups};
use crate::grid::Rect;
use crate::support::bits::{Ones, ones};
use crate::support::float::lesser;
use crate::support::simd::with_chosen_simd;
use fearless_simd::prelude::*;

/// Up to this many leaves' worth of cells, scanning them all is quicker than a best-first search.
const SMALL_SEARCH: u32 = 3;

/// The same for the sliver of a group's box, all of which is about as far away.
const SMALL_SLIVER: u32 = 8;

/// How much further than the first scan a second one reaches.
const WIDENING: f32 = 2.25;

/// The first scan is skipped if it spans this many cells, as for a wide ray or a large `k`. A power
/// of two.
const WIDEST_FIRST_SCAN: i32 = 128;

/// From this many bodies in a row of the first scan, a shorter scan repays finding its cells.
const CROWDED_ROW: usize = 32;

/// The first range suits up to this many bodies in a square as high as a cell.
const USUAL_CROWDING: f32 = 5.0;

/// Hands the collector every body that is within its limit, and some others, each once.
#[inline(always)]
pub(super) fn search<S: Simd>(
    simd: S,
    index: &IndexView,
    bound: impl LowerBound,
    groups: Groups,
    collector: &mut impl Collector<S>,
) {
    let (summary, level) = (index.summary, index.summary.fullest_level());
    let start = summary.bounds_of(groups).map_or(bound, |bounds| bound.moved_towards(&bounds));
    let mut first_range = bound.first_range(level);
    let mut first = level.rect(simd, start.region(lesser(collector.limit(), first_range)));
    if (first.right - first.left) | (first.top - first.bottom) >= WIDEST_FIRST_SCAN {
        // No limit is below this, so the fullest level is searched like any other.
        (first_range, first) = (-1.0, Rect::EMPTY);
    }
    // One loop serves the first scan and the later ones, so that its code is compiled once.
    let (mut key, mut rect, mut crowded) = (summary.fullest, first, CROWDED_ROW);
    let mut remaining: Option<RemainingCells<_>> = None;
    loop {
        let throng = match index.reader(key, groups, &Default::default()) {
            AnyReader::Sorted(reader) => scan(simd, reader, (rect, crowded), collector),
            AnyReader::Gapped(reader) => scan(simd, reader, (rect, crowded), collector),
        };
        crowded = usize::MAX;
        if let Some(count) = throng {
            first_range *= scale_for_crowding(level, first, count);
            first = level.rect(simd, start.region(lesser(collector.limit(), first_range)));
            rect = first;
            continue;
        }
        if let Some(part) = remaining.as_mut().and_then(RemainingCells::next_part) {
            rect = part;
            continue;
        }
        let limit = collector.update_limit();
        if remaining.is_none() {
            // The fullest level is done if the first scan reached as far as the limit.
            let levels = summary.in_use & !(u32::from(limit <= first_range) << summary.fullest);
            if levels == 0 {
                return;
            }
            remaining =
                Some(RemainingCells::new(summary, bound, groups, levels, (first, first_range)));
        }
        let Some(cells) = remaining.as_mut().filter(|cells| !cells.is_empty()) else { return };
        let Some(next) = cells.next(simd, limit) else { return };
        (key, rect) = next;
    }
}

/// What to shorten the first range by, if a row of its cells has so many bodies.
#[inline(always)]
fn scale_for_crowding(level: &SizeLevel, rect: Rect, count: usize) -> f32 {
    let [width, height] = level.cells.axes().sector_size();
    let squares = (rect.right - rect.left + 1) as f32 * width / height;
    lesser(USUAL_CROWDING * squares / count as f32, 1.0).sqrt()
}

/// Scans nothing, and returns the length of a row, if that is `crowded` or more.
#[inline(always)]
fn scan<S: Simd>(
    simd: S,
    reader: impl Reader,
    (rect, crowded): (Rect, usize),
    collector: &mut impl Collector<S>,
) -> Option<usize> {
    let longest = reader.prefetch(rect);
    if longest >= crowded {
        return Some(longest);
    }
    let mut cursor = Cursor::new(rect);
    while let Some((bodies, wanted)) = reader.next(simd, &mut cursor) {
        collector.add(&bodies, wanted);
    }
    None
}

/// The cells that the first scan has left.
struct RemainingCells<'a, B> {
    summary: &'a IndexSummary,
    bound: B,
    groups: Groups,
    /// Around the bodies of those groups.
    bounds: Option<Aabb2>,
    /// In the fullest level, the cells that have been scanned, and how far they reach.
    scanned: Rect,
    scanned_range: f32,
    may_widen: bool,
    /// The level that is being searched, and those to come.
    key: usize,
    later_levels: Ones,
    best_first: Option<BestFirst>,
    /// Leaving out `scanned` can cut a rectangle into four. These are the parts still to be given.
    parts: [Rect; 4],
    part_count: usize,
}

impl<'a, B: LowerBound> RemainingCells<'a, B> {
    #[inline(always)]
    fn new(
        summary: &'a IndexSummary,
        bound: B,
        groups: Groups,
        levels: u32,
        (scanned, scanned_range): (Rect, f32),
    ) -> Self {
        let (later_levels, parts) = (ones(levels.into()), [Rect::EMPTY; 4]);
        Self {
            summary,
            bound,
            groups,
            bounds: summary.bounds_of(groups).filter(|bounds| bound.gains_from(bounds)),
            scanned,
            scanned_range,
            may_widen: !scanned.is_empty() && levels >> summary.fullest & 1 == 1,
            key: 0,
            later_levels,
            best_first: None,
            parts,
            part_count: 0,
        }
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.best_first.is_none() && self.later_levels.clone().next().is_none()
    }

    #[inline(always)]
    fn next_part(&mut self) -> Option<Rect> {
        self.part_count = self.part_count.checked_sub(1)?;
        Some(self.parts[self.part_count % 4])
    }

    /// A level, and some of its cells that may hold a body within the limit. It is not inlined, so
    /// that every collector shares it.
    #[inline(never)]
    fn next<S: Simd>(&mut self, simd: S, limit: f32) -> Option<(usize, Rect)> {
        with_chosen_simd!(
            simd,
            loop {
                if let Some(part) = self.widen(simd, limit) {
                    return Some((self.summary.fullest, part));
                }
                let rect = self.next_rect(simd, limit)?;
                if self.key != self.summary.fullest || rect.intersection(&self.scanned).is_empty() {
                    return Some((self.key, rect));
                }
                self.cut_out_scanned(rect);
                if let Some(part) = self.next_part() {
                    return Some((self.key, part));
                }
            }
        )
    }

    /// Once, takes in the cells around those that were scanned, and returns the first part of them. A
    /// ray mostly ends there, and a search that starts at a group's box finds the group.
    #[inline(always)]
    fn widen<S: Simd>(&mut self, simd: S, limit: f32) -> Option<Rect> {
        let range = WIDENING * self.scanned_range;
        let start = match &self.bounds {
            _ if !std::mem::take(&mut self.may_widen) || limit <= range => return None,
            Some(bounds) if limit == f32::INFINITY => self.bound.moved_towards(bounds),
            _ if B::IS_NARROW => self.bound,
            _ => return None,
        };
        let wider = self.summary.fullest_level().rect(simd, start.region(range));
        if wider.intersection(&self.scanned) != self.scanned {
            return None;
        }
        self.cut_out_scanned(wider);
        (self.scanned, self.scanned_range) = (wider, range);
        self.next_part()
    }

    #[inline(always)]
    fn next_rect<S: Simd>(&mut self, simd: S, limit: f32) -> Option<Rect> {
        let region = match &self.bounds {
            Some(bounds) => {
                Some(self.bound.region_in(limit, bounds)).filter(|own| own.overlaps(own))?
            }
            None => self.bound.region(limit),
        };
        loop {
            if let Some(best_first) = &mut self.best_first {
                let level = &self.summary.levels[self.key];
                if let Some(leaf) =
                    best_first.next_leaf(simd, level, &self.bound, self.groups, limit)
                {
                    let rect = leaf.intersection(&level.rect(simd, region));
                    if rect.is_empty() {
                        continue;
                    }
                    return Some(rect);
                }
                self.best_first = None;
            }
            self.key = self.later_levels.next()?;
            if self.key == self.summary.fullest && limit <= self.scanned_range {
                continue;
            }
            let Some(level) = self.summary.level_with(self.key, self.groups) else { continue };
            let (needed, [width, height]) = (level.rect(simd, region), level.tree.shifts(0));
            let leaves = if self.bounds.is_some() { SMALL_SLIVER } else { SMALL_SEARCH };
            if needed.area() > u64::from(leaves << (width + height)) {
                self.best_first = Some(BestFirst::new(&level.tree, needed));
            } else if !needed.is_empty() {
                return Some(needed);
            }
        }
    }

    #[inline(never)]
    fn cut_out_scanned(&mut self, rect: Rect) {
        let hole = rect.intersection(&self.scanned);
        let above = Rect { bottom: hole.top + 1, ..rect };
        let right = Rect { left: hole.right + 1, right: rect.right, ..hole };
        let left = Rect { left: rect.left, right: hole.left - 1, ..hole };
        let below = Rect { top: hole.bottom - 1, ..rect };
        for part in [above, right, left, below] {
            self.parts[self.part_count % 4] = part;
            self.part_count += usize::from(!part.is_empty());
        }
    }
}
