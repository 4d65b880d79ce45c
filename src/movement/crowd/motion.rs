//! Ending an agent's step: its move, its timers, and what has happened to it.

use super::collision::{find_holders, slide_on_holders, slide_on_walls};
use super::encounters::{
    BY_ARRIVED, BY_HOLDER, BY_MATE, BY_WALKER, BY_WALL, IS_CROWDED, IS_DISTURBED, IS_SQUEEZED,
};
use super::gathering::is_time_to_return;
use super::orders::Orders;
use super::record::{NO_ORDER, PathState, Record, Scale, State};
use super::snapshot::{ASLEEP, Quad, SHOVED, Snapshot, URGE, URGE_SHIFT, WALKING};
use crate::bodies::PreciseGrid;
use crate::geometry::{Disc, LIMIT};
use crate::movement::nav_grid::{NavGrid, Units};
use crate::support::float::{greater, lesser};
use glam::Vec2;

/// The events of this phase. Each has the agent's row below it.
pub(super) const WAKES: u32 = 1 << 24;
pub(super) const SLEEPS: u32 = 1 << 25;
pub(super) const ARRIVES: u32 = 1 << 26;
pub(super) const RETURNS: u32 = 1 << 27;
pub(super) const IS_JAMMED: u32 = 1 << 28;
/// It arrives at the edge of another group, which stands on its goal.
pub(super) const JOINS: u32 = 1 << 29;

/// A push may move an agent at this many times its speed.
const MAX_PUSH: f32 = 1.25;

/// An agent that stands ignores a push of less than this share of its speed. One that is squeezed
/// heeds much less, or the middle of a large group would stay so.
const MIN_PUSH: f32 = 0.02;

/// One that has been stuck this many beats beside a group that has arrived begins to give up.
const PATIENCE: f32 = 20.0;

/// A traveller is not ushered to within this many radii of where another group is gathering.
const GOAL_BERTH: f32 = 20.0;

/// One that has been stuck this many beats is in a jam.
pub(super) const JAM_BEATS: f32 = 8.0;

/// Turns an agent's last trial position into its move, in sectors, and clears the third word.
#[inline(always)]
pub(super) fn limit_move(outcome: &mut Quad, remainder: Vec2, disc: &Quad, intent: &Quad) {
    let [from, to] =
        [disc, outcome].map(|quad| Vec2::new(f32::from_bits(quad[0]), f32::from_bits(quad[1])));
    let motion =
        to - from + significant(remainder, f32::from_bits(intent[3]), f32::from_bits(disc[2]));
    let (stride, squared) = (f32::from_bits(intent[3]), motion.length_squared());
    let least = if outcome[3] & IS_SQUEEZED == 0 { MIN_PUSH } else { MIN_PUSH / 16.0 };
    let (least, most) = (least * stride, MAX_PUSH * stride);
    let rests =
        (disc[3] & (WALKING | SHOVED) == 0) & (squared < least * least) | (disc[3] & ASLEEP != 0);
    let share = if rests { 0.0 } else { lesser(most / greater(squared.sqrt(), 1e-18), 1.0) };
    let motion = motion * share;
    *outcome = [motion.x.to_bits(), motion.y.to_bits(), disc[3], outcome[3]];
}

/// A remainder, unless it is tiny beside what the agent's velocity can change by in a step.
#[inline(always)]
fn significant(remainder: Vec2, stride: f32, radius: f32) -> Vec2 {
    let matters = remainder.abs().max_element() * 1024.0 * radius > stride * stride;
    if matters { remainder } else { Vec2::ZERO }
}

/// What every agent reads.
pub(super) struct Ending<'a> {
    pub map: &'a NavGrid,
    pub units: Units,
    pub bodies: &'a PreciseGrid<()>,
    /// As in the scratch.
    pub holders: &'a [u64],
    pub orders: &'a Orders,
    pub snapshot: &'a Snapshot,
    pub scale: Scale,
    pub time: f64,
    pub step: u32,
    pub has_buried: bool,
}

impl Ending<'_> {
    /// Returns the agent's event, or 0.
    #[inline(always)]
    pub fn finish(
        &self,
        place: u32,
        [x, y, flags, seen]: Quad,
        record: &mut Record,
        found: &mut Vec<Disc>,
    ) -> u32 {
        if flags & ASLEEP != 0 {
            let wakes = seen & IS_DISTURBED != 0 && record.state != State::Holding;
            return if wakes { WAKES } else { 0 };
        }
        let (radius, motion) =
            (self.scale.radius(record.radius), Vec2::new(f32::from_bits(x), f32::from_bits(y)));
        let end = self.end_of_move(record, motion, seen, found);
        let (position, remainder) = end.unwrap_or((record.position, record.remainder));
        let remainder = significant(remainder, self.scale.stride(record.speed), radius);
        let moved = Vec2::from(position) - Vec2::from(record.position)
            + (remainder - record.remainder) * self.scale.size;
        (record.position, record.remainder) = (position, remainder);
        record.velocity =
            (moved * self.scale.time_step.recip()).min(Vec2::splat(LIMIT)).max(Vec2::splat(-LIMIT));
        record.coasts *= u8::from(seen & BY_WALL == 0);
        record.is_crowded = seen & IS_CROWDED != 0;

        let beats = self.scale.stride(record.speed) / radius;
        let other = seen & 0xff_ffff;
        match record.state {
            State::Holding => SLEEPS,
            _ if record.ushered > 0.0 => {
                self.walk_ahead(record, place, seen, beats);
                0
            }
            State::Moving | State::Returning => {
                self.note_progress(record, moved, radius, beats);
                let is_jammed = record.stuck > JAM_BEATS
                    && record.slot.wrapping_add(self.step).is_multiple_of(16);
                if self.arrives(record, radius, seen) {
                    ARRIVES
                } else if other != place && self.joins(record, radius, other) {
                    JOINS
                } else {
                    if record.is_deadlocked() {
                        self.follow_usher(record, place, other);
                    }
                    if is_jammed { IS_JAMMED } else { 0 }
                }
            }
            State::Steered if record.is_walking() => {
                self.note_progress(record, moved, radius, beats);
                0
            }
            _ => self.stand(record, place, seen, radius, beats),
        }
    }

    /// The agent's new position and remainder, unless it stays where it is.
    #[inline(always)]
    fn end_of_move(
        &self,
        record: &Record,
        motion: Vec2,
        seen: u32,
        found: &mut Vec<Disc>,
    ) -> Option<([f32; 2], Vec2)> {
        if motion == Vec2::ZERO
            || self.has_buried && !self.map.fits(Disc::new(record.position, record.radius))
        {
            return None;
        }
        let motion = motion + record.remainder;
        // Steering has looked this far for walls, and for holders.
        let (radius, far) = (self.scale.radius(record.radius), motion.abs().max_element());
        let is_clear = seen & BY_WALL == 0 && (far + radius < 0.9 || record.width > 1);
        let meets_holder =
            !self.holders.is_empty() && (seen & BY_HOLDER != 0 || far > 0.7 * radius);
        if is_clear && !meets_holder {
            let from = Vec2::from(record.position);
            let to = from + motion * self.scale.size;
            return Some((to.into(), motion - (to - from) * self.scale.per_size));
        }
        let space = self.map.config_space(record.radius)?;
        let from = self.units.of_point(record.position);
        let to = if meets_holder {
            let reach = motion.length() * self.scale.size * 1.01;
            let own = (self.bodies.body_in(record.slot), record.passes_through);
            find_holders(self.bodies, self.holders, own, reach, found);
            slide_on_holders(&space, found, from, motion.as_dvec2())
        } else {
            slide_on_walls(&space, from, motion.as_dvec2())
        };
        let point = space.rounded(to)?;
        Some((point, (to - self.units.of_point(point)).as_vec2()))
    }

    #[inline(always)]
    fn note_progress(&self, record: &mut Record, moved: Vec2, radius: f32, beats: f32) {
        let along =
            moved.dot(record.wanted) * self.scale.per_size / greater(record.wanted.length(), 1e-18);
        let mark = greater(record.mark + along, -4.0 * radius);
        record.left -= if record.coasts == 0 { 0.0 } else { along };
        let has_gained = mark >= radius;
        (record.mark, record.stuck) =
            if has_gained { (0.0, 0.0) } else { (mark, lesser(record.stuck + beats, 1e6)) };
    }

    #[inline(always)]
    fn arrives(&self, record: &Record, radius: f32, seen: u32) -> bool {
        // One that is alone walks to the very point.
        let is_hindered = seen & IS_CROWDED != 0 || record.is_waiting();
        let is_on_goal = record.left < if is_hindered { 0.25 } else { 0.01 } * radius;
        if !is_on_goal && seen & BY_ARRIVED == 0 || record.path == PathState::Provisional {
            return false;
        }
        let Some(order) = self.orders.get(record.order) else { return false };
        let reach = order.gathering(record.goal).reach;
        let outside = record.left - radius - reach * if record.is_waiting() { 1.08 } else { 1.0 };
        // The longer it is stuck, the further out it settles for.
        let gives_up =
            record.stuck > PATIENCE && outside < (record.stuck - PATIENCE) * 0.05 * radius;
        is_on_goal || seen & BY_MATE != 0 && outside < 0.0 || gives_up
    }

    /// Whether it should settle for the edge of the group of one who has arrived beside it. If so,
    /// its `mark` becomes the floor that they take.
    #[inline(never)]
    fn joins(&self, record: &mut Record, radius: f32, other: u32) -> bool {
        let orders = [record.order, self.snapshot.intents[other as usize][1]];
        let [Some(own), Some(other)] = orders.map(|order| self.orders.get(order)) else {
            return false;
        };
        let Some(goal) = own.destination.goals.get(usize::from(record.goal)) else { return false };
        let apart = Vec2::from(goal.point).distance(other.gathered_at.into()) * self.scale.per_size;
        let reach = other.gathering(0).reach + radius;
        let is_held_up = record.stuck > JAM_BEATS || own.gathering(record.goal).area > 0.0;
        let joins = is_held_up && apart < reach && record.left < apart + reach + 2.0 * radius;
        record.mark = if joins { other.gathering(0).area } else { record.mark };
        joins
    }

    /// For an agent that is ushered, until its time is up.
    #[inline(always)]
    fn walk_ahead(&self, record: &mut Record, place: u32, seen: u32, beats: f32) {
        record.stuck = if record.is_travelling() { record.stuck } else { 0.0 };
        record.ushered -= beats;
        if record.ushered <= 0.0 {
            (record.ushered, record.guide, record.left) = (0.0, record.order, 0.0);
            (record.wanted, record.path) = (Vec2::ZERO, PathState::New);
        }
        self.follow_usher(record, place, seen & 0xff_ffff);
    }

    /// For an agent that has nowhere to go of its own.
    #[inline(always)]
    fn stand(&self, record: &mut Record, place: u32, seen: u32, radius: f32, beats: f32) -> u32 {
        record.stuck = if seen & BY_WALKER != 0 { 0.0 } else { lesser(record.stuck + beats, 1e6) };
        self.follow_usher(record, place, seen & 0xff_ffff);
        let is_astir =
            record.velocity != Vec2::ZERO || seen & IS_DISTURBED != 0 || record.ushered > 0.0;
        if let Some(order) = self.orders.get(record.order).filter(|_| record.ushered <= 0.0) {
            let gathering = order.gathering(record.goal);
            if gathering.has_lost(record, radius) && record.speed > 0.0 {
                return if is_time_to_return(record) { RETURNS } else { 0 };
            } else if self.time < gathering.grows_until {
                return 0;
            }
        }
        if is_astir { 0 } else { SLEEPS }
    }

    /// It takes the route of the one that it blocks, or if that has none goes straight away from
    /// it.
    #[inline(always)]
    fn follow_usher(&self, record: &mut Record, place: u32, usher: u32) {
        if usher == place || self.snapshot.discs[usher as usize][3] & URGE == 0 {
            return;
        }
        let (own, other) =
            (self.snapshot.discs[place as usize], self.snapshot.discs[usher as usize]);
        let guide = self.snapshot.intents[usher as usize][1];
        let left = f32::from_bits(self.snapshot.intents[usher as usize][0]);
        let reach = |order, goal| self.orders.get(order).map_or(0.0, |it| it.gathering(goal).reach);
        let goes_beyond = if record.is_travelling() {
            // It would be led into the other's group, and keep that from settling.
            left > reach(guide, 0) + GOAL_BERTH * self.scale.radius(record.radius)
        } else {
            // Walking ahead of one whose goal is within its own group would only crush that.
            let reach = reach(record.order, record.goal);
            left > reach + record.left.min(reach)
        };
        if guide == NO_ORDER || guide != record.order && goes_beyond {
            let away = Vec2::from(
                [0, 1].map(|axis| f32::from_bits(own[axis]) - f32::from_bits(other[axis])),
            );
            (record.guide, record.ushered) =
                (guide, f32::from((other[3] >> URGE_SHIFT) as u8) / 8.0);
            (record.wanted, record.path) =
                (away.normalize_or_zero() * record.speed, PathState::Routed);
            record.left = left;
        }
    }
}
