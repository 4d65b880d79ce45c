//! Queries over every segment, checked against the proxies as they are now.

use super::batches::Batches;
use super::partition::Partition;
use super::proxy_storage::ProxyStorage;
use super::ray_stepper::RayStepper;
use super::records::Records;
use super::segment::Segment;
use super::slot_order::{Answers, Query, in_slot_order};
use crate::broadphase::algorithms::{
    CullRay, Progress, RayCollector, SearchBuffer, SearchCursor, widened,
};
use crate::geometry::{Aabb, Groups, Hit, PreparedRay, Ray, RoundedBox, Shape, aabb_simd};
use crate::support::float::take_nearest;
use crate::support::work;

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

/// The proxies of some groups that touch a shape.
struct ShapeQuery<'a, const N: usize> {
    storage: &'a ProxyStorage<N>,
    shape: RoundedBox<N>,
    aabb: Aabb<N>,
    groups: Groups,
}

impl<'a, const N: usize> ShapeQuery<'a, N> {
    #[inline(always)]
    fn new(storage: &'a ProxyStorage<N>, shape: Shape<N>, groups: Groups) -> Self {
        let shape = RoundedBox::from(shape);
        let groups = if shape.is_well_formed() { groups } else { Groups::NONE };
        // Clamped, since infinity less infinity would be a NaN in an overlap test.
        let Aabb { min, max } = shape.aabb();
        let [min, max] = [min, max].map(|corner| corner.map(|x| x.clamp(f32::MIN, f32::MAX)));
        Self { storage, shape, aabb: Aabb { min, max }, groups }
    }

    /// Drops the slots from `first` on whose boxes do not touch the shape. Each shape has a loop of
    /// its own, since a box's is far shorter.
    #[inline(always)]
    fn retain_touching(&self, found: &mut SearchBuffer, first: usize) {
        if self.shape.radius == 0.0 {
            self.retain_overlapping(found, first);
        } else {
            self.retain_touching_sphere(found, first);
        }
    }

    #[inline(always)]
    fn retain_overlapping(&self, found: &mut SearchBuffer, first: usize) {
        let (boxes, aabb) = (&self.storage.records.boxes[..], self.aabb);
        found.retain_from(first, |slot| aabb_simd::overlap(&boxes[slot as usize], &aabb));
    }

    #[inline(never)]
    fn retain_touching_sphere(&self, found: &mut SearchBuffer, first: usize) {
        let (boxes, shape) = (&self.storage.records.boxes[..], self.shape);
        found.retain_from(first, |slot| {
            shape.touches(&RoundedBox { core: boxes[slot as usize], radius: 0.0 })
        });
    }

    /// Adds more of a segment's proxies to `found`.
    #[inline(always)]
    fn search_segment(
        &self,
        filter: SegmentFilter<N>,
        cursor: &mut SearchCursor,
        found: &mut SearchBuffer,
    ) -> Progress {
        let (segment, known) = (filter.segment, found.len);
        let progress = segment.search(&widened(&self.aabb, segment.drift), cursor, found);
        work::add(std::mem::take(&mut found.tests) as usize);
        let are_exact =
            segment.drift == 0.0 && segment.spatial_index.is_some() && self.shape.radius == 0.0;
        if !are_exact {
            self.retain_touching(found, known);
        }
        if !filter.includes_all() {
            found.retain_from(known, |slot| filter.includes(slot));
        }
        progress
    }
}

impl<const N: usize> Query for ShapeQuery<'_, N> {
    #[inline(never)]
    fn search(&self, answers: &mut Answers) {
        let (ProxyStorage { records, partitions, .. }, groups) = (self.storage, self.groups);
        // Plain loops, since `segments` would add a tenth to a small query.
        for partition in partitions.iter().filter(|own| own.filter.groups.intersects(groups)) {
            for segment in partition.segments_in_use() {
                let filter = SegmentFilter::new(records, (partition, segment), groups);
                let mut cursor = SearchCursor::default();
                while self.search_segment(filter, &mut cursor, answers.buffer()) == Progress::Paused
                {
                }
            }
        }
    }

    #[inline(always)]
    fn retain_matches(&self, candidates: &mut SearchBuffer) {
        let filters = &self.storage.records.filters[..];
        self.retain_touching(candidates, 0);
        candidates.retain_from(0, |slot| filters[slot as usize].groups.intersects(self.groups));
    }
}

/// The proxies of some groups that a ray meets.
struct RayQuery<'a, const N: usize> {
    storage: &'a ProxyStorage<N>,
    ray: PreparedRay<N>,
    cull_ray: CullRay<N>,
    groups: Groups,
}

impl<const N: usize> Query for RayQuery<'_, N> {
    #[inline(never)]
    fn search(&self, answers: &mut Answers) {
        self.for_each_hit(|hit| answers.buffer().push(hit.id));
    }

    #[inline(always)]
    fn retain_matches(&self, candidates: &mut SearchBuffer) {
        let (records, Self { ray, cull_ray, groups, .. }) = (&self.storage.records, self);
        candidates.retain_from(0, |slot| {
            let aabb = records.boxes[slot as usize];
            cull_ray.span(&aabb, ray.length).is_some()
                && records.filters[slot as usize].groups.intersects(*groups)
                && ray.cast(aabb.into()).is_some()
        });
    }
}

impl<'a, const N: usize> RayQuery<'a, N> {
    #[inline(always)]
    fn new(storage: &'a ProxyStorage<N>, ray: &Ray<N>, groups: Groups) -> Option<Self> {
        let ray = ray.prepare()?;
        Some(Self { storage, ray, cull_ray: CullRay::new(&ray), groups })
    }

    #[inline(always)]
    fn for_each_hit(&self, mut visit: impl FnMut(Hit<u32>)) {
        let (Self { storage, ray, cull_ray, groups }, mut found) = (self, SearchBuffer::new());
        for segment in storage.segments(*groups) {
            let filter = SegmentFilter::new(&storage.records, segment, *groups);
            let Some(mut stepper) = RayStepper::new(filter.segment, cull_ray, ray.length) else {
                continue;
            };
            while stepper.advance(ray.length, &mut found) {
                for &id in found.take() {
                    let distance = filter.cast(id, ray, cull_ray, ray.length);
                    if let Some(distance) = distance.filter(|&distance| stepper.owns(distance)) {
                        visit(Hit { id, distance });
                    }
                }
            }
        }
    }
}

impl<const N: usize> ProxyStorage<N> {
    /// In the order of slots. `prefetch` may be told of each beforehand.
    #[inline(always)]
    pub fn touching(
        &self,
        shape: Shape<N>,
        groups: Groups,
        prefetch: impl Fn(u32),
    ) -> impl Iterator<Item = u32> {
        in_slot_order(ShapeQuery::new(self, shape, groups), self.records.boxes.len(), prefetch)
    }

    /// The fixed proxies that touch a box, in an order that nothing may depend on.
    #[inline(always)]
    pub fn fixed_touching(&self, aabb: Aabb<N>, groups: Groups) -> impl Iterator<Item = u32> {
        let query = ShapeQuery::new(self, aabb.into(), groups);
        let mut segments =
            self.segments(query.groups).filter(|(partition, _)| partition.filter.is_fixed);
        let mut paused = None;
        Batches::<_, { SearchBuffer::LEN }>::new(
            #[inline(never)]
            move |found: &mut SearchBuffer| {
                let (filter, mut cursor) = match paused.take() {
                    Some(paused) => paused,
                    None => (
                        SegmentFilter::new(&self.records, segments.next()?, groups),
                        SearchCursor::default(),
                    ),
                };
                found.len = 0;
                if query.search_segment(filter, &mut cursor, found) == Progress::Paused {
                    paused = Some((filter, cursor));
                }
                Some(())
            },
        )
    }

    /// In the order of slots.
    #[inline(always)]
    pub fn hits(
        &self,
        ray: &Ray<N>,
        groups: Groups,
    ) -> impl Iterator<Item = Hit<u32>> + use<'_, N> {
        let query = RayQuery::new(self, ray, groups);
        let (ray, boxes) = (query.as_ref().map(|query| query.ray), &self.records.boxes);
        in_slot_order(query, boxes.len(), |_| {}).filter_map(move |id| {
            Some(Hit { id, distance: ray.as_ref()?.cast(boxes[id as usize].into())? })
        })
    }

    /// [`Self::hits`] in any order, which spares casting each twice.
    pub fn for_each_hit(&self, ray: &Ray<N>, groups: Groups, visit: impl FnMut(Hit<u32>)) {
        if let Some(query) = RayQuery::new(self, ray, groups) {
            query.for_each_hit(visit);
        }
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
                let (slots, mut entries) = (found.take(), [0.0; SearchBuffer::LEN]);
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
