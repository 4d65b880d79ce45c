//! Cutting the blocks into tiles, and each tile into *regions*: the free blocks that are connected
//! within it. A diagonal step needs both blocks beside it, so steps along the axes decide.

use crate::grid::{Coord, PaddedGrid, Rect};

/// The side of a tile, in blocks.
pub(crate) const TILE: i32 = 16;

/// A chequered tile has this many regions.
pub(super) const MAX_REGIONS: usize = (TILE * TILE / 2) as usize;

#[inline(always)]
pub(crate) fn tile_of(block: Coord) -> Coord {
    Coord::new(block.x.div_euclid(TILE), block.y.div_euclid(TILE))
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

    /// Those that hold any of these blocks.
    pub fn tiles_over(self, blocks: Rect) -> Rect {
        let low = tile_of(Coord::new(blocks.left, blocks.bottom));
        let high = tile_of(Coord::new(blocks.right, blocks.top));
        Rect { left: low.x, right: high.x, bottom: low.y, top: high.y }.intersection(&self.all())
    }
}

/// The blocks of a tile, which at the far edges of the map are fewer.
#[inline(always)]
pub(crate) fn blocks_of(tile: Coord, map: &Rect) -> Rect {
    let Coord { x: left, y: bottom } = corner_of_tile(tile);
    Rect { left, right: left + TILE - 1, bottom, top: bottom + TILE - 1 }.intersection(map)
}

/// Labels a tile's blocks afresh, from 1 for each region and with 0 for a wall. For each region in
/// turn, `visit` gets the label that one of its blocks had before.
pub(super) fn label_tile(
    labels: &mut PaddedGrid,
    costs: &PaddedGrid,
    tile: Coord,
    mut visit: impl FnMut(u8),
) {
    // A bit for each free block that has no label yet, with a rim of walls.
    let (rect, mut unlabelled) = (blocks_of(tile, &costs.rect), [0u32; TILE as usize + 2]);
    let block = |column: u32, row: usize| {
        Coord::new(rect.left + column as i32 - 1, rect.bottom + row as i32 - 1)
    };
    rect.coords().for_each(|at| match costs[at] {
        0 => labels[at] = 0,
        _ => unlabelled[(at.y - rect.bottom + 1) as usize] |= 2 << (at.x - rect.left),
    });
    let (mut label, mut stack) = (0, [(0, 0); (TILE * TILE) as usize]);
    while let Some(row) = unlabelled.iter().position(|&bits| bits != 0) {
        let column = unlabelled[row].trailing_zeros();
        visit(labels[block(column, row)]);
        (label, stack[0]) = (label + 1, (column as u8, row as u8));
        unlabelled[row] ^= 1 << column;
        let mut len = 1;
        while len > 0 {
            len -= 1;
            let (x, y) = stack[len];
            labels[block(x.into(), y.into())] = label;
            for (x, y) in [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)] {
                if unlabelled[usize::from(y)] & 1 << x != 0 {
                    unlabelled[usize::from(y)] ^= 1 << x;
                    (stack[len], len) = ((x, y), len + 1);
                }
            }
        }
    }
}

/// Visits the blocks of other tiles that are one straight step from the region of `block`.
#[inline(always)]
pub(super) fn for_each_exit(labels: &PaddedGrid, block: Coord, mut visit: impl FnMut(Coord)) {
    let (rect, label) = (blocks_of(tile_of(block), &labels.rect), labels[block]);
    let (width, height) = (rect.right - rect.left + 1, rect.top - rect.bottom + 1);
    let (low, high) = (Coord::new(rect.left, rect.bottom), Coord::new(rect.right, rect.top));
    // Each side: where it starts, its direction and length, and the direction that leaves by it.
    for (start, along, len, way) in
        [(high, 3, height, 0), (high, 2, width, 1), (low, 1, height, 2), (low, 0, width, 3)]
    {
        for inside in (0..len).map(|steps| start.stepped(along, steps)) {
            if labels[inside] == label && labels[inside.stepped(way, 1)] != 0 {
                visit(inside.stepped(way, 1));
            }
        }
    }
}
