//! The contacts that steering hands to separation.
//!
//! Each packet in turn has the most contacts that any of its lanes has, and then the lanes of its
//! first contacts, its second, and so on. A contact is the other's place, with the agent's own
//! share of parting them in the top byte. A lane that has run out has its own place and no share.

use crate::support::memory::reserve;
use crate::support::simd::MAX_LANES;
use std::hint::select_unpredictable;

/// The top byte of a contact whose agent must do all the moving.
pub(super) const FULL_SHARE: f32 = 255.0;

/// Adds one packet to a list.
pub(super) struct ContactWriter<'a> {
    list: &'a mut Vec<u32>,
    /// Where the packet's count is.
    start: usize,
    lanes: usize,
    counts: [usize; MAX_LANES],
}

impl<'a> ContactWriter<'a> {
    /// For the agents at these places, none of whom has more than `most`.
    #[inline(always)]
    pub fn new(list: &'a mut Vec<u32>, places: &[u32], most: usize) -> Self {
        let start = list.len();
        reserve(list, start + 1 + most * places.len());
        list.push(0);
        (0..most).for_each(|_| list.extend_from_slice(places));
        Self { list, start, lanes: places.len(), counts: [0; MAX_LANES] }
    }

    /// Takes the contacts of the lanes whose bits are set.
    #[inline(always)]
    pub fn add(&mut self, contacts: &[u32], lanes: u64) {
        for (lane, &contact) in contacts.iter().enumerate() {
            let (count, is_set) = (&mut self.counts[lane], lanes >> lane & 1 == 1);
            let entry = &mut self.list[self.start + 1 + *count * self.lanes + lane];
            *entry = select_unpredictable(is_set, contact, *entry);
            *count += usize::from(is_set);
        }
    }

    #[inline(always)]
    pub fn finish(self) {
        let most = self.counts[..self.lanes].iter().fold(0, |most, &count| count.max(most));
        self.list[self.start] = most as u32;
        self.list.truncate(self.start + 1 + most * self.lanes);
    }
}

/// Takes the next packet's contacts off the front of a list.
#[inline(always)]
pub(super) fn next_packet<'a>(list: &mut &'a [u32], lanes: usize) -> &'a [u32] {
    let contacts;
    (contacts, *list) = list[1..].split_at(list[0] as usize * lanes);
    contacts
}
