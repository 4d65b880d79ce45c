//! The handle store: issues ids, and holds a value for each.
//!
//! The ids are slotmap's keys, in the order that a `SlotMap` would issue them. The store is our own,
//! since a `SlotMap` neither saves the order of its free slots nor finds an id by its slot.

use super::bytes::bytes;
use super::reuse::reusing_clone;
use slotmap::{Key, KeyData};

/// A small number that no other live id of the same store has, for indexing arrays beside it.
/// Live ids sort as their slots do.
#[inline(always)]
pub(crate) fn slot(id: impl Key) -> u32 {
    // slotmap keeps its index in the low half, and never issues index 0.
    (id.data().as_ffi() as u32).wrapping_sub(1)
}

/// One number that sorts as a pair of slots does.
#[inline(always)]
pub(crate) fn pair_key(lower: u32, higher: u32) -> u64 {
    u64::from(lower) << 32 | u64::from(higher)
}

/// An id's version is odd, and in the high half.
const NEXT_VERSION: u64 = 2 << 32;

#[derive(Debug)]
pub(crate) struct Handles<K: Key, V> {
    /// By slot.
    values: Vec<Option<V>>,
    /// The id in each slot, or null. It ends at the last live one, so a scan is short again after
    /// a peak.
    ids: Vec<K>,
    /// The last id of each free slot. The one at the end is used first.
    free: Vec<K>,
}

reusing_clone!([K: Key, V: Clone] Handles<K, V> { values, ids, free });

impl<K: Key, V> Handles<K, V> {
    pub fn new() -> Self {
        Self { values: Vec::new(), ids: Vec::new(), free: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.values.len() - self.free.len()
    }

    pub fn insert(&mut self, value: V) -> K {
        self.insert_with(|_| value)
    }

    /// `make` must not panic.
    pub fn insert_with(&mut self, make: impl FnOnce(K) -> V) -> K {
        let bits = match self.free.pop() {
            Some(last) => last.data().as_ffi().wrapping_add(NEXT_VERSION),
            None => {
                self.values.push(None);
                1 << 32 | self.values.len() as u64
            }
        };
        let id = K::from(KeyData::from_ffi(bits));
        self.occupy(id, make(id));
        id
    }

    fn occupy(&mut self, id: K, value: V) {
        let slot = slot(id) as usize;
        if slot >= self.ids.len() {
            self.ids.resize(slot + 1, K::null());
        }
        (self.ids[slot], self.values[slot]) = (id, Some(value));
    }

    pub fn remove(&mut self, id: K) -> Option<V> {
        let slot = self.contains(id).then_some(slot(id) as usize)?;
        self.ids[slot] = K::null();
        self.free.push(id);
        while self.ids.pop_if(|last| last.is_null()).is_some() {}
        self.values[slot].take()
    }

    #[inline(always)]
    pub fn contains(&self, id: K) -> bool {
        self.ids.get(slot(id) as usize) == Some(&id)
    }

    #[inline(always)]
    pub fn get(&self, id: K) -> Option<&V> {
        self.contains(id).then(|| self.values[slot(id) as usize].as_ref())?
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: K) -> Option<&mut V> {
        self.contains(id).then(|| self.values[slot(id) as usize].as_mut())?
    }

    /// The id in each slot, with null for a free one.
    #[inline(always)]
    pub fn by_slot(&self) -> &[K] {
        &self.ids
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.values) + bytes(&self.ids) + bytes(&self.free)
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
        self.ids.iter().zip(&self.values).filter_map(|(&id, value)| Some((id, value.as_ref()?)))
    }

    /// In the order of ids.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (K, &mut V)> {
        self.ids.iter().zip(&mut self.values).filter_map(|(&id, value)| Some((id, value.as_mut()?)))
    }
}

#[cfg(feature = "serde")]
pub(crate) use save::SavedHandles;

#[cfg(feature = "serde")]
mod save {
    use super::{Handles, Key, slot};
    use crate::Error;
    use crate::support::save::require;

    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    pub(crate) struct SavedHandles<K, V> {
        live: Vec<(K, V)>,
        free: Vec<K>,
    }

    impl<K: Key, V> Handles<K, V> {
        pub fn save<'a, S>(&'a self, save: impl Fn(K, &'a V) -> S) -> SavedHandles<K, S> {
            let live = self.iter().map(|(id, value)| (id, save(id, value))).collect();
            SavedHandles { live, free: self.free.clone() }
        }

        /// Live or free.
        pub fn slot_count(&self) -> usize {
            self.values.len()
        }
    }

    impl<K: Key, S> SavedHandles<K, S> {
        /// `load` is called in the order of ids, and only once they are known to be sound.
        pub fn load<V>(
            self,
            mut load: impl FnMut(K, S) -> Result<V, Error>,
        ) -> Result<Handles<K, V>, Error> {
            let Self { mut live, free } = self;
            live.sort_by_key(|&(id, _)| id);
            let mut is_taken = vec![false; live.len() + free.len()];
            let mut claim = |id: K| {
                is_taken
                    .get_mut(slot(id) as usize)
                    .is_some_and(|taken| !std::mem::replace(taken, true))
            };
            require(
                live.iter().map(|&(id, _)| id).chain(free.iter().copied()).all(&mut claim),
                "its ids do not fill their slots once each",
            )?;
            let values = is_taken.iter().map(|_| None).collect();
            let mut handles = Handles { values, ids: Vec::new(), free };
            for (id, saved) in live {
                handles.occupy(id, load(id, saved)?);
            }
            Ok(handles)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use slotmap::{DefaultKey, SlotMap};

    #[test]
    fn ids_are_those_of_a_slot_map_and_sort_as_their_slots_do() {
        let (mut handles, mut stock) = (Handles::<DefaultKey, u32>::new(), SlotMap::new());
        for step in 0..500u32 {
            match stock.keys().nth((step * step % 23) as usize) {
                Some(id) => {
                    assert_eq!(handles.remove(id), stock.remove(id));
                    assert!(!handles.contains(id) && !handles.contains(DefaultKey::null()));
                }
                None => assert_eq!(handles.insert(step), stock.insert(step)),
            }
            assert!(handles.iter().eq(stock.iter()) && handles.len() == stock.len());
            assert!(stock.keys().is_sorted() && stock.keys().map(slot).is_sorted());
        }
    }
}
