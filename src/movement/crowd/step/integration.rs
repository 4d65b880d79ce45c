//! Making each agent's move, and keeping its timers, with an agent in each lane.

use super::collision::{Mover, slide};
use crate::bodies::EditableGrid;
use crate::geometry::{Disc, Groups};
use crate::movement::crowd::avoidance::{
    CircleLanes, DriveLanes, Lanes, Maps, MotionLanes, ProgressLanes, RankLanes, Trial, TrialLanes,
    as_count, close_range, flag, push_out,
};
use crate::movement::crowd::orders::Obstacles;
use crate::movement::crowd::scale::{Scale, join, position_of, radius_of, split};
use crate::movement::crowd::settings::{
    MAX_CARRY, MAX_PUSH, MAX_SETBACK, MIN_PUSH, MIN_PUSH_WHEN_DEEP, QUIET_TIME,
};
use crate::movement::crowd::storage::{
    Circle, Drive, Entry, Flags, Kind, Membership, Motion, Progress, Rank, Seen, Slot,
};
use crate::support::bits::ones;
use crate::support::float::greater;
use crate::support::simd::{TINY, Vec2Lanes, count, load};
use fearless_simd::prelude::*;
use glam::Vec2;

/// In sectors. A disc that reaches no further from its start than this stays among the sectors around
/// its own, which are those that its wall mask tells of.
const MASK_REACH: f32 = 0.95;

/// What every packet reads.
pub(super) struct Integrator<'a> {
    pub maps: Maps<'a>,
    pub obstacles: &'a Obstacles,
    pub bodies: &'a EditableGrid,
    pub memberships: &'a [Membership],
    /// `None` if nobody blocks or chases anyone.
    pub kinds: Option<&'a [Kind]>,
    /// By slot.
    pub rows: &'a [u32],
    pub scale: Scale,
}

/// One share of the rows.
pub(super) struct Moves<'a> {
    pub circles: &'a mut [Circle],
    pub motions: &'a mut [Motion],
    pub ranks: &'a mut [Rank],
    pub drives: &'a mut [Drive],
    pub progress: &'a mut [Progress],
    pub trials: &'a [Trial],
    /// As steering left it.
    pub lost: &'a [f32],
}

/// Returns how many agents moved.
#[inline(always)]
pub(super) fn integrate<S: Simd>(simd: S, integrator: &Integrator, moves: Moves) -> usize {
    let (scale, splat, mut moved) =
        (&integrator.scale, |value: f32| S::f32s::splat(simd, value), 0);
    for at in (0..moves.circles.len()).step_by(S::u32s::LEN) {
        let (circle, trial) = (
            CircleLanes::<S>::load(simd, moves.circles, at),
            TrialLanes::load(simd, moves.trials, at),
        );
        let (motion, drive) = (
            MotionLanes::<S>::load(simd, moves.motions, at),
            DriveLanes::<S>::load(simd, moves.drives, at),
        );
        let rank = RankLanes::<S>::load(simd, moves.ranks, at);
        let stride = (drive.speed * scale.to_stride).min(scale.longest);
        let lost = Vec2Lanes {
            x: load(simd, moves.lost, 2 * at),
            y: load(simd, moves.lost, 2 * at + S::u32s::LEN),
        };
        let last_move = motion.velocity * splat(scale.to_stride);
        let fastest = circle.has(Flags::SHOVED).select(stride.max(last_move.length()), stride);
        let wanted = limit_push(&circle, &trial, trial.position - circle.position + lost, fastest);

        let searched = close_range::<S>(circle.radius, stride, last_move.length().min(stride));
        let (position, remainder) =
            integrator.end_of_move(&circle, &trial, [wanted, drive.remainder], searched, rank.slot);
        let step = position - circle.position + (remainder - drive.remainder);
        let has_moved = step.x.simd_ne(0.0) | step.y.simd_ne(0.0);
        let has_traffic = trial.saw(Seen::TRAFFIC) & !circle.has(Flags::OBSTACLE | Flags::BURIED);
        let is_stirred = has_moved | trial.saw(Seen::TURNED) | has_traffic;
        // Otherwise those who go back to their places would each put off the next.
        let is_disturbed = is_stirred & (has_traffic | !trial.saw(Seen::RETURNER));
        let news = flag::<S>(trial.saw(Seen::NEIGHBOUR), Flags::CROWDED)
            | flag::<S>(trial.saw(Seen::STANDING_BLOCKER), Flags::BY_STANDING)
            | flag::<S>(has_moved, Flags::MOVED);
        let flags = circle.flags
            & !(flag::<S>(is_stirred, Flags::ASLEEP)
                | (Flags::CROWDED | Flags::BY_STANDING | Flags::MOVED).0)
            | news;
        let along = circle.has(Flags::WALKING).select(step.dot(motion.heading), splat(0.0));
        let progress = keep_timers(
            simd,
            ProgressLanes::load(simd, moves.progress, at),
            &circle,
            [along, stride, step.length()],
            [is_disturbed, trial.saw(Seen::PIVOTING) & !trial.saw(Seen::NEIGHBOUR)],
        );

        let velocity = step * splat(scale.to_speed);
        let velocity =
            Vec2Lanes { x: velocity.x.min(1e18).max(-1e18), y: velocity.y.min(1e18).max(-1e18) };
        CircleLanes { position, flags, ..circle }.store(moves.circles, at);
        MotionLanes { velocity, ..motion }.store(moves.motions, at);
        RankLanes {
            remaining: circle
                .has(Flags::STEERED)
                .select(rank.remaining, (rank.remaining - along).max(0.0)),
            ..rank
        }
        .store(moves.ranks, at);
        DriveLanes { remainder, ..drive }.store(moves.drives, at);
        progress.store(moves.progress, at);
        moved += count::<S>(has_moved);
    }
    moved
}

/// A push moves an agent no faster than it could walk and a bit, and a slight one not at all.
#[inline(always)]
fn limit_push<S: Simd>(
    circle: &CircleLanes<S>,
    trial: &TrialLanes<S>,
    step: Vec2Lanes<S>,
    stride: S::f32s,
) -> Vec2Lanes<S> {
    let least =
        trial.saw(Seen::DEEP_OVERLAP).select(stride * MIN_PUSH_WHEN_DEEP, stride * MIN_PUSH);
    let is_slight =
        !circle.has(Flags::WALKING | Flags::SHOVED) & step.dot(step).simd_lt(least * least);
    let stays = is_slight | circle.has(Flags::OBSTACLE | Flags::BURIED | Flags::VACANT);
    Vec2Lanes::select(stays, Vec2Lanes::zero(stride.token()), step.clamp_length(stride * MAX_PUSH))
}

/// `along` is how far each has come along its heading, and `length` how far at all. Turning with nobody near is no stall.
#[inline(always)]
fn keep_timers<S: Simd>(
    simd: S,
    progress: ProgressLanes<S>,
    circle: &CircleLanes<S>,
    [along, stride, length]: [S::f32s; 3],
    [is_disturbed, is_pivoting]: [S::mask32s; 2],
) -> ProgressLanes<S> {
    let (zero, radii) = (S::f32s::splat(simd, 0.0), stride / circle.radius);
    let gain = (progress.gain + along).max(circle.radius * -MAX_SETBACK);
    let starts_afresh = gain.simd_ge(circle.radius) | !circle.has(Flags::WALKING);
    let quiet =
        as_count::<S>((S::f32s::splat(simd, QUIET_TIME) / radii.max(TINY)).min(1e4).max(2.0));
    let counted_down = progress.review_in
        - flag::<S>(progress.review_in.simd_ne(0) & !circle.has(Flags::ASLEEP), 1u32);
    let stands = !circle.has(Flags::WALKING);
    let carried = (stands & length.simd_gt(stride * MIN_PUSH)).select(progress.gain + length, zero);
    let is_put_off =
        is_disturbed & !circle.has(Flags::WALKING | Flags::WAITING) & progress.review_in.simd_ne(0);
    let review_in = is_put_off.select(quiet, counted_down);
    ProgressLanes {
        stalled: starts_afresh
            .select(zero, (progress.stalled + is_pivoting.select(zero, radii)).min(1e6)),
        gain: starts_afresh.select(carried, gain),
        review_in: review_in & flag::<S>(carried.simd_le(circle.radius * MAX_CARRY), u32::MAX),
        ..progress
    }
}

impl Integrator<'_> {
    /// Each agent's new position and remainder. It is exactly outside the walls and the obstacles.
    /// Steering has seen all of those that are within `searched` of its edge.
    #[inline(always)]
    fn end_of_move<S: Simd>(
        &self,
        circle: &CircleLanes<S>,
        trial: &TrialLanes<S>,
        [step, remainder]: [Vec2Lanes<S>; 2],
        searched: S::f32s,
        slots: S::u32s,
    ) -> (Vec2Lanes<S>, Vec2Lanes<S>) {
        let (far, total) = (step.x.abs().max(step.y.abs()), step + remainder);
        let (moves, mut to) = (far.simd_gt(0.0), circle.position + total);
        let mut left = total - (to - circle.position);
        // With this skin, no rounding on the way to the world's units puts a disc in a wall.
        let skin = 4.0 * self.scale.units.tolerance as f32;
        let (walls, radius) = (trial.seen & Seen::WALLS.0, circle.radius + skin);
        let mut is_doubtful = trial.saw(Seen::WIDE_NEAR_WALL)
            | circle.radius.simd_le(0.5) & (far + radius).simd_gt(MASK_REACH);
        is_doubtful |= trial.saw(Seen::BLOCKER);
        if !self.obstacles.discs.is_empty() {
            is_doubtful |= trial.saw(Seen::OBSTACLE) | (step.length() * 1.02).simd_gt(searched);
        }
        if (walls.simd_ne(0) & moves).any_true() {
            to = push_out(circle.position, radius.min(0.5), walls, to);
            let error = push_out(circle.position, radius.min(0.5), walls, to) - to;
            let is_inexact = error.dot(error).simd_gt(skin * skin / 16.0)
                | radius.simd_gt(0.5)
                | far.simd_gt(circle.radius);
            is_doubtful |= walls.simd_ne(0) & is_inexact;
        }
        for lane in ones((is_doubtful & moves).to_bitmask()) {
            let from = (circle.position.lane(lane), remainder.lane(lane));
            let end = self
                .exact_move(Slot(slots.as_slice()[lane]), from, step.lane(lane))
                .unwrap_or(from);
            to.set_lane(lane, end.0);
            left.set_lane(lane, end.1);
        }
        (Vec2Lanes::select(moves, to, circle.position), Vec2Lanes::select(moves, left, remainder))
    }

    /// `None` if the agent must stay where it is.
    #[inline(never)]
    fn exact_move(
        &self,
        slot: Slot,
        (position, remainder): (Vec2, Vec2),
        step: Vec2,
    ) -> Option<(Vec2, Vec2)> {
        let row_of = |slot: Slot| self.rows[slot.index()] as usize;
        let (row, body) = (row_of(slot), self.bodies.body(slot.0));
        let meets = |other: Slot| {
            other != slot
                && self.memberships[row].filter().meets(self.memberships[row_of(other)].filter())
        };
        let space = self.maps.of(row).config_space(body.radius)?;
        let for_each_near = |centre: Vec2, reach: f32, visit: &mut dyn FnMut(&Entry)| {
            self.obstacles.discs.for_each_near(centre, reach, |entry| {
                if meets(entry.owner) && !self.obstacles.listings[&entry.owner].is_guard {
                    visit(entry);
                }
            });
            let (Some(kinds), units) = (self.kinds, self.scale.units) else { return };
            let around = Disc::new(
                units.to_world(centre.as_dvec2()),
                ((f64::from(reach) + space.radius) * units.size) as f32,
            );
            for (owner, other) in
                self.bodies.touching(around).map(|(index, body)| (Slot(index), body))
            {
                let blocks = Groups::from_bits(kinds[row_of(owner)].blocks).intersects(body.groups);
                if (blocks || kinds[row].quarry == owner) && meets(owner) {
                    let (at, radius) =
                        (position_of(units, other.position), radius_of(units, other.radius));
                    // It may be moving too, so half the gap is its own.
                    let gap = greater(at.distance(position) - radius - space.radius as f32, 0.0);
                    let has_claim = kinds[row_of(owner)].quarry == slot
                        || Groups::from_bits(kinds[row].blocks).intersects(other.groups);
                    visit(&Entry {
                        position: at,
                        radius: radius + if has_claim { 0.5 * gap } else { 0.0 },
                        owner,
                    });
                }
            }
        };
        let mover = Mover { space: &space, for_each_near: &for_each_near };
        let (to, left) = split(slide(&mover, join(position, remainder), step.as_dvec2()));
        space.rounded(join(to, left)).map(|_| (to, left))
    }
}
