//! The search for the closest bodies, by any gauge: first the cells around the start, and if that
//! does not settle it, down the pyramid.

use super::descent::Descent;
use super::gauge::Gauge;
use super::judge::Judge;
use super::roster::Listed;
use super::{Cells, Store};
use crate::grid::Window;
use crate::support::order::lesser;
use crate::support::simd::using;
use crate::{Coord, Groups};
use fearless_simd::prelude::*;

/// Up to this many leaves' worth of cells, scanning them all is quicker than a descent.
const SMALL_SEARCH: u32 = 3;

/// A wide ray, or a search for very many, goes straight to the pyramid. A power of two.
const WIDEST_FIRST_LOOK: i32 = 128;

/// Shows the judge every body that is within its limit, and some others, each once.
#[inline(always)]
pub(super) fn search<S: Simd, J: Judge<S>>(
    simd: S,
    store: &impl Store,
    gauge: impl Gauge,
    groups: Groups,
    mut judge: J,
) -> J::Verdict {
    let catalogue = store.catalogue();
    if catalogue.roster.are_few(groups) {
        return search_lists(simd, store, groups, judge);
    }
    let (tier, cells) = (catalogue.fullest_tier(), store.cells(catalogue.fullest));
    let mut first_look = gauge.first_look(tier);
    let mut seen = tier.window(simd, &gauge.region(lesser(judge.range(), first_look)));
    if (seen.right - seen.left) | (seen.top - seen.bottom) >= WIDEST_FIRST_LOOK {
        (first_look, seen) = (-1.0, Window::EMPTY);
    }
    cells.warm(seen);
    for row in seen.bottom..seen.top + 1 {
        let mut run = cells.run(row, seen.left, seen.right);
        while let Some(lanes) = cells.take(simd, &mut run) {
            judge.consider(&lanes, lanes.among(groups.bits()));
        }
    }
    let mut unsettled = catalogue.in_use;
    if judge.limit() <= first_look {
        unsettled &= !(1 << catalogue.fullest);
    }
    if unsettled == 0 {
        return judge.verdict();
    }
    search_on(simd, store, gauge, groups, judge, unsettled, seen)
}

#[inline(never)]
fn search_lists<S: Simd, J: Judge<S>>(
    simd: S,
    store: &impl Store,
    groups: Groups,
    mut judge: J,
) -> J::Verdict {
    using!(simd => {
        let mut listed = Listed::new(store, groups);
        while let Some((lanes, wanted)) = listed.take(simd) {
            judge.consider(&lanes, wanted);
        }
        judge.limit();
        judge.verdict()
    })
}

/// Searches some tiers, less the cells of the fullest one that were `seen`.
#[inline(never)]
fn search_on<S: Simd, J: Judge<S>>(
    simd: S,
    store: &impl Store,
    gauge: impl Gauge,
    groups: Groups,
    judge: J,
    tiers: u32,
    seen: Window,
) -> J::Verdict {
    using!(simd => {
        let (catalogue, mut judge) = (store.catalogue(), judge);
        let mut limit = judge.limit();
        for key in crate::support::bits::ones(tiers.into()) {
            let Some(tier) = catalogue.tier_with(key, groups) else { continue };
            let (cells, needed) = (store.cells(key), tier.window(simd, &gauge.region(limit)));
            let [width, height] = tier.pyramid.shifts(0);
            let mut descent = None;
            let mut next = Some(needed);
            if needed.area() > u64::from(SMALL_SEARCH << (width + height)) {
                descent = Some(Descent::new(simd, tier, &gauge, groups, needed));
                next = None;
            }
            loop {
                if let Some(descent) = &mut descent {
                    next = descent.next_leaf(limit);
                }
                let Some(window) = next.take() else { break };
                let seen = if key == catalogue.fullest { seen.intersection(&window) } else { Window::EMPTY };
                scan_except(simd, &cells, window, seen, groups, &mut judge);
                limit = judge.limit();
            }
        }
        judge.verdict()
    })
}

/// `seen` lies within `window`.
#[inline(always)]
fn scan_except<S: Simd>(
    simd: S,
    cells: &impl Cells,
    window: Window,
    seen: Window,
    groups: Groups,
    judge: &mut impl Judge<S>,
) {
    let mut from = Coord::new(window.left, window.bottom);
    while from.y <= window.top {
        let stops_short = from.x <= seen.left && seen.contains(Coord::new(seen.left, from.y));
        let mut run =
            cells.run(from.y, from.x, if stops_short { seen.left - 1 } else { window.right });
        from = if stops_short {
            Coord::new(seen.right + 1, from.y)
        } else {
            Coord::new(window.left, from.y + 1)
        };
        while let Some(lanes) = cells.take(simd, &mut run) {
            judge.consider(&lanes, lanes.among(groups.bits()));
        }
    }
}
