//! The entry points of the queries.
//!
//! Layers reach them through `dyn`, so the kernels are compiled once and in this crate. A game that
//! optimises only its dependencies then gets them at full speed, and does not wait for them to
//! build.

use super::askers::{Part, each_body};
use super::gauge::{AlongRay, FromPoint};
use super::judge::{Cast, Nearest, Offer, Offering};
use super::neighbours::{self, Neighbourhood};
use super::outbox::Deliver;
use super::pairs::pairs;
use super::ranking::{Ranked, Ranking};
use super::search::search;
use super::touching::Scan;
use super::{Store, Tier};
use crate::geometry::Path;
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

    /// Puts a few nearest bodies in order, and returns how many it found. With `at_once` it looks
    /// at the whole range in one go.
    fn rank_near(&self, near: Near, at_once: bool, ranked: &mut Ranked) -> usize;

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

    fn nearest(&self, point: [f32; 2], range: f32, groups: Groups) -> Option<Hit<u32>> {
        let (gauge, range) = FromPoint::new(point, range, 1)?;
        with_simd!(simd => search(simd, self, &gauge, groups, Nearest::new(simd, point, range)))
    }

    fn rank_near(&self, near: Near, at_once: bool, ranked: &mut Ranked) -> usize {
        let Near { point, range, groups, wanted } = near;
        let look_for = if at_once { usize::MAX } else { wanted };
        let Some((gauge, range)) = FromPoint::new(point, range, look_for) else { return 0 };
        with_simd!(simd => search(simd, self, &gauge, groups, Ranking::new(simd, point, wanted, range, ranked)))
    }

    fn offer_near(&self, near: Near, offer: Offer) {
        let Some((gauge, limit)) = FromPoint::new(near.point, near.range, near.wanted) else {
            return;
        };
        let offering = Offering { measure: near.point, limit, offer };
        with_simd!(simd => search(simd, self, &gauge, near.groups, offering.judge()));
    }

    fn offer_along(&self, ray: &Ray2, groups: Groups, offer: Offer) {
        let Some(path) = &Path::new(ray) else { return };
        let gauge = &AlongRay::new(path);
        let offering =
            Offering { measure: Cast { store: self, path, gauge }, limit: path.length, offer };
        with_simd!(simd => search(simd, self, gauge, groups, offering.judge()));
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
