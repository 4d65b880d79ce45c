//! Values that are named by their place, and keep their buffers for whoever takes that place next.
//! It never shrinks, so a rollback finds room for all that it restores.

use crate::support::memory::{bytes, reusing_clone};
use std::ops::{Index, IndexMut};

pub(crate) struct Pool<T> {
    pub values: Vec<T>,
    unused: Vec<u32>,
}

reusing_clone!([T: Clone] Pool<T> { values, unused });

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { values: Vec::new(), unused: Vec::new() }
    }
}

impl<T: Default> Pool<T> {
    /// A place that is not in use. Its value is as its last user left it.
    pub fn take(&mut self) -> u32 {
        self.unused.pop().unwrap_or_else(|| {
            self.values.push(T::default());
            self.values.len() as u32 - 1
        })
    }

    pub fn give_back(&mut self, place: u32) {
        self.unused.push(place);
    }

    pub fn in_use(&self) -> usize {
        self.values.len() - self.unused.len()
    }

    /// Makes room for so many more to be in use.
    pub fn reserve(&mut self, more: usize) {
        self.values.reserve(more.saturating_sub(self.unused.len()));
        self.unused.reserve(self.values.capacity() - self.unused.len());
    }

    /// Makes values until there are so many in all.
    pub fn stock(&mut self, len: usize, prepare: impl Fn(&mut T)) {
        for place in self.values.len()..len {
            self.values.push(T::default());
            prepare(&mut self.values[place]);
            self.unused.push(place as u32);
        }
        self.unused.reserve(self.values.len() - self.unused.len());
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.values) + bytes(&self.unused)
    }
}

impl<T> Index<u32> for Pool<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, place: u32) -> &T {
        &self.values[place as usize]
    }
}

impl<T> IndexMut<u32> for Pool<T> {
    #[inline(always)]
    fn index_mut(&mut self, place: u32) -> &mut T {
        &mut self.values[place as usize]
    }
}
