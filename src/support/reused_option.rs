//! An `Option` that keeps its value's buffers while it is `None`, so that a rollback need not
//! allocate them again.

use std::fmt;
use std::ops::{Deref, DerefMut};

pub(crate) struct ReusedOption<T> {
    live: Option<T>,
    spare: Option<T>,
}

impl<T: Clone> ReusedOption<T> {
    /// Becomes a copy of a value, in whatever buffers it has.
    pub fn set(&mut self, value: Option<&T>) {
        let buffers = self.live.take().or_else(|| self.spare.take());
        if let Some(value) = value {
            self.live = buffers;
            match &mut self.live {
                Some(own) => own.clone_from(value),
                None => self.live = Some(value.clone()),
            }
        } else {
            self.spare = buffers;
        }
    }
}

impl<T> From<Option<T>> for ReusedOption<T> {
    fn from(live: Option<T>) -> Self {
        Self { live, spare: None }
    }
}

impl<T: Clone> Clone for ReusedOption<T> {
    fn clone(&self) -> Self {
        self.live.clone().into()
    }

    fn clone_from(&mut self, source: &Self) {
        self.set(source.as_ref());
    }
}

impl<T> Deref for ReusedOption<T> {
    type Target = Option<T>;

    #[inline(always)]
    fn deref(&self) -> &Option<T> {
        &self.live
    }
}

impl<T> DerefMut for ReusedOption<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Option<T> {
        &mut self.live
    }
}

impl<T: PartialEq> PartialEq for ReusedOption<T> {
    fn eq(&self, other: &Self) -> bool {
        self.live == other.live
    }
}

impl<T: fmt::Debug> fmt::Debug for ReusedOption<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.live.fmt(f)
    }
}
