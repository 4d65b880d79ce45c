//! Listing a box in each cell that it covers. Multi-box pruning uses it too.

use super::numbering::Numbering;
use crate::broadphase::algorithms::entry::{COPY, Entry, MAX_PROXIES};
use crate::broadphase::algorithms::pair_tester::PairTester;
use crate::broadphase::algorithms::proxy_slice::{ProxySlice, median};
use crate::broadphase::algorithms::spatial_index::{Progress, SearchBuffer, SearchCursor};
use crate::geometry::Aabb;
use crate::grid::Axis;
use crate::support::counting_sort::CountingSort;
use crate::support::float::{greater, lesser};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::vector::per_axis;
use std::ops::Range;

/// A box that covers more cells than this, and more than there are boxes, is tested against
/// every box instead.
const MAX_CELLS: usize = 64;

/// Cells are doubled until the average box is listed no more often than this.
const MAX_LISTINGS: usize = 32;

pub(crate) struct CellGrid<const N: usize> {
    numbering: Numbering<N>,
    axes: [Axis; N],
    sort: CountingSort,
    unsorted: Vec<Entry<N>>,
    /// Cell by cell.
    pub listed: Vec<Entry<N>>,
    oversize: Vec<Entry<N>>,
    len: usize,
}

reusing_clone!([const N: usize] CellGrid<N> {
    numbering, axes, sort, listed, oversize, len
} scratch {
    unsorted
});

/// The cells under a box.
#[derive(Clone, Copy)]
struct CellRange<const N: usize> {
    low: [i32; N],
    high: [i32; N],
}

impl<const N: usize> CellRange<N> {
    fn volume(&self) -> u64 {
        let side = |i: usize| u64::from(self.high[i].abs_diff(self.low[i])) + 1;
        (0..N).fold(1, |volume, i| side(i).saturating_mul(volume))
    }

    /// The cells from the `nth` on, each with its [`COPY`] flags.
    #[inline(always)]
    fn cells(self, mut nth: u32) -> impl Iterator<Item = ([i32; N], u32)> {
        let first: [i32; N] = per_axis(|i| {
            let (side, rest) = (self.high[i].abs_diff(self.low[i]) + 1, nth);
            if rest == 0 {
                return self.low[i];
            }
            nth /= side;
            self.low[i] + (rest % side) as i32
        });
        let cells = std::iter::successors(Some(first), move |cell| {
            let axis = (0..N).find(|&i| cell[i] < self.high[i])?;
            Some(per_axis(|i| if i < axis { self.low[i] } else { cell[i] + i32::from(i == axis) }))
        });
        cells.map(move |cell| {
            (cell, (0..N).map(|i| COPY[i] * u32::from(cell[i] > self.low[i])).sum())
        })
    }
}

impl<const N: usize> CellGrid<N> {
    pub fn new(numbering: Numbering<N>) -> Self {
        let (unsorted, listed, oversize) = Default::default();
        let (axes, sort) = ([Axis::endless(1.0); N], CountingSort::default());
        Self { numbering, axes, sort, unsorted, listed, oversize, len: 0 }
    }

    #[inline(always)]
    fn range_of(&self, aabb: &Aabb<N>) -> CellRange<N> {
        let cell = |corner: [f32; N]| per_axis(|i| self.axes[i].clamped(corner[i]));
        CellRange { low: cell(aabb.min), high: cell(aabb.max) }
    }

    /// The number of cells in a range, unless testing every box is less work.
    #[inline(always)]
    fn volume_if_small(&self, range: &CellRange<N>) -> Option<usize> {
        usize::try_from(range.volume()).ok().filter(|&volume| volume <= self.len.max(MAX_CELLS))
    }

    pub fn build(&mut self, items: ProxySlice<N>, mut side: f32) -> Aabb<N> {
        self.len = items.len();
        let most = (MAX_LISTINGS * self.len).min(MAX_PROXIES as usize * 4);
        let listings = loop {
            self.axes = self.numbering.reset(side, items);
            let (mut listings, mut oversize) = (0usize, 0);
            for entry in items.entries() {
                let volume = self.volume_if_small(&self.range_of(&entry.aabb));
                listings = listings.saturating_add(volume.unwrap_or(0));
                oversize += usize::from(volume.is_none());
            }
            if listings <= most && oversize <= 4 + self.len / 16 {
                break listings;
            }
            side = 2.0 * self.axes[0].size;
        };
        self.sort.set_len(listings);
        self.unsorted.clear();
        self.oversize.clear();
        for entry in items.entries() {
            let range = self.range_of(&entry.aabb);
            if self.volume_if_small(&range).is_none() {
                self.oversize.push(entry);
                continue;
            }
            for (cell, flags) in range.cells(0) {
                self.sort.keys[self.unsorted.len()] = self.numbering.issue(cell);
                self.unsorted.push(Entry { index: entry.index | flags, ..entry });
            }
        }
        self.sort.sort(self.numbering.count());
        self.listed.clear();
        self.listed
            .extend(self.sort.order[..listings].iter().map(|&nth| self.unsorted[nth as usize]));
        Entry::bounds(&self.unsorted).union(&Entry::bounds(&self.oversize))
    }

    /// Each cell's part of `listed`.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.numbering.count()).map(|number| self.sort.run(number, number))
    }

    pub fn for_each_run_mut(&mut self, mut visit: impl FnMut(&mut [Entry<N>])) {
        (0..self.numbering.count())
            .for_each(|number| visit(&mut self.listed[self.sort.run(number, number)]));
    }

    /// `within` finds the pairs of one cell.
    #[inline(always)]
    pub fn pairs(&self, tester: &mut PairTester, within: impl Fn(&[Entry<N>], &mut PairTester)) {
        self.runs().for_each(|run| within(&self.listed[run], tester));
        tester.every_pair(&self.oversize);
        for giant in &self.oversize {
            tester.one_against(&Entry::skipping_copies(giant), &self.listed);
        }
    }

    /// `within` searches one cell, as [`SearchBuffer::scan`] does.
    #[inline(always)]
    pub fn search(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
        within: impl Fn(Range<usize>, &Entry<N>, &mut u32, &mut SearchBuffer) -> Progress,
    ) -> Progress {
        let (range, query_box) = (self.range_of(query_box), Entry::query(query_box));
        if cursor.part == 0 {
            if found.scan(&query_box, &self.oversize, &mut cursor.at) == Progress::Paused {
                return Progress::Paused;
            }
            cursor.part = 1;
        }
        if self.volume_if_small(&range).is_none() {
            return found.scan(&query_box.skipping_copies(), &self.listed, &mut cursor.at);
        }
        for (cell, index) in range.cells(cursor.cell) {
            if let Some(number) = self.numbering.find(cell) {
                let run = self.sort.run(number as usize, number as usize);
                if within(run, &Entry { index, ..query_box }, &mut cursor.at, found)
                    == Progress::Paused
                {
                    return Progress::Paused;
                }
            }
            cursor.cell += 1;
        }
        Progress::Done
    }

    /// The cells that hold a box.
    pub fn outline(&self, visit: &mut dyn FnMut(Aabb<N>)) {
        for (run, number) in self.runs().zip(0..).filter(|(run, _)| !run.is_empty()) {
            let mut cells = self.range_of(&self.listed[run.start].aabb).cells(0);
            if let Some((cell, _)) =
                cells.find(|&(cell, _)| self.numbering.find(cell) == Some(number))
            {
                let corner = |step: i64| per_axis(|i| self.axes[i].edge(i64::from(cell[i]) + step));
                visit(Aabb { min: corner(0), max: corner(1) });
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.numbering.bytes()
            + self.sort.bytes()
            + bytes(&self.unsorted)
            + bytes(&self.listed)
            + bytes(&self.oversize)
    }
}

/// A side that suits these boxes: some times their usual size, or their spacing if they are tiny.
pub(super) fn natural_side<const N: usize>(items: ProxySlice<N>) -> f32 {
    const SAMPLE: usize = 64;
    let to_nearest = |aabb: Aabb<N>| {
        let gaps = items
            .sample(SAMPLE)
            .map(|other| Aabb::point(aabb.min).separation(&Aabb::point(other.min)));
        gaps.filter(|&gap| gap > 0.0).fold(1e18, lesser)
    };
    let (mut spacing, mut count) = (median::<7>(items.sample(7).map(to_nearest)), SAMPLE);
    while count < items.len() {
        (spacing, count) = (spacing * 0.5, count.saturating_mul(1 << N));
    }
    greater(greater(2.5 * items.median_size(), spacing), 1e-18)
}
