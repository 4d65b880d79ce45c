//! Giving a query's answers in the order of slots, which is that of ids, without allocating.
//!
//! The order in which indexes find them depends on when each was built, which a save does not hold.
//! So a search runs to its end before anything is given out, and its answers are sorted. If there
//! are too many to hold, a bit is kept for each range of slots that has one, and the slots in those
//! ranges are then tested in order.

use super::batches::Batches;
use super::sorting_network::{BLOCK, sort_slots};
use crate::broadphase::algorithms::SearchBuffer;
use crate::support::bits::ones;
use crate::support::work;

/// The lengths of the buffer that every query clears, and of the one that takes its overflow.
const SHORT: usize = 4 * BLOCK;
const LONG: usize = 16 * BLOCK;

/// The number of ranges that the slots are cut into. Their bits take the long buffer's place.
const RANGES: usize = 32 * LONG;

/// With fewer answers, the caller's own reads overlap as well.
const WORTH_PREFETCHING: usize = 16;

pub(super) trait Query {
    /// Adds each slot that matches, once.
    fn search(&self, answers: &mut Answers);

    /// Keeps the slots that `search` finds. Some of the others may be free.
    fn retain_matches(&self, candidates: &mut SearchBuffer);
}

/// A query that was given bad numbers finds nothing.
impl<Q: Query> Query for Option<Q> {
    #[inline(always)]
    fn search(&self, answers: &mut Answers) {
        self.iter().for_each(|query| query.search(answers));
    }

    #[inline(always)]
    fn retain_matches(&self, candidates: &mut SearchBuffer) {
        self.iter().for_each(|query| query.retain_matches(candidates));
    }
}

/// What a search has found so far.
pub(super) struct Answers<'a> {
    found: &'a mut SearchBuffer,
    overflow: &'a mut Option<Overflow>,
    slot_count: usize,
}

impl Answers<'_> {
    /// The buffer to add to, which has room for [`SearchBuffer::LEN`] more.
    #[inline(always)]
    pub fn buffer(&mut self) -> &mut SearchBuffer {
        if self.found.len > SHORT - SearchBuffer::LEN {
            self.spill();
        }
        self.found
    }

    #[inline(never)]
    fn spill(&mut self) -> &mut Overflow {
        let overflow = self.overflow.get_or_insert_with(|| Overflow::EMPTY);
        overflow.add(self.found.take(), self.slot_count);
        overflow
    }

    /// Follows the search, and leaves the first answers in the buffer or all in the overflow.
    #[inline(always)]
    fn sort(&mut self) {
        if self.overflow.is_none() {
            sort_slots(&mut self.found.slots, self.found.len);
        } else if let Overflow { words, contents: Contents::Slots, end, .. } = self.spill() {
            sort_slots(words, *end);
        }
    }
}

struct Overflow {
    words: [u32; LONG],
    contents: Contents,
    /// What is left to give out: indices of `words` if those are slots, and otherwise slots.
    next: usize,
    end: usize,
}

#[derive(Clone, Copy)]
enum Contents {
    Slots,
    /// A bit for each range of `1 << shift` slots.
    Ranges {
        shift: u32,
    },
}

impl Overflow {
    const EMPTY: Self = Self { words: [0; _], contents: Contents::Slots, next: 0, end: 0 };

    fn add(&mut self, slots: &[u32], slot_count: usize) {
        match self.contents {
            Contents::Ranges { shift } => self.mark(slots, shift),
            Contents::Slots if self.end + slots.len() <= LONG => {
                self.words[self.end..][..slots.len()].copy_from_slice(slots);
                self.end += slots.len();
            }
            Contents::Slots => {
                let shift = slot_count.div_ceil(RANGES).next_power_of_two().ilog2();
                let earlier = std::mem::replace(&mut self.words, [0; _]);
                self.mark(&earlier[..self.end], shift);
                self.mark(slots, shift);
                (self.contents, self.end) = (Contents::Ranges { shift }, slot_count);
            }
        }
    }

    fn mark(&mut self, slots: &[u32], shift: u32) {
        for range in slots.iter().map(|slot| (slot >> shift) as usize % RANGES) {
            self.words[range / 32] |= 1 << (range % 32);
        }
    }

    /// Fills `found` with the next answers, of which there may be none for now.
    #[inline(never)]
    fn read(&mut self, query: &impl Query, found: &mut SearchBuffer) {
        if let Contents::Ranges { shift } = self.contents {
            self.read_ranges(shift, found);
            work::add(found.len);
            query.retain_matches(found);
        } else {
            found.len = found.slots.len().min(self.end - self.next);
            found.slots[..found.len].copy_from_slice(&self.words[self.next..][..found.len]);
            self.next += found.len;
        }
    }

    /// Fills `found` with the next slots of the marked ranges.
    fn read_ranges(&mut self, shift: u32, found: &mut SearchBuffer) {
        // A range is written in runs of a fixed length, which may be too long, to spare it a loop.
        const RUN: usize = 4;
        let (size, mut len) = (1 << shift, 0);
        'words: while self.next < self.end {
            let (from, first_range) = (self.next, self.next >> shift);
            let word = self.words[first_range / 32 % LONG] >> (first_range % 32);
            for start in ones(word.into()).map(|bit| (first_range + bit) << shift) {
                let mut slot = start.max(from);
                while slot < start + size {
                    let Some(run) = found.slots[len..].first_chunk_mut::<RUN>() else {
                        self.next = slot;
                        break 'words;
                    };
                    *run = [0, 1, 2, 3].map(|nth| slot as u32 + nth);
                    (len, slot) = (len + RUN.min(size), slot + RUN);
                }
            }
            self.next = ((first_range | 31) + 1) << shift;
        }
        // The last range may reach beyond the slots.
        found.len = found.slots[..len].partition_point(|&slot| (slot as usize) < self.end);
    }
}

/// The slots that a query matches, rising. All are below `slot_count`. `prefetch` is told of them
/// before they are sorted, which then hides the caller's cache misses.
#[inline(always)]
pub(super) fn in_slot_order(
    query: impl Query,
    slot_count: usize,
    prefetch: impl Fn(u32),
) -> impl Iterator<Item = u32> {
    let (mut has_searched, mut overflow) = (false, None);
    Batches::<_, SHORT>::new(
        #[inline(always)]
        move |found: &mut SearchBuffer| {
            if std::mem::replace(&mut has_searched, true) {
                overflow
                    .as_mut()
                    .filter(|rest: &&mut Overflow| rest.next < rest.end)?
                    .read(&query, found);
            } else {
                let mut answers = Answers { found, overflow: &mut overflow, slot_count };
                query.search(&mut answers);
                let found = &answers.found.slots[..answers.found.len];
                if found.len() >= WORTH_PREFETCHING {
                    found.iter().for_each(|&slot| prefetch(slot));
                }
                answers.sort();
            }
            Some(())
        },
    )
}
