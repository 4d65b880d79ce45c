//! How far each sector is that a search has come to, and from where it came.

use crate::grid::coord::Coord;
use crate::grid::lattice::{Lattice, SectorShape};
use crate::support::memory::ReusedMap;

/// The way of a start. Any other is an index into the offsets of the sector before.
pub(super) const START: u32 = 8;

/// A sector, and the step that came to it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Arrival {
    /// The sector's index in a layout. In a sparse grid, numbers are given out in turn.
    pub number: u32,
    pub way: u32,
}

/// The least distance that has been found to a sector.
///
/// Infinity is all zero bits, so a new list comes straight from the allocator, and the system lends
/// memory only to the parts of a large world that are searched.
pub(super) type Best = u64;

/// Returns whether the distance is the least so far.
#[inline(always)]
pub(super) fn lower(best: &mut Best, distance: f64) -> bool {
    // Floats that are not negative sort as their bits do.
    let is_less = distance.to_bits() < decode(*best).to_bits();
    if is_less {
        *best = distance.to_bits() ^ f64::INFINITY.to_bits();
    }
    is_less
}

#[inline(always)]
pub(super) fn decode(best: Best) -> f64 {
    f64::from_bits(best ^ f64::INFINITY.to_bits())
}

pub(super) struct Visits {
    pub lattice: Lattice,
    /// 2^63 over the columns of a layout, rounded up. A product is quicker than a division.
    per_column: u64,
    /// By number.
    pub distances: Vec<Best>,
    /// By number, for the sectors that have been taken.
    pub ways: Vec<u8>,
    /// For a sparse grid, each sector's number, and the sectors by number.
    numbers: ReusedMap<Coord, u32>,
    coords: Vec<Coord>,
}

impl Visits {
    #[inline]
    pub fn new() -> Self {
        let (distances, ways, numbers, coords) = Default::default();
        Self { lattice: Lattice::ENDLESS, per_column: 0, distances, ways, numbers, coords }
    }

    /// Makes ready for a search, once the distances of the last one are infinite again.
    #[inline]
    pub fn reset(&mut self, lattice: Lattice) {
        if !self.coords.is_empty() {
            self.forget_numbers();
        }
        if self.lattice != lattice && !lattice.is_endless() {
            self.per_column = (1u64 << 63).div_ceil(lattice.counts()[0] as u64);
            let count = lattice.rect.area() as usize;
            if self.distances.len() < count {
                (self.distances, self.ways) = (vec![0; count], vec![0; count]);
            }
        }
        self.lattice = lattice;
    }

    /// One by one, so that a short search does not pay for the table of a long one.
    #[inline]
    fn forget_numbers(&mut self) {
        let len = self.coords.len();
        self.coords.drain(..).for_each(|at| _ = self.numbers.remove(&at));
        self.numbers.make_room(len);
    }

    /// The sector with a number. `lattice` is its own, which the compiler may know more of.
    #[inline(always)]
    pub fn coord_of(&self, lattice: &Lattice, number: u32) -> Coord {
        if lattice.is_endless() {
            return self.coords[number as usize];
        }
        let row = ((u128::from(self.per_column) * u128::from(2 * number)) >> 64) as i32;
        Coord::new(number as i32 - row * lattice.counts()[0], row)
    }

    /// That of a sector of the lattice, if it has one.
    #[inline(always)]
    pub fn number_of(&self, lattice: &Lattice, at: Coord) -> Option<usize> {
        match lattice.is_endless() {
            true => self.numbers.get(&at).map(|&number| number as usize),
            false => Some(lattice.index_of(at).get()),
        }
    }

    /// Notes a distance to a sector of the lattice, if it is the least so far.
    #[inline(always)]
    pub fn improve(
        &mut self,
        lattice: &Lattice,
        at: Coord,
        way: u32,
        distance: f64,
    ) -> Option<Arrival> {
        let number = self.number_of(lattice, at).unwrap_or_else(|| self.add(at));
        lower(&mut self.distances[number], distance)
            .then_some(Arrival { number: number as u32, way })
    }

    #[inline]
    fn add(&mut self, at: Coord) -> usize {
        let number = self.coords.len();
        self.coords.push(at);
        self.numbers.insert(at, number as u32);
        if number == self.distances.len() {
            self.distances.push(0);
            self.ways.push(0);
        }
        number
    }

    /// The sector before one that has a way, or `None` at a start.
    #[inline]
    pub fn before(&self, at: Coord) -> Option<Coord> {
        let (shape, way) = (self.lattice.shape, self.ways[self.number_of(&self.lattice, at)?]);
        let back = match u32::from(way) {
            START => return None,
            way if shape == SectorShape::Square => way ^ 2,
            way => (way + 3) % 6,
        };
        self.lattice.step(at, shape.offsets(at)[back as usize])
    }
}
