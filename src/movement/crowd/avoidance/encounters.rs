//! What an agent makes of its close neighbours: speed limits, and contacts.
//!
//! The one that has the right of way may press a little into the other, who keeps its
//! distance.

use super::lanes::{CircleLanes, flag};
use super::packet::{AgentLanes, Packet, Surroundings, Worker};
use super::relation::{Meeting, Relation};
use super::separation::contacts;
use super::vector_list::Span;
use super::wall_constraint::{avoided, push_out};
use crate::movement::crowd::settings::{
    ADVANTAGE, ANTICIPATION, CLOSE_RANGE, DEEP_OVERLAP, HELD_UP, MIN_TIME_GAP, PERSONAL_SPACE,
    PRESS_DEPTH, PRESS_ON_STANDING, STALL_ON_CAUTION, TRUST, WALL_APPROACH, WALL_RANGE,
};
use crate::movement::crowd::storage::{Flags, Seen, Slot};
use crate::support::simd::{Vec2Lanes, load, store};
use fearless_simd::prelude::*;

/// What the close neighbours of a packet come to.
#[derive(Clone, Copy)]
pub(super) struct Encounters<S: Simd> {
    pub limits: Span,
    /// The limit that the wanted velocity breaks by most: its normal, by how much, and whose it is.
    pub normal: Vec2Lanes<S>,
    pub excess: S::f32s,
    pub blocker: S::u32s,
    /// The direction away from a wall that it almost touches, or zero.
    pub outward: Vec2Lanes<S>,
    pub seen: S::u32s,
}

/// An agent may go at most so far along a normal.
pub(super) struct Limit<S: Simd> {
    pub normal: Vec2Lanes<S>,
    pub most: S::f32s,
}

impl<S: Simd> Limit<S> {
    pub const WORDS: usize = 3 * S::f32s::LEN;

    #[inline(always)]
    pub fn load(simd: S, words: &[u32]) -> Self {
        let (floats, lanes) = (bytemuck::cast_slice(words), S::f32s::LEN);
        let normal = Vec2Lanes { x: load(simd, floats, 0), y: load(simd, floats, lanes) };
        Self { normal, most: load(simd, floats, 2 * lanes) }
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        let (floats, lanes) = (bytemuck::cast_slice_mut(words), S::f32s::LEN);
        store(self.normal.x, floats, 0);
        store(self.normal.y, floats, lanes);
        store(self.most, floats, 2 * lanes);
    }
}

impl<S: Simd> Packet<S> {
    /// Lists a speed limit and a contact for each close neighbour.
    #[inline(always)]
    pub fn meet(
        &self,
        around: &Surroundings,
        [wanted, dodge]: [Vec2Lanes<S>; 2],
        close: Span,
        worker: &mut Worker,
    ) -> Encounters<S> {
        let (circle, zero) = (self.own.circle, self.splat(0.0));
        let time_gap = (self.radius_time * MIN_TIME_GAP).max(around.time_gap);
        let brake = time_gap.max(self.radius_time).max(2.0);
        let (per_brake, anticipation) =
            (self.splat(1.0) / brake, brake - time_gap + around.time_gap * ANTICIPATION);
        let margin = circle.radius * per_brake * around.time_gap * PERSONAL_SPACE;
        let (is_dodging, near) =
            (dodge.dot(dodge).simd_gt(0.0), self.stride.max(circle.radius * CLOSE_RANGE));
        // With a stride of over a radius, one step's misjudgement is a deep overlap.
        let caution = (self.radius_time * self.radius_time).min(1.0);
        let caution = self.stalled.simd_gt(STALL_ON_CAUTION).select(self.splat(1.0), caution);
        let mut found = Encounters {
            seen: flag::<S>(is_dodging, Seen::TRAFFIC),
            ..Encounters::none(self.simd)
        };
        let mut blocker_flags = S::u32s::splat(self.simd, Flags::WALKING.0);
        let (close, lanes) = (&worker.neighbours.rows[close], S::u32s::LEN);
        let limits = worker.limits.room(3 * (close.len() + lanes));
        let of_walls = self.meet_walls(wanted, &mut found, limits);
        let (count, all_contacts) = worker.contacts.room(1 + close.len()).split_at_mut(1);
        let (mut len, limits) = (0, &mut limits[of_walls..]);
        for (lanes, limit) in close.chunks_exact(lanes).zip(limits.chunks_exact_mut(3 * lanes)) {
            let (rows, other): (S::u32s, _) =
                (load(self.simd, lanes, 0), around.agents(self.simd, lanes));
            let offset = other.circle.position - circle.position;
            let distance = offset.length();
            let normal = offset * (self.splat(1.0) / distance);
            let gap = distance - (circle.radius + other.circle.radius);
            let smaller = circle.radius.min(other.circle.radius);
            let blocks = around.blocks(self, lanes, other.rank.slot);
            let meeting = Meeting { offset, gap: gap / smaller, is_dodging, blocks };
            let relation = Relation::new(self.own, other, meeting);
            let is_there = rows.simd_ne(self.rows) & !relation.passes;

            let depths = [PRESS_DEPTH, PRESS_DEPTH * PRESS_ON_STANDING];
            let depth = smaller
                * caution
                * relation.presses_fully.select(self.splat(depths[0]), self.splat(depths[1]));
            let away = other.motion.velocity.dot(normal);
            let leaving = away.max(0.0).min(circle.radius * TRUST);
            let pressing = (gap + depth).max(0.0) + leaving;
            let yielding = ((gap - margin).max(0.0) + leaving * anticipation) * per_brake;
            let most =
                is_there.select(relation.presses.select(pressing, yielding), self.splat(f32::MAX));
            let is_worst = found.add_limit(wanted, normal, most, limit);
            found.blocker = is_worst.select(other.rank.slot, found.blocker);
            blocker_flags = is_worst.select(other.circle.flags, blocker_flags);

            // It is a contact if they would touch, whether the other goes on or stops.
            let approach = wanted.dot(normal).min(most).max(0.0) - away.min(0.0);
            let touches = is_there & !relation.is_firm & gap.simd_lt(approach + self.stride);
            let share = self.share(&other, &relation, meeting.gap * (1.0 / PRESS_DEPTH));
            store(contacts::<S>(rows, touches.select(share, zero)), all_contacts, len);
            len += S::u32s::LEN * usize::from(touches.any_true());
            let unseen =
                flag::<S>(!gap.simd_lt(near), Seen::TRAFFIC) | flag::<S>(!is_there, u32::MAX);
            let is_deep = rows.simd_ne(self.rows) & meeting.gap.simd_lt(-DEEP_OVERLAP);
            found.seen |= relation.seen & !unseen | flag::<S>(is_deep, Seen::DEEP_OVERLAP);
        }
        count[0] = (len / lanes) as u32;
        worker.contacts.commit(1 + len);
        found.limits = worker.limits.commit(of_walls + 3 * close.len());
        let is_held_up =
            (found.excess * found.excess).simd_gt(wanted.dot(wanted) * (HELD_UP * HELD_UP));
        found.blocker |= flag::<S>(!is_held_up, Slot::NONE.0);
        found.seen |= flag::<S>(
            is_held_up & (blocker_flags & Flags::WALKING.0).simd_eq(0),
            Seen::STANDING_BLOCKER,
        );
        found
    }

    /// A wall that it almost touches is a limit too, which turns it to go along the wall. Returns
    /// how many words of the limits it has written.
    #[inline(always)]
    fn meet_walls(
        &self,
        wanted: Vec2Lanes<S>,
        found: &mut Encounters<S>,
        limits: &mut [u32],
    ) -> usize {
        let (CircleLanes { position, radius, .. }, walls) =
            (self.own.circle, avoided::<S>(self.ground));
        let has_walls = walls.simd_ne(0).any_true();
        if has_walls {
            let inward =
                position - push_out(position, (radius * WALL_RANGE).min(0.5), walls, position);
            let length = inward.length();
            let (is_near, normal) =
                (length.simd_gt(radius * 1e-3), inward * (self.splat(1.0) / length));
            let most = is_near.select(self.stride * WALL_APPROACH, self.splat(f32::MAX));
            found.add_limit(wanted, normal, most, limits);
            found.outward = Vec2Lanes::select(is_near, normal * self.splat(-1.0), found.outward);
        }
        3 * S::u32s::LEN * usize::from(has_walls)
    }

    /// The agent's share of parting it from the other. `gap` is in depths of pressing.
    #[inline(always)]
    fn share(&self, other: &AgentLanes<S>, relation: &Relation<S>, gap: S::f32s) -> S::f32s {
        let by_mass = other.rank.mass / (self.own.rank.mass + other.rank.mass);
        // The advantage fades with depth, or a chain of those who have it would crush.
        let advantage =
            (gap + 1.0).max(0.0).min(1.0) * ADVANTAGE * by_mass.min(self.splat(1.0) - by_mass);
        let share = other.circle.has(Flags::WALKING).select(by_mass + advantage, by_mass);
        let share = relation.has_right_of_way.select(by_mass - advantage, share);
        relation.other_is_firm.select(self.splat(1.0), share)
    }
}

impl<S: Simd> Encounters<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self {
            limits: Span::default(),
            normal: Vec2Lanes::zero(simd),
            excess: S::f32s::splat(simd, 0.0),
            blocker: S::u32s::splat(simd, Slot::NONE.0),
            outward: Vec2Lanes::zero(simd),
            seen: S::u32s::splat(simd, 0),
        }
    }

    /// The velocity along `normal` may be at most `most`. Returns where that is the worst limit yet.
    #[inline(always)]
    fn add_limit(
        &mut self,
        wanted: Vec2Lanes<S>,
        normal: Vec2Lanes<S>,
        most: S::f32s,
        limit: &mut [u32],
    ) -> S::mask32s {
        let excess = wanted.dot(normal) - most;
        let is_worst = excess.simd_gt(self.excess);
        self.normal = Vec2Lanes::select(is_worst, normal, self.normal);
        self.excess = is_worst.select(excess, self.excess);
        Limit { normal, most }.store(limit);
        is_worst
    }
}
