//! The paths that single agents follow. Positions are in sectors.

use crate::movement::crowd::storage::Slot;
use crate::support::memory::{ReusedMap, bytes, reusing_clone};
use crate::support::pool::Pool;
use glam::Vec2;

#[derive(Default)]
pub(crate) struct Trail {
    /// Those that are still ahead, with the next one last.
    pub bends: Vec<Vec2>,
    /// Where it led when it was found, and how far that is from the next bend.
    pub end: Vec2,
    pub length: f32,
    /// The step in which it was found.
    pub found_at: u64,
    /// The surface's revision then, and when the trail was last known to be open.
    pub found_on: u64,
    pub checked_on: u64,
}

reusing_clone!([] Trail { bends, end, length, found_at, found_on, checked_on });

#[derive(Default)]
pub(crate) struct Trails {
    places: ReusedMap<Slot, u32>,
    pool: Pool<Trail>,
}

reusing_clone!([] Trails { places, pool });

impl Trails {
    #[inline]
    pub fn get(&self, owner: Slot) -> Option<&Trail> {
        Some(&self.pool[*self.places.get(&owner)?])
    }

    #[inline]
    pub fn get_mut(&mut self, owner: Slot) -> Option<&mut Trail> {
        Some(&mut self.pool[*self.places.get(&owner)?])
    }

    /// An agent's trail, for the caller to overwrite.
    pub fn entry(&mut self, owner: Slot) -> &mut Trail {
        let place = *self.places.entry(owner).or_insert_with(|| self.pool.take());
        &mut self.pool[place]
    }

    #[inline]
    pub fn remove(&mut self, owner: Slot) {
        if let Some(place) = self.places.remove(&owner) {
            self.pool.give_back(place);
        }
    }

    /// Makes room for so many short ones in all.
    pub fn reserve(&mut self, len: usize) {
        self.places.make_room(len);
        self.pool.stock(len, |trail| trail.bends.reserve(16));
    }

    pub fn bytes(&self) -> usize {
        let bends: usize = self.pool.values.iter().map(|trail| bytes(&trail.bends)).sum();
        self.places.allocation_size() + self.pool.bytes() + bends
    }
}
