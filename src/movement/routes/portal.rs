//! The openings between tiles.

use super::terrain::Terrain;
use crate::grid::Coord;
use crate::movement::nav_grid::{TILE, corner_of_tile};

/// A longer opening is two portals.
const MAX_LEN: u8 = 8;

/// A chequered tile has this many.
const MAX_PORTALS: usize = 32;

/// A run of blocks along one side of a tile that are free on both sides of the border.
#[derive(Clone, Copy, Default)]
pub(super) struct Portal {
    /// The direction out of the tile, as in `NEIGHBOUR_OFFSETS`.
    pub side: u8,
    /// These count along the side, from its low end.
    pub start: u8,
    pub end: u8,
    /// Its cheapest crossing, from which costs are measured.
    pub centre: u8,
}

impl Portal {
    /// The block within the tile, so far along the side.
    #[inline(always)]
    pub fn inside(&self, tile: Coord, offset: u8) -> Coord {
        let (corner, edge) = (corner_of_tile(tile), if self.side < 2 { TILE - 1 } else { 0 });
        match self.side % 2 {
            0 => Coord::new(corner.x + edge, corner.y + i32::from(offset)),
            _ => Coord::new(corner.x + i32::from(offset), corner.y + edge),
        }
    }

    /// The block across the border from that one.
    #[inline(always)]
    pub fn outside(&self, tile: Coord, offset: u8) -> Coord {
        self.inside(tile, offset).stepped(self.side.into(), 1)
    }
}

/// All of one tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Portals {
    list: [Portal; MAX_PORTALS],
    len: u8,
}

impl Portals {
    /// The tiles on both sides of a border find the same runs along it.
    pub fn find(terrain: &Terrain, tile: Coord) -> Self {
        let mut portals = Self::default();
        for side in 0..4 {
            let mut costs = [0; TILE as usize + 1];
            for offset in 0..TILE as u8 {
                let portal = Portal { side, ..Portal::default() };
                let inside = u32::from(terrain.cost(portal.inside(tile, offset)));
                let outside = u32::from(terrain.cost(portal.outside(tile, offset)));
                costs[usize::from(offset)] =
                    if inside * outside == 0 { 0 } else { inside + outside };
            }
            let mut start = 0;
            for end in (0..=TILE as u8).filter(|&end| costs[usize::from(end)] == 0) {
                let middle = if end - start > MAX_LEN { start.midpoint(end) } else { end };
                portals.add(side, start, middle, &costs);
                portals.add(side, middle, end, &costs);
                start = end + 1;
            }
        }
        portals
    }

    fn add(&mut self, side: u8, start: u8, end: u8, costs: &[u32]) {
        let rank =
            |&offset: &u8| (costs[usize::from(offset)], offset.abs_diff(start.midpoint(end)));
        if let Some(centre) = (start..end).min_by_key(rank) {
            self.list[usize::from(self.len)] = Portal { side, start, end, centre };
            self.len += 1;
        }
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Portal] {
        &self.list[..self.len.into()]
    }
}
