//! A set of sectors, in the two forms that dense and sparse grids read.

use super::coord::Coord;
use super::rect::Rect;

pub(crate) trait Region {
    /// Around all of them.
    fn rect(&self) -> Rect;

    fn includes(&self, coord: Coord) -> bool;

    /// Runs of sectors, each within one row and none empty, in the order of coordinates.
    fn rows(self) -> impl Iterator<Item = Rect>;
}
