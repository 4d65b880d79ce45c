//! The agents that nobody can push, and the blocks that they cover on each surface.
//!
//! Steering meets an obstacle at once. Routes do so a few steps later, when its tile is redrawn, so
//! one that a game moves in every step never makes them plan again.

use crate::geometry::Groups;
use crate::grid::{Coord, Rect};
use crate::movement::crowd::settings::{OBSTACLE_DELAY, OBSTACLE_TILES};
use crate::movement::crowd::storage::{Agents, DiscHash, Entry};
use crate::movement::nav_grid::{NavGrid, TILE, Tiling, corner_of_tile};
use crate::movement::routes::{Filter, Router, SurfaceId, SurfaceKey};
use crate::support::bits::BitSet;
use crate::support::memory::{bytes, reusing_clone};
use glam::Vec2;

pub(crate) struct Obstacles {
    pub discs: DiscHash,
    /// Every group that one has passed through. Only those tell movers' surfaces apart.
    pub passed: Groups,
    /// The tiles to be redrawn, and the next one to look at.
    pub stale_tiles: BitSet,
    pub next_tile: u32,
    tiling: Tiling,
    /// The side of the widest block.
    widest: f32,
    near: Vec<(Entry, Filter)>,
}

reusing_clone!([] Obstacles { discs, passed, stale_tiles, next_tile, tiling, widest } scratch { near });

impl Obstacles {
    pub fn new(map: &NavGrid) -> Self {
        let (tiling, mut stale_tiles) = (Tiling::of(map.layout().rect()), BitSet::default());
        stale_tiles.grow_to(tiling.count());
        let widest = map.width_for(map.max_radius()).unwrap_or(1).into();
        Self {
            discs: DiscHash::default(),
            passed: Groups::NONE,
            stale_tiles,
            next_tile: 0,
            tiling,
            widest,
            near: Vec::new(),
        }
    }

    pub fn insert(&mut self, entry: Entry) {
        self.discs.insert(entry);
        mark(&mut self.stale_tiles, self.tiling, self.widest, &entry);
    }

    pub fn remove(&mut self, entry: Entry) {
        self.discs.remove(entry);
        mark(&mut self.stale_tiles, self.tiling, self.widest, &entry);
    }

    /// For a new surface.
    pub fn redraw_all(&mut self) {
        self.discs.for_each_near(Vec2::ZERO, 1e9, |entry| {
            mark(&mut self.stale_tiles, self.tiling, self.widest, entry)
        });
    }

    /// Redraws some of the stale tiles, in turn.
    pub fn redraw(&mut self, map: &NavGrid, agents: &Agents, router: &mut Router) {
        for _ in 0..OBSTACLE_TILES {
            let Some(index) = self.stale_tiles.next_from(self.next_tile as usize) else {
                self.next_tile = 0;
                return;
            };
            self.next_tile = index as u32 + 1;
            if self.redraw_tile(self.tiling.tile_at(index), map, agents, router) {
                self.stale_tiles.remove(index);
            }
        }
    }

    /// Returns false if it had to leave out one that has only just come.
    fn redraw_tile(
        &mut self,
        tile: Coord,
        map: &NavGrid,
        agents: &Agents,
        router: &mut Router,
    ) -> bool {
        let (corner, side) = (corner_of_tile(tile), TILE as f32 + self.widest);
        let middle = Vec2::new(corner.x as f32, corner.y as f32) + 0.5 * side;
        let mut is_whole = true;
        self.near.clear();
        self.discs.for_each_near(middle, 0.71 * side, |entry| {
            if (router.now as u32).wrapping_sub(agents.record(entry.owner).stood_at)
                < OBSTACLE_DELAY
            {
                is_whole = false;
            } else {
                self.near.push((*entry, agents.memberships[agents.row(entry.owner)].filter()));
            }
        });
        for id in (0..router.surfaces.len() as u32).map(SurfaceId) {
            let key @ SurfaceKey { mover: Some(mover), .. } = router.surface(id).key else {
                continue;
            };
            let mut rows = [0; TILE as usize];
            for (entry, _) in self.near.iter().filter(|(_, filter)| filter.meets(mover)) {
                cover(&mut rows, corner, key, entry);
            }
            router.cover(map, id, tile, &rows);
        }
        is_whole
    }

    pub fn bytes(&self) -> usize {
        self.discs.bytes() + bytes(&self.stale_tiles.words) + bytes(&self.near)
    }
}

/// The blocks of a width that have a sector under the box of a disc.
fn blocks_under(entry: &Entry, width: f32) -> Rect {
    let [low, high] =
        [entry.position - entry.radius - (width - 1.0), entry.position + entry.radius];
    Rect::of(Coord::new(low.x as i32, low.y as i32))
        .including(Coord::new(high.x as i32, high.y as i32))
}

fn mark(stale_tiles: &mut BitSet, tiling: Tiling, widest: f32, entry: &Entry) {
    for tile in tiling.tiles_over(blocks_under(entry, widest)).coords() {
        stale_tiles.insert(tiling.index_of(tile));
    }
}

/// A block is covered if the obstacle reaches into it, and is near enough to its centre to stop the
/// mover on a step to the next block's. So a row of obstacles that it cannot pass leaves no gap.
fn cover(rows: &mut [u16], corner: Coord, key: SurfaceKey, entry: &Entry) {
    let (width, tile) =
        (f32::from(key.width), Rect::of(corner).including(corner.stepped(4, TILE - 1)));
    let both = entry.radius + key.largest_radius();
    for block in blocks_under(entry, width).intersection(&tile).coords() {
        let offset = Vec2::new(block.x as f32, block.y as f32) + 0.5 * width - entry.position;
        let to_edge = (offset.abs() - 0.5 * width).max(Vec2::ZERO);
        if to_edge.length() < entry.radius * 0.999 && offset.length_squared() < both * both + 0.25 {
            rows[(block.y - corner.y) as usize] |= 1 << (block.x - corner.x);
        }
    }
}
