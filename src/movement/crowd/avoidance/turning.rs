//! An agent with a turn rate drives where it faces.

use super::lanes::{HandlingLanes, flag};
use super::packet::Packet;
use crate::movement::crowd::settings::{TURNING_ROOM, TURNING_ROOM_BY_WALL};
use crate::movement::crowd::storage::{Flags, Seen};
use crate::support::simd::{TINY, Vec2Lanes};
use fearless_simd::prelude::*;

/// In radians. The tangent of half of this is still a fair number.
const MAX_TURN: f32 = 3.1;

/// A facing has reached a direction if the sine between them is below this.
const ALIGNED: f32 = 1e-6;

pub(super) struct Turn<S: Simd> {
    pub facing: Vec2Lanes<S>,
    pub velocity: Vec2Lanes<S>,
    /// `Seen::TURNED` and `Seen::PIVOTING`.
    pub seen: S::u32s,
}

impl<S: Simd> Packet<S> {
    /// Turns each agent towards a velocity, or else towards its heading. It goes as fast along its
    /// new facing as keeps it near the line that it wanted.
    #[inline(always)]
    pub(super) fn turn(
        &self,
        handling: HandlingLanes<S>,
        wanted: Vec2Lanes<S>,
        time_step: f32,
    ) -> Turn<S> {
        let (circle, speed, old) = (self.own.circle, wanted.length(), handling.facing);
        let (rate, zero) = ((handling.turn_rate * time_step).min(MAX_TURN), self.splat(0.0));
        let is_moving = speed.simd_gt(self.stride * 1e-3) & circle.has(Flags::WALKING);
        let aim =
            Vec2Lanes::select(is_moving, wanted * (self.splat(1.0) / speed), self.last_heading);

        // The sine and the cosine come from the Padé approximant of the tangent of half the angle.
        let half = rate * 0.5;
        let tangent =
            half * (self.splat(15.0) - half * half) / (self.splat(15.0) - half * half * 6.0);
        let scale = self.splat(1.0) / (tangent * tangent + 1.0);
        let (cosine, sine) = ((self.splat(1.0) - tangent * tangent) * scale, tangent * scale * 2.0);
        let (ahead, left) = (old.dot(aim), old.perp().dot(aim));
        let turned = old * cosine + old.perp() * left.simd_lt(0.0).select(-sine, sine);
        let turned = turned * (self.splat(1.0) / turned.length());
        let is_within_reach = (ahead * sine).simd_ge(left.abs() * cosine);
        let has_rate = handling.turn_rate.simd_gt(0.0);
        let turns = has_rate & (left.abs().simd_gt(ALIGNED) | ahead.simd_lt(0.0));
        let facing = Vec2Lanes::select(turns, Vec2Lanes::select(is_within_reach, aim, turned), old);

        // This speed makes it stray by its room for each radian that it turns, and never orbit its goal.
        let (alignment, aside) = (facing.dot(aim), facing.perp().dot(aim).abs());
        let is_by_wall = (self.ground & (Seen::WALLS | Seen::WIDE_NEAR_WALL).0).simd_ne(0);
        let room = circle.radius
            * is_by_wall.select(self.splat(TURNING_ROOM_BY_WALL), self.splat(TURNING_ROOM));
        let room =
            circle.has(Flags::STEERED).select(room, room.min(self.own.rank.remaining * 0.25));
        let most = rate * room / aside.max(TINY);
        let speed = is_within_reach.select(speed, (speed * alignment).min(most).max(zero));
        let drives = has_rate & is_moving;
        let is_pivoting = turns & !is_within_reach;
        Turn {
            facing,
            velocity: Vec2Lanes::select(drives, facing * speed, wanted),
            seen: flag::<S>(turns, Seen::TURNED) | flag::<S>(is_pivoting, Seen::PIVOTING),
        }
    }
}
