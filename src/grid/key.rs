//! What can name a sector.

use super::coord::{Coord, SectorIndex};
use super::layout::Layout;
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
pub trait SectorKey: Copy + Debug + sealed::Locate {}

impl SectorKey for SectorIndex {}
impl SectorKey for Coord {}
impl SectorKey for [i32; 2] {}

impl Layout {
    /// A sector's index, or `None` if the layout has no such sector.
    #[inline]
    pub fn index(&self, sector: impl SectorKey) -> Option<SectorIndex> {
        sector.locate(self)
    }

    /// A sector's coordinate, or `None` if the layout has no such sector.
    #[inline]
    pub fn coord(&self, sector: impl SectorKey) -> Option<Coord> {
        let SectorIndex(index) = self.index(sector)?;
        Some(Coord::new((index % self.columns()) as i32, (index / self.columns()) as i32))
    }
}

mod sealed {
    use super::{Coord, Layout, SectorIndex};

    pub trait Locate {
        fn locate(self, layout: &Layout) -> Option<SectorIndex>;
    }

    impl Locate for SectorIndex {
        #[inline]
        fn locate(self, layout: &Layout) -> Option<SectorIndex> {
            (self.get() < layout.sector_count()).then_some(self)
        }
    }

    impl Locate for Coord {
        #[inline]
        fn locate(self, layout: &Layout) -> Option<SectorIndex> {
            layout.rect().contains(self).then(|| layout.index_unchecked(self))
        }
    }

    impl Locate for [i32; 2] {
        #[inline]
        fn locate(self, layout: &Layout) -> Option<SectorIndex> {
            Coord::from(self).locate(layout)
        }
    }
}
