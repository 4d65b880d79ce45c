//! What can name a sector.

use super::coord::{Coord, SectorIndex};
use super::lattice::Lattice;
use std::fmt::Debug;

/// Whatever names a sector of a layout: a [`SectorIndex`], a [`Coord`], or a coordinate as
/// `[i32; 2]`. This trait is sealed.
///
/// A position is not one, so that a stray decimal point cannot name another sector:
///
/// ```compile_fail,E0277
/// # use sectorgrid::prelude::*;
/// fn read(grid: &Grid<u8>) -> u8 {
///     grid[[5.0f32, 0.0]]
/// }
/// ```
#[expect(private_bounds, reason = "it seals the trait")]
pub trait SectorKey: Copy + Debug + Locate {}

impl SectorKey for SectorIndex {}
impl SectorKey for Coord {}
impl SectorKey for [i32; 2] {}

pub(crate) trait Locate {
    /// The lattice is not endless.
    fn locate(self, lattice: &Lattice) -> Option<SectorIndex>;
}

impl Locate for SectorIndex {
    #[inline]
    fn locate(self, lattice: &Lattice) -> Option<SectorIndex> {
        let [columns, rows] = lattice.counts();
        (self.get() < columns as usize * rows as usize).then_some(self)
    }
}

impl Locate for Coord {
    #[inline]
    fn locate(self, lattice: &Lattice) -> Option<SectorIndex> {
        lattice.resolve(self).map(|at| lattice.index_of(at))
    }
}

impl Locate for [i32; 2] {
    #[inline]
    fn locate(self, lattice: &Lattice) -> Option<SectorIndex> {
        Coord::from(self).locate(lattice)
    }
}
