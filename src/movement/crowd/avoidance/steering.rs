//! Choosing each agent's move, with an agent in each lane.
//!
//! An agent dodges those of other groups by their closest approach. Then it keeps to the speed limits
//! of its encounters with close neighbours, and turns aside where one holds it up.

use super::encounters::{Encounters, Limit};
use super::lanes::{
    CircleLanes, DriveLanes, HandlingLanes, Lanes, MotionLanes, ProgressLanes, Trial, TrialLanes,
    flag,
};
use super::neighbours::{Askers, Candidates, Found, Runs};
use super::packet::{AgentLanes, Approached, Packet, Surroundings, Worker};
use super::wall_constraint::{avoided, constrain, has_corner, ways_ahead};
use crate::movement::crowd::settings::{
    ACCELERATION, AGILITY, CLAIM_RANGE, CLOSE_RANGE, CORNER_STRIDE, DODGE_CLEARANCE, DODGE_HASTE,
    EXPECTED_APPROACH, KEEP_RIGHT, LIMIT_SLACK, MAX_PUSH, MAX_RANGE, MAX_START_STEPS, SAME_WAY,
    SHORT_STRIDE, SIDESTEP, SIGHT_LEAD, SIGHT_RANGE, SIGHT_STRIDES, STALL_ON_RIM,
    STALL_ON_STANDING, TURNING_DODGE, WALL_REPULSION,
};
use crate::movement::crowd::storage::{Flags, Handling, Progress, READ_AHEAD, Seen, Slot};
use crate::movement::nav_grid::ClassMap;
use crate::support::bits::ones;
use crate::support::simd::{TINY, Vec2Lanes, lane_indices, prefetch, store};
use fearless_simd::prelude::*;
use glam::Vec2;

/// Each stage is done for so many packets before the next. A stage of one packet is a long chain of
/// results that wait for each other, and the processor overlaps only chains that are side by side.
const BATCH: usize = 8;

/// What one share of the rows writes.
pub(crate) struct SteeringShare<'a> {
    /// Its first row.
    pub first: usize,
    pub trials: &'a mut [Trial],
    /// Only each agent's blocker.
    pub progress: &'a mut [Progress],
    /// Only each agent's facing. It is empty if the crowd has no such column.
    pub handling: &'a mut [Handling],
    /// What rounding took from the move to each trial position: a packet's x, and then its y.
    pub lost: &'a mut [f32],
    pub worker: &'a mut Worker,
}

/// What the stages have found out about a packet.
#[derive(Clone, Copy)]
struct Stages<S: Simd> {
    packet: Packet<S>,
    askers: Askers<S>,
    runs: Runs,
    found: Found,
    dodge: Vec2Lanes<S>,
    wanted: Vec2Lanes<S>,
    encounters: Encounters<S>,
}

#[inline(always)]
pub(crate) fn steer<S: Simd>(simd: S, around: &Surroundings, share: SteeringShare) {
    let SteeringShare { first, trials, progress, handling, lost, worker } = share;
    let Surroundings { circles, ranks, memberships, blocking, strips, .. } = *around;
    let (candidates, lanes) =
        (Candidates { circles, ranks, memberships, blocking, strips }, S::u32s::LEN);
    let mut slots: [Option<Stages<S>>; BATCH] = [None; BATCH];
    for start in (0..trials.len()).step_by(BATCH * lanes) {
        let batch = &mut slots[..BATCH.min((trials.len() - start) / lanes)];
        worker.neighbours.clear();
        worker.limits.clear();
        for (slot, at) in batch.iter_mut().zip((start..).step_by(lanes)) {
            let row = first + at;
            for ahead in (row + READ_AHEAD..row + READ_AHEAD + lanes).step_by(4) {
                prefetch(circles, ahead);
                prefetch(around.motions, ahead);
                prefetch(ranks, ahead);
                if let Some((kinds, memberships)) = blocking {
                    prefetch(kinds, ahead);
                    prefetch(memberships, ahead);
                }
                prefetch(around.drives, ahead - READ_AHEAD + 2 * BATCH * lanes);
                prefetch(progress, ahead - READ_AHEAD + 2 * BATCH * lanes - first);
            }
            let stalled = ProgressLanes::<S>::load(simd, progress, at).stalled;
            let (mut packet, zero) =
                (Packet::new(simd, around, row, stalled), Vec2Lanes::zero(simd));
            if !handling.is_empty() {
                packet.take_handling(Lanes::load(simd, handling, at), around);
            }
            *slot = Some(Stages {
                packet,
                askers: packet.askers(row, around.time_gap),
                runs: Runs::default(),
                found: Found::default(),
                dodge: zero,
                wanted: zero,
                encounters: Encounters::none(simd),
            });
        }
        for own in batch.iter_mut().flatten() {
            own.runs = worker.neighbours.find_runs(simd, &candidates, &own.askers);
        }
        for own in batch.iter_mut().flatten() {
            own.found = worker.neighbours.find(simd, &candidates, &own.askers, own.runs);
            own.packet.has_hostility = own.found.has_hostility;
            if around.dormant > 0 {
                let asleep = own.packet.own.circle.has(Flags::ASLEEP).to_bitmask();
                note_dormant(worker, own.found, around.dormant, lanes, asleep);
            }
        }
        for own in batch.iter_mut().flatten() {
            own.dodge = own.packet.dodge(around, &worker.neighbours.rows[own.found.in_sight]);
        }
        for own in batch.iter_mut().flatten() {
            own.dodge = own.packet.limit_dodge(own.dodge);
            own.wanted = own.packet.wanted_velocity(own.dodge);
        }
        for own in batch.iter_mut().flatten() {
            own.encounters =
                own.packet.meet(around, [own.wanted, own.dodge], own.found.close, worker);
        }
        for (own, at) in batch.iter().flatten().zip((start..).step_by(lanes)) {
            let Stages { packet, wanted, encounters, .. } = own;
            let limits = &worker.limits[encounters.limits];
            let (mut velocity, mut seen) =
                (packet.bend([*wanted, own.dodge], encounters), encounters.seen);
            if packet.has_turn_rate.any_true() {
                let old = HandlingLanes::load(simd, handling, at);
                let turn = packet.turn(old, velocity, around.scale.time_step);
                HandlingLanes { facing: turn.facing, ..old }.store(handling, at);
                (velocity, seen) = (turn.velocity, seen | turn.seen);
            }
            let velocity = packet.apply_limits(velocity, seen, limits);
            let CircleLanes { position: from, radius, .. } = packet.own.circle;
            let to = from + velocity;
            let rounding = velocity - (to - from);
            store(rounding.x, lost, 2 * at);
            store(rounding.y, lost, 2 * at + lanes);
            let position = constrain((&around.maps, first + at), (from, radius), packet.ground, to);
            TrialLanes { position, radius, seen: packet.ground | seen }.store(trials, at);
            for (own, &blocker) in
                progress[at..][..lanes].iter_mut().zip(encounters.blocker.as_slice())
            {
                own.blocker = Slot(blocker);
            }
        }
    }
}

/// How far beyond its edge an agent looks for those that it may touch, if it can go so far in a step.
#[inline(always)]
pub(crate) fn close_range<S: Simd>(radius: S::f32s, stride: S::f32s, reach: S::f32s) -> S::f32s {
    let reach = reach.max(reach + stride - radius * SHORT_STRIDE);
    reach.max(radius * CLOSE_RANGE).min(radius * MAX_RANGE)
}

/// `asleep` has a bit for each lane that is.
#[inline(never)]
fn note_dormant(worker: &mut Worker, found: Found, dormant: usize, lanes: usize, asleep: u64) {
    for list in [found.close, found.in_sight] {
        let rows = worker.neighbours.rows[list].iter().enumerate();
        for (at, &row) in rows.filter(|&(_, &row)| (row as usize) < dormant) {
            worker
                .approached
                .push(Approached { row, is_disturbed: asleep >> (at % lanes) & 1 == 0 });
        }
    }
}

#[inline(never)]
fn is_near_wall(map: &ClassMap, position: Vec2, reach: f32) -> bool {
    // Looking that far would cost more than the exact test of the move.
    reach > 20.0
        || map
            .config_space_of_width(1)
            .walls
            .nearest(position.as_dvec2(), f64::from(reach) + 0.1)
            .is_some()
}

impl<S: Simd> Packet<S> {
    #[inline(always)]
    fn new(simd: S, around: &Surroundings, row: usize, stalled: S::f32s) -> Self {
        let (rows, scale) = (lane_indices(simd) + row as u32, &around.scale);
        let (circle, motion) = (
            CircleLanes::load(simd, around.circles, row),
            MotionLanes::load(simd, around.motions, row),
        );
        let own = around.agent_lanes(circle, motion, Lanes::load(simd, around.ranks, row));
        let (last_heading, motion) = (motion.heading, own.motion);
        let drive = DriveLanes::<S>::load(simd, around.drives, row);
        let stride = (drive.speed * scale.to_stride).min(scale.longest);
        let pace = (drive.pace * scale.to_stride).min(stride);
        let stride = circle.has(Flags::SHOVED).select(stride.max(motion.velocity.length()), stride);

        let is_wide = circle.radius.simd_gt(0.5);
        // Alone, it keeps to its route anyway.
        let heeds_cost = circle.has(Flags::KEEPS_OFF_DEAR)
            & circle.has(Flags::CROWDED)
            & !circle.has(Flags::SHOVED);
        let heeded = flag::<S>(!is_wide, Seen::WALLS) | flag::<S>(heeds_cost, Seen::DEAR_GROUND);
        let mut ground = around.maps.around_each(row, circle.position) & heeded;
        if (ground & Seen::DEAR_GROUND.0).simd_ne(0).any_true() {
            ground &= !(ways_ahead(motion.heading, avoided::<S>(ground))
                << Seen::DEAR_GROUND.0.trailing_zeros());
        }
        let reach = circle.radius + stride * (MAX_PUSH + 0.05);
        for lane in ones((is_wide & !circle.has(Flags::VACANT)).to_bitmask()) {
            if is_near_wall(
                around.maps.of(row + lane),
                circle.position.lane(lane),
                reach.as_slice()[lane],
            ) {
                ground.as_mut_slice()[lane] |= Seen::WIDE_NEAR_WALL.0;
            }
        }
        let radii = (stride / circle.radius).max(1e-6);
        let radius_time = S::f32s::splat(simd, 1.0) / radii;
        let (briskness, none) =
            (radii.max(1.0 / (ACCELERATION * MAX_START_STEPS)), S::mask32s::splat(simd, false));
        Self {
            simd,
            own,
            rows,
            last_heading,
            stride,
            pace,
            radius_time,
            agility: briskness * AGILITY,
            acceleration: stride * briskness * ACCELERATION,
            has_own_acceleration: none,
            has_turn_rate: none,
            ground,
            stalled,
            has_hostility: false,
        }
    }

    #[inline(always)]
    fn take_handling(&mut self, handling: HandlingLanes<S>, around: &Surroundings) {
        let own = handling.acceleration * around.scale.time_step * around.scale.to_stride;
        self.has_own_acceleration = handling.acceleration.simd_gt(0.0);
        self.acceleration =
            self.has_own_acceleration.select(own.min(self.stride), self.acceleration);
        self.has_turn_rate = handling.turn_rate.simd_gt(0.0);
    }

    #[inline(always)]
    fn askers(&self, row: usize, time_gap: f32) -> Askers<S> {
        let (AgentLanes { circle, motion, rank }, stride) = (self.own, self.stride);
        let (radius, is_obstacle) = (circle.radius, circle.has(Flags::OBSTACLE));
        // One that stands in a queue cannot get far in this step.
        let reach = motion.velocity.length() + self.acceleration;
        let reach = circle.has(Flags::SHOVED | Flags::STEERED).select(stride, reach.min(stride));
        let for_gap = (stride * time_gap).min(radius * MAX_RANGE);
        let close = radius + close_range::<S>(radius, stride, reach).max(for_gap);
        let strides = stride.simd_gt(radius).select(self.splat(SIGHT_STRIDES), self.splat(2.0));
        let sight = radius
            + (stride * strides.max(time_gap)).max(radius * SIGHT_RANGE).min(radius * MAX_RANGE);
        let [close, sight] = [is_obstacle.select(radius, close), is_obstacle.select(radius, sight)];
        let oncoming = (radius + stride * 2.0).min(sight).max(close) - close;
        let lead = circle.has(Flags::WALKING).select(sight * SIGHT_LEAD, self.splat(0.0));
        let (position, focus) = (circle.position, circle.position + motion.heading * lead);
        Askers { row, order: rank.order, position, close, oncoming, focus, sight: sight - lead }
    }

    /// The sideways velocity with which to miss those in sight.
    #[inline(always)]
    fn dodge(&self, around: &Surroundings, in_sight: &[u32]) -> Vec2Lanes<S> {
        let AgentLanes { circle, motion, rank } = self.own;
        let (wanted, mut total) = (motion.heading * self.pace, Vec2Lanes::zero(self.simd));
        let (is_walking, zero) = (circle.has(Flags::WALKING), self.splat(0.0));
        // Nobody dodges what it would meet only beyond its goal.
        let has_goal = is_walking & !circle.has(Flags::STEERED);
        let horizon = has_goal.select(rank.remaining / self.stride.max(TINY), self.splat(1e9));
        let expected = is_walking.select(zero, self.stride * EXPECTED_APPROACH);
        let is_rounding_group =
            circle.has(Flags::SETTLING) & rank.remaining.simd_gt(circle.radius * CLAIM_RANGE);
        let minded = flag::<S>(is_walking, Flags::OBSTACLE | Flags::BRACED)
            | flag::<S>(is_rounding_group, Flags::SETTLED)
            | Flags::WALKING.0;
        let ignored = flag::<S>(circle.has(Flags::SETTLED), Flags::SETTLING)
            | flag::<S>(!is_walking, Flags::RETURNING)
            | Flags::SQUEEZING.0;
        for rows in in_sight.chunks_exact(S::u32s::LEN) {
            let AgentLanes { circle: other, motion: others, rank: its } =
                around.agents(self.simd, rows);
            let [is_blocked, blocks] = around.blocks(self, rows, its.slot);
            let minds = (other.flags & minded).simd_ne(0) & (other.flags & ignored).simd_eq(0);
            let minds = (minds | is_blocked & is_walking) & (is_walking | !blocks);
            let closing = wanted - others.velocity - others.heading * expected;
            let (offset, alignment) =
                (other.position - circle.position, motion.heading.dot(others.heading));
            // These lengths are times the closing speed, which spares two divisions.
            let (ahead, miss, squared) =
                (offset.dot(closing), offset.dot(closing.perp()), closing.dot(closing));
            let both = (circle.radius + other.radius) * squared.sqrt();
            let is_left = miss.simd_ge(both * KEEP_RIGHT * alignment.min(0.0));
            let need = (both * DODGE_CLEARANCE - is_left.select(miss, -miss)).max(0.0);
            let share = need * DODGE_HASTE / (ahead + self.radius_time * squared).max(TINY);
            let counts = minds
                & ahead.simd_gt(0.0)
                & ahead.simd_lt(horizon * squared)
                & alignment.simd_lt(SAME_WAY);
            total = total + closing.perp() * counts.select(is_left.select(-share, share), zero);
        }
        total
    }

    #[inline(always)]
    fn limit_dodge(&self, dodge: Vec2Lanes<S>) -> Vec2Lanes<S> {
        let circle = self.own.circle;
        let most = (self.has_turn_rate & circle.has(Flags::CROWDED))
            .select(self.stride * TURNING_DODGE, self.stride);
        dodge.clamp_length(circle.has(Flags::SQUEEZING).select(self.splat(0.0), most))
    }

    /// Its heading and its dodge, which a walker eases into.
    #[inline(always)]
    fn wanted_velocity(&self, dodge: Vec2Lanes<S>) -> Vec2Lanes<S> {
        let AgentLanes { circle, motion, rank } = self.own;
        let is_walking = circle.has(Flags::WALKING);
        let wanted = (motion.heading * self.pace + dodge)
            .clamp_length(is_walking.select(self.pace, self.stride));
        // Near its goal it turns faster, or it would orbit that.
        let near_goal = circle
            .has(Flags::STEERED)
            .select(self.splat(0.0), self.stride * 2.0 / rank.remaining.max(TINY));
        let turn = near_goal.max(self.agility).min(0.5);
        let eased = motion.velocity + (wanted - motion.velocity) * turn;
        // Only the part along its heading is hastened, since a dodge that is not eased swings.
        let lacking = (wanted - eased).dot(motion.heading).max(0.0).min(self.acceleration);
        let eased =
            Vec2Lanes::select(self.has_own_acceleration, eased + motion.heading * lacking, eased);
        let eased = Vec2Lanes::select(self.has_turn_rate, wanted, eased);
        let most = circle.has(Flags::STEERED).select(self.stride, self.stride.min(rank.remaining));
        Vec2Lanes::select(is_walking, eased.clamp_length(most), wanted)
    }

    /// Bends the velocity round the limit that it breaks by most.
    #[inline(always)]
    fn bend(&self, [wanted, dodge]: [Vec2Lanes<S>; 2], found: &Encounters<S>) -> Vec2Lanes<S> {
        let (ahead, aside) = (wanted.dot(found.normal) - found.excess, found.normal.perp());
        let room = (wanted.dot(wanted) - ahead * ahead).max(0.0).sqrt();
        let outward = self
            .stalled
            .simd_gt(STALL_ON_STANDING)
            .select(found.outward.dot(aside) * room, self.splat(0.0));
        // `wanted` is eased from its last velocity, so each sidestep feeds the next. That takes an agent
        // round a throng, but it would also run on round the rim of a queue, away from the door.
        let (drift, will) = (wanted.dot(aside), self.own.motion.heading * self.pace + dodge);
        let strays = (drift * will.dot(aside)).simd_lt(0.0) & self.stalled.simd_gt(STALL_ON_RIM);
        let sideways = strays.select(drift, drift * SIDESTEP) + outward * WALL_REPULSION;
        let bent = found.normal * ahead + aside * sideways.max(-room).min(room);
        Vec2Lanes::select(found.excess.simd_gt(0.0), bent, wanted)
    }

    /// Shortens the velocity to keep all the limits.
    #[inline(always)]
    fn apply_limits(&self, velocity: Vec2Lanes<S>, seen: S::u32s, limits: &[u32]) -> Vec2Lanes<S> {
        let AgentLanes { circle, motion, .. } = self.own;
        let speed = velocity.length();
        let so_far = (motion.velocity.dot(velocity) / speed).max(0.0);
        let mut share = ((so_far + self.acceleration) / speed).min(1.0);
        let has_company = (seen & Seen::NEIGHBOUR.0).simd_ne(0);
        let is_cornering = has_corner::<S>(avoided::<S>(self.ground)) & has_company;
        share = is_cornering.select(share.min(circle.radius * CORNER_STRIDE / speed), share);
        for limit in limits.chunks_exact(Limit::<S>::WORDS) {
            let Limit { normal, most } = Limit::load(self.simd, limit);
            share = share.min((most + self.stride * LIMIT_SLACK) / velocity.dot(normal).max(TINY));
        }
        // A player's character answers at once while nobody is in its way.
        let is_free = circle.has(Flags::STEERED)
            & !(self.has_own_acceleration | self.has_turn_rate)
            & (seen & (Seen::NEIGHBOUR | Seen::TRAFFIC).0).simd_eq(0);
        let velocity = Vec2Lanes::select(is_free, motion.heading * self.pace, velocity * share);
        let velocity = Vec2Lanes::select(circle.has(Flags::SHOVED), motion.velocity, velocity);
        Vec2Lanes::select(
            circle.has(Flags::OBSTACLE | Flags::BURIED),
            Vec2Lanes::zero(self.simd),
            velocity,
        )
    }
}
