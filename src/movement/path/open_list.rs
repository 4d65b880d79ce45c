//! The open list of A*: a priority queue for keys that never fall below the last one taken.
//!
//! Keys within [`RING`] of that one go in a ring of buckets, each a linked list, and a tree of bits
//! finds the next bucket that is in use. So both operations take constant time, although a jump
//! can raise a key by any amount. The few keys beyond the ring wait in a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

const RING: usize = 64 * 64;

const END: u32 = u32::MAX;

/// Items are numbered in the order that they are pushed. Of those with one key, the last comes
/// first, so on open ground the search runs straight at its goal.
pub(super) struct OpenList {
    /// The latest item of each bucket that is in use.
    heads: Box<[u32; RING]>,
    /// By item, the one before it in its bucket.
    links: Vec<u32>,
    /// A bit for each bucket that is in use, and a bit for each of those words that is not zero.
    in_use: [u64; 64],
    words_in_use: u64,
    /// The key of the last item that was taken.
    pub key: u64,
    beyond: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Default for OpenList {
    fn default() -> Self {
        let (heads, links, beyond) = (Box::new([END; RING]), Vec::new(), BinaryHeap::new());
        Self { heads, links, in_use: [0; 64], words_in_use: 0, key: 0, beyond }
    }
}

impl OpenList {
    pub fn reserve(&mut self, items: usize) {
        self.links.reserve(items);
    }

    /// Empties it, for keys from this one up.
    pub fn reset(&mut self, key: u64) {
        self.links.clear();
        self.beyond.clear();
        (self.in_use, self.words_in_use, self.key) = ([0; 64], 0, key);
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64) {
        let item = self.links.len() as u32;
        let link = if key - self.key < RING as u64 {
            self.enter(key, item)
        } else {
            self.defer(key, item)
        };
        self.links.push(link);
    }

    /// Returns the item's link.
    #[inline(always)]
    fn enter(&mut self, key: u64, item: u32) -> u32 {
        let bucket = key as usize % RING;
        let (word, bit) = (&mut self.in_use[bucket / 64], 1 << (bucket % 64));
        let link = select_unpredictable(*word & bit != 0, self.heads[bucket], END);
        *word |= bit;
        self.words_in_use |= 1 << (bucket / 64);
        self.heads[bucket] = item;
        link
    }

    #[cold]
    #[inline(never)]
    fn defer(&mut self, key: u64, item: u32) -> u32 {
        self.beyond.push(Reverse((key, item)));
        END
    }

    /// Takes some items of the lowest key, as many as `batch` holds at most. Those that `is_live`
    /// accepts go in it, and their number is returned. `None` if the list is empty.
    #[inline(always)]
    pub fn pop_batch(&mut self, batch: &mut [u32], is_live: impl Fn(u32) -> bool) -> Option<usize> {
        self.advance()?;
        let bucket = self.key as usize % RING;
        let (mut item, mut len) = (self.heads[bucket], 0);
        while item != END && len < batch.len() {
            batch[len] = item;
            len += usize::from(is_live(item));
            item = self.links[item as usize];
        }
        self.heads[bucket] = item;
        let word = &mut self.in_use[bucket / 64];
        *word &= !(u64::from(item == END) << (bucket % 64));
        self.words_in_use &= !(u64::from(*word == 0) << (bucket / 64));
        Some(len)
    }

    /// Moves on to the lowest key that it holds.
    #[inline(always)]
    fn advance(&mut self) -> Option<()> {
        let (word, bit) = (self.key as usize % RING / 64, self.key % 64);
        if self.in_use[word] >> bit != 0 {
            self.key += u64::from((self.in_use[word] >> bit).trailing_zeros());
        } else if self.words_in_use != 0 {
            let words = self.words_in_use.rotate_right(word as u32 + 1).trailing_zeros() + 1;
            let first = self.in_use[(word + words as usize) % 64].trailing_zeros();
            self.key += u64::from(words * 64 + first) - bit;
        } else {
            self.key = self.beyond.peek()?.0.0;
        }
        if !self.beyond.is_empty() {
            self.refill_ring();
        }
        Some(())
    }

    #[inline(never)]
    fn refill_ring(&mut self) {
        while let Some(&Reverse((key, item))) = self.beyond.peek()
            && key - self.key < RING as u64
        {
            self.beyond.pop();
            self.links[item as usize] = self.enter(key, item);
        }
    }
}
