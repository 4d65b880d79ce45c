//! A sector's array of members.

use crate::grid::Sector;
use crate::support::id_list::{BufferPool, IdList};

slotmap::new_key_type! {
    /// Names a body in a [`PreciseGrid`](crate::PreciseGrid), until it is removed. It is a
    /// `slotmap` key, so it can index a `SecondaryMap`.
    pub struct BodyId;
}

/// So many ids and their number fill one cache line.
const INLINE_IDS: usize = 7;

/// The bodies whose centres a sector owns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct PreciseSector(pub(crate) IdList<BodyId, INLINE_IDS>);

impl Sector for PreciseSector {}

impl PreciseSector {
    /// The members. When one leaves, the last takes its place.
    #[inline]
    pub fn ids(&self) -> impl ExactSizeIterator<Item = BodyId> + Clone {
        self.0.iter().copied()
    }

    /// The number of members.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no members.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(crate) fn swap_remove(&mut self, index: u32, pool: &mut BufferPool<BodyId>) {
        let ids = &mut *self.0;
        ids[index as usize] = ids[ids.len() - 1];
        self.0.pop(pool);
    }
}
