//! Turning the indices that queries work with into a layer's public ids.

use crate::sectors::bodies::index::BodyId;

pub(crate) trait IdMap: Copy + Sync {
    type Id: Copy + Ord + Send;

    fn id(self, index: u32) -> Self::Id;

    /// Every index is below this.
    fn index_count(self) -> usize;

    /// Whether a batch over all bodies has an answer for this index.
    fn has_answer(self, index: usize) -> bool;

    /// Picks the buffer for this kind of id.
    fn buffer(buffers: &mut IdBuffers) -> &mut Vec<Self::Id>;
}

/// A buffer for each kind of id, since a batch may serve any layer.
#[derive(Default)]
pub(crate) struct IdBuffers {
    indices: Vec<usize>,
    bodies: Vec<BodyId>,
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

    #[inline]
    fn buffer(buffers: &mut IdBuffers) -> &mut Vec<usize> {
        &mut buffers.indices
    }
}

/// An arena's ids by slot, with null for a free one. An index is a slot.
impl IdMap for &[BodyId] {
    type Id = BodyId;

    #[inline(always)]
    fn id(self, index: u32) -> BodyId {
        self[index as usize]
    }

    #[inline]
    fn index_count(self) -> usize {
        self.len()
    }

    #[inline]
    fn has_answer(self, index: usize) -> bool {
        !slotmap::Key::is_null(&self[index])
    }

    #[inline]
    fn buffer(buffers: &mut IdBuffers) -> &mut Vec<BodyId> {
        &mut buffers.bodies
    }
}
