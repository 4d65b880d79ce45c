//! The cost of each block of one width, or 0 if it is not free.
//!
//! For a class to which all terrain is the same, such as flyers, it holds no values. The test for
//! that is the bounds check, which a lookup makes anyway.

use crate::grid::{Coord, NEIGHBOUR_OFFSETS, PaddedGrid, Rect};
use crate::support::memory::reusing_clone;
use std::ops::{Deref, DerefMut, Index};

pub(crate) struct BlockCosts {
    grid: PaddedGrid,
    /// If it holds no values: the blocks that are within the map, and what they cost.
    inner: Rect,
    even: u8,
}

reusing_clone!([] BlockCosts { grid, inner, even });

impl BlockCosts {
    /// All walls.
    pub fn new(rect: Rect) -> Self {
        Self { grid: PaddedGrid::new(rect, 0), inner: Rect::EMPTY, even: 0 }
    }

    pub fn even(rect: Rect, width: i32, cost: u8) -> Self {
        let inner = Rect { right: rect.right + 1 - width, top: rect.top + 1 - width, ..rect };
        Self { grid: PaddedGrid { rect, values: Vec::new() }, inner, even: cost }
    }

    #[inline(always)]
    pub fn is_even(&self) -> bool {
        self.even != 0
    }

    /// For any block at all.
    #[inline(always)]
    pub fn get(&self, at: Coord) -> u8 {
        if self.rect.contains(at) { self[at] } else { 0 }
    }

    /// The neighbours of a block of the map, in the order of `NEIGHBOUR_OFFSETS`.
    #[inline(always)]
    pub fn beside(&self, at: Coord) -> [u8; 8] {
        match self.is_even() {
            true => NEIGHBOUR_OFFSETS.map(|[x, y]| self[Coord::new(at.x + x, at.y + y)]),
            false => self.grid.around(self.index_of(at)),
        }
    }

    /// The rows below, through and above a block of the map. The low three bytes of each are the
    /// costs from left to right.
    #[inline(always)]
    pub fn rows_around(&self, at: Coord) -> [u32; 3] {
        let (first, stride) =
            (self.index_of(Coord::new(at.x - 1, at.y - 1)), self.rect.right as u32 as usize + 3);
        match self.values.get(first..).and_then(|rest| rest.get(..2 * stride + 4)) {
            Some(bytes) => [0, stride, 2 * stride]
                .map(|at| bytemuck::pod_read_unaligned(&bytes[at..at + 4]))
                .map(u32::from_le),
            None => self.rows_one_by_one(at),
        }
    }

    /// Whether every block of a rectangle is free, and costs at most so much.
    #[inline]
    pub fn are_at_most(&self, rect: Rect, cost: u8) -> bool {
        let is_cheap = |own: u8| own.wrapping_sub(1) < cost;
        let is_row_cheap = |y: i32| {
            let row = &self.values[self.index_of(Coord::new(rect.left, y))
                ..=self.index_of(Coord::new(rect.right, y))];
            row.iter().fold(true, |all, &own| all & is_cheap(own))
        };
        let corners = [Coord::new(rect.left, rect.bottom), Coord::new(rect.right, rect.top)];
        corners.iter().all(|&corner| is_cheap(self.get(corner)))
            && (self.is_even() || (rect.bottom..=rect.top).all(is_row_cheap))
    }

    #[inline(never)]
    fn rows_one_by_one(&self, at: Coord) -> [u32; 3] {
        if self.inner.grown(-1).contains(at) {
            return [u32::from(self.even) * 0x01_0101; 3];
        }
        let cost = |dx: i32, dy: i32| self[Coord::new(at.x + dx, at.y + dy)];
        [-1, 0, 1].map(|dy| u32::from_le_bytes([cost(-1, dy), cost(0, dy), cost(1, dy), 0]))
    }
}

/// For a block of the map or of its rim.
impl Index<Coord> for BlockCosts {
    type Output = u8;

    #[inline(always)]
    fn index(&self, at: Coord) -> &u8 {
        let of_even = || if self.inner.contains(at) { &self.even } else { &0 };
        self.values.get(self.index_of(at)).unwrap_or_else(of_even)
    }
}

impl Deref for BlockCosts {
    type Target = PaddedGrid;

    #[inline(always)]
    fn deref(&self) -> &PaddedGrid {
        &self.grid
    }
}

impl DerefMut for BlockCosts {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut PaddedGrid {
        &mut self.grid
    }
}
