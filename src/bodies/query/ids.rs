//! Turning the indices that queries work with into a layer's public ids.

use slotmap::Key;
use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// What a buffer of ids must be, for a batch to have the auto traits that its answers have.
pub(crate) trait Plain: Any + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Any + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Plain for T {}

pub(crate) trait IdMap: Copy + Sync {
    type Id: Copy + Ord + Plain;

    fn id(self, index: u32) -> Self::Id;

    /// Every index is below this.
    fn index_count(self) -> usize;

    /// Whether a batch over all bodies has an answer for this index.
    fn has_answer(self, index: usize) -> bool;
}

/// A `Vec` for each kind of id, since a batch may serve any layer.
#[derive(Default)]
pub(crate) struct IdBuffers(Vec<Box<dyn Plain>>);

impl IdBuffers {
    pub fn get<Id: Plain>(&mut self) -> &mut Vec<Id> {
        if !self.0.iter().any(|buffer| (&**buffer as &dyn Any).is::<Vec<Id>>()) {
            self.0.push(Box::new(Vec::<Id>::new()));
        }
        let mut buffers = self.0.iter_mut().map(|buffer| &mut **buffer as &mut dyn Any);
        buffers.find_map(|buffer| buffer.downcast_mut()).expect("it has just been made")
    }
}

/// For a layer whose ids are the indices themselves.
#[derive(Clone, Copy)]
pub(crate) struct IdentityIds {
    pub count: usize,
}

impl IdMap for IdentityIds {
    type Id = usize;

    #[inline(always)]
    fn id(self, index: u32) -> usize {
        index as usize
    }

    #[inline]
    fn index_count(self) -> usize {
        self.count
    }

    #[inline]
    fn has_answer(self, _: usize) -> bool {
        true
    }
}

/// An arena's ids by slot, with null for a free one. An index is a slot.
#[derive(Clone, Copy)]
pub(crate) struct KeyedIds<'a, K>(pub &'a [K]);

impl<K: Key + Plain> IdMap for KeyedIds<'_, K> {
    type Id = K;

    #[inline(always)]
    fn id(self, index: u32) -> K {
        self.0[index as usize]
    }

    #[inline]
    fn index_count(self) -> usize {
        self.0.len()
    }

    #[inline]
    fn has_answer(self, index: usize) -> bool {
        !self.0[index].is_null()
    }
}
