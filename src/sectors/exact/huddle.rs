//! The nearest body for many askers that stand close together. Each asker gets a lane, and the
//! bodies around them are shown to all lanes at once.

use super::{Cells, Store};
use crate::geometry::limits::{LIMIT, ROUNDING};
use crate::support::bits::ones;
use crate::support::lanes::{self, Lanes, load};
use crate::support::order::lesser;
use crate::{Aabb2, Groups, Hit};
use fearless_simd::prelude::*;

/// A huddle is at most this many rows' heights wide.
const WIDEST: f32 = 24.0;

/// Fewer askers than this are quicker one by one.
const SMALLEST: usize = 3;

/// Answers what it can, and leaves the rest to `ask_alone`. `points` is padded.
#[inline(always)]
pub(super) fn nearest_for_each<S: Simd>(
    simd: S,
    store: &impl Store,
    points: &[[f32; 2]],
    (range, groups): (f32, Groups),
    hits: &mut [Option<Hit<u32>>],
    ask_alone: impl Fn([f32; 2], f32) -> Option<Hit<u32>>,
) {
    let catalogue = store.catalogue();
    let (tier, cells) = (catalogue.fullest_tier(), store.cells(catalogue.fullest));
    let mut others = catalogue.tiers_in_use().filter(|&key| key != catalogue.fullest);
    let is_only_tier = others.all(|key| catalogue.tier_with(key, groups).is_none());
    let is_worthwhile = range >= 0.0 && !catalogue.roster.are_few(groups);
    let (look, height) = (lesser(range, tier.first_look), tier.layout.sector_size()[1]);
    let mut at = 0;
    while at < hits.len() {
        let first: S::f32s = load(simd, points.as_flattened(), 2 * at);
        let (x, y) = first.deinterleave(load::<S, S::f32s>(
            simd,
            points.as_flattened(),
            2 * at + Lanes::<S>::LEN,
        ));
        let is_close = (x - points[at][0]).abs().simd_le(WIDEST * height)
            & (y - points[at][1]).abs().simd_le(2.0 * height)
            & (x.abs() + y.abs()).simd_le(LIMIT);
        let len = (is_close.to_bitmask().trailing_ones() as usize).min(hits.len() - at);
        let mut unsettled = (1 << len.max(1)) - 1;
        let mut ranges = S::f32s::splat(simd, range);
        if len >= SMALLEST && is_worthwhile {
            let is_member = lanes::lane_numbers(simd).simd_lt(len as u32);
            let [x, y] = [(x, points[at][0]), (y, points[at][1])];
            let x = is_member.select(x.0, S::f32s::splat(simd, x.1));
            let y = is_member.select(y.0, S::f32s::splat(simd, y.1));
            let around = Aabb2 {
                min: [x.reduce_min(), y.reduce_min()],
                max: [x.reduce_max(), y.reduce_max()],
            };
            let window = tier.window(simd, &around.grown(look * (1.0 + ROUNDING)));
            let mut leaders = Leaders::new(simd, x, y);
            for row in window.bottom..window.top + 1 {
                let mut run = cells.run(row, window.left, window.right);
                while let Some(bodies) = cells.take(simd, &mut run) {
                    leaders.consider(&bodies, bodies.among(groups.bits()));
                }
            }
            let distances = (leaders.best.sqrt() - leaders.radius).max(0.0);
            let is_clear = distances.simd_lt(leaders.second.sqrt() - tier.reach);
            let is_found = distances.simd_le(look);
            let is_nobody =
                (leaders.best.sqrt() - tier.reach).simd_gt(range) & ranges.simd_le(look);
            for lane in 0..len {
                let hit =
                    Hit { id: leaders.tags.as_slice()[lane], distance: distances.as_slice()[lane] };
                hits[at + lane] = (hit.distance <= look).then_some(hit);
            }
            if is_only_tier {
                unsettled &= !(is_found & is_clear | is_nobody).to_bitmask();
            }
            ranges = distances.min(ranges);
        }
        for lane in ones(unsettled) {
            hits[at + lane] = ask_alone(points[at + lane], ranges.as_slice()[lane]);
        }
        at += len.max(1);
    }
}

/// For each asker, the two least squared distances to a centre. That spares a square root for each
/// body, and shows whether the closest centre is surely the closest edge too.
struct Leaders<S: Simd> {
    x: S::f32s,
    y: S::f32s,
    best: S::f32s,
    second: S::f32s,
    radius: S::f32s,
    tags: S::u32s,
}

impl<S: Simd> Leaders<S> {
    #[inline(always)]
    fn new(simd: S, x: S::f32s, y: S::f32s) -> Self {
        let (far, zero) = (S::f32s::splat(simd, f32::INFINITY), S::f32s::splat(simd, 0.0));
        Self { x, y, best: far, second: far, radius: zero, tags: zero.bitcast() }
    }

    #[inline(always)]
    fn consider(&mut self, bodies: &Lanes<S>, wanted: S::mask32s) {
        let simd = self.x.token();
        for lane in ones(wanted.to_bitmask()).map(|lane| lane % Lanes::<S>::LEN) {
            let (dx, dy) = (self.x - bodies.x.as_slice()[lane], self.y - bodies.y.as_slice()[lane]);
            let squared = dx * dx + dy * dy;
            let leads = squared.simd_lt(self.best);
            self.second = self.second.min(self.best.max(squared));
            self.best = self.best.min(squared);
            self.radius =
                leads.select(S::f32s::splat(simd, bodies.radius.as_slice()[lane]), self.radius);
            self.tags = leads.select(S::u32s::splat(simd, bodies.tags.as_slice()[lane]), self.tags);
        }
    }
}
