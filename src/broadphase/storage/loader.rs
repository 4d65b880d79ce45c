//! Inserting many proxies, and indexing them once.

use super::proxy_storage::ProxyStorage;
use crate::broadphase::proxy::{Filter, ProxyId};
use crate::geometry::Aabb;
use crate::support::arena::slot;
use slotmap::Key;

/// Only notes each proxy. Dropping it adds them to their partitions, so the storage is whole even
/// if the caller's iterator panics.
pub(crate) struct Loader<'a, const N: usize> {
    storage: &'a mut ProxyStorage<N>,
    /// An id for each item so far, or null.
    ids: &'a mut Vec<ProxyId>,
}

impl<'a, const N: usize> Loader<'a, N> {
    /// `ids` is empty, and `slot_count` is how many slots are expected to be needed.
    pub fn new(
        storage: &'a mut ProxyStorage<N>,
        ids: &'a mut Vec<ProxyId>,
        slot_count: usize,
    ) -> Self {
        storage.records.grow_to(slot_count);
        Self { storage, ids }
    }

    #[inline(always)]
    pub fn insert(&mut self, id: ProxyId, aabb: Aabb<N>, filter: Filter) {
        let (records, slot) = (&mut self.storage.records, slot(id) as usize);
        if slot >= records.boxes.len() {
            records.grow_to(slot + 1);
        }
        (records.boxes[slot], records.filters[slot]) = (aabb, filter);
        self.ids.push(id);
    }

    pub fn skip(&mut self) {
        self.ids.push(ProxyId::null());
    }
}

impl<const N: usize> Drop for Loader<'_, N> {
    fn drop(&mut self) {
        let (storage, mut ids) = (&mut *self.storage, &self.ids[..]);
        while let Some(&first) = ids.first() {
            let filter_of = |id: ProxyId| storage.records.filters.get(slot(id) as usize);
            let Some(&filter) = filter_of(first) else {
                ids = &ids[1..];
                continue;
            };
            let alike = ids.iter().take_while(|&&id| filter_of(id) == Some(&filter)).count();
            let slots = ids[..alike].iter().map(|&id| slot(id));
            for marks in [&mut storage.records.changed, &mut storage.records.reset] {
                marks.extend(slots.clone().map(|slot| slot as usize));
            }
            let number = storage.partition_for(&filter);
            storage.partitions[number].push_pending(slots, filter, &mut storage.records);
            ids = &ids[alike..];
        }
        let ProxyStorage { records, partitions, factory, .. } = storage;
        for partition in partitions {
            partition.index_loaded(records, *factory);
        }
    }
}
