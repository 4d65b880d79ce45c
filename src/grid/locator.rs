//! Finding one position's sector in as few instructions as can be.

use super::axis::{Axes, floor};
use super::coord::Coord;
use crate::geometry::LIMIT;
use crate::support::simd::with_baseline;
use fearless_simd::{f32x4, i32x4, prelude::*};

/// Axes, laid out for vectors that hold a position twice.
#[derive(Clone, Copy)]
pub(crate) struct Locator {
    /// The least valid x and y that have a sector, and the greatest, negated.
    least: [f32; 4],
    origin: [f32; 4],
    size: [f32; 4],
    last: [i32; 4],
}

impl Locator {
    /// The axes have at most 2^27 sectors each.
    pub fn new(Axes { x, y }: &Axes) -> Self {
        let [low_x, low_y] = [x.near.max(-LIMIT), y.near.max(-LIMIT)];
        let [high_x, high_y] = [x.far, y.far].map(|far| far.next_down().min(LIMIT));
        Self {
            least: [low_x, low_y, -high_x, -high_y],
            origin: [x.origin, y.origin, x.origin, y.origin],
            size: [x.size, y.size, x.size, y.size],
            last: [x.last, y.last, x.last, y.last],
        }
    }

    /// The sector that owns a position. `None` if it has none or is not valid, and also where
    /// rounding takes it past the last one. `MAY_BE_NEGATIVE` says whether there are sectors before
    /// sector 0.
    #[inline(always)]
    pub fn find<const MAY_BE_NEGATIVE: bool>(&self, [x, y]: [f32; 2]) -> Option<Coord> {
        with_baseline!(|simd| {
            let lanes = |values: [f32; 4]| f32x4::simd_from(simd, values);
            let position = lanes([x, y, x, y]);
            let scaled = (position - lanes(self.origin)) / lanes(self.size);
            let is_inside = (position * lanes([1.0, 1.0, -1.0, -1.0])).simd_ge(lanes(self.least));
            let whole = if MAY_BE_NEGATIVE { floor(scaled) } else { scaled.to_int() };
            let is_counted = whole.simd_le(i32x4::simd_from(simd, self.last));
            (is_inside & is_counted).all_true().then(|| Coord::new(whole[0], whole[1]))
        })
    }
}
