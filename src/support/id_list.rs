//! A small vector for the ids in one sector, and the pool of buffers for those that outgrow it.

use super::memory::bytes;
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
    pub fn push(&mut self, id: K, pool: &mut BufferPool<K>) {
        match self {
            Self::Inline { len, ids } if usize::from(*len) < INLINE => {
                ids[usize::from(*len)] = id;
                *len += 1;
            }
            Self::Spilled(ids) if ids.len() < ids.capacity() => ids.push(id),
            _ => self.grow_and_push(id, pool),
        }
    }

    #[inline(never)]
    fn grow_and_push(&mut self, id: K, pool: &mut BufferPool<K>) {
        let mut larger = pool.take(self.len() + 1);
        larger.extend_from_slice(self);
        larger.push(id);
        self.replace(Self::Spilled(larger), pool);
    }

    /// Drops the last id. A buffer goes back to the pool only when three quarters of it are unused,
    /// so that a list whose length wavers does not swap buffers each time.
    #[inline]
    pub fn pop(&mut self, pool: &mut BufferPool<K>) {
        match self {
            Self::Inline { len, .. } => *len -= 1,
            Self::Spilled(ids) => {
                ids.pop();
                if ids.len() <= ids.capacity() / 4 {
                    self.shrink(pool);
                }
            }
        }
    }

    #[inline(never)]
    fn shrink(&mut self, pool: &mut BufferPool<K>) {
        let mut smaller = match self.len() <= INLINE {
            true => Self::default(),
            false => Self::Spilled(pool.take(2 * self.len())),
        };
        self.iter().for_each(|&id| smaller.push(id, pool));
        self.replace(smaller, pool);
    }

    pub fn clear(&mut self, pool: &mut BufferPool<K>) {
        self.replace(Self::default(), pool);
    }

    /// `clone_from`, which takes a buffer from the pool where it needs one.
    #[inline]
    pub fn copy_from(&mut self, source: &Self, pool: &mut BufferPool<K>) {
        match (&mut *self, source) {
            (Self::Inline { len, ids }, Self::Inline { len: new_len, ids: new }) => {
                (*len, *ids) = (*new_len, *new)
            }
            (Self::Spilled(own), Self::Spilled(new)) if new.len() <= own.capacity() => {
                own.clone_from(new)
            }
            (_, Self::Inline { .. }) => self.replace(source.clone(), pool),
            (_, Self::Spilled(new)) => {
                let mut buffer = pool.take(new.len());
                buffer.extend_from_slice(new);
                self.replace(Self::Spilled(buffer), pool);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        if let Self::Spilled(ids) = self { bytes(ids) } else { 0 }
    }

    fn replace(&mut self, new: Self, pool: &mut BufferPool<K>) {
        if let Self::Spilled(buffer) = std::mem::replace(self, new) {
            pool.put_back(buffer);
        }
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

/// Unused buffers. Sectors that fill up take those of sectors that have emptied, so a crowd on the
/// move allocates nothing and leaves no memory behind.
#[derive(Debug)]
pub(crate) struct BufferPool<K> {
    /// The buffers at `n` have room for at least `2^n` ids.
    by_size: Vec<Vec<Vec<K>>>,
    /// The sum of their capacities.
    capacity: usize,
}

impl<K> BufferPool<K> {
    const SMALLEST: usize = 16;

    pub fn new() -> Self {
        Self { by_size: Vec::new(), capacity: 0 }
    }

    fn take(&mut self, capacity: usize) -> Vec<K> {
        let capacity = capacity.max(Self::SMALLEST).next_power_of_two();
        let unused = self.by_size.get_mut(capacity.ilog2() as usize).and_then(Vec::pop);
        self.capacity -= unused.as_ref().map_or(0, Vec::capacity);
        unused.unwrap_or_else(|| Vec::with_capacity(capacity))
    }

    /// For a list whose length is not known yet.
    pub fn take_largest(&mut self) -> Vec<K> {
        self.take(1 << self.by_size.iter().rposition(|unused| !unused.is_empty()).unwrap_or(0))
    }

    pub fn put_back(&mut self, mut buffer: Vec<K>) {
        // Cloning a list can make a buffer that is too small for `take` ever to hand out.
        if buffer.capacity() < Self::SMALLEST {
            return;
        }
        let size = buffer.capacity().ilog2() as usize;
        if size >= self.by_size.len() {
            self.by_size.resize_with(size + 1, Vec::new);
        }
        buffer.clear();
        self.capacity += buffer.capacity();
        self.by_size[size].push(buffer);
    }

    pub fn bytes(&self) -> usize {
        let lists: usize = self.by_size.iter().map(bytes).sum();
        bytes(&self.by_size) + lists + self.capacity * size_of::<K>()
    }

    /// Frees buffers, the largest first, until the rest have room for at most `capacity` ids,
    /// besides the stock.
    #[inline]
    pub fn trim(&mut self, capacity: usize) {
        while self.capacity > capacity {
            let largest = self.by_size.iter_mut().rev().find_map(Vec::pop);
            self.capacity -= largest.map_or(self.capacity, |buffer| buffer.capacity());
        }
    }
}

impl<K> Default for BufferPool<K> {
    fn default() -> Self {
        Self::new()
    }
}
