//! Keeping the trial positions of a step out of walls, so that a push does not count on their room.
//!
//! This is quick and nearly right. The move that an agent ends with is tested exactly.

use super::ground::Maps;
use super::lanes::flag;
use crate::movement::crowd::settings::ENTERING;
use crate::movement::crowd::storage::Seen;
use crate::movement::nav_grid::{ClassMap, ConfigSpace};
use crate::support::bits::ones;
use crate::support::simd::Vec2Lanes;
use fearless_simd::prelude::*;
use glam::Vec2;

/// The sectors around each agent that it keeps out of: walls, and dear ground.
#[inline(always)]
pub(super) fn avoided<S: Simd>(seen: S::u32s) -> S::u32s {
    (seen | seen >> Seen::DEAR_GROUND.0.trailing_zeros()) & Seen::WALLS.0
}

/// A bit for each neighbouring sector that a heading leads into. None if it only rounds the corner of
/// those that are `avoided`.
#[inline(always)]
pub(super) fn ways_ahead<S: Simd>(heading: Vec2Lanes<S>, avoided: S::u32s) -> S::u32s {
    let sides = sides_ahead(heading, ENTERING);
    // One that was pushed off its line leans back to that only slightly.
    let leanings = sides_ahead(heading, 0.0);
    let has_way_round =
        (corner_between::<S>(leanings) & !avoided).simd_ne(0) & (leanings & !avoided).simd_ne(0);
    // The corners beside a side that it enters would shut that as well.
    let flanks = corners_beside::<S>(sides & avoided);
    (sides | corner_between::<S>(sides) | flanks) & flag::<S>(!has_way_round, u32::MAX)
}

/// A bit for each side towards which a heading has more than this part.
#[inline(always)]
fn sides_ahead<S: Simd>(heading: Vec2Lanes<S>, least: f32) -> S::u32s {
    flag::<S>(heading.x.simd_gt(least), 1u32)
        | flag::<S>(heading.y.simd_gt(least), 2u32)
        | flag::<S>(heading.x.simd_lt(-least), 4u32)
        | flag::<S>(heading.y.simd_lt(-least), 8u32)
}

#[inline(always)]
fn corner_between<S: Simd>(sides: S::u32s) -> S::u32s {
    (sides & (sides >> 1 | sides << 3)) << 4
}

#[inline(always)]
fn corners_beside<S: Simd>(sides: S::u32s) -> S::u32s {
    ((sides | sides >> 1 | sides << 3) & 15) << 4
}

/// Where the discs from a row on end that go from where they were at the start of the step towards
/// `to`.
#[inline(always)]
pub(super) fn constrain<S: Simd>(
    (maps, row): (&Maps, usize),
    (from, radius): (Vec2Lanes<S>, S::f32s),
    seen: S::u32s,
    mut to: Vec2Lanes<S>,
) -> Vec2Lanes<S> {
    let walls = avoided::<S>(seen);
    if walls.simd_ne(0).any_true() {
        to = push_out(from, radius.min(0.5), walls, to);
    }
    for lane in ones((seen & Seen::WIDE_NEAR_WALL.0).simd_ne(0).to_bitmask()) {
        let end =
            slide(maps.of(row + lane), from.lane(lane), radius.as_slice()[lane], to.lane(lane));
        to.set_lane(lane, end);
    }
    to
}

#[inline(never)]
fn slide(map: &ClassMap, from: Vec2, radius: f32, to: Vec2) -> Vec2 {
    let space = ConfigSpace { radius: radius.into(), ..map.config_space_of_width(1) };
    let is_short = from.distance_squared(to) < radius * radius;
    if from == to || space.fits(to.as_dvec2()) && (is_short || !space.fits(from.as_dvec2())) {
        return to;
    }
    space.slide(from.as_dvec2(), (to - from).as_dvec2()).as_vec2()
}

/// For discs no wider than a sector. `walls` has a bit for each sector around the one that they
/// start in, in the order of `NEIGHBOUR_OFFSETS`.
#[inline(always)]
pub(crate) fn push_out<S: Simd>(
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
    ((walls & !corners_beside::<S>(walls & 15)) >> 4).simd_ne(0)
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
