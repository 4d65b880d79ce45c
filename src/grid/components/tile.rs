//! One tile: which of its sectors are open, and the regions that they form.

use super::ids::ComponentId;
use crate::grid::coord::Coord;
use crate::grid::lattice::SectorShape;
use crate::grid::tiles::TILE;
use crate::support::memory::reusing_clone;
use crate::support::vector::per_axis;
use std::ops::Range;

pub(super) const SIDE: usize = TILE as usize;

/// A chequered tile has this many regions.
pub(super) const MAX_REGIONS: usize = SIDE * SIDE / 2;

/// A bit for each sector of a tile, row by row.
pub(super) type Mask = [u16; SIDE];

pub(super) struct Tile {
    /// Each sector's region, or 0 if it has none. Regions are numbered from 1 in the order of their
    /// first sectors, so the labels do not depend on the order of edits.
    pub labels: [[u8; SIDE]; SIDE],
    pub regions: Vec<Region>,
    /// Its column and row among the tiles.
    pub at: Coord,
    /// During an edit of the tile, where that is in the repair's list.
    pub edit: Option<u32>,
}

reusing_clone!([] Tile { labels, regions, at, edit });

#[derive(Clone, Copy, Default)]
pub(super) struct Region {
    /// During a repair it is null if the edit has changed the region.
    pub component: ComponentId,
    /// During a repair, the search that has reached it, if `is_reached`.
    pub search: u32,
    pub is_reached: bool,
    /// The number of its sectors.
    pub size: u16,
}

/// A sector's column and row within its tile.
#[inline(always)]
pub(super) fn within_tile(sector: Coord) -> (usize, usize) {
    (sector.x as usize % SIDE, sector.y as usize % SIDE)
}

impl Tile {
    /// All closed.
    #[inline]
    pub fn new(at: Coord) -> Self {
        Self { labels: Default::default(), regions: Vec::new(), at, edit: None }
    }

    /// A bit for each sector of a row that has a label.
    #[inline(always)]
    pub fn open_in_row(&self, y: usize) -> u16 {
        // No label is over 128, so adding 127 sets the top bit of each but 0, with no carry. The
        // product gathers those bits in the top byte.
        let gather = |labels: u64| {
            let top_bits = (labels + 0x7f7f_7f7f_7f7f_7f7f) & 0x8080_8080_8080_8080;
            (top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u16
        };
        let row = u128::from_le_bytes(self.labels[y]);
        gather(row as u64) | gather((row >> 64) as u64) << 8
    }

    #[inline]
    pub fn open(&self) -> Mask {
        per_axis(|y| self.open_in_row(y))
    }

    #[inline(always)]
    pub fn label(&self, sector: Coord) -> u8 {
        let (x, y) = within_tile(sector);
        self.labels[y][x]
    }
}

/// Takes the first region out of `left`: the lowest sector, and all that are connected to it.
#[inline]
pub(super) fn take_region(shape: SectorShape, left: &mut Mask) -> Option<Mask> {
    let first = left.iter().position(|&row| row != 0)?;
    let (mut region, mut seeds, mut rows) = ([0; SIDE], [0; SIDE], 1u16 << first);
    seeds[first] = 1 << left[first].trailing_zeros();
    while rows != 0 {
        let y = rows.trailing_zeros() as usize;
        let found = fill_runs(seeds[y] & left[y], left[y]);
        (rows, left[y], region[y]) = (rows & (rows - 1), left[y] & !found, region[y] | found);
        let [below, above] = neighbours_across(shape, found, y);
        for (next, reach) in [(y.wrapping_sub(1), below), (y + 1, above)] {
            if next < SIDE && reach & left[next] != 0 {
                (seeds[next], rows) = (seeds[next] | reach, rows | 1 << next);
            }
        }
    }
    Some(region)
}

/// The runs of `open` that hold a seed.
#[inline(always)]
fn fill_runs(seeds: u16, open: u16) -> u16 {
    let (mut found, mut leftwards, mut rightwards) = (seeds, open, open);
    for by in [1, 2, 4, 8] {
        found |= (found << by) & rightwards | (found >> by) & leftwards;
        (leftwards, rightwards) = (leftwards & leftwards >> by, rightwards & rightwards << by);
    }
    found
}

/// The sectors below and above that share a side with these of row `y`. A tile starts at an even
/// column and row.
#[inline(always)]
fn neighbours_across(shape: SectorShape, bits: u16, y: usize) -> [u16; 2] {
    const EVEN_COLUMNS: u16 = 0x5555;
    match shape {
        SectorShape::Square => [bits; 2],
        SectorShape::PointyHexagon => [bits | if y % 2 == 1 { bits << 1 } else { bits >> 1 }; 2],
        SectorShape::FlatHexagon => {
            let (even, odd) = (bits & EVEN_COLUMNS, bits & !EVEN_COLUMNS);
            [bits | even << 1 | even >> 1, bits | odd << 1 | odd >> 1]
        }
    }
}

/// The columns of each run of set bits.
#[inline(always)]
pub(super) fn runs(bits: u16) -> impl Iterator<Item = Range<usize>> {
    let mut bits = u32::from(bits);
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        // The carry runs through the lowest run, and stops just past it.
        let (start, carried) = (bits.trailing_zeros(), bits + (bits & bits.wrapping_neg()));
        bits &= carried;
        Some(start as usize..carried.trailing_zeros() as usize)
    })
}
