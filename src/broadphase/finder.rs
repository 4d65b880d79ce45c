//! What an algorithm provides. It finds overlaps among the boxes that it was last given, and knows
//! nothing of ids, groups, or what has moved since.

use super::beam::Beam;
pub(super) use super::entry::{COPY, Entry, MOST_PROXIES};
use crate::Aabb;
use crate::support::outbox::{Deliver, Outbox};
use crate::support::simd::MAX_LANES;
use std::any::Any;

pub(super) trait Finder<const N: usize>: Duplicate<N> + Send + Sync {
    /// Indexes at least one box, and returns the box around them. Those that it already holds come
    /// first, in the same order.
    fn build(&mut self, items: Items<N>) -> Aabb<N>;

    /// Also reports each overlapping pair once, and returns how many tests that took. It may leave
    /// out a pair that overlapped [before](Items::before).
    fn build_and_pair(&mut self, items: Items<N>, deliver: Deliver) -> (Aabb<N>, u64);

    /// Adds the boxes that overlap `probe`, each once, until there are no more or `found` is full.
    fn search(&self, probe: &Aabb<N>, cursor: &mut Cursor, found: &mut Found) -> Progress;

    /// A whole search, a buffer at a time.
    #[inline(always)]
    fn search_all(&self, probe: &Aabb<N>, found: &mut Found, visit: &mut dyn FnMut(&[u32])) {
        let mut cursor = Cursor::default();
        while self.search(probe, &mut cursor, found) == Progress::Paused {
            visit(found.take());
        }
        visit(found.take());
    }

    /// Reports the overlaps with other boxes, which are grown by `margin`, and counts the tests.
    fn join(&self, askers: Items<N>, margin: f32, deliver: Deliver) -> u64 {
        let (mut outbox, mut found) = (Outbox::new(deliver), Found::new());
        let mut out = outbox.writer();
        for Entry { aabb, tag } in askers.entries() {
            self.search_all(&widened(&aabb, margin), &mut found, &mut |others| {
                others.iter().for_each(|&other| out.push(tag, other));
            });
        }
        out.flush();
        found.tests
    }

    /// Offers the boxes that a beam may meet within the limit, roughly the nearest first. Returns
    /// false if it has no better way than to [`search`](Self::search) along the beam.
    fn cast(&self, _beam: &Beam<N>, _best: &mut Best) -> bool {
        false
    }

    /// Adds the slots that it was `built_from`, if it can with neighbours together. Their searches
    /// of another index then stay in the cache.
    fn list_by_place(&self, built_from: &[u32], slots: &mut Vec<u32>) {
        slots.extend_from_slice(built_from);
    }

    /// Its cells or nodes, within `bounds`.
    fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>));

    fn bytes(&self) -> usize;
}

pub(super) trait Duplicate<const N: usize>: Any {
    fn duplicate(&self) -> Box<dyn Finder<N>>;

    fn copy_to(&self, target: &mut Box<dyn Finder<N>>);
}

impl<const N: usize, F: Finder<N> + Clone> Duplicate<N> for F {
    fn duplicate(&self) -> Box<dyn Finder<N>> {
        Box::new(self.clone())
    }

    fn copy_to(&self, target: &mut Box<dyn Finder<N>>) {
        match (&mut **target as &mut dyn Any).downcast_mut::<F>() {
            Some(target) => target.clone_from(self),
            None => *target = self.duplicate(),
        }
    }
}

impl<const N: usize> Clone for Box<dyn Finder<N>> {
    fn clone(&self) -> Self {
        (**self).duplicate()
    }

    fn clone_from(&mut self, source: &Self) {
        (**source).copy_to(self);
    }
}

#[inline(always)]
pub(super) fn widened<const N: usize>(aabb: &Aabb<N>, margin: f32) -> Aabb<N> {
    if margin > 0.0 { aabb.safely_grown(margin) } else { *aabb }
}

/// Some of the proxies.
#[derive(Clone, Copy)]
pub(super) struct Items<'a, const N: usize> {
    pub slots: &'a [u32],
    /// By slot.
    pub boxes: &'a [Aabb<N>],
    /// By slot, the boxes at the last update.
    pub before: &'a [Aabb<N>],
}

impl<'a, const N: usize> Items<'a, N> {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn entries(self) -> impl ExactSizeIterator<Item = Entry<N>> + Clone + 'a {
        self.slots.iter().map(move |&tag| Entry { aabb: self.boxes[tag as usize], tag })
    }

    /// Replaces `entries` with these, and returns the box around them.
    pub fn copy_to(self, entries: &mut Vec<Entry<N>>) -> Aabb<N> {
        entries.clear();
        entries.extend(self.entries());
        Entry::bounds(entries)
    }

    /// Up to `count` boxes from all over the list, picked so that no pattern in it can mislead.
    pub fn sample(self, count: usize) -> impl ExactSizeIterator<Item = Aabb<N>> + Clone + 'a {
        let (len, count) = (self.len() as u64, count.min(self.len()));
        (0..count).map(move |nth| {
            let [from, to] = [nth, nth + 1].map(|nth| nth as u64 * len / count as u64);
            let scrambled =
                (nth as u64 * 2 + 1).wrapping_pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            self.boxes[self.slots[(from + (scrambled >> 33) % (to - from)) as usize] as usize]
        })
    }

    /// The median of the boxes' longest sides, roughly.
    pub fn usual_size(self) -> f32 {
        median::<15>(self.sample(15).map(|aabb| aabb.longest_side()))
    }
}

/// Of from 1 to `MOST` values.
pub(super) fn median<const MOST: usize>(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let (mut all, len) = ([0.0; MOST], values.len());
    all.iter_mut().zip(values).for_each(|(place, value)| *place = value);
    *all[..len].select_nth_unstable_by(len / 2, f32::total_cmp).1
}

/// Where a paused search goes on. Only the finder that made it knows what the numbers mean.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub part: u32,
    pub cell: u32,
    pub at: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[must_use]
pub(super) enum Progress {
    Paused,
    Done,
}

/// The slots that a search has found.
pub(super) struct Found {
    pub slots: [u32; Self::ROOM + MAX_LANES],
    pub len: usize,
    pub tests: u64,
}

impl Found {
    pub const ROOM: usize = 48;

    #[inline(always)]
    pub fn new() -> Self {
        Self { slots: [0; _], len: 0, tests: 0 }
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len >= Self::ROOM
    }

    #[inline(always)]
    pub fn take(&mut self) -> &[u32] {
        &self.slots[..std::mem::take(&mut self.len)]
    }

    /// Tests the entries from `*at` on. When it is done, `*at` is 0 again, ready for another list.
    #[inline(always)]
    pub fn scan<const N: usize>(
        &mut self,
        probe: &Entry<N>,
        entries: &[Entry<N>],
        at: &mut u32,
    ) -> Progress {
        for (entry, place) in entries[*at as usize..].iter().zip(*at..) {
            if self.is_full() {
                *at = place;
                return Progress::Paused;
            }
            self.slots[self.len] = entry.slot();
            self.len += usize::from(probe.meets(entry));
            self.tests += 1;
        }
        *at = 0;
        Progress::Done
    }
}

/// The search for a ray's first hit.
pub(super) struct Best<'a> {
    /// Nothing further away can win.
    pub limit: f32,
    /// Takes a slot, and returns the new limit.
    pub judge: &'a mut dyn FnMut(u32) -> f32,
}

impl Best<'_> {
    #[inline(always)]
    pub fn offer(&mut self, slot: u32) {
        self.limit = (self.judge)(slot);
    }

    #[inline(always)]
    pub fn offer_each<const N: usize>(&mut self, beam: &Beam<N>, entries: &[Entry<N>]) {
        for entry in entries {
            if beam.span(&entry.aabb, self.limit).is_some() {
                self.offer(entry.slot());
            }
        }
    }
}
