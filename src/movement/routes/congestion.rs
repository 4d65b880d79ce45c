//! Congestion costs: what a queue adds to the cost of each sector, in multiples of the cheapest ground.

use crate::grid::{Coord, Rect};
use crate::movement::nav_grid::{TILE, Tiling, tile_of};
use crate::support::memory::{bytes, reusing_clone};
use crate::support::pool::Pool;

/// By row, and then by column.
pub(crate) type TileCongestion = [[u8; TILE as usize]; TILE as usize];

const FREE: TileCongestion = [[0; TILE as usize]; TILE as usize];

pub(crate) struct Congestion {
    tiling: Tiling,
    /// By tile, its place in `pages`. All that are not congested share the first.
    places: Vec<u32>,
    pages: Pool<TileCongestion>,
}

reusing_clone!([] Congestion { tiling, places, pages });

impl Congestion {
    pub fn new(tiling: Tiling) -> Self {
        let mut pages = Pool::default();
        pages.reserve(tiling.count().min(64) + 1);
        pages.take();
        Self { tiling, places: vec![0; tiling.count()], pages }
    }

    pub fn is_empty(&self) -> bool {
        self.pages.in_use() == 1
    }

    pub fn of_tile(&self, tile: Coord) -> &TileCongestion {
        &self.pages[self.places[self.tiling.index_of(tile)]]
    }

    /// The sector is in the map.
    #[inline(always)]
    pub fn at(&self, sector: Coord) -> u8 {
        self.of_tile(tile_of(sector))[(sector.y % TILE) as usize][(sector.x % TILE) as usize]
    }

    /// Whether any of the tiles that hold these sectors is congested.
    pub fn are_near(&self, sectors: Rect) -> bool {
        let is_congested = |tile| self.places[self.tiling.index_of(tile)] != 0;
        !self.is_empty() && self.tiling.tiles_over(sectors).coords().any(is_congested)
    }

    /// Returns whether that is a change.
    pub fn set(&mut self, tile: Coord, costs: &TileCongestion) -> bool {
        if self.of_tile(tile) == costs {
            return false;
        }
        let place = &mut self.places[self.tiling.index_of(tile)];
        if *costs == FREE {
            self.pages.give_back(std::mem::take(place));
            return true;
        }
        if *place == 0 {
            *place = self.pages.take();
        }
        self.pages[*place] = *costs;
        true
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.places) + self.pages.bytes()
    }
}
