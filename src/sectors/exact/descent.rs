//! A walk down the pyramid, closest node first.

use super::Tier;
use super::gauge::Gauge;
use super::pyramid::{MAX_LEVELS, child};
use crate::geometry::limits::{ROUNDING, UNDERFLOW};
use crate::grid::{Axis, Window};
use crate::{Coord, Groups};
use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

pub(super) struct Descent<'a, S: Simd, G> {
    simd: S,
    tier: &'a Tier,
    gauge: &'a G,
    groups: Groups,
    needed: Window,
    /// For each level on the way down, the block's parent and its nodes that are left.
    parents: [Coord; MAX_LEVELS],
    ranks: [[u32; 16]; MAX_LEVELS],
    level: usize,
    top: usize,
}

/// The rank of a node that is not worth a visit. Others have their bound's bits, which sort as the
/// bound does, with their lane in place of the lowest four.
const SKIP: u32 = u32::MAX;

const LANES: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

impl<'a, S: Simd, G: Gauge> Descent<'a, S, G> {
    #[inline(always)]
    pub fn new(simd: S, tier: &'a Tier, gauge: &'a G, groups: Groups, needed: Window) -> Self {
        let (top, root) = tier.pyramid.block_over(&needed);
        let (parents, ranks) = ([Coord::default(); MAX_LEVELS], [[0; 16]; MAX_LEVELS]);
        let mut descent =
            Self { simd, tier, gauge, groups, needed, parents, ranks, level: top, top };
        descent.open(root);
        descent
    }

    /// Ranks the nodes of the current level that make up `parent`.
    #[inline(always)]
    fn open(&mut self, parent: Coord) {
        let (simd, tier, needed) = (self.simd, self.tier, self.needed);
        let lanes = u32x16::simd_from(simd, LANES);
        let [x_shift, y_shift] = tier.pyramid.shifts(self.level);
        let left =
            (((lanes & 3) + parent.x as u32 * 4) << x_shift).cast_signed() - tier.pyramid.bias();
        let bottom =
            (((lanes >> 2) + parent.y as u32 * 4) << y_shift).cast_signed() - tier.pyramid.bias();
        let (right, top) = (left + (1 << x_shift), bottom + (1 << y_shift));
        let (min, max) = (tier.centres.min, tier.centres.max);
        let (x, half_width) = extent(&tier.layout.lattice.x, left, right, min[0], max[0]);
        let (y, half_height) = extent(&tier.layout.lattice.y, bottom, top, min[1], max[1]);
        let reach = f32x16::splat(simd, tier.reach);
        let (bounds, reachable) = self.gauge.bounds([x, y], Some([half_width, half_height]), reach);
        let held = u32x16::simd_from(simd, *tier.pyramid.block(self.level, parent));
        let wanted = reachable
            & (held & self.groups.bits()).simd_ne(0)
            & right.simd_gt(needed.left)
            & top.simd_gt(needed.bottom)
            & left.simd_le(needed.right)
            & bottom.simd_le(needed.top);
        let ranks = bounds.max(0.0).abs().bitcast::<u32x16<S>>() & !15 | lanes;
        self.ranks[self.level] = *wanted.select(ranks, u32x16::splat(simd, SKIP));
        self.parents[self.level] = parent;
    }

    #[inline(always)]
    pub fn next_leaf(&mut self, limit: f32) -> Option<Window> {
        loop {
            let ranks = u32x16::simd_from(self.simd, self.ranks[self.level]);
            let rank = ranks.reduce_min();
            if rank & !15 > limit.abs().to_bits() {
                if self.level == self.top {
                    return None;
                }
                self.level += 1;
                continue;
            }
            self.ranks[self.level] =
                *ranks.simd_eq(rank).select(u32x16::splat(self.simd, SKIP), ranks);
            let node = child(self.parents[self.level], rank as i32 & 15);
            if self.level == 0 {
                return Some(self.tier.pyramid.cells_of(0, node).intersection(&self.needed));
            }
            self.level -= 1;
            self.open(node);
        }
    }
}

/// On one axis, the middle and the half size of what cells `from..to` hold. The outermost cells
/// reach as far as the centres do: to `min` and `max`.
#[inline(always)]
fn extent<S: Simd>(
    axis: &Axis,
    from: i32x16<S>,
    to: i32x16<S>,
    min: f32,
    max: f32,
) -> (f32x16<S>, f32x16<S>) {
    let simd = from.simd;
    let low = from.to_float::<f32x16<S>>() * axis.size + axis.origin;
    let high = to.to_float::<f32x16<S>>() * axis.size + axis.origin;
    let low = from.simd_le(axis.first).select(f32x16::splat(simd, min), low.max(min));
    let high = to.simd_gt(axis.last).select(f32x16::splat(simd, max), high.min(max));
    let slack = (low.abs().max(high.abs()) + axis.origin.abs()) * ROUNDING + UNDERFLOW;
    ((low + high) * 0.5, (high - low) * 0.5 + slack)
}
