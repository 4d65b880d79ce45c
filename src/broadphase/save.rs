//! Saving the broad phase. Its index is rebuilt.

use super::finder::MOST_PROXIES;
use super::{Algorithm, BroadPhase, Proxy, ProxyId};
use crate::Error;
use crate::support::handles::{SavedHandles, slot};
use crate::support::pair_tracker::SavedPairs;
use crate::support::save::{Version, require, save_through};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<T, const N: usize> {
    version: Version,
    algorithm: Algorithm,
    proxies: SavedHandles<ProxyId, (Proxy<N>, T)>,
    pairs: SavedPairs<(ProxyId, ProxyId)>,
}

save_through!(T [T] BroadPhase<T, 2> as Saved<T, 2>);
save_through!(T [T] BroadPhase<T, 3> as Saved<T, 3>);

impl<T, const N: usize> BroadPhase<T, N> {
    fn save(&self) -> Saved<&T, N> {
        let proxies =
            self.payloads.save(|id, payload| (super::front::proxy_in(&self.store, id), payload));
        Saved {
            version: Version,
            algorithm: self.algorithm(),
            proxies,
            pairs: self.pairs.tracker.save(),
        }
    }

    /// Fills an empty one. Every proxy is new to it, so the next update finds each pair again, and
    /// reports only those that were not saved.
    pub(crate) fn restore(
        &mut self,
        proxies: SavedHandles<ProxyId, (Proxy<N>, T)>,
    ) -> Result<(), Error> {
        self.payloads = proxies.load(|id, (proxy, payload)| {
            require(slot(id) < MOST_PROXIES, "it has more proxies than there can be")?;
            self.store.insert(slot(id), proxy.check()?, proxy.filter);
            Ok(payload)
        })?;
        let (store, slots) = (&mut self.store, self.payloads.slot_count());
        if slots > store.records.boxes.len() {
            store.forget(slots as u32 - 1);
        }
        store.sets.iter_mut().for_each(|set| set.tidy(&mut store.records, store.maker));
        Ok(())
    }
}

impl<T, const N: usize> Saved<T, N> {
    fn load_into(self, mut broad: BroadPhase<T, N>) -> Result<BroadPhase<T, N>, Error> {
        broad.restore(self.proxies)?;
        let slots = broad.payloads.slot_count();
        let is_sound =
            |&(a, b): &(ProxyId, ProxyId)| slot(a) < slot(b) && (slot(b) as usize) < slots;
        broad.pairs.tracker = self.pairs.load(|&(a, b)| (slot(a), slot(b)), is_sound)?;
        Ok(broad)
    }
}

impl<T> Saved<T, 2> {
    fn load(self) -> Result<BroadPhase<T, 2>, Error> {
        let empty = BroadPhase::<T, 2>::new(self.algorithm);
        self.load_into(empty)
    }
}

impl<T> Saved<T, 3> {
    fn load(self) -> Result<BroadPhase<T, 3>, Error> {
        let empty = BroadPhase::<T, 3>::new(self.algorithm);
        self.load_into(empty)
    }
}
