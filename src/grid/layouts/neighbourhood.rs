//! A sector and those around it, on squares and on hexagons.

use crate::grid::coord::Coord;
use crate::grid::lattice::SectorShape;

/// A sector and those around it, for a rule that is to run on any layout. See
/// [`Grid::map_neighbourhoods`](crate::Grid::map_neighbourhoods). This trait is sealed.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Neighbourhood<T>: Copy + FromWindow<T> {
    /// The sector itself.
    fn here(self) -> T;

    /// Those that share a side with it, in the order of [`neighbours`](crate::GridLayout::neighbours).
    fn sides(self) -> impl ExactSizeIterator<Item = T> + Clone;
}

impl<T: Copy> Neighbourhood<T> for [[T; 3]; 3] {
    #[inline(always)]
    fn here(self) -> T {
        self[1][1]
    }

    #[inline(always)]
    fn sides(self) -> impl ExactSizeIterator<Item = T> + Clone {
        [self[1][2], self[2][1], self[1][0], self[0][1]].into_iter()
    }
}

impl<T: Copy> Neighbourhood<T> for (T, [T; 6]) {
    #[inline(always)]
    fn here(self) -> T {
        self.0
    }

    #[inline(always)]
    fn sides(self) -> impl ExactSizeIterator<Item = T> + Clone {
        self.1.into_iter()
    }
}

pub(crate) trait FromWindow<T> {
    /// From the 3 × 3 coordinates around a sector.
    fn from_window(window: [[T; 3]; 3], shape: SectorShape, at: Coord) -> Self;
}

impl<T> FromWindow<T> for [[T; 3]; 3] {
    #[inline(always)]
    fn from_window(window: [[T; 3]; 3], _: SectorShape, _: Coord) -> Self {
        window
    }
}

impl<T: Copy> FromWindow<T> for (T, [T; 6]) {
    #[inline(always)]
    fn from_window(window: [[T; 3]; 3], shape: SectorShape, at: Coord) -> Self {
        // With the shape and the parity as constants, each is a choice among registers.
        let pick = |shape: SectorShape, parity: i32| {
            let offsets = shape.offsets(Coord::new(parity, parity));
            let near =
                |way: usize| window[(offsets[way][1] + 1) as usize][(offsets[way][0] + 1) as usize];
            [near(0), near(1), near(2), near(3), near(4), near(5)]
        };
        let around = match (shape, shape.parity(at)) {
            (SectorShape::FlatHexagon, 0) => pick(SectorShape::FlatHexagon, 0),
            (SectorShape::FlatHexagon, _) => pick(SectorShape::FlatHexagon, 1),
            (_, 0) => pick(SectorShape::PointyHexagon, 0),
            (_, _) => pick(SectorShape::PointyHexagon, 1),
        };
        (window[1][1], around)
    }
}
