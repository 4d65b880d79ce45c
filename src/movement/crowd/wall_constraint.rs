//! Keeping the trial positions of a step out of walls, so that a push does not count on their room.
//!
//! This is quick and nearly right. The move that an agent ends with is tested exactly.

use super::snapshot::{DiscLanes, WIDE_NEAR_WALL};
use crate::movement::nav_grid::{ConfigSpace, NavGrid};
use crate::support::bits::ones;
use crate::support::simd::Vec2Lanes;
use fearless_simd::prelude::*;
use glam::Vec2;

/// Where discs end that go from their places at the start of the step towards `to`.
#[inline(always)]
pub(super) fn constrain<S: Simd>(
    map: &NavGrid,
    discs: &DiscLanes<S>,
    walls: S::u32s,
    mut to: Vec2Lanes<S>,
) -> Vec2Lanes<S> {
    if walls.simd_ne(0).any_true() {
        to = push_out(discs.position, discs.radius, walls, to);
    }
    for lane in ones(discs.has(WIDE_NEAR_WALL).to_bitmask()) {
        let of_lane = |v: &Vec2Lanes<S>| Vec2::new(v.x.as_slice()[lane], v.y.as_slice()[lane]);
        let end = slide(map, of_lane(&discs.position), discs.radius.as_slice()[lane], of_lane(&to));
        (to.x.as_mut_slice()[lane], to.y.as_mut_slice()[lane]) = (end.x, end.y);
    }
    to
}

#[inline(never)]
fn slide(map: &NavGrid, from: Vec2, radius: f32, to: Vec2) -> Vec2 {
    let space = ConfigSpace { radius: radius.into(), ..map.config_space_of_width(1) };
    if from == to || !space.fits(from.as_dvec2()) && space.fits(to.as_dvec2()) {
        return to;
    }
    space.slide(from.as_dvec2(), (to - from).as_dvec2()).as_vec2()
}

/// For discs no wider than a sector. `walls` has a bit for each sector around the one that they
/// start in, in the order of `NEIGHBOUR_OFFSETS`.
#[inline(always)]
pub(super) fn push_out<S: Simd>(
    start: Vec2Lanes<S>,
    radius: S::f32s,
    walls: S::u32s,
    to: Vec2Lanes<S>,
) -> Vec2Lanes<S> {
    let [east, north, west, south] =
        [has::<S>(walls, 0), has::<S>(walls, 1), has::<S>(walls, 2), has::<S>(walls, 3)];
    let (x, is_east, dx) = along_axis::<S>(start.x, radius, [west, east], to.x);
    let (y, is_north, dy) = along_axis::<S>(start.y, radius, [south, north], to.y);
    let above = is_east & has::<S>(walls, 4) | !is_east & has::<S>(walls, 5);
    let below = is_east & has::<S>(walls, 7) | !is_east & has::<S>(walls, 6);
    let (to, offset) = (Vec2Lanes::<S> { x, y }, Vec2Lanes::<S> { x: dx, y: dy });
    let distance = offset.length();
    let touches = (is_north & above | !is_north & below) & distance.simd_lt(radius);
    let pushed = to + offset * ((radius - distance) / distance);
    // From inside the corner there is no way to push, so a long stride is cut short.
    let short = start + (to - start).clamp_length(radius * 0.9);
    let pushed = Vec2Lanes::select(distance.simd_gt(radius * 0.01), pushed, short);
    Vec2Lanes::select(touches, pushed, to)
}

/// The lanes in which a wall's corner juts out towards their sector.
#[inline(always)]
pub(super) fn has_corner<S: Simd>(walls: S::u32s) -> S::mask32s {
    let sides = walls & 15;
    (walls >> 4 & !(sides | sides >> 1 | sides << 3)).simd_ne(0)
}

#[inline(always)]
fn has<S: Simd>(walls: S::u32s, way: u32) -> S::mask32s {
    (walls & 1 << way).simd_ne(0)
}

/// Clamps a coordinate between the walls on either side. Also says whether it is then in the high
/// half of its sector, and gives its offset from the next sector on that side.
#[inline(always)]
fn along_axis<S: Simd>(
    start: S::f32s,
    radius: S::f32s,
    [has_low, has_high]: [S::mask32s; 2],
    to: S::f32s,
) -> (S::f32s, S::mask32s, S::f32s) {
    let low: S::f32s = start.to_int::<S::i32s>().to_float();
    let to = has_low.select(to.max(low + radius), to);
    let to = has_high.select(to.min(low + 1.0 - radius), to);
    let is_high = to.simd_gt(low + 0.5);
    (to, is_high, is_high.select((to - (low + 1.0)).min(0.0), (to - low).max(0.0)))
}
