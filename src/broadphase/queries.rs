//! The public queries of the broad phase.

use super::broad_phase::BroadPhase;
use super::proxy::ProxyId;
use crate::geometry::{Aabb, Groups, Hit, Ray, Shape};

/// Queries see every change at once, with no call of [`update_pairs`](Self::update_pairs). They
/// match a proxy that is in any of `groups`, whatever it collides with.
///
/// Iterators are in the order of ids, so they are the same under every algorithm and after a load.
impl<T, const N: usize> BroadPhase<T, N> {
    /// The proxies that touch a box, a disc or a ball, each once.
    #[inline]
    pub fn touching(
        &self,
        shape: impl Into<Shape<N>>,
        groups: Groups,
    ) -> impl Iterator<Item = ProxyId> {
        let ids = self.payloads.by_slot();
        let prefetch = |slot: u32| self.payloads.prefetch(slot);
        self.storage.touching(shape.into(), groups, prefetch).map(move |slot| ids[slot as usize])
    }

    /// Replaces the contents of a buffer with [`touching`](Self::touching).
    pub fn touching_sorted(
        &self,
        shape: impl Into<Shape<N>>,
        groups: Groups,
        ids: &mut Vec<ProxyId>,
    ) {
        ids.clear();
        self.touching(shape, groups).for_each(|id| ids.push(id));
    }

    /// The proxies that have a point inside them or on their edge.
    #[inline]
    pub fn containing(
        &self,
        point: impl Into<[f32; N]>,
        groups: Groups,
    ) -> impl Iterator<Item = ProxyId> {
        self.touching(Aabb::point(point.into()), groups)
    }

    /// Replaces the contents of a buffer with [`containing`](Self::containing).
    pub fn containing_sorted(
        &self,
        point: impl Into<[f32; N]>,
        groups: Groups,
        ids: &mut Vec<ProxyId>,
    ) {
        self.touching_sorted(Aabb::point(point.into()), groups, ids);
    }

    /// Every proxy that a ray meets, with its [`cast`](Ray::cast) distance.
    #[inline]
    pub fn hits(&self, ray: Ray<N>, groups: Groups) -> impl Iterator<Item = Hit<ProxyId>> {
        self.storage.hits(&ray, groups).map(|hit| self.with_id(hit))
    }

    /// [`hits`](Self::hits), the closest first, and the lower id first in a tie.
    pub fn hits_sorted(&self, ray: Ray<N>, groups: Groups, hits: &mut Vec<Hit<ProxyId>>) {
        hits.clear();
        self.storage.for_each_hit(&ray, groups, |hit| hits.push(self.with_id(hit)));
        hits.sort_unstable_by(Hit::cmp_distance);
    }

    /// The first proxy that a ray meets. The lower id wins a tie.
    pub fn first_hit(&self, ray: Ray<N>, groups: Groups) -> Option<Hit<ProxyId>> {
        self.first_hit_where(ray, groups, |_| true)
    }

    /// [`first_hit`](Self::first_hit), among the proxies that `accept` is true for. It is asked at
    /// most once about a proxy, in no promised order, and only about those that could win.
    pub fn first_hit_where(
        &self,
        ray: Ray<N>,
        groups: Groups,
        mut accept: impl FnMut(ProxyId) -> bool,
    ) -> Option<Hit<ProxyId>> {
        let refine = &mut |slot, distance| accept(self.id(slot)).then_some(distance);
        let hit = self.storage.first_hit(&ray, groups, refine)?;
        Some(self.with_id(hit))
    }

    #[inline(always)]
    fn id(&self, slot: u32) -> ProxyId {
        self.payloads.by_slot()[slot as usize]
    }

    #[inline(always)]
    fn with_id(&self, hit: Hit<u32>) -> Hit<ProxyId> {
        Hit { id: self.id(hit.id), distance: hit.distance }
    }
}
