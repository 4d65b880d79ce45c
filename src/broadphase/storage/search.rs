//! Queries over every segment, checked against the proxies as they are now.

use super::batches::Batches;
use super::partition::Partition;
use super::proxy_storage::ProxyStorage;
use super::ray_stepper::RayStepper;
use super::records::Records;
use super::segment::Segment;
use crate::broadphase::algorithms::{
    CullRay, Progress, RayCollector, SearchBuffer, SearchCursor, widened,
};
use crate::geometry::{Aabb, Groups, Hit, PreparedRay, Ray, RoundedBox, Shape, aabb_simd};
use crate::support::float::take_nearest;
use crate::support::simd::MAX_LANES;
use crate::support::work;
use std::iter::from_fn;

/// Which of the slots that a segment's index finds belong in an answer.
#[derive(Clone, Copy)]
struct SegmentFilter<'a, const N: usize> {
    records: &'a Records<N>,
    segment: &'a Segment<N>,
    /// `None` if every member of the partition is in one of them.
    groups: Option<Groups>,
}

impl<'a, const N: usize> SegmentFilter<'a, N> {
    #[inline(always)]
    fn new(
        records: &'a Records<N>,
        (partition, segment): (&Partition<N>, &'a Segment<N>),
        groups: Groups,
    ) -> Self {
        let is_everyone = partition.all_in.intersects(groups);
        Self { records, segment, groups: (!is_everyone).then_some(groups) }
    }

    #[inline(always)]
    fn includes_all(&self) -> bool {
        self.segment.len == self.segment.slots.len() && self.groups.is_none()
    }

    /// It reads only the records that could say no, since each read may miss the cache.
    #[inline(always)]
    fn includes(&self, slot: u32) -> bool {
        let Self { records, segment, groups } = self;
        (segment.len == segment.slots.len()
            || records.locations[slot as usize].segment_id == segment.segment_id)
            && groups.is_none_or(|groups| records.filters[slot as usize].groups.intersects(groups))
    }

    #[inline(always)]
    fn cast(
        &self,
        slot: u32,
        ray: &PreparedRay<N>,
        cull_ray: &CullRay<N>,
        limit: f32,
    ) -> Option<f32> {
        let aabb = self.records.boxes[slot as usize];
        cull_ray.span(&aabb, limit).filter(|_| self.includes(slot))?;
        ray.cast(aabb.into())
    }
}

impl<const N: usize> ProxyStorage<N> {
    #[inline(always)]
    pub fn touching(
        &self,
        shape: Shape<N>,
        groups: Groups,
        only_fixed: bool,
    ) -> impl Iterator<Item = u32> {
        let shape = RoundedBox::from(shape);
        let segments = self.segments(if shape.is_well_formed() { groups } else { Groups::NONE });
        let mut segments =
            segments.filter(move |(partition, _)| partition.filter.is_fixed || !only_fixed);
        // Clamped, since infinity less infinity would be a NaN in an overlap test.
        let Aabb { min, max } = shape.aabb();
        let [min, max] = [min, max].map(|corner| corner.map(|x| x.clamp(f32::MIN, f32::MAX)));
        let mut paused = None;
        Batches::new(move |found: &mut SearchBuffer| {
            let (filter, mut cursor) = match paused.take() {
                Some(paused) => paused,
                None => (
                    SegmentFilter::new(&self.records, segments.next()?, groups),
                    SearchCursor::default(),
                ),
            };
            if refill(filter, &shape, &Aabb { min, max }, &mut cursor, found) == Progress::Paused {
                paused = Some((filter, cursor));
            }
            Some(())
        })
    }

    pub fn hits(
        &self,
        ray: &Ray<N>,
        groups: Groups,
    ) -> impl Iterator<Item = Hit<u32>> + use<'_, N> {
        ray.prepare().into_iter().flat_map(move |ray| {
            let cull_ray = CullRay::new(&ray);
            self.segments(groups).flat_map(move |segment| {
                let filter = SegmentFilter::new(&self.records, segment, groups);
                let mut stepper = RayStepper::new(filter.segment, &cull_ray, ray.length);
                let (mut found, mut next) = (SearchBuffer::new(), 0);
                from_fn(move || {
                    let stepper = stepper.as_mut()?;
                    loop {
                        while next >= found.len {
                            next = 0;
                            if !stepper.advance(ray.length, &mut found) {
                                return None;
                            }
                        }
                        next += 1;
                        let id = found.slots[next - 1];
                        let distance = filter.cast(id, &ray, &cull_ray, ray.length);
                        if let Some(distance) = distance.filter(|&distance| stepper.owns(distance))
                        {
                            return Some(Hit { id, distance });
                        }
                    }
                })
            })
        })
    }

    /// `refine` turns the distance to a proxy's box into that of the hit, which is no less, if any.
    pub fn first_hit(
        &self,
        ray: &Ray<N>,
        groups: Groups,
        refine: &mut dyn FnMut(u32, f32) -> Option<f32>,
    ) -> Option<Hit<u32>> {
        let ray = ray.prepare()?;
        let (cull_ray, mut found) = (CullRay::new(&ray), SearchBuffer::new());
        let mut best = Hit { id: u32::MAX, distance: ray.length };
        let mut consider = |best: &mut Hit<u32>, id: u32, distance: Option<f32>| {
            let beats = |&distance: &f32| (distance, id) < (best.distance, best.id);
            let refined = distance.filter(beats).and_then(|distance| refine(id, distance));
            if let Some(distance) = refined.filter(beats) {
                *best = Hit { id, distance };
            }
            best.distance
        };
        for segment in self.segments(groups) {
            let filter = SegmentFilter::new(&self.records, segment, groups);
            let (segment, limit) = (filter.segment, best.distance);
            let callback = &mut |id| {
                let distance = filter.cast(id, &ray, &cull_ray, best.distance);
                consider(&mut best, id, distance)
            };
            let wide = cull_ray.widened(segment.drift);
            if segment.spatial_index().is_some_and(|spatial_index| {
                spatial_index.cast(&wide, &mut RayCollector { limit, callback })
            }) {
                continue;
            }
            let Some(mut stepper) = RayStepper::new(segment, &cull_ray, limit) else { continue };
            while stepper.advance(best.distance, &mut found) {
                // The boxes are fetched side by side, and then tried from the nearest on.
                let (slots, mut entries) = (found.take(), [0.0; SearchBuffer::ROOM + MAX_LANES]);
                for (entry, &id) in entries.iter_mut().zip(slots) {
                    *entry = cull_ray.entry(&self.records.boxes[id as usize], best.distance);
                }
                let entries = &mut entries[..slots.len()];
                while let Some((index, _)) = take_nearest(entries, best.distance) {
                    let id = slots[index];
                    let distance = filter
                        .includes(id)
                        .then(|| ray.cast(self.records.boxes[id as usize].into()))
                        .flatten();
                    consider(&mut best, id, distance.filter(|&distance| stepper.owns(distance)));
                }
            }
        }
        (best.id != u32::MAX).then_some(best)
    }
}

/// Replaces `found` with more of a segment's proxies that touch a shape, whose box is `aabb`.
#[inline(never)]
fn refill<const N: usize>(
    filter: SegmentFilter<N>,
    shape: &RoundedBox<N>,
    aabb: &Aabb<N>,
    cursor: &mut SearchCursor,
    found: &mut SearchBuffer,
) -> Progress {
    found.len = 0;
    let progress = filter.segment.search(&widened(aabb, filter.segment.drift), cursor, found);
    work::add(std::mem::take(&mut found.tests) as usize);
    let is_fresh = filter.segment.drift == 0.0 && filter.segment.spatial_index.is_some();
    if is_fresh && shape.radius == 0.0 && filter.includes_all() {
        return progress;
    }
    for index in 0..std::mem::take(&mut found.len) {
        let slot = found.slots[index];
        let core = &filter.records.boxes[slot as usize];
        let touches = match shape.radius == 0.0 {
            true => is_fresh || aabb_simd::overlap(core, aabb),
            false => shape.touches(&RoundedBox { core: *core, radius: 0.0 }),
        };
        found.slots[found.len] = slot;
        found.len += usize::from(touches & filter.includes(slot));
    }
    progress
}
