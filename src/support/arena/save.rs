//! Saving an arena, with the order of its free slots, so that later ids are the same after a load.

use super::store::{Arena, slot};
use crate::error::Error;
use crate::support::save::{require, save_fields};
use slotmap::Key;

pub(crate) struct SavedArena<K, V> {
    live: Vec<(K, V)>,
    free: Vec<K>,
}

save_fields!(K, V [K, V] SavedArena<K, V> as "SavedHandles" { "live" => live, "free" => free });

impl<K: Key, V> Arena<K, V> {
    pub fn save<'a, S>(&'a self, save: impl Fn(K, &'a V) -> S) -> SavedArena<K, S> {
        let live = self.iter().map(|(id, value)| (id, save(id, value))).collect();
        SavedArena { live, free: self.free.clone() }
    }

    /// The number of slots, live or free.
    pub fn slot_count(&self) -> usize {
        self.values.len()
    }
}

impl<K: Key, S> SavedArena<K, S> {
    /// `load` is called in the order of ids, and only once they are known to be valid.
    pub fn load<V>(
        self,
        mut load: impl FnMut(K, S) -> Result<V, Error>,
    ) -> Result<Arena<K, V>, Error> {
        const FAULT: &str = "its ids do not fill their slots once each";
        let mut slots = Vec::new();
        slots.resize_with(self.live.len() + self.free.len(), || None);
        let live = self.live.into_iter().map(|(id, saved)| (id, Some(saved)));
        for (id, saved) in live.chain(self.free.iter().map(|&id| (id, None))) {
            let entry = slots.get_mut(slot(id) as usize);
            require(entry.is_some_and(|entry| entry.replace((id, saved)).is_none()), FAULT)?;
        }
        let mut arena = Arena::new();
        arena.values.resize_with(slots.len(), || None);
        arena.free = self.free;
        for (id, saved) in slots.into_iter().flatten() {
            if let Some(saved) = saved {
                arena.occupy(id, load(id, saved)?);
            }
        }
        Ok(arena)
    }
}
