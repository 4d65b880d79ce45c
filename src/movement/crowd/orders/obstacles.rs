//! The agents that are obstacles, and the blocks that they cover on each surface. Those that nobody
//! can push are obstacles to all. A *guard* is one to those that it blocks, while it stands.
//!
//! Steering meets an obstacle at once. Routes do so a few steps later, when its tile is redrawn, so
//! one that a game moves in every step never makes them plan again.

use crate::geometry::Groups;
use crate::grid::{Coord, Rect};
use crate::movement::crowd::scale::{cell_at, corner_at};
use crate::movement::crowd::settings::{OBSTACLE_DELAY, OBSTACLE_TILES};
use crate::movement::crowd::storage::{Agents, DiscHash, Entry, Slot};
use crate::movement::nav_grid::{NavGrid, TILE, Tiling, corner_of_tile};
use crate::movement::routes::{Filter, Router, SurfaceId, SurfaceKey};
use crate::support::bits::BitSet;
use crate::support::memory::{ReusedMap, bytes, reusing_clone};
use glam::Vec2;

#[derive(Clone, Copy)]
pub(crate) struct Listing {
    /// Friends may have pushed a guard since.
    pub position: Vec2,
    /// The step in which it was made.
    pub step: u64,
    pub is_guard: bool,
}

pub(crate) struct Obstacles {
    pub discs: DiscHash,
    pub listings: ReusedMap<Slot, Listing>,
    /// Every group that one has passed through or blocked. Only those tell movers' surfaces apart.
    pub named: Groups,
    /// The tiles to be redrawn, and the next one to look at.
    pub stale_tiles: BitSet,
    pub next_tile: u32,
    tiling: Tiling,
    /// The side of the widest block.
    widest: f32,
    /// Each with the groups that it blocks, if it is a guard.
    near: Vec<(Entry, Filter, Option<Groups>)>,
}

reusing_clone!([] Obstacles { discs, listings, named, stale_tiles, next_tile, tiling, widest } scratch { near });

impl Obstacles {
    pub fn new(map: &NavGrid) -> Self {
        let (tiling, mut stale_tiles) = (Tiling::of(map.layout().rect()), BitSet::default());
        stale_tiles.grow_to(tiling.count());
        let widest = map.width_for(map.max_radius()).unwrap_or(1).into();
        Self {
            discs: DiscHash::default(),
            listings: ReusedMap::default(),
            named: Groups::NONE,
            stale_tiles,
            next_tile: 0,
            tiling,
            widest,
            near: Vec::new(),
        }
    }

    pub fn insert(&mut self, entry: Entry, step: u64, is_guard: bool) {
        self.listings.insert(entry.owner, Listing { position: entry.position, step, is_guard });
        self.discs.insert(entry);
        mark(&mut self.stale_tiles, self.tiling, self.widest, &entry);
    }

    /// Does nothing unless it is listed.
    pub fn remove(&mut self, entry: Entry) {
        if let Some(Listing { position, .. }) = self.listings.remove(&entry.owner) {
            self.discs.remove(Entry { position, ..entry });
            mark(&mut self.stale_tiles, self.tiling, self.widest, &Entry { position, ..entry });
        }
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
        let middle = corner_at(corner) + 0.5 * side;
        let mut is_whole = true;
        self.near.clear();
        self.discs.for_each_near(middle, 0.71 * side, |entry| {
            let listing = self.listings[&entry.owner];
            if router.now.wrapping_sub(listing.step) < OBSTACLE_DELAY {
                is_whole = false;
            } else {
                let row = agents.row(entry.owner);
                let blocks = listing.is_guard.then(|| Groups::from_bits(agents.kind(row).blocks));
                self.near.push((*entry, agents.memberships[row].filter(), blocks));
            }
        });
        for id in (0..router.surfaces.len() as u32).map(SurfaceId) {
            let key @ SurfaceKey { mover: Some(mover), .. } = router.surface(id).key else {
                continue;
            };
            let mut rows = [0; TILE as usize];
            for (entry, filter, blocks) in &self.near {
                if filter.meets(mover)
                    && blocks.is_none_or(|blocks| blocks.intersects(mover.groups))
                {
                    cover(&mut rows, corner, key, entry);
                }
            }
            router.cover(map, id, tile, &rows);
        }
        is_whole
    }

    pub fn bytes(&self) -> usize {
        self.discs.bytes()
            + self.listings.allocation_size()
            + bytes(&self.stale_tiles.words)
            + bytes(&self.near)
    }
}

/// The blocks of a width that have a sector under the box of a disc.
fn blocks_under(entry: &Entry, width: f32) -> Rect {
    let [low, high] =
        [entry.position - entry.radius - (width - 1.0), entry.position + entry.radius];
    Rect::of(cell_at(low)).including(cell_at(high))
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
        let offset = corner_at(block) + 0.5 * width - entry.position;
        let to_edge = (offset.abs() - 0.5 * width).max(Vec2::ZERO);
        if to_edge.length() < entry.radius * 0.999 && offset.length_squared() < both * both + 0.25 {
            rows[(block.y - corner.y) as usize] |= 1 << (block.x - corner.x);
        }
    }
}
