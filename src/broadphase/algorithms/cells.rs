//! Listing a box in each cell that it covers, which the grid, the hash and multi-box pruning share.

use super::report::Report;
use crate::Aabb;
use crate::broadphase::finder::{
    COPY, Cursor, Entry, Found, Items, MOST_PROXIES, Progress, median,
};
use crate::grid::Axis;
use crate::support::bytes::bytes;
use crate::support::counting_sort::CountingSort;
use crate::support::order::{greater, lesser};
use crate::support::reuse::reusing_clone;
use std::array::from_fn;
use std::ops::Range;

/// A box that covers more cells than this, and more than there are boxes, meets everyone instead.
const MOST_CELLS: usize = 64;

/// Cells are doubled until the average box is listed no more often than this.
const MOST_LISTINGS: usize = 32;

/// Where the cells are, and which number each has.
pub(super) trait Numbering<const N: usize> {
    /// Forgets its numbers, and cuts the world into cells of this side, or larger ones.
    fn reset(&mut self, side: f32, items: Items<N>) -> [Axis; N];

    fn issue(&mut self, cell: [i32; N]) -> u32;

    fn find(&self, cell: [i32; N]) -> Option<u32>;

    /// Every number is below this.
    fn count(&self) -> usize;

    fn bytes(&self) -> usize {
        0
    }
}

pub(super) struct Cells<const N: usize, M> {
    pub numbering: M,
    axes: [Axis; N],
    sort: CountingSort,
    unsorted: Vec<Entry<N>>,
    /// Cell by cell.
    pub listed: Vec<Entry<N>>,
    oversize: Vec<Entry<N>>,
    len: usize,
}

reusing_clone!(
    [const N: usize, M: Clone] Cells<N, M> { numbering, axes, sort, listed, oversize, len } scratch
    { unsorted }
);

/// The cells under a box.
#[derive(Clone, Copy)]
struct Block<const N: usize> {
    low: [i32; N],
    high: [i32; N],
}

impl<const N: usize> Block<N> {
    fn volume(&self) -> u64 {
        let side = |i: usize| u64::from(self.high[i].abs_diff(self.low[i])) + 1;
        (0..N).fold(1, |volume, i| side(i).saturating_mul(volume))
    }

    /// From the `nth` on, each with its copy marks.
    #[inline(always)]
    fn cells(self, mut nth: u32) -> impl Iterator<Item = ([i32; N], u32)> {
        let first: [i32; N] = from_fn(|i| {
            let (side, rest) = (self.high[i].abs_diff(self.low[i]) + 1, nth);
            if rest == 0 {
                return self.low[i];
            }
            nth /= side;
            self.low[i] + (rest % side) as i32
        });
        let cells = std::iter::successors(Some(first), move |cell| {
            let axis = (0..N).find(|&i| cell[i] < self.high[i])?;
            Some(from_fn(|i| if i < axis { self.low[i] } else { cell[i] + i32::from(i == axis) }))
        });
        cells.map(move |cell| {
            (cell, (0..N).map(|i| COPY[i] * u32::from(cell[i] > self.low[i])).sum())
        })
    }
}

impl<const N: usize, M: Numbering<N>> Cells<N, M> {
    pub fn new(numbering: M) -> Self {
        let (unsorted, listed, oversize) = Default::default();
        let (axes, sort) = ([Axis::endless(1.0); N], CountingSort::default());
        Self { numbering, axes, sort, unsorted, listed, oversize, len: 0 }
    }

    #[inline(always)]
    fn block(&self, aabb: &Aabb<N>) -> Block<N> {
        let cell = |corner: [f32; N]| from_fn(|i| self.axes[i].clamped(corner[i]));
        Block { low: cell(aabb.min), high: cell(aabb.max) }
    }

    /// Its number of cells, unless looking at every box is less work.
    #[inline(always)]
    fn modest_volume(&self, block: &Block<N>) -> Option<usize> {
        usize::try_from(block.volume()).ok().filter(|&volume| volume <= self.len.max(MOST_CELLS))
    }

    pub fn build(&mut self, items: Items<N>, mut side: f32) -> Aabb<N> {
        self.len = items.len();
        let most = (MOST_LISTINGS * self.len).min(MOST_PROXIES as usize * 4);
        let listings = loop {
            self.axes = self.numbering.reset(side, items);
            let (mut listings, mut oversize) = (0usize, 0);
            for entry in items.entries() {
                let volume = self.modest_volume(&self.block(&entry.aabb));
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
            let block = self.block(&entry.aabb);
            if self.modest_volume(&block).is_none() {
                self.oversize.push(entry);
                continue;
            }
            for (cell, marks) in block.cells(0) {
                self.sort.keys[self.unsorted.len()] = self.numbering.issue(cell);
                self.unsorted.push(Entry { tag: entry.tag | marks, ..entry });
            }
        }
        self.sort.sort(self.numbering.count());
        self.listed.clear();
        self.listed
            .extend(self.sort.order[..listings].iter().map(|&place| self.unsorted[place as usize]));
        Entry::bounds(&self.unsorted).union(&Entry::bounds(&self.oversize))
    }

    /// Each cell's places in `listed`.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.numbering.count()).map(|number| self.sort.run(number, number))
    }

    pub fn for_each_run_mut(&mut self, mut visit: impl FnMut(&mut [Entry<N>])) {
        (0..self.numbering.count())
            .for_each(|number| visit(&mut self.listed[self.sort.run(number, number)]));
    }

    /// `within` finds the pairs of one cell.
    #[inline(always)]
    pub fn pairs(&self, report: &mut Report, within: impl Fn(&[Entry<N>], &mut Report)) {
        self.runs().for_each(|run| within(&self.listed[run], report));
        report.every_pair(&self.oversize);
        for giant in &self.oversize {
            report.one_against(&Entry::original_only(giant), &self.listed);
        }
    }

    /// `within` searches one cell, as [`Found::scan`] does.
    #[inline(always)]
    pub fn search(
        &self,
        probe: &Aabb<N>,
        cursor: &mut Cursor,
        found: &mut Found,
        within: impl Fn(Range<usize>, &Entry<N>, &mut u32, &mut Found) -> Progress,
    ) -> Progress {
        let (block, probe) = (self.block(probe), Entry::probe(probe));
        if cursor.part == 0 {
            if found.scan(&probe, &self.oversize, &mut cursor.at) == Progress::Paused {
                return Progress::Paused;
            }
            cursor.part = 1;
        }
        if self.modest_volume(&block).is_none() {
            return found.scan(&probe.original_only(), &self.listed, &mut cursor.at);
        }
        for (cell, tag) in block.cells(cursor.cell) {
            if let Some(number) = self.numbering.find(cell) {
                let run = self.sort.run(number as usize, number as usize);
                if within(run, &Entry { tag, ..probe }, &mut cursor.at, found) == Progress::Paused {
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
            let mut cells = self.block(&self.listed[run.start].aabb).cells(0);
            if let Some((cell, _)) =
                cells.find(|&(cell, _)| self.numbering.find(cell) == Some(number))
            {
                let corner = |step: i64| from_fn(|i| self.axes[i].edge(i64::from(cell[i]) + step));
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

/// A side that suits these boxes: some times their usual size, or their spacing if they are specks.
pub(super) fn natural_side<const N: usize>(items: Items<N>) -> f32 {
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
    greater(greater(2.5 * items.usual_size(), spacing), 1e-18)
}

/// Cells in rows over most of the boxes. The rim takes in whatever is beyond.
#[derive(Clone)]
pub(super) struct Bounded<const N: usize> {
    counts: [u32; N],
}

impl<const N: usize> Bounded<N> {
    pub fn new() -> Self {
        Self { counts: [1; N] }
    }

    /// From a sample, so that a giant or a stray seldom stretches it.
    pub fn area(items: Items<N>) -> Aabb<N> {
        items.sample(256).fold(Aabb::EMPTY, |area, aabb| area.union(&Aabb::point(aabb.centre())))
    }

    #[inline(always)]
    fn number(&self, cell: [i32; N]) -> u32 {
        (0..N).rev().fold(0, |number, i| number * self.counts[i] + cell[i] as u32)
    }
}

impl<const N: usize> Numbering<N> for Bounded<N> {
    fn reset(&mut self, mut side: f32, items: Items<N>) -> [Axis; N] {
        let area = Self::area(items);
        let counts = |side: f32| area.size().map(|length| greater((length / side).ceil(), 1.0));
        let most = (4.0 * items.len() as f64).min(f64::from(1 << 26));
        while counts(side).map(f64::from).iter().product::<f64>() > most {
            side *= 2.0;
        }
        self.counts = counts(side).map(|count| count as u32);
        from_fn(|i| Axis::bounded(area.min[i], side, self.counts[i]))
    }

    #[inline(always)]
    fn issue(&mut self, cell: [i32; N]) -> u32 {
        self.number(cell)
    }

    #[inline(always)]
    fn find(&self, cell: [i32; N]) -> Option<u32> {
        Some(self.number(cell))
    }

    fn count(&self) -> usize {
        self.counts.iter().product::<u32>() as usize
    }
}
