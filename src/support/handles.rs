//! The handle store: issues ids, and holds a value for each.

use slotmap::{Key, SlotMap};

/// A small number that no other live id of the same store has, for indexing arrays beside it.
/// Live ids sort as their slots do.
#[inline(always)]
pub(crate) fn slot(id: impl Key) -> u32 {
    // slotmap keeps its index in the low half, and never issues index 0.
    (id.data().as_ffi() as u32).wrapping_sub(1)
}

#[derive(Clone, Debug)]
pub(crate) struct Handles<K: Key, V> {
    values: SlotMap<K, V>,
    /// The id in each slot, or null. It ends at the last live one, so a scan is short again after
    /// a peak.
    ids: Vec<K>,
}

impl<K: Key, V> Handles<K, V> {
    pub fn new() -> Self {
        Self { values: SlotMap::with_key(), ids: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn insert(&mut self, value: V) -> K {
        let id = self.values.insert(value);
        let slot = slot(id) as usize;
        if slot >= self.ids.len() {
            self.ids.resize(slot + 1, K::null());
        }
        self.ids[slot] = id;
        id
    }

    pub fn remove(&mut self, id: K) -> Option<V> {
        let value = self.values.remove(id)?;
        self.ids[slot(id) as usize] = K::null();
        while self.ids.pop_if(|last| last.is_null()).is_some() {}
        Some(value)
    }

    #[inline(always)]
    pub fn contains(&self, id: K) -> bool {
        self.ids.get(slot(id) as usize) == Some(&id)
    }

    #[inline(always)]
    pub fn get(&self, id: K) -> Option<&V> {
        self.values.get(id)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: K) -> Option<&mut V> {
        self.values.get_mut(id)
    }

    /// The id in each slot, with null for a free one.
    #[inline(always)]
    pub fn by_slot(&self) -> &[K] {
        &self.ids
    }

    pub fn bytes(&self) -> usize {
        // A slot holds a value or a link, and a version.
        let slot_size = size_of::<(V, u32)>().max(8);
        self.values.capacity() * slot_size + super::bytes::bytes(&self.ids)
    }

    /// The highest id. Removing from here down makes new ids rise from the lowest slot again.
    pub fn last(&self) -> Option<K> {
        self.ids.last().copied()
    }

    /// The lowest id in slot `from` or a later one, for a loop that removes as it goes. Moves
    /// `from` past it.
    pub fn next_from(&self, from: &mut u32) -> Option<K> {
        let id = self.ids.get(*from as usize..)?.iter().copied().find(|id| !id.is_null())?;
        *from = slot(id) + 1;
        Some(id)
    }

    /// In the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> + Clone {
        self.ids.iter().filter_map(|&id| Some((id, self.values.get(id)?)))
    }

    /// In the order of ids.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (K, &mut V)> {
        let live = self.len();
        self.values.iter_mut().take(live)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use slotmap::DefaultKey;

    #[test]
    fn slots_count_from_zero_and_sort_as_ids_do() {
        let mut handles = Handles::<DefaultKey, ()>::new();
        let mut ids: Vec<_> = (0..5).map(|_| handles.insert(())).collect();
        handles.remove(ids[1]);
        assert!(!handles.contains(ids[1]) && !handles.contains(DefaultKey::null()));
        ids[1] = handles.insert(());
        assert!(ids.iter().map(|&id| slot(id)).eq(0..5));
        assert!(ids.is_sorted());
        assert!(handles.iter_mut().map(|(id, _)| id).eq(ids));
    }
}
