//! What a test of one body against one zone has found.

use super::zone::ZoneId;
use crate::support::arena::slot;
use crate::support::bits::pack;
use crate::support::counting_sort::sort_keys;
use crate::support::memory::bytes;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nearness {
    Touching,
    /// It stays if it was inside, and does not enter.
    InMargin,
}

/// The bodies that have been tested one by one, with the zones that they are near.
#[derive(Default)]
pub(super) struct Meetings {
    /// A zone's slot, a body's rank and a bit for [`Nearness::InMargin`], from high to low.
    keys: Vec<u64>,
    /// How many have been taken.
    taken: usize,
}

impl Meetings {
    #[inline]
    pub fn clear(&mut self) {
        self.keys.clear();
        self.taken = 0;
    }

    /// `rank` is below 2^31.
    #[inline]
    pub fn push(&mut self, zone: ZoneId, rank: u32, nearness: Nearness) {
        self.keys.push(pack(slot(zone), rank << 1 | u32::from(nearness == Nearness::InMargin)));
    }

    /// To be called between the last push and the first take.
    #[inline]
    pub fn sort(&mut self) {
        sort_keys(&mut self.keys);
    }

    /// The lowest slot that has a meeting left.
    #[inline]
    pub fn next_slot(&self) -> Option<u32> {
        self.keys.get(self.taken).map(|key| (key >> 32) as u32)
    }

    /// The next meeting's rank and nearness, if it is that of the zone in this slot.
    #[inline]
    pub fn take(&mut self, slot: u32) -> Option<(u32, Nearness)> {
        self.next_slot().filter(|&next| next == slot)?;
        let low = self.keys[self.taken] as u32;
        self.taken += 1;
        Some((low >> 1, if low & 1 == 1 { Nearness::InMargin } else { Nearness::Touching }))
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        bytes(&self.keys)
    }
}
