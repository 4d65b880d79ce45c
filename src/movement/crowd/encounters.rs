//! What an agent makes of its close neighbours: speed limits, contacts, and notes for later phases.
//!
//! Of any two, one has the right of way. It may press a little into the other, who keeps its
//! distance. That is what lets a crowd through a door, where equals would form an arch.

use super::contact_list::{ContactWriter, FULL_SHARE};
use super::packet::{AgentLanes, Packet, Surroundings};
use super::record::NO_ORDER;
use super::scratch::Worker;
use super::snapshot::{
    ARRIVED, ASLEEP, CLOSE_RADII, DiscLanes, HOLDING, IntentLanes, MotionLanes, RANK_SHIFT,
    RETURNING, TRAVELLING, URGE_SHIFT, USHERABLE, WALKING, WIDE_NEAR_WALL,
};
use super::wall_constraint::push_out;
use crate::support::simd::{Vec2Lanes, gather, load};
use fearless_simd::prelude::*;

/// How deep a winner presses into a loser, as a share of the smaller radius.
const DEPTH: f32 = 0.25;

/// How much of its share of parting a winner is spared.
const ADVANTAGE: f32 = 0.6;

/// An agent counts on the one in front to go at most this many radii in a step, since it may stop.
const TRUST: f32 = 0.8;

/// The least time gap, in beats.
const MIN_TIME_GAP: f32 = 0.2;

/// Under a time gap, an agent keeps this many radii more, and counts on this share of the speed of
/// the one in front. Both are fitted to people in corridors and at doors.
const PERSONAL_SPACE: f32 = 0.4;
const ANTICIPATION: f32 = 0.25;

/// An agent has the right of way over one that is this many times lighter.
const HEAVY: f32 = 3.0;

/// The outcome's last word has these flags, and a place: of whoever ushers the agent, of a stranger
/// who has arrived in its way, or else its own.
pub(super) const IS_CROWDED: u32 = 1 << 24;
/// A sleeper should wake.
pub(super) const IS_DISTURBED: u32 = 1 << 25;
pub(super) const BY_ARRIVED: u32 = 1 << 26;
/// One of its own order has arrived beside it.
pub(super) const BY_MATE: u32 = 1 << 27;
pub(super) const BY_HOLDER: u32 = 1 << 28;
pub(super) const BY_WALKER: u32 = 1 << 29;
pub(super) const BY_WALL: u32 = 1 << 30;
pub(super) const IS_SQUEEZED: u32 = 1 << 31;

/// What the close neighbours of a packet come to.
pub(super) struct Encounters<S: Simd> {
    /// The limit that the wanted velocity breaks by most: its normal, and by how much.
    pub normal: Vec2Lanes<S>,
    pub excess: S::f32s,
    /// The direction away from a wall that it almost touches, or zero.
    pub outward: Vec2Lanes<S>,
    pub usher: S::u32s,
    pub urge: S::u32s,
    pub flags: S::u32s,
}

impl<S: Simd> Packet<S> {
    /// Whether each agent has the right of way over the other. Of two that stand, neither has.
    #[inline(always)]
    fn has_right_of_way(&self, other: &AgentLanes<S>, offset: Vec2Lanes<S>) -> S::mask32s {
        let AgentLanes { disc, motion, intent } = self.own;
        let are_mates = intent.guide.simd_eq(other.intent.guide) & intent.guide.simd_ne(NO_ORDER);
        let lag = offset.dot(motion.direction + other.motion.direction);
        let are_abreast =
            motion.direction.dot(other.motion.direction).simd_gt(0.0) & lag.simd_ne(0.0);
        // Otherwise the nearer to its goal wins, but one that returns to its group lets others by.
        let is_first = (disc.flags >> RANK_SHIFT).simd_lt(other.disc.flags >> RANK_SHIFT);
        let is_nearer = intent.left.simd_lt(other.intent.left)
            | intent.left.simd_eq(other.intent.left) & is_first;
        let wins = choose::<S>(
            disc.has(RETURNING) ^ other.disc.has(RETURNING),
            other.disc.has(RETURNING),
            is_nearer,
        );
        let wins = choose::<S>(are_abreast & !are_mates, lag.simd_lt(0.0), wins);
        let is_heavy = intent.mass.simd_gt(other.intent.mass * HEAVY);
        let is_light = other.intent.mass.simd_gt(intent.mass * HEAVY);
        let wins = choose::<S>((is_heavy | is_light) & !are_mates, is_heavy, wins);
        disc.has(WALKING) & !other.disc.has(HOLDING) & (wins | !other.disc.has(WALKING))
    }

    /// Lists a speed limit and a contact for each close neighbour.
    #[inline(always)]
    pub fn meet(
        &self,
        around: &Surroundings,
        wanted: Vec2Lanes<S>,
        dodge: Vec2Lanes<S>,
        worker: &mut Worker,
    ) -> Encounters<S> {
        let (AgentLanes { disc, intent, .. }, snapshot) = (self.own, around.snapshot);
        let time_gap = (self.beat * MIN_TIME_GAP).max(around.time_gap);
        let brake = time_gap.max(self.beat).max(2.0);
        let (per_brake, anticipation) =
            (self.splat(1.0) / brake, brake - time_gap + around.time_gap * ANTICIPATION);
        let margin = disc.radius * per_brake * around.time_gap * PERSONAL_SPACE;
        let (is_dodging, zero) = (dodge.dot(dodge).simd_gt(0.0), S::u32s::splat(self.simd, 0));
        let mut found = Encounters {
            normal: Vec2Lanes::zero(self.simd),
            excess: self.splat(0.0),
            outward: Vec2Lanes::zero(self.simd),
            usher: self.places,
            urge: disc.has(TRAVELLING).select(zero, disc.flags >> URGE_SHIFT & 0xff),
            flags: self.flag(is_dodging, IS_DISTURBED),
        };
        worker.limits.clear();
        self.meet_walls(wanted, &mut found, &mut worker.limits);
        let mut contacts = ContactWriter::new(
            &mut worker.contacts,
            self.places.as_slice(),
            worker.neighbours.close.len::<S>(),
        );
        for index in 0..worker.neighbours.close.len::<S>() {
            let lanes = worker.neighbours.close.get::<S>(index);
            let places: S::u32s = load(self.simd, lanes, 0);
            let are_there = places.simd_ne(self.places);
            let other = AgentLanes {
                disc: DiscLanes::new(gather(self.simd, &snapshot.discs, lanes)),
                motion: MotionLanes::new(gather(self.simd, &snapshot.motions, lanes)),
                intent: IntentLanes::new(gather(self.simd, &snapshot.intents, lanes)),
            };
            let offset = other.disc.position - disc.position;
            let distance = offset.length();
            let (normal, gap) = (
                offset * (self.splat(1.0) / distance),
                distance - (disc.radius + other.disc.radius),
            );
            let (depth, wins) =
                (disc.radius.min(other.disc.radius) * DEPTH, self.has_right_of_way(&other, offset));
            let leaving = other.motion.velocity.dot(normal).max(0.0).min(disc.radius * TRUST);
            let pressing = (gap + depth).max(0.0) + leaving;
            let yielding = ((gap - margin).max(0.0) + leaving * anticipation) * per_brake;
            // To step aside, an agent may press on those who stand.
            let presses = wins | is_dodging & !other.disc.has(WALKING | HOLDING);
            let most = are_there.select(presses.select(pressing, yielding), self.splat(f32::MAX));
            found.add_limit(wanted, normal, most, &mut worker.limits);

            // It is a contact if they would touch, whether the other goes on or stops.
            let approach =
                wanted.dot(normal).min(most).max(0.0) - other.motion.velocity.dot(normal).min(0.0);
            let touches =
                are_there & gap.simd_lt(approach + (intent.stride + other.intent.stride) * 0.5);
            let share = self.share(&other, wins, gap / depth) * FULL_SHARE + 0.5;
            let share = share.to_int::<S::i32s>().bitcast::<S::u32s>();
            contacts.add(
                (places | share << 24).as_slice(),
                (touches & !disc.has(HOLDING | ASLEEP)).to_bitmask(),
            );
            let is_near = are_there & gap.simd_lt(intent.stride.max(disc.radius * CLOSE_RADII));
            found.flags |= self.flag(are_there & gap.simd_lt(depth * -0.4), IS_SQUEEZED);
            self.take_note(&other, places, [are_there, is_near, wins], normal, &mut found);
        }
        contacts.finish();
        found
    }

    /// A wall that it almost touches is a limit too, which turns it to go along the wall.
    #[inline(always)]
    fn meet_walls(&self, wanted: Vec2Lanes<S>, found: &mut Encounters<S>, limits: &mut Vec<f32>) {
        let AgentLanes { disc: disc @ DiscLanes { position, radius, .. }, intent, .. } = self.own;
        found.flags |= self.flag(intent.walls.simd_ne(0) | disc.has(WIDE_NEAR_WALL), BY_WALL);
        if intent.walls.simd_ne(0).any_true() {
            let inward =
                position - push_out(position, (radius * 1.125).min(0.5), intent.walls, position);
            let length = inward.length();
            let (is_near, normal) =
                (length.simd_gt(radius * 1e-3), inward * (self.splat(1.0) / length));
            let most = is_near.select(intent.stride * 0.1, self.splat(f32::MAX));
            found.add_limit(wanted, normal, most, limits);
            found.outward = Vec2Lanes::select(is_near, normal * self.splat(-1.0), found.outward);
        }
    }

    /// The agent's share of parting it from the other. `gap` is in depths of pressing.
    #[inline(always)]
    fn share(&self, other: &AgentLanes<S>, wins: S::mask32s, gap: S::f32s) -> S::f32s {
        let by_mass = other.intent.mass / (self.own.intent.mass + other.intent.mass);
        // The winner's advantage fades with depth, or a chain of winners would crush.
        let advantage =
            (gap + 1.0).max(0.0).min(1.0) * ADVANTAGE * by_mass.min(self.splat(1.0) - by_mass);
        let share = other.disc.has(WALKING).select(by_mass + advantage, by_mass);
        let share = wins.select(by_mass - advantage, share);
        other.disc.has(HOLDING).select(self.splat(1.0), share)
    }

    /// Notes what the later phases need to know of a neighbour.
    #[inline(always)]
    fn take_note(
        &self,
        other: &AgentLanes<S>,
        places: S::u32s,
        [are_there, is_near, wins]: [S::mask32s; 3],
        normal: Vec2Lanes<S>,
        found: &mut Encounters<S>,
    ) {
        let is_mate = self.own.intent.guide.simd_eq(other.intent.guide);
        let is_astir = other.motion.velocity.dot(other.motion.velocity).simd_gt(0.0);
        let (has_arrived, is_walker) =
            (is_near & other.disc.has(ARRIVED), is_near & other.disc.has(WALKING));
        let is_passing = is_walker
            & (!is_mate | other.intent.guide.simd_eq(NO_ORDER) | !self.own.disc.has(ARRIVED));
        found.flags |= self.flag(are_there, IS_CROWDED)
            | self.flag(are_there & is_astir | is_walker, IS_DISTURBED)
            | self.flag(are_there & other.disc.has(HOLDING), BY_HOLDER)
            | self.flag(has_arrived, BY_ARRIVED)
            | self.flag(has_arrived & is_mate, BY_MATE)
            | self.flag(is_passing, BY_WALKER);
        // Those who stand would arch across a door if they were pushed, so they walk ahead.
        let urge = other.disc.flags >> URGE_SHIFT & 0xff;
        let is_in_way = normal.dot(other.motion.direction).simd_lt(-0.3);
        let is_travelling = self.own.disc.has(TRAVELLING);
        let gives_way = self.own.disc.has(USHERABLE) & !(is_travelling & (wins | is_mate));
        let ushers = is_passing & is_in_way & gives_way & urge.simd_gt(found.urge);
        found.usher = (has_arrived & !is_mate & is_travelling).select(places, found.usher);
        (found.usher, found.urge) =
            (ushers.select(places, found.usher), ushers.select(urge, found.urge));
    }
}

impl<S: Simd> Encounters<S> {
    /// The velocity along `normal` may be at most `most`.
    #[inline(always)]
    fn add_limit(
        &mut self,
        wanted: Vec2Lanes<S>,
        normal: Vec2Lanes<S>,
        most: S::f32s,
        limits: &mut Vec<f32>,
    ) {
        let excess = wanted.dot(normal) - most;
        let is_worst = excess.simd_gt(self.excess);
        self.normal = Vec2Lanes::select(is_worst, normal, self.normal);
        self.excess = is_worst.select(excess, self.excess);
        limits.extend_from_slice(normal.x.as_slice());
        limits.extend_from_slice(normal.y.as_slice());
        limits.extend_from_slice(most.as_slice());
    }
}

#[inline(always)]
fn choose<S: Simd>(mask: S::mask32s, if_set: S::mask32s, if_clear: S::mask32s) -> S::mask32s {
    mask & if_set | !mask & if_clear
}
