//! The entry points of the searches by distance. Each picks the instruction set, the lower bound
//! and the collector.
//!
//! No kernel here is generic or inlined, so each is compiled once, in this crate. A game that
//! optimises only its dependencies then gets them at full speed, and never compiles them again.

use super::collector::{CallbackCollector, HitCallback, NearestCollector};
use super::k_nearest::{KNearestCollector, NearestList};
use super::lower_bound::{AlongRay, FirstRange, FromPoint, LowerBound};
use super::search::search;
use crate::bodies::index::IndexView;
use crate::geometry::{Groups, Hit, Ray2};
use crate::support::bits::pack;
use crate::support::simd::with_simd;

/// Where to look for the `k` nearest bodies.
#[derive(Clone, Copy)]
pub(crate) struct NearQuery {
    pub point: [f32; 2],
    pub range: f32,
    pub groups: Groups,
    pub k: usize,
}

impl IndexView<'_> {
    #[inline(never)]
    pub fn nearest(&self, point: [f32; 2], range: f32, groups: Groups) -> Option<Hit<u32>> {
        if self.are_small_groups(groups) {
            let lists = self.summary.group_lists.lists(groups).map(|(list, _)| list);
            return self.nearest_in_lists(lists, point, range);
        }
        with_simd!(|simd| {
            let (bound, range) = FromPoint::new(point, range, 1, FirstRange::Usual)?;
            let mut collector = NearestCollector::new(simd, point, range);
            search(simd, self, bound, groups, &mut collector);
            collector.nearest()
        })
    }

    #[inline(always)]
    pub fn nearest_in_lists<'a>(
        &self,
        lists: impl Iterator<Item = &'a [u32]>,
        point: [f32; 2],
        range: f32,
    ) -> Option<Hit<u32>> {
        // The bits of a distance sort as it does, and those of a NaN after all others.
        let mut best = u64::MAX;
        for list in lists {
            for &index in list {
                best = best.min(pack(self.body(index).distance_to(point).to_bits(), index));
            }
        }
        let distance = f32::from_bits((best >> 32) as u32);
        (distance <= range).then_some(Hit { id: best as u32, distance })
    }

    /// Replaces `list` with the nearest bodies. It must be [able to hold](NearestList::can_hold)
    /// them.
    #[inline(never)]
    pub fn k_nearest(&self, near: NearQuery, first_range: FirstRange, list: &mut NearestList) {
        let NearQuery { point, range, groups, k } = near;
        list.clear();
        let Some((bound, range)) = FromPoint::new(point, range, k, first_range) else { return };
        if self.are_small_groups(groups) {
            self.for_each_in_small_groups(groups, |index, body| {
                list.push_within(index, body.distance_to(point), range)
            });
            return with_simd!(|simd| list.keep_nearest(simd, k));
        }
        with_simd!(|simd| {
            search(
                simd,
                self,
                bound,
                groups,
                &mut KNearestCollector::new(simd, point, k, range, list),
            );
        });
    }

    /// Calls back with bodies near a point, roughly the closest first.
    #[inline(never)]
    pub fn for_each_near(&self, near: NearQuery, callback: HitCallback) {
        if let Some((bound, range)) =
            FromPoint::new(near.point, near.range, near.k, FirstRange::Usual)
        {
            self.search_with_callback(bound, range, near.groups, callback);
        }
    }

    /// Calls back with bodies that a ray hits, roughly the closest first.
    #[inline(never)]
    pub fn for_each_hit(&self, ray: &Ray2, groups: Groups, callback: HitCallback) {
        if let Some(ray) = &ray.prepare() {
            self.search_with_callback(AlongRay::new(ray), ray.length, groups, callback);
        }
    }

    #[inline(always)]
    fn search_with_callback(
        &self,
        bound: impl LowerBound,
        limit: f32,
        groups: Groups,
        callback: HitCallback,
    ) {
        let mut collector = CallbackCollector::new(bound, limit, callback);
        if self.are_small_groups(groups) {
            self.for_each_in_small_groups(groups, |index, body| collector.add_one(index, body));
            return collector.flush();
        }
        with_simd!(|simd| search(simd, self, bound, groups, &mut collector));
    }
}
