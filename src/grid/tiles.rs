//! Cutting a grid into tiles of 16 × 16 sectors.

use super::coord::Coord;
use super::rect::Rect;

/// The side of a tile, in sectors.
pub(crate) const TILE: i32 = 16;

#[inline(always)]
pub(crate) fn tile_of(sector: Coord) -> Coord {
    Coord::new(sector.x >> TILE.ilog2(), sector.y >> TILE.ilog2())
}

/// The low corner of a tile.
#[inline(always)]
pub(crate) fn corner_of_tile(tile: Coord) -> Coord {
    Coord::new(tile.x * TILE, tile.y * TILE)
}

/// The tiles of a map, numbered row by row.
#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    last: Coord,
}

impl Tiling {
    #[inline(always)]
    pub fn of(map: Rect) -> Self {
        Self { last: tile_of(Coord::new(map.right, map.top)) }
    }

    #[inline(always)]
    pub fn all(self) -> Rect {
        Rect { left: 0, right: self.last.x, bottom: 0, top: self.last.y }
    }

    pub fn count(self) -> usize {
        self.all().area() as usize
    }

    #[inline(always)]
    pub fn index_of(self, tile: Coord) -> usize {
        (tile.y * (self.last.x + 1) + tile.x) as usize
    }

    pub fn tile_at(self, index: usize) -> Coord {
        Coord::new(index as i32 % (self.last.x + 1), index as i32 / (self.last.x + 1))
    }

    /// Those that hold any of these sectors.
    pub fn tiles_over(self, sectors: Rect) -> Rect {
        let low = tile_of(Coord::new(sectors.left, sectors.bottom));
        let high = tile_of(Coord::new(sectors.right, sectors.top));
        Rect { left: low.x, right: high.x, bottom: low.y, top: high.y }.intersection(&self.all())
    }
}

/// The sectors of a tile, which at the far edges of the map are fewer.
#[inline(always)]
pub(crate) fn sectors_of_tile(tile: Coord, map: &Rect) -> Rect {
    let Coord { x: left, y: bottom } = corner_of_tile(tile);
    Rect { left, right: left + (TILE - 1), bottom, top: bottom + (TILE - 1) }.intersection(map)
}
