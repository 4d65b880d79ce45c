//! Going through a level's bodies in the order of its cells, or through one thread's share of them.

use crate::bodies::index::{
    AnyReader, BoundedOrOpen, Cursor, IndexView, Reader, RecentStrips, RowScan, SizeLevel,
};
use crate::geometry::{BodyLanes, Groups};
use crate::grid::Rect;
use crate::support::bits::ones;
use crate::support::simd::with_baseline;
use fearless_simd::prelude::*;

/// One of `count` sets of rows, which between them hold every body once.
#[derive(Clone, Copy)]
pub(crate) struct Band {
    pub number: usize,
    pub count: usize,
}

impl Band {
    pub const WHOLE: Self = Self { number: 0, count: 1 };
}

/// Reads the bodies of one level that are in a band.
pub(super) struct BandReader<'a> {
    reader: AnyReader<'a>,
    level: &'a SizeLevel,
    groups: Groups,
    band: Band,
    rows: RowScan,
    /// Within the rows that `rows` gave last.
    cursor: Cursor,
}

impl<'a> BandReader<'a> {
    pub fn new(
        index: &'a IndexView,
        key: usize,
        groups: Groups,
        band: Band,
        recent: &'a RecentStrips,
    ) -> Self {
        let (reader, level) = (index.reader(key, groups, recent), &index.summary.levels[key]);
        let mut rect = level.cells.axes().all_sectors();
        if let BoundedOrOpen::Bounded(layout) = level.cells {
            let first_row = |number: usize| {
                (u64::from(layout.rows()) * number as u64 / band.count as u64) as i32
            };
            (rect.bottom, rect.top) = (first_row(band.number), first_row(band.number + 1) - 1);
        }
        let cursor = Cursor::new(Rect::EMPTY);
        Self { reader, level, groups, band, rows: RowScan::new(rect), cursor }
    }

    /// As [`Reader::next`].
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> Option<(BodyLanes<S>, S::mask32s)> {
        loop {
            if let Some(bodies) = self.reader.next(simd, &mut self.cursor) {
                return Some(bodies);
            }
            self.cursor = Cursor::new(self.next_rows()?);
        }
    }

    /// The entry that the last vector started with.
    #[inline(always)]
    pub fn last_entry<S: Simd>(&self) -> usize {
        self.cursor.at() - BodyLanes::<S>::LEN
    }

    #[inline(never)]
    fn next_rows(&mut self) -> Option<Rect> {
        loop {
            let row = self.rows.next(self.level, self.groups)?;
            let is_in_band = match self.level.cells {
                BoundedOrOpen::Bounded(_) => true,
                // All the bodies would fall in one stretch of rows, so the bands take turns.
                BoundedOrOpen::Open(_) => {
                    (row.bottom >> 4).rem_euclid(self.band.count as i32) as usize
                        == self.band.number
                }
            };
            if is_in_band {
                return Some(row);
            }
        }
    }
}

impl IndexView<'_> {
    /// Visits each body of these groups in a band, with its position.
    #[inline(never)]
    pub(super) fn for_each_in_band(
        &self,
        groups: Groups,
        band: Band,
        visit: &mut dyn FnMut(u32, [f32; 2]),
    ) {
        for key in self.summary.levels_in_use() {
            let recent = RecentStrips::default();
            let mut reader = BandReader::new(self, key, groups, band, &recent);
            with_baseline!(|simd| while let Some((bodies, wanted)) = reader.next(simd) {
                for lane in ones(wanted.to_bitmask()) {
                    visit(bodies.indices.as_slice()[lane], bodies.position(lane));
                }
            });
        }
    }
}
