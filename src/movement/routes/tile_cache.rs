//! The flow tiles of every route. Each has a lease, which those who use it renew.

use super::flow_tile::FlowTile;
use crate::support::memory::{ReusedMap, reusing_clone};
use crate::support::pool::Pool;

/// A tile is dropped this many steps after it was last renewed.
pub(super) const LEASE: u64 = 64;

/// The way across a tile.
#[derive(Clone, Copy)]
pub(crate) enum Flow<F> {
    /// There is only open ground between it and this goal.
    Straight(u16),
    Field(F),
}

#[derive(Clone, Copy)]
pub(super) struct CachedTile {
    /// A field is named by its place.
    pub flow: Flow<u32>,
    /// That of the route when it was built.
    pub version: u64,
    /// Until this step it is good enough for a goal that has moved.
    pub serves_until: u64,
    pub renewed_at: u64,
}

/// A route's number, and the index of a tile.
pub(super) type TileKey = (u32, u32);

#[derive(Default)]
pub(super) struct TileCache {
    pub tiles: ReusedMap<TileKey, CachedTile>,
    pub fields: Pool<FlowTile>,
}

reusing_clone!([] TileCache { tiles, fields });

impl TileCache {
    /// Makes room for the tiles that a few groups walk through, so that a step need not.
    pub fn reserve(&mut self, tiles: usize) {
        self.tiles.reserve(4 * tiles);
        self.fields.reserve(tiles);
    }

    pub fn insert(&mut self, key: TileKey, tile: CachedTile) {
        if let Some(CachedTile { flow: Flow::Field(old), .. }) = self.tiles.insert(key, tile) {
            self.fields.give_back(old);
        }
    }

    pub fn expire(&mut self, now: u64) {
        self.tiles.retain(|_, tile| {
            let is_kept = now < tile.renewed_at + LEASE;
            if let (false, Flow::Field(place)) = (is_kept, tile.flow) {
                self.fields.give_back(place);
            }
            is_kept
        });
    }

    pub fn bytes(&self) -> usize {
        self.tiles.allocation_size() + self.fields.bytes()
    }
}
