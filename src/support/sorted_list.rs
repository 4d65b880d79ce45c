//! A sorted set in a small vector, which is cut into chunks when it is long, so that an edit shifts
//! only one chunk.

use super::id_list::{BufferPool, IdList};
use super::memory::bytes;
use super::work;
use std::cmp::Ordering;
use std::fmt;

/// The most values in a chunk.
const CHUNK: usize = 512;

pub(crate) type Chunk<K> = IdList<K, 3>;

#[derive(Clone)]
pub(crate) enum SortedList<K> {
    Short(Chunk<K>),
    /// At least two, in order, and none is empty.
    Long(Vec<Chunk<K>>),
}

/// Unused buffers: those of chunks, and those that list chunks.
#[derive(Default)]
pub(crate) struct ChunkPool<K> {
    values: BufferPool<K>,
    chunks: BufferPool<Chunk<K>>,
}

impl<K> ChunkPool<K> {
    pub fn bytes(&self) -> usize {
        self.values.bytes() + self.chunks.bytes()
    }
}

impl<K> SortedList<K> {
    #[inline(always)]
    pub fn chunks(&self) -> &[Chunk<K>] {
        match self {
            Self::Short(values) => std::slice::from_ref(values),
            Self::Long(chunks) => chunks,
        }
    }

    pub fn len(&self) -> usize {
        self.chunks().iter().map(|chunk| chunk.len()).sum()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Short(values) if values.is_empty())
    }
}

impl<K: Copy + Default + Ord> SortedList<K> {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = K> + Clone {
        let mut values = self.chunks().iter().flat_map(|chunk| chunk.iter().copied());
        (0..self.len()).map(move |_| values.next().unwrap_or_default())
    }

    /// The values that follow those for which `is_before` holds, which must come first.
    #[inline]
    pub fn iter_after(&self, is_before: impl Fn(&K) -> bool) -> impl Iterator<Item = K> {
        work::add(1);
        let chunks = self.chunks();
        let at = chunk_of(chunks, &is_before);
        let first = &chunks[at][chunks[at].partition_point(is_before)..];
        first.iter().chain(chunks[at + 1..].iter().flat_map(|chunk| chunk.iter())).copied()
    }

    /// The first of [`Self::iter_after`].
    #[inline]
    pub fn first_after(&self, is_before: impl Fn(&K) -> bool) -> Option<K> {
        work::add(1);
        let chunks = self.chunks();
        let chunk = &chunks[chunk_of(chunks, &is_before)];
        chunk.get(chunk.partition_point(is_before)).copied()
    }

    /// Does nothing if it is there already.
    #[inline]
    pub fn insert(&mut self, value: K, pool: &mut ChunkPool<K>) {
        match self {
            Self::Short(values) if values.len() < CHUNK => insert(values, value, &mut pool.values),
            _ => self.insert_in_chunks(value, pool),
        }
    }

    #[inline(never)]
    fn insert_in_chunks(&mut self, value: K, pool: &mut ChunkPool<K>) {
        let mut chunks = self.take_chunks(pool);
        let mut at = chunk_of(&chunks, |other| *other < value);
        if chunks[at].len() == CHUNK {
            let mut upper = Chunk::default();
            chunks[at][CHUNK / 2..].iter().for_each(|&moved| upper.push(moved, &mut pool.values));
            (0..CHUNK / 2).for_each(|_| chunks[at].pop(&mut pool.values));
            let is_upper = upper[0] <= value;
            work::add(CHUNK + chunks.len() - at);
            chunks.insert(at + 1, upper);
            at += usize::from(is_upper);
        }
        insert(&mut chunks[at], value, &mut pool.values);
        *self = Self::Long(chunks);
    }

    /// Returns whether it was there.
    #[inline]
    pub fn remove(&mut self, value: K, pool: &mut ChunkPool<K>) -> bool {
        match self {
            Self::Short(values) => remove(values, value, &mut pool.values),
            Self::Long(_) => self.remove_from_chunks(value, pool),
        }
    }

    #[inline(never)]
    fn remove_from_chunks(&mut self, value: K, pool: &mut ChunkPool<K>) -> bool {
        let mut chunks = self.take_chunks(pool);
        let at = chunk_of(&chunks, |other| *other < value);
        let was_there = remove(&mut chunks[at], value, &mut pool.values);
        if chunks[at].is_empty() {
            work::add(chunks.len() - at);
            chunks.remove(at).clear(&mut pool.values);
        }
        self.put_chunks(chunks, pool);
        was_there
    }

    /// Leaves it empty.
    fn take_chunks(&mut self, pool: &mut ChunkPool<K>) -> Vec<Chunk<K>> {
        match std::mem::take(self) {
            Self::Long(chunks) => chunks,
            Self::Short(values) => {
                let mut chunks = pool.chunks.take_largest();
                chunks.push(values);
                chunks
            }
        }
    }

    #[inline]
    pub fn clear(&mut self, pool: &mut ChunkPool<K>) {
        match self {
            Self::Short(values) => values.clear(&mut pool.values),
            Self::Long(_) => self.copy_chunks(&Self::default(), pool),
        }
    }

    /// `clone_from`, which takes buffers from the pool where it needs them.
    #[inline]
    pub fn copy_from(&mut self, source: &Self, pool: &mut ChunkPool<K>) {
        match (&mut *self, source) {
            (Self::Short(own), Self::Short(other)) => own.copy_from(other, &mut pool.values),
            _ => self.copy_chunks(source, pool),
        }
    }

    #[inline(never)]
    fn copy_chunks(&mut self, source: &Self, pool: &mut ChunkPool<K>) {
        let (mut chunks, others) = (self.take_chunks(pool), source.chunks());
        chunks.iter_mut().skip(others.len()).for_each(|spare| spare.clear(&mut pool.values));
        chunks.resize_with(others.len(), Chunk::default);
        for (own, other) in chunks.iter_mut().zip(others) {
            own.copy_from(other, &mut pool.values);
        }
        self.put_chunks(chunks, pool);
    }

    fn put_chunks(&mut self, mut chunks: Vec<Chunk<K>>, pool: &mut ChunkPool<K>) {
        if let [only] = &mut chunks[..] {
            *self = Self::Short(std::mem::take(only));
            pool.chunks.put_back(chunks);
        } else {
            *self = Self::Long(chunks);
        }
    }

    pub fn bytes(&self) -> usize {
        let list = if let Self::Long(chunks) = self { bytes(chunks) } else { 0 };
        list + self.chunks().iter().map(Chunk::bytes).sum::<usize>()
    }
}

/// The first chunk with a value for which `is_before` does not hold, or else the last.
#[inline]
fn chunk_of<K>(chunks: &[Chunk<K>], is_before: impl Fn(&K) -> bool) -> usize {
    chunks[..chunks.len() - 1].partition_point(|chunk| chunk.last().is_some_and(&is_before))
}

#[inline]
fn insert<K: Copy + Default + Ord>(chunk: &mut Chunk<K>, value: K, pool: &mut BufferPool<K>) {
    work::add(1);
    match chunk.last().map(|last| last.cmp(&value)) {
        None | Some(Ordering::Less) => chunk.push(value, pool),
        Some(Ordering::Equal) => {}
        Some(Ordering::Greater) => {
            if let Err(index) = chunk.binary_search(&value) {
                work::add(chunk.len() - index);
                chunk.push(value, pool);
                chunk[index..].rotate_right(1);
            }
        }
    }
}

fn remove<K: Copy + Default + Ord>(
    chunk: &mut Chunk<K>,
    value: K,
    pool: &mut BufferPool<K>,
) -> bool {
    let Ok(index) = chunk.binary_search(&value) else { return false };
    work::add(chunk.len() - index);
    chunk[index..].rotate_left(1);
    chunk.pop(pool);
    true
}

impl<K: Copy + Default> Default for SortedList<K> {
    fn default() -> Self {
        Self::Short(Chunk::default())
    }
}

/// Where the chunks are cut depends on the order of edits, so it must not show.
impl<K: Copy + Default + Ord> PartialEq for SortedList<K> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<K: Copy + Default + Ord> Eq for SortedList<K> {}

impl<K: Copy + Default + Ord + fmt::Debug> fmt::Debug for SortedList<K> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn a_list_agrees_with_a_sorted_set_as_it_grows_into_chunks_and_shrinks_again() {
        let (mut list, mut copy) = (SortedList::default(), SortedList::default());
        let (mut model, pool) = (BTreeSet::new(), &mut ChunkPool::default());
        for step in 0..24_000u32 {
            let value = step * 7919 % 3001;
            if (step / 6000 % 2 == 0) == (step % 11 > 0) {
                list.insert(value, pool);
                model.insert(value);
            } else {
                assert_eq!(list.remove(value, pool), model.remove(&value));
            }
            let next = model.range(step % 3001..).copied().take(2);
            assert!(list.iter_after(|&other| other < step % 3001).take(2).eq(next));
            if step % 97 == 0 {
                copy.copy_from(&list, pool);
                assert!(copy.iter().eq(model.iter().copied()) && copy.iter().len() == model.len());
                assert!(copy == list && list.chunks().iter().all(|chunk| chunk.len() <= CHUNK));
            }
        }
        list.clear(pool);
        assert!(list.is_empty() && size_of::<SortedList<u64>>() == size_of::<Chunk<u64>>());
    }
}
