//! The arena, and the layout of its ids.

use crate::support::bits::BitSet;
use crate::support::memory::{bytes, reserve, reusing_clone};
use crate::support::simd::prefetch;
use crate::support::work;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};
use std::sync::Once;

/// A small number that no other live id of the same arena has, for indexing arrays beside it.
/// Live ids sort as their slots do.
#[inline(always)]
pub(crate) fn slot(id: impl Key) -> u32 {
    // slotmap keeps its index in the low half, and never issues index 0.
    (id.data().as_ffi() as u32).wrapping_sub(1)
}

/// The id that a slot is first given.
#[inline]
fn first_id<K: Key>(slot: u32) -> K {
    KeyData::from_ffi(1 << 32 | u64::from(slot + 1)).into()
}

/// An id's version is odd, and in the high half.
const NEXT_VERSION: u64 = 2 << 32;

/// slotmap does not promise the layout of `as_ffi`. If a later version changes it, ids would name
/// the wrong values, so this panics before the first one is issued.
fn check_key_layout() {
    static CHECKED: Once = Once::new();
    CHECKED.call_once(|| {
        let mut map = SlotMap::new();
        let [first, second] = [map.insert(()), map.insert(())];
        map.remove(first);
        let keys = [first, second, map.insert(()), DefaultKey::null()];
        let expected = [1 << 32 | 1, 1 << 32 | 2, 3 << 32 | 1, 1 << 32 | 0xffff_ffff];
        assert!(
            keys.map(|key| key.data().as_ffi()) == expected && keys[2] < second,
            "this version of slotmap lays out its keys in a new way: pin slotmap to 1.1"
        );
    });
}

#[derive(Debug)]
pub(crate) struct Arena<K: Key, V> {
    /// By slot.
    pub(super) values: Vec<Option<V>>,
    /// The id in each slot, or null.
    ids: Vec<K>,
    /// The slots in use, so that iterating costs little once most values are gone.
    live: BitSet,
    /// One past the highest slot in use.
    end: usize,
    /// The last id of each free slot. The one at the end is used first.
    pub(super) free: Vec<K>,
}

reusing_clone!([K: Key, V: Clone] Arena<K, V> { values, ids, live, end, free });

impl<K: Key, V> Arena<K, V> {
    pub fn new() -> Self {
        check_key_layout();
        let live = BitSet::default();
        Self { values: Vec::new(), ids: Vec::new(), live, end: 0, free: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.values.len() - self.free.len()
    }

    /// Makes room for more values, and returns how many slots there will be with them.
    pub fn reserve(&mut self, more: usize) -> usize {
        let new_slots = more.saturating_sub(self.free.len());
        self.values.reserve(new_slots);
        reserve(&mut self.ids, self.values.len() + new_slots);
        self.values.len() + new_slots
    }

    pub fn insert(&mut self, value: V) -> K {
        self.insert_with(|_| value)
    }

    /// [`Self::insert`] for a loop that has [reserved](Self::reserve) room.
    #[inline(always)]
    pub fn insert_reserved(&mut self, value: V) -> K {
        let slot = self.values.len();
        if !self.free.is_empty() || slot != self.ids.len() {
            return self.insert(value);
        }
        let id = first_id(slot as u32);
        self.values.push(Some(value));
        self.ids.push(id);
        self.live.grow_to(slot);
        self.live.insert(slot);
        self.end = slot + 1;
        id
    }

    /// `make` must not panic.
    pub fn insert_with(&mut self, make: impl FnOnce(K) -> V) -> K {
        let id = match self.free.pop() {
            Some(last) => KeyData::from_ffi(last.data().as_ffi().wrapping_add(NEXT_VERSION)).into(),
            None => {
                self.values.push(None);
                first_id(self.values.len() as u32 - 1)
            }
        };
        self.occupy(id, make(id));
        id
    }

    pub(super) fn occupy(&mut self, id: K, value: V) {
        let slot = slot(id) as usize;
        if slot >= self.ids.len() {
            reserve(&mut self.ids, slot + 1);
            work::add(slot + 1 - self.ids.len());
            self.ids.resize(slot + 1, K::null());
            self.live.grow_to(slot);
        }
        self.live.insert(slot);
        self.end = self.end.max(slot + 1);
        (self.ids[slot], self.values[slot]) = (id, Some(value));
    }

    pub fn remove(&mut self, id: K) -> Option<V> {
        if !self.contains(id) {
            return None;
        }
        let slot = slot(id) as usize;
        self.ids[slot] = K::null();
        self.free.push(id);
        self.live.remove(slot);
        if slot + 1 == self.end {
            self.end = self.live.last().map_or(0, |last| last + 1);
        }
        self.values[slot].take()
    }

    #[inline(always)]
    pub fn contains(&self, id: K) -> bool {
        self.ids.get(slot(id) as usize) == Some(&id)
    }

    #[inline(always)]
    pub fn get(&self, id: K) -> Option<&V> {
        if self.contains(id) { self.values[slot(id) as usize].as_ref() } else { None }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: K) -> Option<&mut V> {
        if self.contains(id) { self.values[slot(id) as usize].as_mut() } else { None }
    }

    /// The id in each slot up to the highest in use, with null for a free one.
    #[inline(always)]
    pub fn by_slot(&self) -> &[K] {
        &self.ids[..self.end]
    }

    /// Asks for a slot's id and value to be brought into the cache.
    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        prefetch(&self.ids, slot as usize);
        prefetch(&self.values, slot as usize);
    }

    /// The slots in use.
    #[inline]
    pub fn live(&self) -> &BitSet {
        &self.live
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.values) + bytes(&self.ids) + bytes(&self.live.words) + bytes(&self.free)
    }

    /// The highest id. Removing from here down makes new ids rise from the lowest slot again.
    pub fn last(&self) -> Option<K> {
        self.by_slot().last().copied()
    }

    /// Removes every value, so that new ids rise from the lowest slot again.
    pub fn clear(&mut self) {
        while let Some(id) = self.last() {
            self.remove(id);
        }
    }

    /// The lowest id in slot `from` or a later one, for a loop that removes as it goes. Moves
    /// `from` past it.
    #[inline]
    pub fn next_from(&self, from: &mut u32) -> Option<K> {
        next_id(self.by_slot(), &self.live, from)
    }

    /// In the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> + Clone {
        let (ids, values, mut from) = (self.by_slot(), &self.values[..self.end], 0);
        std::iter::from_fn(move || {
            let id = next_id(ids, &self.live, &mut from)?;
            Some((id, values[from as usize - 1].as_ref()?))
        })
    }

    /// In the order of ids.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (K, &mut V)> {
        let (ids, live) = (&self.ids[..self.end], &self.live);
        let (mut values, mut from) = (self.values.iter_mut(), 0);
        std::iter::from_fn(move || {
            let first = from;
            let id = next_id(ids, live, &mut from)?;
            Some((id, values.nth((slot(id) - first) as usize)?.as_mut()?))
        })
    }
}

#[inline(always)]
fn next_id<K: Key>(ids: &[K], live: &BitSet, from: &mut u32) -> Option<K> {
    work::add(1);
    let mut id = *ids.get(*from as usize)?;
    if id.is_null() {
        *from = live.next_from(*from as usize)? as u32;
        id = ids[*from as usize];
    }
    *from += 1;
    Some(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_those_of_a_slot_map_and_sort_as_their_slots_do() {
        let (mut arena, mut slot_map) = (Arena::<DefaultKey, u32>::new(), SlotMap::new());
        for step in 0..500u32 {
            match slot_map.keys().nth((step * step % 23) as usize) {
                Some(id) => {
                    assert_eq!(arena.remove(id), slot_map.remove(id));
                    assert!(!arena.contains(id) && !arena.contains(DefaultKey::null()));
                }
                None => assert_eq!(arena.insert(step), slot_map.insert(step)),
            }
            assert!(arena.iter().eq(slot_map.iter()) && arena.len() == slot_map.len());
            assert!(slot_map.keys().is_sorted() && slot_map.keys().map(slot).is_sorted());
        }
    }
}
