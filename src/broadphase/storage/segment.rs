//! Some proxies under one index, which goes on serving queries while they drift a little.

use super::records::SegmentId;
use crate::broadphase::algorithms::{
    BoxedIndex, Progress, ProxySlice, SearchBuffer, SearchCursor, SpatialIndex,
};
use crate::geometry::Aabb;
use crate::support::float::greater;
use crate::support::memory::{bytes, reusing_clone};

/// A widened search that finds more boxes than this is no longer cheap.
const FEW: usize = 8;

pub(crate) struct Segment<const N: usize> {
    pub segment_id: SegmentId,
    /// The pending list has none, and is short enough to scan.
    pub spatial_index: Option<BoxedIndex<N>>,
    /// What was indexed, which includes proxies that have left since.
    pub slots: Vec<u32>,
    /// How many have not left.
    pub len: usize,
    /// Around the boxes as they were indexed.
    pub bounds: Aabb<N>,
    /// The most that a proxy has drifted. Searches are widened by it.
    pub drift: f32,
    /// A distance that a search can be widened by at little cost.
    pub cheap_margin: f32,
}

reusing_clone!([const N: usize] Segment<N> {
    segment_id, spatial_index, slots, len, bounds, drift, cheap_margin
});

impl<const N: usize> Segment<N> {
    pub fn new(segment_id: SegmentId, spatial_index: Option<BoxedIndex<N>>) -> Self {
        let (slots, bounds) = (Vec::new(), Aabb::EMPTY);
        Self { segment_id, spatial_index, slots, len: 0, bounds, drift: 0.0, cheap_margin: 0.0 }
    }

    #[inline(always)]
    pub fn spatial_index(&self) -> Option<&dyn SpatialIndex<N>> {
        self.spatial_index.as_ref().map(|boxed| &*boxed.index)
    }

    /// Adds at least the slots whose indexed boxes overlap `query_box`.
    #[inline(always)]
    pub fn search(
        &self,
        query_box: &Aabb<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        match self.spatial_index() {
            Some(spatial_index) if self.bounds.overlaps(query_box) => {
                return spatial_index.search(query_box, cursor, found);
            }
            Some(_) => {}
            None => {
                found.slots[found.len..][..self.slots.len()].copy_from_slice(&self.slots);
                found.len += self.slots.len();
            }
        }
        Progress::Done
    }

    /// Finds `cheap_margin` by trial searches of the new index, which suit any spread of boxes.
    pub fn measure_cheap_margin(&mut self, items: ProxySlice<N>) {
        let mut found = SearchBuffer::new();
        let mut is_too_wide = |margin: f32| {
            let finds_many = |aabb: &Aabb<N>| {
                let _ = self.search(&aabb.grown(margin), &mut SearchCursor::default(), &mut found);
                found.take().len() > FEW
            };
            items.sample(5).filter(finds_many).count() > 2
        };
        let span = self.bounds.longest_side();
        let least = greater(greater(items.median_size() * 0.5, span * 1e-9), 1e-18);
        let mut cheap_margin = greater(self.cheap_margin, least).min(greater(span, least));
        while cheap_margin < span && !is_too_wide(2.0 * cheap_margin) {
            cheap_margin *= 2.0;
        }
        while cheap_margin >= 2.0 * least && is_too_wide(cheap_margin) {
            cheap_margin *= 0.5;
        }
        self.cheap_margin = cheap_margin;
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.slots)
            + self
                .spatial_index()
                .map_or(0, |spatial_index| size_of_val(spatial_index) + spatial_index.bytes())
    }
}
