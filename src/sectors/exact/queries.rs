//! The entry points of the queries.
//!
//! Layers reach them through `dyn`, so the kernels are compiled once and in this crate. A game that
//! optimises only its dependencies then gets them at full speed, and does not wait for them to
//! build.

use super::askers::{Part, each_body};
use super::gauge::{AlongRay, FromPoint};
use super::huddle::nearest_for_each;
use super::judge::{Cast, Nearest, Offer, Offering};
use super::neighbours::{self, Neighbourhood};
use super::pairs::pairs;
use super::ranking::{Ranked, Ranking};
use super::search::search;
use super::touching::Scan;
use super::{Store, Tier};
use crate::geometry::Path;
use crate::support::outbox::Deliver;
use crate::support::simd::with_simd;
use crate::{Body, Groups, Hit, Ray2};

/// Where to look for the `wanted` nearest bodies.
#[derive(Clone, Copy)]
pub(crate) struct Near {
    pub point: [f32; 2],
    pub range: f32,
    pub groups: Groups,
    pub wanted: usize,
}

pub(crate) trait Queries: Sync {
    fn fullest_tier(&self) -> &Tier;

    fn refill(&self, scan: &mut Scan) -> usize;

    fn nearest(&self, point: [f32; 2], range: f32, groups: Groups) -> Option<Hit<u32>>;

    /// `points` is padded, and neighbours in it should be neighbours in the world.
    fn nearest_for_each(
        &self,
        points: &[[f32; 2]],
        range: f32,
        groups: Groups,
        hits: &mut [Option<Hit<u32>>],
    );

    /// Puts a few nearest bodies in order. With `at_once` it looks at the whole range in one go.
    fn rank_near(
        &self,
        point: [f32; 2],
        range: f32,
        groups: Groups,
        wanted: usize,
        at_once: bool,
        ranked: &mut Ranked,
    );

    fn offer_near(&self, near: Near, offer: Offer);

    /// Offers bodies that a ray hits.
    fn offer_along(&self, ray: &Ray2, groups: Groups, offer: Offer);

    fn pairs(&self, first: Groups, second: Groups, deliver: Deliver);

    fn count_neighbours(&self, question: Neighbourhood, part: Part, deliver: Deliver);

    fn each_body(&self, groups: Groups, part: Part, visit: &mut dyn FnMut(u32, Body));
}

impl<M: Store> Queries for M {
    fn fullest_tier(&self) -> &Tier {
        self.catalogue().fullest_tier()
    }

    fn refill(&self, scan: &mut Scan) -> usize {
        with_simd!(simd => scan.refill(simd, self))
    }

    #[inline(never)]
    fn nearest(&self, point: [f32; 2], range: f32, groups: Groups) -> Option<Hit<u32>> {
        if let Some(tags) = self.catalogue().roster.handful(groups) {
            let hits = tags.iter().map(|&id| Hit {
                id,
                distance: Body::from_words(self.body(id)).disc().distance_to(point),
            });
            let in_range = hits.filter(|hit| hit.distance <= range);
            return in_range
                .reduce(|best, hit| if hit.distance < best.distance { hit } else { best });
        }
        with_simd!(simd => {
            let (gauge, range) = FromPoint::new(point, range, 1)?;
            search(simd, self, gauge, groups, Nearest::new(simd, point, range))
        })
    }

    fn nearest_for_each(
        &self,
        points: &[[f32; 2]],
        range: f32,
        groups: Groups,
        hits: &mut [Option<Hit<u32>>],
    ) {
        let alone = |point, range| self.nearest(point, range, groups);
        with_simd!(simd => nearest_for_each(simd, self, points, (range, groups), hits, alone));
    }

    fn rank_near(
        &self,
        point: [f32; 2],
        range: f32,
        groups: Groups,
        wanted: usize,
        at_once: bool,
        ranked: &mut Ranked,
    ) {
        ranked.found = with_simd!(simd => {
            let (gauge, range) = FromPoint::new(point, range, wanted)?;
            let gauge = if at_once { gauge.at_once() } else { gauge };
            Some(search(simd, self, gauge, groups, Ranking::new(simd, point, wanted, range, ranked)))
        })
        .unwrap_or(0);
    }

    fn offer_near(&self, near: Near, offer: Offer) {
        let Some((gauge, limit)) = FromPoint::new(near.point, near.range, near.wanted) else {
            return;
        };
        let offering = Offering { measure: near.point, limit, offer };
        with_simd!(simd => search(simd, self, gauge, near.groups, offering.judge()));
    }

    fn offer_along(&self, ray: &Ray2, groups: Groups, offer: Offer) {
        let Some(path) = &Path::new(ray) else { return };
        let gauge = &AlongRay::new(path);
        let offering =
            Offering { measure: Cast { store: self, path, gauge }, limit: path.length, offer };
        with_simd!(simd => search(simd, self, *gauge, groups, offering.judge()));
    }

    fn pairs(&self, first: Groups, second: Groups, deliver: Deliver) {
        with_simd!(simd => pairs(simd, self, first, second, deliver));
    }

    fn count_neighbours(&self, question: Neighbourhood, part: Part, deliver: Deliver) {
        with_simd!(simd => neighbours::count(simd, self, question, part, deliver));
    }

    fn each_body(&self, groups: Groups, part: Part, visit: &mut dyn FnMut(u32, Body)) {
        with_simd!(simd => each_body(simd, self, groups, part, visit));
    }
}
