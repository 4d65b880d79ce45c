//! A byte for each sector, with a rim one sector wide, so that no step needs a test for the edge.

use crate::grid::{Coord, Rect, around, neighbour_strides};
use crate::support::memory::{bytes, reusing_clone};
use std::ops::{Index, IndexMut};

pub(crate) struct PaddedGrid {
    /// The sectors within the rim.
    pub rect: Rect,
    pub values: Vec<u8>,
}

reusing_clone!([] PaddedGrid { rect, values });

impl PaddedGrid {
    /// `rect` starts at (0, 0).
    pub fn new(rect: Rect, value: u8) -> Self {
        Self { rect, values: vec![value; rect.grown(1).area() as usize] }
    }

    /// Where a sector, or one of the rim, is among the values.
    #[inline(always)]
    pub fn index_of(&self, Coord { x, y }: Coord) -> usize {
        ((y + 1) * (self.rect.right + 3) + x + 1) as usize
    }

    /// How far each of `NEIGHBOUR_OFFSETS` goes among the values.
    #[inline(always)]
    pub fn offsets(&self) -> [isize; 8] {
        neighbour_strides(self.rect.right as usize + 3)
    }

    /// The neighbours of a sector within the rim, in the order of `NEIGHBOUR_OFFSETS`.
    #[inline(always)]
    pub fn around(&self, index: usize) -> [u8; 8] {
        around(&self.values, index, self.rect.right as usize + 3)
    }

    /// 0 anywhere outside the rectangle.
    #[inline(always)]
    pub fn get(&self, at: Coord) -> u8 {
        if self.rect.contains(at) { self[at] } else { 0 }
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.values)
    }
}

impl Index<Coord> for PaddedGrid {
    type Output = u8;

    #[inline(always)]
    fn index(&self, at: Coord) -> &u8 {
        &self.values[self.index_of(at)]
    }
}

impl IndexMut<Coord> for PaddedGrid {
    #[inline(always)]
    fn index_mut(&mut self, at: Coord) -> &mut u8 {
        let index = self.index_of(at);
        &mut self.values[index]
    }
}
