//! Where the armies start: red on the left and blue on the right, with a gap between.
//! Posts are spread over the whole map.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};

use super::{Army, Battle, Unit};

/// An army spreads this thin, if its half of the map has the room.
const TILES_A_UNIT: usize = 5;
/// From the middle of the map to each army's first rank.
const GAP_COLUMNS: usize = 14;
const UNITS_A_VIP: usize = 300;
const GUARDS_A_VIP: usize = 8;
/// How far from the middle of its tile anyone starts, which leaves room for those on the next.
const SCATTER: f32 = 0.1;
/// The least and the most tiles from one post to the next.
const POST_SPACING: [u32; 2] = [22, 45];

impl Battle {
    /// Shares `units` between the armies, and adds VIPs and posts. A map of walls alone gets none.
    pub fn deploy(&mut self, units: usize) -> Result<(), Error> {
        let mut open: Vec<Coord> = self.terrain.open_tiles().collect();
        if open.is_empty() {
            return Ok(());
        }
        // Halving the open tiles, rather than the map, gives both armies ground on any map.
        open.sort_unstable_by_key(west_to_east);
        let half = open.len().div_ceil(2);
        let gap = (GAP_COLUMNS * self.terrain.tiles().rows() as usize).min(half / 4);

        self.raise_posts(&open, half - gap)?;
        for (army, count) in [(Army::Red, units.div_ceil(2)), (Army::Blue, units / 2)] {
            let depth = (count * TILES_A_UNIT).max(gap).min(half - gap);
            self.muster(army, count, &open[half - gap - depth..half - gap])?;
            open.reverse();
        }
        Ok(())
    }

    /// Each army starts with those on the first `home` open tiles from its end.
    fn raise_posts(&mut self, open: &[Coord], home: usize) -> Result<(), Error> {
        let tiles = self.terrain.tiles();
        let spacing =
            (tiles.columns().min(tiles.rows()) / 3).clamp(POST_SPACING[0], POST_SPACING[1]);
        // Centred, so that neither army's side has more.
        let is_on_line = |at: i32, side: u32| at as u32 % spacing == (side % spacing + spacing) / 2;
        let is_site =
            |at: &Coord| is_on_line(at.x, tiles.columns()) && is_on_line(at.y, tiles.rows());
        for site in tiles.coords().filter(is_site) {
            // A site in a wall moves to a tile beside it.
            let mut near = [site].into_iter().chain(site.neighbours8());
            if let Some(tile) = near.find(|&tile| self.terrain.is_open(tile)) {
                let place = open.partition_point(|other| west_to_east(other) < west_to_east(&tile));
                let holder = match place {
                    _ if place < home => Some(Army::Red),
                    _ if place >= open.len() - home => Some(Army::Blue),
                    _ => None,
                };
                self.add_post(tiles.sector_centre(tile).into(), holder)?;
            }
        }
        Ok(())
    }

    fn muster(&mut self, army: Army, count: usize, ground: &[Coord]) -> Result<(), Error> {
        let tiles = self.terrain.tiles();
        let mut taken = Grid::<bool>::new(tiles);
        let mut free = ground.to_vec();
        let mut vip_tile = None;
        // Each company has a VIP before its first rank, and those ranks are its guards.
        let ranks = (0..UNITS_A_VIP).cycle().take(count);
        let vip_before = |rank| (rank == 0).then_some(None);
        for rank in ranks.flat_map(|rank| vip_before(rank).into_iter().chain([Some(rank)])) {
            let is_guard = rank.is_some_and(|rank| rank < GUARDS_A_VIP);
            let beside_vip = vip_tile.filter(|_| is_guard).into_iter().flat_map(Coord::neighbours8);
            let at_random = std::iter::from_fn(|| {
                (!free.is_empty()).then(|| free.swap_remove(self.random.below(free.len())))
            });
            // Nobody shares a tile until the ground is full.
            let tile = beside_vip
                .chain(at_random)
                .find(|&tile| self.terrain.is_open(tile) && !taken[tile])
                .unwrap_or_else(|| ground[self.random.below(ground.len())]);
            taken[tile] = true;
            let position =
                Vec2::from(tiles.sector_centre(tile)) + Vec2::from(self.random.in_disc()) * SCATTER;
            if rank.is_none() {
                vip_tile = Some(tile);
                self.add_vip(position, army)?;
            } else {
                let number = self.units.len() as u32;
                self.add_unit(Unit { number, is_guard, ..Unit::new(position, army) })?;
            }
        }
        Ok(())
    }
}

/// The line slants, so that the front does not lie along one wall of a map of rooms.
fn west_to_east(tile: &Coord) -> (i32, i32) {
    (2 * tile.x + tile.y, tile.y)
}
