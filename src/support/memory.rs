//! Measuring, growing and reusing buffers.

use hashbrown::HashMap;
use std::hash::Hash;
use std::ops::{Deref, DerefMut};

/// What a vector has taken from the allocator, not counting what its items own.
pub(crate) fn bytes<T>(values: &Vec<T>) -> usize {
    values.capacity() * size_of::<T>()
}

/// Makes room for `len` items. It grows by an eighth, where `Vec` would double, since it serves
/// arrays that are most of a layer's memory.
pub(crate) fn reserve<T>(values: &mut Vec<T>, len: usize) {
    if len > values.capacity() {
        let grown = values.capacity() + values.capacity() / 8;
        // The constant spares a short array from growing for every few items.
        values.reserve_exact(len.max(grown) + 128 - values.len());
    }
}

/// Resizes as [`reserve`] grows. Old items keep their values, for the caller to overwrite.
#[inline(never)]
pub(crate) fn set_len<T: Copy + Default>(values: &mut Vec<T>, len: usize) {
    reserve(values, len);
    values.resize(len, T::default());
}

/// Implements `Clone` with a `clone_from` that reuses each field's buffers, which a derived one
/// does not. That makes a rollback free of allocation. `scratch` fields mean nothing between calls,
/// and are not copied.
///
/// Both methods are `#[inline]`, so only a game that clones has to compile them.
macro_rules! reusing_clone {
    ([$($generics:tt)*] $Type:ty { $($field:ident),* $(,)? } $(scratch { $($scratch:ident),* $(,)? })?) => {
        impl<$($generics)*> Clone for $Type {
            #[inline]
            fn clone(&self) -> Self {
                Self {
                    $($field: $crate::support::memory::clone_field(&self.$field),)*
                    $($($scratch: Default::default(),)*)?
                }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $($crate::support::memory::clone_field_from(&mut self.$field, &source.$field);)*
            }
        }
    };
}

pub(crate) use reusing_clone;

/// `Clone::clone`. Code that copies a buffer is compiled once for each type, not for each field.
#[inline(always)]
pub(crate) fn clone_field<T: Clone>(field: &T) -> T {
    #[inline(never)]
    fn clone_buffer<T: Clone>(field: &T) -> T {
        field.clone()
    }
    if const { std::mem::needs_drop::<T>() } { clone_buffer(field) } else { field.clone() }
}

/// `Clone::clone_from`, compiled as [`clone_field`] is.
#[inline(always)]
pub(crate) fn clone_field_from<T: Clone>(field: &mut T, source: &T) {
    #[inline(never)]
    fn copy_buffer<T: Clone>(field: &mut T, source: &T) {
        field.clone_from(source);
    }
    if const { std::mem::needs_drop::<T>() } {
        copy_buffer(field, source)
    } else {
        field.clone_from(source)
    }
}

/// A hash map whose `clone_from` keeps its table even when the source's has another size.
pub(crate) struct ReusedMap<K, V>(HashMap<K, V>);

impl<K, V> Default for ReusedMap<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash, V> ReusedMap<K, V> {
    /// Makes room for so many in all, and as many again, so that removals never make it grow.
    pub fn make_room(&mut self, len: usize) {
        self.0.reserve((2 * len).saturating_sub(self.0.len()));
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Clone for ReusedMap<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        if self.allocation_size() <= source.allocation_size() {
            return self.0.clone_from(source);
        }
        self.clear();
        for (&key, &value) in source.iter() {
            self.insert(key, value);
        }
    }
}

impl<K, V> Deref for ReusedMap<K, V> {
    type Target = HashMap<K, V>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<K, V> DerefMut for ReusedMap<K, V> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
