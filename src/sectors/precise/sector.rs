//! A sector's array of members.

use crate::Sector;
use crate::support::id_list::{IdList, Spares};

slotmap::new_key_type! {
    /// Names a body in a [`PreciseGrid`](crate::PreciseGrid), until it is removed. It is a
    /// `slotmap` key, so it can index a `SecondaryMap`.
    pub struct BodyId;
}

/// The bodies whose centres a sector owns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[repr(align(64))] // Seven ids and their number fill one cache line.
pub struct PreciseSector(pub(super) IdList<BodyId, 7>);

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

    /// Returns the member that has the place now, or the one that left if it was the last.
    #[inline]
    pub(super) fn leave(&mut self, place: u32, spares: &mut Spares<BodyId>) -> BodyId {
        let ids = &mut *self.0;
        let last = ids[ids.len() - 1];
        ids[place as usize] = last;
        self.0.pop(spares);
        last
    }
}
