//! What can be stamped, and the cells that it reaches.

use crate::geometry::{Aabb2, Area, Shape};
use crate::grid::{Layout, Rect, rows_near};

/// The most cells that list an area. One of 8 × 8 sectors takes up to 3 × 3 cells of the next level.
pub(super) const MOST_CELLS_OF_AREA: u64 = 7 * 7;

/// Something that can be stamped: any area, or a ray in space.
pub(super) trait Stamp: Clone {
    /// The most cells that may list it, which bounds its memory. Not below [`MOST_CELLS_OF_AREA`].
    const MOST_CELLS: u64;

    /// Row by row, at least the sectors that own the centre of a body of radius `reach` that the
    /// item touches. They must be the same on every call, so that the stamp can be erased.
    fn rows(&self, layout: Layout, reach: f32) -> impl Iterator<Item = Rect>;

    /// Around every point that the item touches, however the test rounds.
    fn bounds(&self) -> Aabb2;

    /// A shape around it that most small moves leave as it is. The levels list the item wherever
    /// that reaches, so those moves change no list.
    #[inline(always)]
    fn envelope(&self) -> Option<Shape> {
        None
    }

    /// How many sectors its [`rows`](Self::rows) have, or `None` if that is over `most`.
    fn count_sectors(&self, layout: Layout, reach: f32, most: u64) -> Option<u64> {
        let mut rows = self.rows(layout, reach);
        rows.try_fold(0, |sum, row| Some(sum + row.area()).filter(|&sum| sum <= most))
    }
}

impl<A: Area + Clone> Stamp for A {
    const MOST_CELLS: u64 = MOST_CELLS_OF_AREA;

    #[inline]
    fn rows(&self, layout: Layout, reach: f32) -> impl Iterator<Item = Rect> {
        rows_near(layout.axes, self, reach)
    }

    #[inline]
    fn bounds(&self) -> Aabb2 {
        self.aabb().grown_for_culling(0.0)
    }
}
