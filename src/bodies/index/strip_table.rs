//! Where each cell's entries are. The cells of a row are grouped in *strips*, and a strip owns one
//! region of an arena, in which its cells follow each other.

use super::cell_layout::{BoundedOrOpen, CellLayout};
use super::entry_arena::Owners;
use crate::grid::Coord;
use crate::support::memory::{ReusedMap, bytes, reusing_clone};
use std::cell::Cell;
use std::ops::Range;

/// A strip has up to `1 << shift` cells. An open world's are shorter, since a lone body takes a
/// whole one.
const BOUNDED_SHIFT: u32 = 5;
const OPEN_SHIFT: u32 = 4;

/// A cell's entries. Holes may follow them, up to the next cell's.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Strip {
    /// Of its region, which starts with its first cell.
    pub end: u32,
    /// The number of its bodies.
    pub len: u32,
}

/// For each of four rows of an open world, the first cell of the strip that was found last, and 1
/// more than its number.
#[derive(Default)]
pub(crate) struct RecentStrips([Cell<(Coord, u32)>; 4]);

#[derive(Default)]
pub(super) struct StripTable {
    /// Strip by strip.
    pub cells: Vec<Span>,
    pub strips: Vec<Strip>,
    pub shift: u32,
    /// The cells in a row of strips, or 0 in an open world.
    stride: u32,
    /// In an open world only the strips that have a body exist. These are their numbers by their
    /// first cells, the other way round, and the numbers that are free.
    numbers: ReusedMap<Coord, u32>,
    first_cells: Vec<Coord>,
    free: Vec<u32>,
}

reusing_clone!([] StripTable { cells, strips, shift, stride, numbers, first_cells, free });

impl StripTable {
    /// Makes it empty, for these cells.
    pub fn reset(&mut self, layout: &CellLayout) {
        let rows;
        (self.shift, self.stride, rows) = match layout {
            BoundedOrOpen::Bounded(layout) => {
                let shift = layout.columns().next_power_of_two().ilog2().min(BOUNDED_SHIFT);
                (shift, layout.columns().next_multiple_of(1 << shift), layout.rows() as usize)
            }
            BoundedOrOpen::Open(_) => (OPEN_SHIFT, 0, 0),
        };
        self.cells.clear();
        self.cells.resize(rows * self.stride as usize, Span::default());
        self.strips.clear();
        self.strips.resize(self.cells.len() >> self.shift, Strip::default());
        self.numbers.clear();
        self.first_cells.clear();
        self.free.clear();
    }

    /// Gives a column's place in its strip.
    #[inline(always)]
    pub fn mask(&self) -> i32 {
        (1 << self.shift) - 1
    }

    /// A cell's number. `None` if its strip does not exist.
    #[inline(always)]
    pub fn find(&self, at: Coord) -> Option<u32> {
        if self.stride > 0 { Some(self.number_in_bounds(at)) } else { self.find_in_open(at) }
    }

    /// [`Self::find`], for a reader that asks about the same strips again and again.
    #[inline(always)]
    pub fn find_recent(&self, at: Coord, recent: &RecentStrips) -> Option<u32> {
        if self.stride > 0 {
            Some(self.number_in_bounds(at))
        } else {
            self.find_recent_in_open(at, recent)
        }
    }

    /// Cold, so that a kernel saves its vectors only on the way here.
    #[cold]
    #[inline(never)]
    fn find_recent_in_open(&self, at: Coord, recent: &RecentStrips) -> Option<u32> {
        let (first, recent) =
            (Coord::new(at.x >> OPEN_SHIFT << OPEN_SHIFT, at.y), &recent.0[at.y as usize % 4]);
        let number = match recent.get() {
            (known, number @ 1..) if known == first => number,
            _ => self.find_in_open(first)? + 1,
        };
        recent.set((first, number));
        Some(number - 1 + (at.x - first.x) as u32)
    }

    #[inline(always)]
    fn number_in_bounds(&self, at: Coord) -> u32 {
        at.y as u32 * self.stride + at.x as u32
    }

    #[inline]
    fn find_in_open(&self, at: Coord) -> Option<u32> {
        let strip = self.numbers.get(&Coord::new(at.x & !self.mask(), at.y))?;
        Some(strip << self.shift | (at.x & self.mask()) as u32)
    }

    #[inline(always)]
    pub fn coord(&self, number: u32) -> Coord {
        match number.checked_div(self.stride) {
            Some(row) => Coord::new((number - row * self.stride) as i32, row as i32),
            None => {
                self.first_cells[(number >> OPEN_SHIFT) as usize] + [number as i32 & self.mask(), 0]
            }
        }
    }

    /// Adds the strip of a cell of an open world, and returns the cell's number.
    #[inline(never)]
    pub fn add_strip(&mut self, at: Coord) -> u32 {
        let first = Coord::new(at.x & !self.mask(), at.y);
        let strip = self.free.pop().unwrap_or_else(|| {
            self.strips.push(Strip::default());
            self.first_cells.push(first);
            self.cells.resize(self.strips.len() << self.shift, Span::default());
            self.strips.len() as u32 - 1
        });
        self.first_cells[strip as usize] = first;
        self.numbers.insert(first, strip);
        strip << self.shift | (at.x & self.mask()) as u32
    }

    /// Takes the region from a strip that has no body left.
    pub fn release(&mut self, strip: u32) {
        let cells = self.cells_of(strip);
        self.cells[cells].fill(Span::default());
        self.strips[strip as usize] = Strip::default();
        if self.stride == 0 {
            self.numbers.remove(&self.first_cells[strip as usize]);
            self.free.push(strip);
        }
    }

    /// Whether most of an open world's strips are free.
    #[inline(always)]
    pub fn is_mostly_free(&self) -> bool {
        self.free.len() > 2 * self.numbers.len() + 64
    }

    #[inline(always)]
    pub fn cells_of(&self, strip: u32) -> Range<usize> {
        (strip as usize) << self.shift..(strip as usize + 1) << self.shift
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let open = self.numbers.allocation_size() + bytes(&self.first_cells) + bytes(&self.free);
        bytes(&self.cells) + bytes(&self.strips) + open
    }
}

impl Owners for StripTable {
    #[inline]
    fn region(&self, strip: u32) -> Range<usize> {
        self.cells[self.cells_of(strip).start].start as usize
            ..self.strips[strip as usize].end as usize
    }

    fn shift(&mut self, strip: u32, by: u32) {
        let cells = self.cells_of(strip);
        self.cells[cells].iter_mut().for_each(|cell| cell.start -= by);
        self.strips[strip as usize].end -= by;
    }
}
