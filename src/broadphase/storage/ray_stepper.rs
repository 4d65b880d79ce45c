//! Casting a ray as a series of box searches along it, which works with any index.

use super::segment::Segment;
use crate::broadphase::algorithms::{CullRay, Progress, SearchBuffer, SearchCursor, Span};
use crate::geometry::Aabb;
use crate::support::float::{greater, lesser};

pub(super) struct RayStepper<'a, const N: usize> {
    segment: &'a Segment<N>,
    cull_ray: CullRay<N>,
    /// The part of the ray that is left.
    rest: Span,
    /// The current step reports the hits beyond the first of these distances, up to the second.
    step: Span,
    query_box: Aabb<N>,
    cursor: Option<SearchCursor>,
    stride: f64,
    shortest_stride: f64,
    /// A long box beside the ray is found by every step. After this many more results, one step
    /// takes the rest of the ray, which bounds the work.
    budget: usize,
}

impl<'a, const N: usize> RayStepper<'a, N> {
    #[inline]
    pub fn new(segment: &'a Segment<N>, cull_ray: &CullRay<N>, limit: f32) -> Option<Self> {
        let cull_ray = cull_ray.widened(segment.drift);
        let rest = segment
            .spatial_index()
            .map_or(Some(CullRay::<N>::up_to(limit)), |_| cull_ray.span(&segment.bounds, limit))?;
        let stride = 2.0 * f64::from(segment.cheap_margin + cull_ray.radius);
        Some(Self {
            segment,
            cull_ray,
            rest,
            step: (f64::NEG_INFINITY, f64::NEG_INFINITY),
            query_box: Aabb::EMPTY,
            cursor: None,
            stride,
            shortest_stride: stride,
            budget: segment.spatial_index().map_or(0, |_| 2 * segment.slots.len()),
        })
    }

    /// Fills `found` with more slots that may be hit, unless none within `limit` are left.
    #[inline]
    pub fn advance(&mut self, limit: f32, found: &mut SearchBuffer) -> bool {
        found.len = 0;
        if let Some(mut cursor) = self.cursor.take() {
            let progress = self.segment.search(&self.query_box, &mut cursor, found);
            self.cursor = (progress == Progress::Paused).then_some(cursor);
        } else if self.step.1 >= f64::from(limit) {
            return false;
        } else {
            self.start_step(limit, found);
        }
        self.budget = self.budget.saturating_sub(found.len + 1);
        true
    }

    #[inline]
    fn start_step(&mut self, limit: f32, found: &mut SearchBuffer) {
        let (from, end) = (self.rest.0, lesser(self.rest.1, CullRay::<N>::up_to(limit).1));
        loop {
            // Far from the origin, distances are too coarse for short steps.
            let shortest = greater(self.shortest_stride, from * 1e-5);
            let to = if self.budget == 0 { end } else { from + greater(self.stride, shortest) };
            let mut cursor = SearchCursor::default();
            self.query_box = self.cull_ray.region((from, lesser(to, end)));
            let progress = self.segment.search(&self.query_box, &mut cursor, found);
            if progress == Progress::Paused && self.stride > shortest && self.budget > 0 {
                (self.stride, found.len) = (self.stride * 0.25, 0);
                continue;
            }
            self.stride *= if found.len < 4 { 2.0 } else { 1.0 };
            self.step = (self.step.1, if to < end { to } else { f64::INFINITY });
            (self.rest.0, self.cursor) = (to, (progress == Progress::Paused).then_some(cursor));
            return;
        }
    }

    /// Whether a hit at this distance is the current step's to report.
    #[inline]
    pub fn owns(&self, distance: f32) -> bool {
        self.step.0 < f64::from(distance) && f64::from(distance) <= self.step.1
    }
}
