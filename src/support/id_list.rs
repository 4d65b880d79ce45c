//! The ids in one sector, and the buffers that crowded sectors pass among themselves.

use super::bytes::bytes;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Deref, DerefMut};

/// The first `INLINE` ids live in the sector itself, so a quiet sector costs one cache line and no
/// allocation.
#[derive(Clone)]
pub(crate) enum IdList<K, const INLINE: usize> {
    Inline { len: u8, ids: [K; INLINE] },
    Spilled(Vec<K>),
}

impl<K: Copy + Default, const INLINE: usize> IdList<K, INLINE> {
    #[inline]
    pub fn push(&mut self, id: K, spares: &mut Spares<K>) {
        match self {
            Self::Inline { len, ids } if usize::from(*len) < INLINE => {
                ids[usize::from(*len)] = id;
                *len += 1;
            }
            Self::Spilled(ids) if ids.len() < ids.capacity() => ids.push(id),
            _ => self.grow_and_push(id, spares),
        }
    }

    #[inline(never)]
    fn grow_and_push(&mut self, id: K, spares: &mut Spares<K>) {
        let mut larger = spares.take(self.len() + 1);
        larger.extend_from_slice(self);
        larger.push(id);
        self.replace(Self::Spilled(larger), spares);
    }

    /// Drops the last id. A buffer is handed on only when it is three quarters idle, so that a
    /// small swing does not thrash.
    #[inline]
    pub fn pop(&mut self, spares: &mut Spares<K>) {
        match self {
            Self::Inline { len, .. } => *len -= 1,
            Self::Spilled(ids) => {
                ids.pop();
                if ids.len() <= ids.capacity() / 4 {
                    self.shrink(spares);
                }
            }
        }
    }

    #[inline(never)]
    fn shrink(&mut self, spares: &mut Spares<K>) {
        let mut smaller = match self.len() <= INLINE {
            true => Self::default(),
            false => Self::Spilled(spares.take(2 * self.len())),
        };
        self.iter().for_each(|&id| smaller.push(id, spares));
        self.replace(smaller, spares);
    }

    pub fn clear(&mut self, spares: &mut Spares<K>) {
        self.replace(Self::default(), spares);
    }

    /// `clone_from`, which borrows a buffer where it needs one.
    #[inline]
    pub fn copy_from(&mut self, source: &Self, spares: &mut Spares<K>) {
        match (&mut *self, source) {
            (Self::Inline { len, ids }, Self::Inline { len: new_len, ids: new }) => {
                (*len, *ids) = (*new_len, *new)
            }
            (Self::Spilled(own), Self::Spilled(new)) if new.len() <= own.capacity() => {
                own.clone_from(new)
            }
            (_, Self::Inline { .. }) => self.replace(source.clone(), spares),
            (_, Self::Spilled(new)) => {
                let mut buffer = spares.take(new.len());
                buffer.extend_from_slice(new);
                self.replace(Self::Spilled(buffer), spares);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        if let Self::Spilled(ids) = self { bytes(ids) } else { 0 }
    }

    fn replace(&mut self, new: Self, spares: &mut Spares<K>) {
        if let Self::Spilled(buffer) = std::mem::replace(self, new) {
            spares.give(buffer);
        }
    }
}

impl<K: Copy + Default + Ord, const INLINE: usize> IdList<K, INLINE> {
    /// Does nothing if it is there already.
    #[inline]
    pub fn insert_sorted(&mut self, id: K, spares: &mut Spares<K>) {
        match self.last().map(|last| last.cmp(&id)) {
            None | Some(Ordering::Less) => self.push(id, spares),
            Some(Ordering::Equal) => {}
            Some(Ordering::Greater) => {
                if let Err(place) = self.binary_search(&id) {
                    self.push(id, spares);
                    self[place..].rotate_right(1);
                }
            }
        }
    }

    /// Returns whether it was there.
    pub fn remove_sorted(&mut self, id: K, spares: &mut Spares<K>) -> bool {
        let Ok(place) = self.binary_search(&id) else { return false };
        self[place..].rotate_left(1);
        self.pop(spares);
        true
    }
}

impl<K: Copy + Default, const INLINE: usize> Default for IdList<K, INLINE> {
    fn default() -> Self {
        Self::Inline { len: 0, ids: [K::default(); INLINE] }
    }
}

impl<K, const INLINE: usize> Deref for IdList<K, INLINE> {
    type Target = [K];

    #[inline(always)]
    fn deref(&self) -> &[K] {
        match self {
            Self::Inline { len, ids } => &ids[..usize::from(*len)],
            Self::Spilled(ids) => ids,
        }
    }
}

impl<K, const INLINE: usize> DerefMut for IdList<K, INLINE> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [K] {
        match self {
            Self::Inline { len, ids } => &mut ids[..usize::from(*len)],
            Self::Spilled(ids) => ids,
        }
    }
}

impl<K: PartialEq, const INLINE: usize> PartialEq for IdList<K, INLINE> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<K: Eq, const INLINE: usize> Eq for IdList<K, INLINE> {}

impl<K: fmt::Debug, const INLINE: usize> fmt::Debug for IdList<K, INLINE> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}

/// Idle buffers. A marching crowd takes over those that it left behind, so memory follows the
/// crowd and not its trail, and the march allocates nothing.
#[derive(Debug)]
pub(crate) struct Spares<K> {
    /// The buffers at `n` have room for at least `2^n` ids.
    by_size: Vec<Vec<Vec<K>>>,
    room: usize,
}

impl<K> Spares<K> {
    const SMALLEST: usize = 16;

    pub fn new() -> Self {
        Self { by_size: Vec::new(), room: 0 }
    }

    fn take(&mut self, room: usize) -> Vec<K> {
        let room = room.max(Self::SMALLEST).next_power_of_two();
        let spare = self.by_size.get_mut(room.ilog2() as usize).and_then(Vec::pop);
        self.room -= spare.as_ref().map_or(0, Vec::capacity);
        spare.unwrap_or_else(|| Vec::with_capacity(room))
    }

    fn give(&mut self, mut buffer: Vec<K>) {
        // A clone's buffers can be smaller than any that is asked for.
        if buffer.capacity() < Self::SMALLEST {
            return;
        }
        let size = buffer.capacity().ilog2() as usize;
        if size >= self.by_size.len() {
            self.by_size.resize_with(size + 1, Vec::new);
        }
        buffer.clear();
        self.room += buffer.capacity();
        self.by_size[size].push(buffer);
    }

    pub fn bytes(&self) -> usize {
        let lists: usize = self.by_size.iter().map(bytes).sum();
        bytes(&self.by_size) + lists + self.room * size_of::<K>()
    }

    /// Frees buffers, the largest first, until the rest have room for at most `room` ids.
    #[inline]
    pub fn trim(&mut self, room: usize) {
        while self.room > room {
            let largest = self.by_size.iter_mut().rev().find_map(Vec::pop);
            self.room -= largest.map_or(self.room, |buffer| buffer.capacity());
        }
    }
}

impl<K> Default for Spares<K> {
    fn default() -> Self {
        Self::new()
    }
}
