//! A value for each sector, with a rim one sector wide, so that no step needs a test for the edge.

use super::coord::Coord;
use super::rect::Rect;
use super::steps::{around, neighbour_strides};
use crate::support::memory::{bytes, reusing_clone};
use std::ops::{Index, IndexMut};

pub(crate) struct PaddedGrid<T = u8> {
    /// The sectors within the rim.
    pub rect: Rect,
    pub values: Vec<T>,
}

reusing_clone!([T: Clone] PaddedGrid<T> { rect, values });

impl<T: Copy + Default> PaddedGrid<T> {
    /// `rect` starts at (0, 0).
    pub fn new(rect: Rect, value: T) -> Self {
        Self { rect, values: vec![value; rect.grown(1).area() as usize] }
    }

    /// The values in a row, with those of the rim.
    #[inline(always)]
    fn stride(&self) -> i32 {
        self.rect.right + 3
    }

    /// Where a sector, or one of the rim, is among the values.
    #[inline(always)]
    pub fn index_of(&self, Coord { x, y }: Coord) -> usize {
        ((y + 1) * self.stride() + x + 1) as usize
    }

    /// The inverse of [`Self::index_of`].
    #[inline(always)]
    pub fn coord_of(&self, index: u32) -> Coord {
        let stride = self.stride() as u32;
        Coord::new((index % stride) as i32 - 1, (index / stride) as i32 - 1)
    }

    /// A row without its rim.
    #[inline]
    pub fn row_mut(&mut self, y: i32) -> &mut [T] {
        let first = self.index_of(Coord::new(0, y));
        &mut self.values[first..=first + self.rect.right as usize]
    }

    /// How far each of `NEIGHBOUR_OFFSETS` goes among the values.
    #[inline(always)]
    pub fn offsets(&self) -> [isize; 8] {
        neighbour_strides(self.stride() as usize)
    }

    /// The neighbours of a sector within the rim, in the order of `NEIGHBOUR_OFFSETS`.
    #[inline(always)]
    pub fn around(&self, index: usize) -> [T; 8] {
        around(&self.values, index, self.stride() as usize)
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.values)
    }
}

impl<T: Copy + Default> Index<Coord> for PaddedGrid<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, at: Coord) -> &T {
        &self.values[self.index_of(at)]
    }
}

impl<T: Copy + Default> IndexMut<Coord> for PaddedGrid<T> {
    #[inline(always)]
    fn index_mut(&mut self, at: Coord) -> &mut T {
        let index = self.index_of(at);
        &mut self.values[index]
    }
}
