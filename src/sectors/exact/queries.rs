//! The entry points of the queries.
//!
//! Layers reach them through `dyn`, so the kernels are compiled once and in this crate. A game that
//! optimises only its dependencies then gets them at full speed, and does not wait for them to
//! build.

use super::Store;
use super::gauge::{AlongRay, FromPoint};
use super::judge::{NearPoint, Nearest, Offer, OnRay};
use super::pairs::{Deliver, pairs};
use super::search::search;
use super::touching::Scan;
use crate::geometry::Path;
use crate::support::simd::with_simd;
use crate::{Groups, Hit, Ray2};

pub(crate) trait Queries: Sync {
    fn refill(&self, scan: &mut Scan) -> usize;

    fn nearest(&self, point: [f32; 2], range: f32, groups: Groups) -> Option<Hit<u32>>;

    /// Offers bodies near a point, in a search that is meant to find `wanted` of them.
    fn offer_near(&self, point: [f32; 2], range: f32, groups: Groups, wanted: usize, offer: Offer);

    /// Offers bodies that a ray hits.
    fn offer_along(&self, ray: &Ray2, groups: Groups, offer: Offer);

    fn pairs(&self, first: Groups, second: Groups, deliver: Deliver);
}

impl<M: Store> Queries for M {
    fn refill(&self, scan: &mut Scan) -> usize {
        with_simd!(simd => scan.refill(simd, self))
    }

    fn nearest(&self, point: [f32; 2], range: f32, groups: Groups) -> Option<Hit<u32>> {
        let (gauge, range) = FromPoint::new(point, range, 1)?;
        with_simd!(simd => {
            let mut judge = Nearest::new(simd, point, range);
            search(simd, self, &gauge, groups, &mut judge);
            judge.winner()
        })
    }

    fn offer_near(&self, point: [f32; 2], range: f32, groups: Groups, wanted: usize, offer: Offer) {
        let Some((gauge, limit)) = FromPoint::new(point, range, wanted) else { return };
        let mut judge = NearPoint { point, limit, offer };
        with_simd!(simd => search(simd, self, &gauge, groups, &mut judge));
    }

    fn offer_along(&self, ray: &Ray2, groups: Groups, offer: Offer) {
        let Some(path) = &Path::new(ray) else { return };
        let gauge = &AlongRay::new(path);
        let mut judge = OnRay { store: self, path, gauge, limit: path.length, offer };
        with_simd!(simd => search(simd, self, gauge, groups, &mut judge));
    }

    fn pairs(&self, first: Groups, second: Groups, deliver: Deliver) {
        with_simd!(simd => pairs(simd, self, first, second, deliver));
    }
}
