//! Branch and bound on an occupancy tree. It takes each node's best child first, and skips those
//! beyond a limit that shrinks as bodies are found. One vector ranks all 16 children, and the way
//! down is a stack, so it needs no priority queue.

use super::lower_bound::LowerBound;
use crate::bodies::index::{MAX_HEIGHT, OccupancyTree, SizeLevel, child};
use crate::geometry::{Aabb2, Groups, ROUNDING, UNDERFLOW};
use crate::grid::{Axis, Coord, Rect};
use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

pub(super) struct BestFirst {
    /// Cells outside this cannot matter.
    needed: Rect,
    /// By the height of its children, each node on the way down, and the ranks of those children.
    parents: [Coord; MAX_HEIGHT],
    ranks: [[u32; 16]; MAX_HEIGHT],
    /// The height of the children that are being visited, and of those that it started with.
    height: usize,
    start_height: usize,
    /// Whether the children at `height` have their ranks yet.
    is_ranked: bool,
}

/// The rank of a child that is not worth a visit, or has had one. Any other has the bits of its
/// lower bound, which sort as the bound does, with its lane in place of the lowest four.
const SKIP: u32 = u32::MAX;

const LANES: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

impl BestFirst {
    #[inline(always)]
    pub fn new(tree: &OccupancyTree, needed: Rect) -> Self {
        let (height, start) = tree.node_over(&needed);
        let (parents, ranks) = ([start; MAX_HEIGHT], [[0; 16]; MAX_HEIGHT]);
        Self { needed, parents, ranks, height, start_height: height, is_ranked: false }
    }

    /// The cells of the next leaf that may hold a body of these groups within the limit.
    #[inline(always)]
    pub fn next_leaf<S: Simd>(
        &mut self,
        simd: S,
        level: &SizeLevel,
        bound: &impl LowerBound,
        groups: Groups,
        limit: f32,
    ) -> Option<Rect> {
        loop {
            if !self.is_ranked {
                self.ranks[self.height] = *self.rank_children(simd, level, bound, groups);
                self.is_ranked = true;
            }
            let ranks = u32x16::simd_from(simd, self.ranks[self.height]);
            let rank = ranks.reduce_min();
            if rank & !15 > limit.abs().to_bits() {
                if self.height == self.start_height {
                    return None;
                }
                self.height += 1;
                continue;
            }
            self.ranks[self.height] = *ranks.simd_eq(rank).select(u32x16::splat(simd, SKIP), ranks);
            let node = child(self.parents[self.height], rank as i32 & 15);
            if self.height == 0 {
                return Some(level.tree.cells_of(0, node).intersection(&self.needed));
            }
            self.height -= 1;
            (self.parents[self.height], self.is_ranked) = (node, false);
        }
    }

    #[inline(always)]
    fn rank_children<S: Simd>(
        &self,
        simd: S,
        level: &SizeLevel,
        bound: &impl LowerBound,
        groups: Groups,
    ) -> u32x16<S> {
        let (tree, parent, needed) = (&level.tree, self.parents[self.height], self.needed);
        let lanes = u32x16::simd_from(simd, LANES);
        let [x_shift, y_shift] = tree.shifts(self.height);
        let left = (((lanes & 3) + parent.x as u32 * 4) << x_shift).cast_signed() - tree.bias();
        let bottom = (((lanes >> 2) + parent.y as u32 * 4) << y_shift).cast_signed() - tree.bias();
        let (right, top) = (left + (1 << x_shift), bottom + (1 << y_shift));
        let (axes, Aabb2 { min, max }) = (level.cells.axes(), level.centres);
        let (x, half_width) = extent(&axes.x, left, right, min[0], max[0]);
        let (y, half_height) = extent(&axes.y, bottom, top, min[1], max[1]);
        let radius = f32x16::splat(simd, level.max_radius);
        let (bounds, may_count) = bound.for_boxes([x, y], [half_width, half_height], radius);
        let held = u32x16::simd_from(simd, *tree.children(self.height, parent));
        let wanted = may_count
            & (held & groups.bits()).simd_ne(0)
            & right.simd_gt(needed.left)
            & top.simd_gt(needed.bottom)
            & left.simd_le(needed.right)
            & bottom.simd_le(needed.top);
        let ranks = bounds.max(0.0).abs().bitcast::<u32x16<S>>() & !15 | lanes;
        wanted.select(ranks, u32x16::splat(simd, SKIP))
    }
}

/// On one axis, the middle and the half size of a box around the centres in cells `from..to`. The
/// outermost cells hold whatever is beyond them, so they reach to the bounds `min` and `max`.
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
    let margin = (low.abs().max(high.abs()) + axis.origin.abs()) * ROUNDING + UNDERFLOW;
    ((low + high) * 0.5, (high - low) * 0.5 + margin)
}
