//! The working set at the start of a step, in the sorted order and in the form that kernels read.
//!
//! Values come four to a quad, so one load fetches a neighbour's four and a transposition puts each
//! in a vector. Lengths are in sectors, and velocities in sectors a step.

use super::record::{Record, Scale, State};
use super::wall_masks::WallMasks;
use crate::movement::nav_grid::ConfigSpace;
use crate::support::float::{greater, lesser};
use crate::support::memory::bytes;
use crate::support::simd::{Vec2Lanes, gather_with};
use fearless_simd::prelude::*;

/// The bits of four numbers.
pub(super) type Quad = [u32; 4];

/// It is trying to get somewhere.
pub(super) const WALKING: u32 = 1;
pub(super) const HOLDING: u32 = 1 << 1;
pub(super) const ARRIVED: u32 = 1 << 2;
/// It is on the way to its own goal.
pub(super) const TRAVELLING: u32 = 1 << 3;
/// It is walking back to its group, and lets others by.
pub(super) const RETURNING: u32 = 1 << 4;
pub(super) const ASLEEP: u32 = 1 << 5;
/// It is idle, has arrived or is in a deadlock, so it can be made to walk ahead of someone.
pub(super) const USHERABLE: u32 = 1 << 6;
pub(super) const SHOVED: u32 = 1 << 7;
/// It is wider than a sector, and may meet a wall in this step.
pub(super) const WIDE_NEAR_WALL: u32 = 1 << 8;
pub(super) const STEERED: u32 = 1 << 9;

/// Above the flags is a byte for how long those in its way should walk ahead, in eighths of a beat.
pub(super) const URGE_SHIFT: u32 = 10;
pub(super) const URGE: u32 = 0xff << URGE_SHIFT;
/// The rest is the low bits of its slot, which break ties.
pub(super) const RANK_SHIFT: u32 = 18;

/// An agent that has been stuck for this many beats makes those who stand in its way walk ahead,
const BLOCKED_BEATS: f32 = 5.0;
/// for this many.
const USHER_BEATS: f32 = 20.0;

/// These are in radii, beyond the agent's edge. It brakes for those within the first, and dodges
/// those within the second. A long stride or time gap widens both, up to the third.
pub(super) const CLOSE_RADII: f32 = 1.0;
pub(super) const SIGHT_RADII: f32 = 4.0;
pub(super) const MAX_RADII: f32 = 8.0;

/// How far from its centre an agent notices the edge of another. The time gap is in steps.
#[inline(always)]
pub(super) fn sight(radius: f32, stride: f32, time_gap: f32) -> f32 {
    let ahead = greater(stride * greater(time_gap, 2.0), SIGHT_RADII * radius);
    radius + lesser(ahead, MAX_RADII * radius)
}

/// Each list is padded to whole packets.
#[derive(Default)]
pub(super) struct Snapshot {
    /// x, y, radius, and the word of flags.
    pub discs: Vec<Quad>,
    /// The velocity, and the direction that it wants.
    pub motions: Vec<Quad>,
    /// What is left to walk, the guide, the mass with the walls around it in its lowest byte, and
    /// the stride.
    pub intents: Vec<Quad>,
    /// The groups that it is in, and those that it passes through. Empty if nobody passes.
    pub groups: Vec<[u32; 2]>,
}

impl Snapshot {
    pub fn bytes(&self) -> usize {
        bytes(&self.discs) + bytes(&self.motions) + bytes(&self.intents) + bytes(&self.groups)
    }
}

/// An agent's disc, motion and intent, and how far it wants to go.
#[inline(always)]
pub(super) fn describe(
    record: &Record,
    is_awake: bool,
    (space, masks): (&ConfigSpace, &WallMasks),
    scale: &Scale,
) -> ([Quad; 3], f32) {
    let (position, radius) = (scale.position(record.position), scale.radius(record.radius));
    let (stride, wanted) = (scale.stride(record.speed), scale.motion(record.wanted));
    let (velocity, pace) = (scale.motion(record.velocity), wanted.length());
    let direction = wanted * greater(pace, 1e-18).recip();

    let is_blocked = (record.stuck > BLOCKED_BEATS) & record.is_walking() & (record.ushered <= 0.0);
    let handed_on = if record.ushered > 0.0 { record.ushered - 2.0 * stride / radius } else { 0.0 };
    let urge = if is_blocked { USHER_BEATS } else { handed_on };
    let flag = |flag: u32, is_set: bool| flag * u32::from(is_set);
    let mut flags = match record.state {
        State::Idle => USHERABLE,
        State::Holding => HOLDING,
        State::Steered => STEERED,
        State::Moving | State::Returning if record.ushered > 0.0 => USHERABLE,
        State::Moving => TRAVELLING,
        State::Arrived => ARRIVED | USHERABLE,
        State::Returning => TRAVELLING | RETURNING,
    } | flag(WALKING, record.is_walking())
        | flag(USHERABLE, record.is_deadlocked())
        | flag(ASLEEP, !is_awake)
        | (if urge > 0.0 { (urge * 8.0) as u32 } else { 0 }) << URGE_SHIFT
        | record.slot << RANK_SHIFT;
    let mut walls = 0;
    if record.width == 1 {
        walls = masks.at(position).into();
    } else if stride > 2.0
        || space
            .walls
            .nearest(position.as_dvec2(), f64::from(radius + 1.3 * stride) + 0.01)
            .is_some()
    {
        flags |= WIDE_NEAR_WALL;
    }
    let bits = f32::to_bits;
    let quads = [
        [bits(position.x), bits(position.y), bits(radius), flags],
        [bits(velocity.x), bits(velocity.y), bits(direction.x), bits(direction.y)],
        [bits(record.left), record.guide, bits(record.mass) & !0xff | walls, bits(stride)],
    ];
    (quads, lesser(pace, stride))
}

#[derive(Clone, Copy)]
pub(super) struct DiscLanes<S: Simd> {
    pub position: Vec2Lanes<S>,
    pub radius: S::f32s,
    pub flags: S::u32s,
}

impl<S: Simd> DiscLanes<S> {
    #[inline(always)]
    pub fn new([x, y, radius, flags]: [S::u32s; 4]) -> Self {
        Self {
            position: Vec2Lanes { x: x.bitcast(), y: y.bitcast() },
            radius: radius.bitcast(),
            flags,
        }
    }

    /// The lanes that have any of these flags.
    #[inline(always)]
    pub fn has(&self, flags: u32) -> S::mask32s {
        (self.flags & flags).simd_ne(0)
    }
}

#[derive(Clone, Copy)]
pub(super) struct MotionLanes<S: Simd> {
    pub velocity: Vec2Lanes<S>,
    pub direction: Vec2Lanes<S>,
}

impl<S: Simd> MotionLanes<S> {
    #[inline(always)]
    pub fn new([x, y, way_x, way_y]: [S::u32s; 4]) -> Self {
        let velocity = Vec2Lanes { x: x.bitcast(), y: y.bitcast() };
        Self { velocity, direction: Vec2Lanes { x: way_x.bitcast(), y: way_y.bitcast() } }
    }
}

#[derive(Clone, Copy)]
pub(super) struct IntentLanes<S: Simd> {
    pub left: S::f32s,
    pub guide: S::u32s,
    pub walls: S::u32s,
    pub mass: S::f32s,
    pub stride: S::f32s,
}

impl<S: Simd> IntentLanes<S> {
    #[inline(always)]
    pub fn new([left, guide, mass, stride]: [S::u32s; 4]) -> Self {
        let (walls, mass) = (mass & 0xff, (mass & !0xff).bitcast());
        Self { left: left.bitcast(), guide, walls, mass, stride: stride.bitcast() }
    }
}

/// The packet that starts at a place.
#[inline(always)]
pub(super) fn packet<S: Simd>(simd: S, quads: &[Quad], place: usize) -> [S::u32s; 4] {
    let quads = &quads[place..][..S::u32s::LEN];
    gather_with(simd, |lane| quads[lane])
}
