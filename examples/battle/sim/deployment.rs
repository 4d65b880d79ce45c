//! Where the armies start: red on the left and blue on the right, with a gap between.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};

use super::{Army, Battle, Unit};

/// An army spreads this thin, if its half of the map has the room.
const TILES_A_UNIT: usize = 5;
/// From the middle of the map to each army's first rank.
const GAP_COLUMNS: usize = 14;
const UNITS_A_VIP: usize = 300;
const GUARDS_A_VIP: usize = 10;

impl Battle {
    /// Shares `units` between the armies, and adds their VIPs. A map of walls alone gets nobody.
    pub fn deploy(&mut self, units: usize) -> Result<(), Error> {
        let mut open: Vec<Coord> = self.terrain.open_tiles().collect();
        if open.is_empty() {
            return Ok(());
        }
        // Halving the open tiles, rather than the map, gives both armies ground on any map.
        // The line slants, so that the front does not lie along one wall of a map of rooms.
        open.sort_unstable_by_key(|tile| (2 * tile.x + tile.y, tile.y));
        let half = open.len().div_ceil(2);
        let gap = (GAP_COLUMNS * self.terrain.tiles().rows() as usize).min(half / 4);

        for (army, count) in [(Army::Red, units.div_ceil(2)), (Army::Blue, units / 2)] {
            let depth = (count * TILES_A_UNIT).max(gap).min(half - gap);
            self.muster(army, count, &open[half - gap - depth..half - gap])?;
            open.reverse();
        }
        Ok(())
    }

    fn muster(&mut self, army: Army, count: usize, ground: &[Coord]) -> Result<(), Error> {
        let mut tile_centre = Vec2::ZERO;
        for rank in (0..UNITS_A_VIP).cycle().take(count) {
            // The first units of each company are guards, and start on their VIP's tile.
            let is_guard = rank < GUARDS_A_VIP;
            if rank == 0 || !is_guard {
                let tile = ground[self.random.below(ground.len())];
                tile_centre = self.terrain.tiles().sector_centre(tile).into();
            }
            if rank == 0 {
                self.add_vip(tile_centre, army)?;
            }
            let offset = Vec2::from(self.random.in_disc()) * (0.45 - Unit::RADIUS);
            let lean = self.random.between(-1.0, 1.0);
            let number = self.units.len() as u32;
            self.units.push(Unit {
                number,
                is_guard,
                lean,
                ..Unit::new(tile_centre + offset, army)
            });
        }
        Ok(())
    }
}
