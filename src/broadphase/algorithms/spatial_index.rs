//! What an algorithm provides. An index finds overlaps among the boxes that it was last given, and
//! knows nothing of ids, groups, or what has moved since.

use super::cull_ray::CullRay;
use super::entry::Entry;
use super::proxy_slice::ProxySlice;
use crate::geometry::Aabb;
use crate::support::pair_buffer::{PairBuffer, PairSink};
use crate::support::simd::MAX_LANES;
use std::any::Any;

pub(crate) trait SpatialIndex<const N: usize>: CloneFromAny + Send + Sync {
    /// Indexes at least one box, and returns a box around them. Those that it already holds come
    /// first, in the same order.
    fn build(&mut self, items: ProxySlice<N>) -> Aabb<N>;

    /// Also reports each overlapping pair once, and returns how many tests that took. It may leave
    /// out a pair that overlapped [before](ProxySlice::before). The slots may come with flags.
    fn build_and_pair(&mut self, items: ProxySlice<N>, sink: PairSink) -> (Aabb<N>, u64);

    /// Adds the boxes that overlap `query_box`, each once, until there are no more or `found` is
    /// full.
    fn search(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress;

    /// Reports the overlaps with other boxes, which are grown by `margin`, and returns how many
    /// tests that took. `None` if it has no better way than to [`search`](Self::search) for each.
    ///
    /// The queries have a finite [`max_displacement`](ProxySlice::max_displacement) only if the
    /// index's own boxes have stood still. It may then leave out a pair that overlapped before.
    fn join(&self, _queries: ProxySlice<N>, _margin: f32, _sink: PairSink) -> Option<u64> {
        None
    }

    /// Hands over the boxes that a ray may meet within the limit, roughly the nearest first.
    /// Returns false if it has no better way than to [`search`](Self::search) along the ray.
    fn cast(&self, _ray: &CullRay<N>, _collector: &mut RayCollector) -> bool {
        false
    }

    /// Adds the slots that it was `built_from`, with neighbours together if it can. Searching
    /// another index for them in that order stays in the cache.
    fn list_in_spatial_order(&self, built_from: &[u32], slots: &mut Vec<u32>) {
        slots.extend_from_slice(built_from);
    }

    /// Its cells or nodes, within `bounds`.
    fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>));

    fn bytes(&self) -> usize;
}

impl<const N: usize> dyn SpatialIndex<N> {
    /// A whole search, a buffer at a time.
    pub fn search_all(
        &self,
        query_box: &Aabb<N>,
        found: &mut SearchBuffer,
        visit: &mut dyn FnMut(&[u32]),
    ) {
        let mut cursor = SearchCursor::default();
        while self.search(query_box, &mut cursor, found) == Progress::Paused {
            visit(found.take());
        }
        visit(found.take());
    }

    /// [`SpatialIndex::join`], by searches if need be.
    pub fn join_or_search(&self, queries: ProxySlice<N>, margin: f32, sink: PairSink) -> u64 {
        if let Some(tests) = self.join(queries, margin, sink) {
            return tests;
        }
        let (mut buffer, mut found) = (PairBuffer::new(sink), SearchBuffer::new());
        let mut out = buffer.writer();
        for Entry { aabb, index } in queries.entries() {
            self.search_all(&widened(&aabb, margin), &mut found, &mut |others| {
                others.iter().for_each(|&other| out.push(index, other));
            });
        }
        out.flush();
        found.tests
    }
}

/// `clone_from` for a boxed index.
pub(crate) trait CloneFromAny: Any {
    /// Does nothing if the source is of another type.
    fn clone_from_any(&mut self, source: &dyn Any);
}

impl<T: Any + Clone> CloneFromAny for T {
    fn clone_from_any(&mut self, source: &dyn Any) {
        if let Some(source) = source.downcast_ref() {
            self.clone_from(source);
        }
    }
}

#[inline(always)]
pub(crate) fn widened<const N: usize>(aabb: &Aabb<N>, margin: f32) -> Aabb<N> {
    if margin > 0.0 { aabb.grown_for_culling(margin) } else { *aabb }
}

/// Where a paused search goes on. Only the index that made it knows what the numbers mean.
#[derive(Clone, Copy, Default)]
pub(crate) struct SearchCursor {
    pub part: u32,
    pub cell: u32,
    pub at: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[must_use]
pub(crate) enum Progress {
    Paused,
    Done,
}

/// The slots that a search has found. It is made with an array, and passed on with a slice.
pub(crate) struct SearchBuffer<Slots: ?Sized = [u32]> {
    pub len: usize,
    pub tests: u64,
    pub slots: Slots,
}

impl<Slots: AsRef<[u32]> + ?Sized> SearchBuffer<Slots> {
    #[inline(always)]
    pub fn take(&mut self) -> &[u32] {
        &self.slots.as_ref()[..std::mem::take(&mut self.len)]
    }
}

impl SearchBuffer {
    /// How many slots the usual buffer takes, and its length with the padding.
    pub const ROOM: usize = 48;
    pub const LEN: usize = Self::ROOM + MAX_LANES;

    #[inline(always)]
    pub fn new() -> SearchBuffer<[u32; Self::LEN]> {
        SearchBuffer { slots: [0; _], len: 0, tests: 0 }
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len + MAX_LANES >= self.slots.len()
    }

    #[inline(always)]
    pub fn push(&mut self, slot: u32) {
        self.slots[self.len] = slot;
        self.len += 1;
    }

    /// Drops the slots from `first` on that `keep` is false for, with no branch on it.
    #[inline(always)]
    pub fn retain_from(&mut self, first: usize, keep: impl Fn(u32) -> bool) {
        let (slots, mut len) = (&mut self.slots[first..self.len], 0);
        for index in 0..slots.len() {
            let slot = slots[index];
            slots[len] = slot;
            len += usize::from(keep(slot));
        }
        self.len = first + len;
    }

    /// Tests the entries from `*at` on. When it is done, `*at` is 0 again, ready for another list.
    #[inline(always)]
    pub fn scan<const N: usize>(
        &mut self,
        query_box: &Entry<N>,
        entries: &[Entry<N>],
        at: &mut u32,
    ) -> Progress {
        for (entry, nth) in entries[*at as usize..].iter().zip(*at..) {
            if self.is_full() {
                *at = nth;
                return Progress::Paused;
            }
            self.slots[self.len] = entry.slot();
            self.len += usize::from(query_box.overlaps_here(entry));
            self.tests += 1;
        }
        *at = 0;
        Progress::Done
    }
}

/// Takes the candidates for a ray's first hit.
pub(crate) struct RayCollector<'a> {
    /// Nothing further away can win.
    pub limit: f32,
    /// Takes a slot, and returns the new limit.
    pub callback: &'a mut dyn FnMut(u32) -> f32,
}

impl RayCollector<'_> {
    #[inline(always)]
    pub fn add(&mut self, slot: u32) {
        self.limit = (self.callback)(slot);
    }

    #[inline(always)]
    pub fn add_each<const N: usize>(&mut self, cull_ray: &CullRay<N>, entries: &[Entry<N>]) {
        for entry in entries {
            if cull_ray.span(&entry.aabb, self.limit).is_some() {
                self.add(entry.slot());
            }
        }
    }
}
