//! The flow field of one tile, and reading it between its cells.

use crate::grid::Coord;
use crate::movement::nav_grid::TILE;
use glam::Vec2;

pub(super) const TILE_AREA: usize = (TILE * TILE) as usize;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cell {
    /// What is left to walk. It is infinite where the tile has no way.
    pub length: f32,
    /// A unit vector times 127, or zero at a goal.
    pub direction: [i8; 2],
    pub goal: u16,
}

impl Cell {
    pub const NO_WAY: Self = Self { length: f32::INFINITY, direction: [0; 2], goal: 0 };

    #[inline(always)]
    fn direction(&self) -> Vec2 {
        Vec2::new(self.direction[0].into(), self.direction[1].into()) * (1.0 / 127.0)
    }
}

/// Row by row.
#[derive(Clone, Copy)]
pub(crate) struct FlowTile(pub(super) [Cell; TILE_AREA]);

#[derive(Clone, Copy)]
pub(crate) struct Heading {
    /// A unit vector, or zero at a goal.
    pub direction: Vec2,
    pub length: f32,
    pub goal: u16,
}

impl Default for FlowTile {
    fn default() -> Self {
        Self([Cell::NO_WAY; TILE_AREA])
    }
}

impl FlowTile {
    #[inline(always)]
    pub(super) fn index_of(block: Coord) -> usize {
        ((block.y & (TILE - 1)) * TILE + (block.x & (TILE - 1))) as usize
    }

    /// At a point that is `offset` from the centre of a block, blended from the four nearest.
    #[inline(always)]
    pub fn sample(&self, block: Coord, offset: Vec2) -> Option<Heading> {
        let own = self.0[Self::index_of(block)];
        if own.length == f32::INFINITY {
            return None;
        }
        // At the tile's edge, the block stands in for its neighbour.
        let step = |at: i32, offset: f32| {
            let at = at & (TILE - 1);
            (at + if offset < 0.0 { -1 } else { 1 }).clamp(0, TILE - 1) - at
        };
        let (dx, dy, share) = (step(block.x, offset.x), step(block.y, offset.y), offset.abs());
        let (mut total, mut direction, mut length) = (0.0, Vec2::ZERO, 0.0);
        for (x, x_weight) in [(0, 1.0 - share.x), (dx, share.x)] {
            for (y, y_weight) in [(0, 1.0 - share.y), (dy, share.y)] {
                let cell = self.0[Self::index_of(Coord::new(block.x + x, block.y + y))];
                let way = cell.direction();
                // Where two ways part, their mean would lead into what parts them.
                let counts = (cell.length != f32::INFINITY) & (way.dot(own.direction()) > -0.3);
                let (weight, left) =
                    if counts { (x_weight * y_weight, cell.length) } else { (0.0, 0.0) };
                let ahead = way.dot(Vec2::new(x as f32, y as f32) - offset);
                total += weight;
                direction += way * weight;
                length += (left + ahead) * weight;
            }
        }
        let (direction, length) = (direction.normalize_or_zero(), length / total);
        Some(Heading { direction, length, goal: own.goal })
    }
}
