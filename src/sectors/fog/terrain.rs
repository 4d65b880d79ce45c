//! Walls and heights, and which sectors they make opaque to an eye at some level.

use crate::grid::{BitGrid, Coord, Rect};
use crate::support::memory::reusing_clone;

pub(super) struct Terrain {
    walls: BitGrid,
    wall_count: usize,
    /// The heights as bit planes, the lowest first, so that 64 are compared at once.
    planes: [BitGrid; 8],
    /// How many planes are in use. The others take no memory.
    depth: usize,
}

reusing_clone!([] Terrain { walls, wall_count, planes, depth });

impl Terrain {
    pub fn new(rect: Rect) -> Self {
        let mut walls = BitGrid::new();
        walls.reset(rect);
        Self { walls, wall_count: 0, planes: Default::default(), depth: 0 }
    }

    #[inline]
    pub fn is_wall(&self, coord: Coord) -> bool {
        self.walls.contains(coord)
    }

    pub fn flip_wall(&mut self, coord: Coord) {
        self.walls.flip(coord);
        self.wall_count =
            if self.walls.contains(coord) { self.wall_count + 1 } else { self.wall_count - 1 };
    }

    /// 0 outside the layout.
    #[inline]
    pub fn height(&self, coord: Coord) -> u8 {
        let planes = self.planes[..self.depth].iter().rev();
        planes.fold(0, |height, plane| height << 1 | u8::from(plane.contains(coord)))
    }

    /// Returns whether that is a change.
    pub fn set_height(&mut self, coord: Coord, height: u8) -> bool {
        let changed = self.height(coord) ^ height;
        while u32::from(height) >> self.depth != 0 {
            self.planes[self.depth].reset(self.walls.rect);
            self.depth += 1;
        }
        for bit in (0..self.depth).filter(|bit| changed >> bit & 1 == 1) {
            self.planes[bit].flip(coord);
        }
        changed != 0
    }

    /// The sectors that block the view of someone at `height` above the sector `from`. The answer
    /// holds within `rect`, and is `None` if nothing anywhere is high enough.
    #[inline]
    pub fn opaque<'a>(
        &'a self,
        from: Coord,
        height: u8,
        rect: Rect,
        scratch: &'a mut BitGrid,
    ) -> Option<&'a BitGrid> {
        if self.depth == 0 {
            return (height == 0 && self.wall_count > 0).then_some(&self.walls);
        }
        let eye = u32::from(self.height(from)) + u32::from(height);
        (eye >> self.depth == 0).then(|| self.above(eye, rect, scratch))
    }

    /// The sectors that are higher than `eye`, and the walls that stand level with it.
    #[inline(never)]
    fn above<'a>(&self, eye: u32, rect: Rect, opaque: &'a mut BitGrid) -> &'a BitGrid {
        opaque.reset(rect);
        for y in rect.bottom..rect.top + 1 {
            for (x, block) in (rect.left..rect.right + 1).step_by(64).zip(0..) {
                // The highest bit that differs decides. If none does, the wall decides.
                let mut bits = self.walls.bits_from(x, y);
                for (bit, plane) in self.planes[..self.depth].iter().enumerate() {
                    let ones = plane.bits_from(x, y);
                    bits = if eye >> bit & 1 == 1 { bits & ones } else { bits | ones };
                }
                *opaque.word_mut(block, y) = bits;
            }
        }
        opaque
    }

    pub fn bytes(&self) -> usize {
        self.walls.bytes() + self.planes.iter().map(BitGrid::bytes).sum::<usize>()
    }
}
