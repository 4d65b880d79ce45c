//! The flow field of one tile, and reading it between its cells.

use crate::grid::Coord;
use crate::movement::nav_grid::TILE;
use glam::{Vec2, Vec4};

pub(super) const TILE_AREA: usize = (TILE * TILE) as usize;

/// The cosines between two cells' ways under which they part, and over which they are the same.
const PARTING: f32 = -0.3;
const EVEN: f32 = 0.985;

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
    /// Whether the four cells all lead the same way, so that no corner is near.
    pub is_even: bool,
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
            (at + 1 - 2 * i32::from(offset < 0.0)).clamp(0, TILE - 1) - at
        };
        let (dx, dy, share) = (step(block.x, offset.x), step(block.y, offset.y), offset.abs());
        let cells = [(0, 0), (0, dy), (dx, 0), (dx, dy)]
            .map(|(x, y)| self.0[Self::index_of(Coord::new(block.x + x, block.y + y))]);
        // A cell is in each lane.
        let lanes = |of: fn(Cell) -> f32| Vec4::from_array(cells.map(of));
        let way_x = lanes(|cell| cell.direction[0].into()) * (1.0 / 127.0);
        let way_y = lanes(|cell| cell.direction[1].into()) * (1.0 / 127.0);
        let (left, [dx, dy]) = (lanes(|cell| cell.length), [dx as f32, dy as f32]);
        // Where two ways part, their mean would lead into what parts them.
        let alignments = way_x * way_x.x + way_y * way_y.x;
        let counts = left.cmplt(Vec4::INFINITY) & alignments.cmpgt(Vec4::splat(PARTING));
        let is_even = alignments.cmpgt(Vec4::splat(EVEN)).all();
        let weights = Vec4::new(1.0 - share.x, 1.0 - share.x, share.x, share.x)
            * Vec4::new(1.0 - share.y, share.y, 1.0 - share.y, share.y);
        let ahead = way_x * (Vec4::new(0.0, 0.0, dx, dx) - offset.x)
            + way_y * (Vec4::new(0.0, dy, 0.0, dy) - offset.y);
        // The order of a sum within a vector differs between targets, so it is spelt out.
        let sum = |values: Vec4| {
            let [a, b, c, d] = Vec4::select(counts, values * weights, Vec4::ZERO).to_array();
            a + b + c + d
        };
        let direction = Vec2::new(sum(way_x), sum(way_y)).normalize_or_zero();
        let length = sum(left + ahead) / sum(Vec4::ONE);
        Some(Heading { direction, length, goal: own.goal, is_even })
    }
}
