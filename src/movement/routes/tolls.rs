//! What a jam adds to the cost of each sector, in multiples of the cheapest ground.

use super::pool::Pool;
use crate::grid::{Coord, Rect};
use crate::movement::nav_grid::{TILE, Tiling, tile_of};
use crate::support::memory::{bytes, reusing_clone};

/// By row, and then by column.
pub(crate) type TileTolls = [[u8; TILE as usize]; TILE as usize];

const FREE: TileTolls = [[0; TILE as usize]; TILE as usize];

pub(crate) struct Tolls {
    tiling: Tiling,
    /// By tile, its place in `pages`. All that have no toll share the first.
    places: Vec<u32>,
    pages: Pool<TileTolls>,
}

reusing_clone!([] Tolls { tiling, places, pages });

impl Tolls {
    pub fn new(tiling: Tiling) -> Self {
        let mut pages = Pool::default();
        pages.reserve(tiling.count().min(64) + 1);
        pages.take();
        Self { tiling, places: vec![0; tiling.count()], pages }
    }

    pub fn is_empty(&self) -> bool {
        self.pages.in_use() == 1
    }

    pub fn of_tile(&self, tile: Coord) -> &TileTolls {
        &self.pages[self.places[self.tiling.index_of(tile)]]
    }

    /// The sector is in the map.
    #[inline(always)]
    pub fn at(&self, sector: Coord) -> u8 {
        self.of_tile(tile_of(sector))[(sector.y % TILE) as usize][(sector.x % TILE) as usize]
    }

    /// Whether any of the tiles that hold these sectors has a toll.
    pub fn are_near(&self, sectors: Rect) -> bool {
        let has_toll = |tile| self.places[self.tiling.index_of(tile)] != 0;
        !self.is_empty() && self.tiling.tiles_over(sectors).coords().any(has_toll)
    }

    /// Returns whether that is a change.
    pub fn set(&mut self, tile: Coord, tolls: &TileTolls) -> bool {
        if self.of_tile(tile) == tolls {
            return false;
        }
        let place = &mut self.places[self.tiling.index_of(tile)];
        if *tolls == FREE {
            self.pages.give_back(std::mem::take(place));
            return true;
        }
        if *place == 0 {
            *place = self.pages.take();
        }
        self.pages[*place] = *tolls;
        true
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.places) + self.pages.bytes()
    }
}
