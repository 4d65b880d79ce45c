//! Saving the broad phase. Its index is rebuilt.

use super::algorithms::MAX_PROXIES;
use super::broad_phase::BroadPhase;
use super::proxy::{Proxy, ProxyId};
use super::settings::{Algorithm, CellSize, Margin, Regions};
use super::storage::ProxyStorage;
use crate::error::Error;
use crate::support::arena::{SavedArena, slot};
use crate::support::save::{Exact, SavedPairs, Version, require, save_fields, save_through};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

struct SavedBroadPhase<T, const N: usize> {
    version: Version,
    algorithm: Algorithm,
    proxies: SavedArena<ProxyId, (Proxy<N>, T)>,
    pairs: SavedPairs<(ProxyId, ProxyId)>,
}

save_fields!(T [T, const N: usize] SavedBroadPhase<T, N> as "Saved" {
    "version" => version,
    "algorithm" => algorithm,
    "proxies" => proxies,
    "pairs" => pairs,
});

save_through!(T [T] BroadPhase<T, 2> as SavedBroadPhase<T, 2>);
save_through!(T [T] BroadPhase<T, 3> as SavedBroadPhase<T, 3>);

impl<T, const N: usize> BroadPhase<T, N> {
    fn save(&self) -> SavedBroadPhase<&T, N> {
        let proxies = self.payloads.save(|id, payload| (self.storage.proxy(slot(id)), payload));
        SavedBroadPhase {
            version: Version,
            algorithm: self.algorithm(),
            proxies,
            pairs: self.pairs.tracker.save(),
        }
    }
}

impl<T, const N: usize> SavedBroadPhase<T, N> {
    fn load_into(self, mut broad: BroadPhase<T, N>) -> Result<BroadPhase<T, N>, Error> {
        broad.payloads = self.proxies.load(|id, (proxy, payload)| {
            broad.storage.restore(slot(id), proxy).map(|()| payload)
        })?;
        let slots = broad.payloads.slot_count();
        broad.storage.finish_restoring(slots);
        let is_valid =
            |&(a, b): &(ProxyId, ProxyId)| slot(a) < slot(b) && (slot(b) as usize) < slots;
        broad.pairs.tracker = self.pairs.load(|&(a, b)| (slot(a), slot(b)), is_valid)?;
        Ok(broad)
    }
}

impl<T> SavedBroadPhase<T, 2> {
    fn load(self) -> Result<BroadPhase<T, 2>, Error> {
        let empty = BroadPhase::<T, 2>::new(self.algorithm);
        self.load_into(empty)
    }
}

impl<T> SavedBroadPhase<T, 3> {
    fn load(self) -> Result<BroadPhase<T, 3>, Error> {
        let empty = BroadPhase::<T, 3>::new(self.algorithm);
        self.load_into(empty)
    }
}

impl<const N: usize> ProxyStorage<N> {
    /// Adds a loaded proxy. It counts as new, so the next update finds each of its pairs again, and
    /// reports as begun only those that were not saved.
    pub(crate) fn restore(&mut self, slot: u32, proxy: Proxy<N>) -> Result<(), Error> {
        require(slot < MAX_PROXIES, "it has more proxies than there can be")?;
        self.insert(slot, proxy.check()?, proxy.filter);
        Ok(())
    }

    /// Makes records for the free slots too, which saved pairs may name, and builds the indexes.
    pub(crate) fn finish_restoring(&mut self, slot_count: usize) {
        if slot_count > self.records.boxes.len() {
            self.forget(slot_count as u32 - 1);
        }
        for partition in &mut self.partitions {
            partition.rebuild(&mut self.records, self.factory);
        }
    }
}

/// A setting is saved as its number, or as nothing if it is taken from the boxes.
macro_rules! save_setting {
    ($Setting:ty as $Saved:ty) => {
        impl Serialize for $Setting {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.map(<$Saved>::from).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $Setting {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::support::save::load_with(deserializer, |saved: Option<$Saved>| {
                    saved.map_or(Ok(Self(None)), |number| Self::new(number.into()))
                })
            }
        }
    };
}

save_setting!(CellSize as Exact<f32>);
save_setting!(Margin as Exact<f32>);
save_setting!(Regions as u32);
