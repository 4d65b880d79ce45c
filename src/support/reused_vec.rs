//! A list whose items own buffers. It keeps those that it no longer holds, for the next that it
//! takes, so that a rollback finds room for all that it restores.

use super::memory::bytes;
use std::ops::{Deref, DerefMut};

pub(crate) struct ReusedVec<T> {
    items: Vec<T>,
    len: usize,
}

impl<T> Default for ReusedVec<T> {
    fn default() -> Self {
        Self { items: Vec::new(), len: 0 }
    }
}

impl<T: Default> ReusedVec<T> {
    /// Adds an item, which is as its last user left it.
    pub fn extend_by_one(&mut self) -> &mut T {
        self.reserve_one();
        self.len += 1;
        &mut self.items[self.len - 1]
    }

    /// The item that the next call of [`Self::extend_by_one`] gives.
    pub fn reserve_one(&mut self) -> &mut T {
        if self.len == self.items.len() {
            self.items.reserve_exact(1 + self.len / 2);
            self.items.push(T::default());
        }
        &mut self.items[self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// With what each item owns.
    pub fn bytes(&self, owned: impl Fn(&T) -> usize) -> usize {
        bytes(&self.items) + self.items.iter().map(owned).sum::<usize>()
    }
}

impl<T: Clone> Clone for ReusedVec<T> {
    fn clone(&self) -> Self {
        Self { items: self.to_vec(), len: self.len }
    }

    fn clone_from(&mut self, source: &Self) {
        let shared = self.items.len().min(source.len);
        self.items[..shared].clone_from_slice(&source[..shared]);
        self.items.extend_from_slice(&source[shared..]);
        self.len = source.len;
    }
}

impl<T> Deref for ReusedVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for ReusedVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
