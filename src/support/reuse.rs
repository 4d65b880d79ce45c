//! Cloning into buffers that are already there, which is what makes rollback cheap.

use hashbrown::HashMap;
use std::hash::Hash;
use std::ops::{Deref, DerefMut};

/// Implements `Clone` with a `clone_from` that goes field by field, which a derived one does not.
/// Fields that are `scratch` mean nothing between calls, and are not copied.
macro_rules! reusing_clone {
    ([$($generics:tt)*] $Type:ty { $($field:ident),* $(,)? } $(scratch { $($scratch:ident),* $(,)? })?) => {
        impl<$($generics)*> Clone for $Type {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone(),)* $($($scratch: Default::default(),)*)? }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

pub(crate) use reusing_clone;

/// A hash map whose `clone_from` keeps its table even when the source's has another size.
pub(crate) struct Map<K, V>(HashMap<K, V>);

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Clone for Map<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        if self.allocation_size() <= source.allocation_size() {
            return self.0.clone_from(source);
        }
        self.clear();
        source.iter().for_each(|(&key, &value)| _ = self.insert(key, value));
    }
}

impl<K, V> Deref for Map<K, V> {
    type Target = HashMap<K, V>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<K, V> DerefMut for Map<K, V> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
