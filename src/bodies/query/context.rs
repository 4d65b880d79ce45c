//! The queries in terms of a layer's own ids, and of the caller's closures and buffers.

use super::collector::HitCallback;
use super::ids::IdMap;
use super::k_nearest::NearestList;
use super::kernels::NearQuery;
use super::lower_bound::FirstRange;
use super::overlap::Overlaps;
use crate::bodies::index::IndexView;
use crate::geometry::{Groups, Hit, Ray2, Shape};

/// A layer's index, and the ids that its answers stand for.
#[derive(Clone, Copy)]
pub(crate) struct QueryContext<'a, I> {
    pub index: IndexView<'a>,
    pub ids: I,
}

impl<'a, I: IdMap> QueryContext<'a, I> {
    #[inline(always)]
    pub fn with_id(self, hit: Hit<u32>) -> Hit<I::Id> {
        Hit { id: self.ids.id(hit.id), distance: hit.distance }
    }

    #[inline(always)]
    pub fn touching(
        self,
        shape: Shape,
        groups: Groups,
    ) -> impl Iterator<Item = I::Id> + use<'a, I> {
        Overlaps::new(self.index, self.ids, shape, groups)
    }

    /// Replaces `ids` with those that [`Self::touching`] gives, but for the body `own`.
    #[inline(always)]
    pub fn others_touching(self, own: u32, shape: Shape, groups: Groups, ids: &mut Vec<I::Id>) {
        ids.clear();
        let overlaps = Overlaps::new(self.index, self.ids, shape, groups).without(own);
        overlaps
            .fold_chunks((), |(), found| ids.extend(found.iter().map(|&index| self.ids.id(index))));
    }

    #[inline(always)]
    pub fn nearest(self, point: [f32; 2], range: f32, groups: Groups) -> Option<Hit<I::Id>> {
        self.index.nearest(point, range, groups).map(|hit| self.with_id(hit))
    }

    /// [`Self::nearest`], if it is among one small group. That is so quick that a call would double
    /// its cost.
    #[inline(always)]
    pub fn nearest_of_few(
        self,
        point: [f32; 2],
        range: f32,
        groups: Groups,
    ) -> Option<Option<Hit<I::Id>>> {
        let list = self.index.summary.group_lists.only_list(groups)?;
        Some(
            self.index
                .nearest_in_lists([list].into_iter(), point, range)
                .map(|hit| self.with_id(hit)),
        )
    }

    pub fn nearest_where(
        self,
        near: NearQuery,
        accept: impl FnMut(I::Id) -> bool,
    ) -> Option<Hit<I::Id>> {
        self.closest_accepted(|callback| self.index.for_each_near(near, callback), accept)
    }

    pub fn first_hit_where(
        self,
        ray: &Ray2,
        groups: Groups,
        accept: impl FnMut(I::Id) -> bool,
    ) -> Option<Hit<I::Id>> {
        self.closest_accepted(|callback| self.index.for_each_hit(ray, groups, callback), accept)
    }

    pub fn hits_sorted(self, ray: &Ray2, groups: Groups, hits: &mut Vec<Hit<I::Id>>) {
        hits.clear();
        self.index.for_each_hit(ray, groups, &mut |hit| {
            hits.push(self.with_id(hit));
            f32::INFINITY
        });
        hits.sort_unstable_by(Hit::cmp_distance);
    }

    /// The closest accepted body among those that a search finds.
    #[inline(always)]
    fn closest_accepted(
        self,
        search: impl FnOnce(HitCallback),
        mut accept: impl FnMut(I::Id) -> bool,
    ) -> Option<Hit<I::Id>> {
        let mut best: Option<Hit<u32>> = None;
        search(&mut |hit| {
            if best.is_none_or(|best| hit.cmp_distance(&best).is_lt())
                && accept(self.ids.id(hit.id))
            {
                best = Some(hit);
            }
            best.map_or(f32::INFINITY, |best| best.distance)
        });
        best.map(|hit| self.with_id(hit))
    }

    pub fn k_nearest(self, near: NearQuery, hits: &mut Vec<Hit<I::Id>>) {
        if !NearestList::can_hold(near.k) {
            return self.k_nearest_where(near, |_| true, hits);
        }
        let mut list = NearestList::new();
        self.index.k_nearest(near, FirstRange::Usual, &mut list);
        self.copy_hits(&list, near.k, hits);
    }

    #[inline(always)]
    pub fn copy_hits(self, list: &NearestList, k: usize, hits: &mut Vec<Hit<I::Id>>) {
        hits.clear();
        hits.reserve(k);
        hits.extend(list.hits().map(|hit| self.with_id(hit)));
    }

    pub fn k_nearest_where(
        self,
        near: NearQuery,
        mut accept: impl FnMut(I::Id) -> bool,
        hits: &mut Vec<Hit<I::Id>>,
    ) {
        hits.clear();
        let Some(last) = near.k.checked_sub(1) else { return };
        let mut limit = f32::INFINITY;
        self.index.for_each_near(near, &mut |hit| {
            let hit = self.with_id(hit);
            if accept(hit.id) {
                hits.push(hit);
                // Cutting back only when the list has doubled keeps the cost per body constant.
                if hits.len() == near.k || hits.len() == near.k.saturating_mul(2) {
                    limit = hits.select_nth_unstable_by(last, Hit::cmp_distance).1.distance;
                    hits.truncate(near.k);
                }
            }
            limit
        });
        hits.sort_unstable_by(Hit::cmp_distance);
        hits.truncate(near.k);
    }
}
