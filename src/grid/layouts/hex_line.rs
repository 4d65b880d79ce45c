//! Which hexagon owns a point, and which ones a line passes through.
//!
//! Points are in *doubled coordinates*: half columns along a row of pointy hexagons, and then rows.
//! So the centres are the whole numbers whose sum is even.

use crate::support::vector::per_axis;
use crate::support::work;
use fearless_simd::prelude::*;

/// The centre of the hexagon that owns a point. A hexagon owns its left and its two low sides.
///
/// The unit box around the point has centres at two opposite corners, and the side between those
/// hexagons crosses it. [`owner_lanes`] does the same sums.
#[inline]
pub(super) fn owner(point: [f64; 2]) -> [i64; 2] {
    // A cast is quicker than `floor`, which is a library call on baseline x86-64.
    let low = point.map(|part| part as i64 - i64::from(part < part as i64 as f64));
    let [along, up] = per_axis(|axis| (point[axis] - low[axis] as f64) as f32);
    let is_rising = (low[0] ^ low[1]) & 1 == 0;
    let is_high = if is_rising { along } else { 1.0 - along } + 3.0 * up >= 2.0;
    [low[0] + i64::from(is_rising == is_high), low[1] + i64::from(is_high)]
}

/// [`owner`] for points within ±2^30. Others give any numbers.
#[inline(always)]
pub(super) fn owner_lanes<S: Simd>(simd: S, [x, y]: [S::f32s; 2]) -> [S::i32s; 2] {
    let (left, bottom) = (x.floor(), y.floor());
    let (along, up) = (x - left, y - bottom);
    let (left, bottom) = (left.to_int::<S::i32s>(), bottom.to_int::<S::i32s>());
    let is_rising = ((left ^ bottom) & 1).simd_eq(0);
    let along = is_rising.select(along, S::f32s::splat(simd, 1.0) - along);
    let row = (along + up * 3.0).simd_ge(2.0).select(bottom + 1, bottom);
    [left + ((left ^ row) & 1), row]
}

/// From a centre to three of its neighbours. The others are opposite.
const WAYS: [[i64; 2]; 3] = [[2, 0], [1, 1], [-1, 1]];

/// How far a point is along each of [`WAYS`], where a neighbour is at 4 and so a side at 2.
#[inline]
fn along_ways([x, y]: [f64; 2]) -> [f64; 3] {
    [2.0 * x, 3.0 * y + x, 3.0 * y - x]
}

/// A line between centres often runs along sides and through corners. Moved by this, it lies in
/// the hexagons that own those. The two numbers are in no simple ratio, so no line is parallel to it.
const NUDGE: [f64; 2] = [6.0e-8, 8.485_281_374e-8];

/// Whether `is_wall` is false for the centre of each hexagon on a line. Only the part within a box
/// counts. It is the same in both directions.
#[inline]
pub(super) fn is_open(
    mut ends: [[f64; 2]; 2],
    within: [[f64; 2]; 2],
    is_wall: &mut dyn FnMut([i64; 2]) -> bool,
) -> bool {
    // Measuring from the end that is nearer to zero loses least to rounding.
    let rank = |[x, y]: [f64; 2]| (x.abs() + y.abs(), x, y);
    if rank(ends[1]) < rank(ends[0]) {
        ends.reverse();
    }
    let Some([from, to]) = clipped(ends, within) else { return true };
    let start = along_ways([from[0] + NUDGE[0], from[1] + NUDGE[1]]);
    let rates = along_ways([to[0] - from[0], to[1] - from[1]]);
    let (mut at, last) = (owner(from), owner(to));
    while at != last {
        work::add(1);
        if is_wall(at) {
            return false;
        }
        let (centre, mut soonest, mut next) = (along_ways(at.map(|part| part as f64)), 1.0, last);
        for way in (0..3).filter(|&way| rates[way] != 0.0) {
            let sign = if rates[way] > 0.0 { 1 } else { -1 };
            let leaves = (centre[way] + 2.0 * sign as f64 - start[way]) / rates[way];
            if leaves < soonest {
                (soonest, next) = (leaves, per_axis(|axis| at[axis] + sign * WAYS[way][axis]));
            }
        }
        at = next;
    }
    !is_wall(last)
}

/// The part of a segment that is within a box.
#[inline]
fn clipped([from, to]: [[f64; 2]; 2], [low, high]: [[f64; 2]; 2]) -> Option<[[f64; 2]; 2]> {
    let (mut enters, mut leaves) = (0.0f64, 1.0f64);
    for axis in 0..2 {
        let (least, most) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
        if most < low[axis] || least > high[axis] {
            return None;
        }
        if least < most {
            let [a, b] =
                [low, high].map(|edge| (edge[axis] - from[axis]) / (to[axis] - from[axis]));
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
    }
    let point = |share: f64| {
        per_axis(|axis| (from[axis] + share * (to[axis] - from[axis])).clamp(low[axis], high[axis]))
    };
    (enters <= leaves).then(|| [point(enters), if leaves < 1.0 { point(leaves) } else { to }])
}
