//! The queries in terms of a layer's own ids, and of the caller's closures and buffers.

use super::Queries;
use super::queries::Near;
use super::ranking::Ranked;
use super::touching::Touching;
use crate::{Groups, Hit, Ray2, Shape};

/// Turns tags into a layer's ids.
pub(crate) trait Ids: Copy + Sync {
    type Id: Copy + Ord + Send;

    fn id(self, tag: u32) -> Self::Id;
}

/// The ids of all of a layer's bodies.
pub(crate) trait AllIds: Ids {
    /// Every tag is below this.
    fn tag_count(self) -> usize;

    /// Whether a batch over all bodies has an answer for this tag.
    fn is_listed(self, tag: usize) -> bool;

    /// Picks the buffer for this kind of id.
    fn buffer(buffers: &mut super::batch::IdBuffers) -> &mut Vec<Self::Id>;
}

#[derive(Clone, Copy)]
pub(crate) struct Front<'a, I> {
    pub queries: &'a dyn Queries,
    pub ids: I,
}

impl<'a, I: Ids> Front<'a, I> {
    #[inline(always)]
    pub fn named(self, hit: Hit<u32>) -> Hit<I::Id> {
        Hit { id: self.ids.id(hit.id), distance: hit.distance }
    }

    #[inline(always)]
    pub fn touching(
        self,
        shape: Shape,
        groups: Groups,
    ) -> impl Iterator<Item = I::Id> + use<'a, I> {
        Touching::new(self.queries, self.ids, shape, groups)
    }

    #[inline(always)]
    pub fn nearest(self, point: [f32; 2], range: f32, groups: Groups) -> Option<Hit<I::Id>> {
        self.queries.nearest(point, range, groups).map(|hit| self.named(hit))
    }

    pub fn nearest_where(
        self,
        near: Near,
        accept: impl FnMut(I::Id) -> bool,
    ) -> Option<Hit<I::Id>> {
        self.best(|offer| self.queries.offer_near(near, offer), accept)
    }

    pub fn first_hit_where(
        self,
        ray: &Ray2,
        groups: Groups,
        accept: impl FnMut(I::Id) -> bool,
    ) -> Option<Hit<I::Id>> {
        self.best(|offer| self.queries.offer_along(ray, groups, offer), accept)
    }

    pub fn hits_sorted(self, ray: &Ray2, groups: Groups, hits: &mut Vec<Hit<I::Id>>) {
        hits.clear();
        self.queries.offer_along(ray, groups, &mut |hit| {
            hits.push(self.named(hit));
            f32::INFINITY
        });
        hits.sort_unstable_by(Hit::closer);
    }

    #[inline(always)]
    fn best(
        self,
        search: impl FnOnce(super::judge::Offer),
        mut accept: impl FnMut(I::Id) -> bool,
    ) -> Option<Hit<I::Id>> {
        let mut best: Option<Hit<u32>> = None;
        search(&mut |hit| {
            if best.is_none_or(|best| hit.closer(&best).is_lt()) && accept(self.ids.id(hit.id)) {
                best = Some(hit);
            }
            best.map_or(f32::INFINITY, |best| best.distance)
        });
        best.map(|hit| self.named(hit))
    }

    pub fn k_nearest(self, near: Near, hits: &mut Vec<Hit<I::Id>>) {
        if !Ranked::can_hold(near.wanted) {
            return self.k_nearest_where(near, |_| true, hits);
        }
        let mut ranked = Ranked::new();
        self.queries.rank_near(
            near.point,
            near.range,
            near.groups,
            near.wanted,
            false,
            &mut ranked,
        );
        self.copy_ranked(&ranked, near.wanted, hits);
    }

    #[inline(always)]
    pub fn copy_ranked(self, ranked: &Ranked, wanted: usize, hits: &mut Vec<Hit<I::Id>>) {
        hits.clear();
        hits.reserve(wanted);
        hits.extend(ranked.hits().map(|hit| self.named(hit)));
    }

    pub fn k_nearest_where(
        self,
        near: Near,
        mut accept: impl FnMut(I::Id) -> bool,
        hits: &mut Vec<Hit<I::Id>>,
    ) {
        hits.clear();
        let Some(last) = near.wanted.checked_sub(1) else { return };
        let mut limit = f32::INFINITY;
        self.queries.offer_near(near, &mut |hit| {
            let hit = self.named(hit);
            if accept(hit.id) {
                hits.push(hit);
                // Cutting back only when the list has doubled keeps the cost per body constant.
                if hits.len() == near.wanted || hits.len() == near.wanted.saturating_mul(2) {
                    limit = hits.select_nth_unstable_by(last, Hit::closer).1.distance;
                    hits.truncate(near.wanted);
                }
            }
            limit
        });
        hits.sort_unstable_by(Hit::closer);
        hits.truncate(near.wanted);
    }

    pub fn for_each_pair(self, first: Groups, second: Groups, mut visit: impl FnMut(I::Id, I::Id)) {
        self.queries.pairs(first, second, &mut |firsts, seconds| {
            visit_pairs(self.ids, firsts, seconds, &mut visit);
        });
    }
}

/// Not inlined, so that the compiler knows that `visit` shares no memory with the columns, and can
/// keep what it adds up in registers.
#[inline(never)]
fn visit_pairs<I: Ids>(
    ids: I,
    firsts: &[u32],
    seconds: &[u32],
    visit: &mut impl FnMut(I::Id, I::Id),
) {
    for (&first, &second) in firsts.iter().zip(seconds) {
        visit(ids.id(first), ids.id(second));
    }
}
