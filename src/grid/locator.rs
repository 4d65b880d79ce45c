//! Finding one position's sector in as few instructions as can be.

use super::axis::{Axes, floor};
use super::coord::Coord;
use crate::geometry::{LIMIT, ROUNDING, UNDERFLOW};
use crate::support::simd::with_baseline;
use fearless_simd::{f32x4, i32x4, prelude::*};

/// Negates the second of two positions, so that one comparison tests both corners of a box.
const SIGNS: [f32; 4] = [1.0, 1.0, -1.0, -1.0];

/// Axes, laid out for vectors that hold a position twice.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Locator {
    /// The least x and y that it finds, and the greatest, negated.
    least: [f32; 4],
    origin: [f32; 4],
    size: [f32; 4],
}

impl Locator {
    /// The axes have at most 2^27 sectors each.
    pub fn new(Axes { x, y }: &Axes) -> Self {
        let [low_x, low_y] = [x.near.max(-LIMIT), y.near.max(-LIMIT)];
        let [high_x, high_y] = [x, y].map(|axis| axis.highest_in_last().min(LIMIT));
        Self {
            least: [low_x, low_y, -high_x, -high_y],
            origin: [x.origin, y.origin, x.origin, y.origin],
            size: [x.size, y.size, x.size, y.size],
        }
    }

    /// The sector that owns a position. `None` if it has none or is not valid, and also within
    /// rounding of the far edge. `MAY_BE_NEGATIVE` says whether there are sectors before
    /// sector 0.
    #[inline(always)]
    pub fn find<const MAY_BE_NEGATIVE: bool>(&self, [x, y]: [f32; 2]) -> Option<Coord> {
        with_baseline!(|simd| {
            let lanes = |values: [f32; 4]| f32x4::simd_from(simd, values);
            let position = lanes([x, y, x, y]);
            let scaled = (position - lanes(self.origin)) / lanes(self.size);
            let is_inside = (position * lanes(SIGNS)).simd_ge(lanes(self.least));
            let whole: i32x4<_> = if MAY_BE_NEGATIVE { floor(scaled) } else { scaled.to_int() };
            is_inside.all_true().then(|| Coord::new(whole[0], whole[1]))
        })
    }

    /// That of a sector, stretched to a valid position which the sector owns.
    #[inline(always)]
    pub fn interior(&self, at: Coord, [x, y]: [f32; 2]) -> Interior {
        with_baseline!(|simd| {
            let lanes = |values: [f32; 4]| f32x4::simd_from(simd, values);
            let (origin, size) = (lanes(self.origin), lanes(self.size));
            let sectors = i32x4::simd_from(simd, [at.x, at.y, at.x + 1, at.y + 1]);
            let edges = origin + sectors.to_float::<f32x4<_>>() * size;
            let errors = (edges.abs() + origin.abs() + size) * ROUNDING + UNDERFLOW;
            let inner = (edges * lanes(SIGNS) + errors).max(lanes(self.least));
            Interior(*inner.min(lanes([x, y, x, y]) * lanes(SIGNS)))
        })
    }
}

/// A box of valid positions that one sector owns, which is all of it but for rounding. The low corner,
/// and the high one negated.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(crate) struct Interior([f32; 4]);

impl Interior {
    #[inline(always)]
    pub fn contains(&self, [x, y]: [f32; 2]) -> bool {
        with_baseline!(|simd| {
            let lanes = |values: [f32; 4]| f32x4::simd_from(simd, values);
            (lanes([x, y, x, y]) * lanes(SIGNS)).simd_ge(lanes(self.0)).all_true()
        })
    }
}
