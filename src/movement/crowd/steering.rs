//! Choosing each agent's move, with an agent in each lane.
//!
//! An agent dodges strangers by their closest approach. Then it keeps to the speed limits of its
//! encounters with close neighbours, and turns aside where one holds it up.

use super::encounters::{Encounters, IS_CROWDED, IS_DISTURBED};
use super::neighbours::{Askers, NeighbourList};
use super::packet::{AgentLanes, Packet, Surroundings};
use super::scratch::Worker;
use super::snapshot::{
    ASLEEP, CLOSE_RADII, DiscLanes, HOLDING, IntentLanes, MAX_RADII, MotionLanes, Quad, SHOVED,
    SIGHT_RADII, STEERED, Snapshot, TRAVELLING, URGE, WALKING, packet,
};
use super::wall_constraint::{constrain, has_corner};
use crate::support::simd::{TINY, Vec2Lanes, gather, lane_indices, load, store_transposed};
use fearless_simd::prelude::*;
use glam::Vec2;

/// In a beat, an agent turns this share of the way to the velocity that it wants, and gains at most
/// this share of its top speed.
const AGILITY: f32 = 0.8;
const ACCELERATION: f32 = 0.4;

/// An agent that is held up goes aside at this many times the rate that it wanted to.
const SIDESTEP: f32 = 4.0;

/// In company, an agent rounds a corner at most this many radii in a step. With longer strides, two
/// would wedge themselves into a door side by side.
const CORNER_RADII: f32 = 0.9;

/// A dodge aims to miss by this many times the radii, and to be done this many times over by then.
const DODGE_BERTH: f32 = 1.25;
const DODGE_HASTE: f32 = 1.5;

/// Steers the agents from place `first` on. Each outcome comes with the agent's pace in its first
/// word, and leaves with its trial position, its radius and its flags.
#[inline(always)]
pub(super) fn steer<S: Simd>(
    simd: S,
    around: &Surroundings,
    first: usize,
    (outcomes, remainders): (&mut [Quad], &mut [Vec2]),
    worker: &mut Worker,
) {
    let snapshot = around.snapshot;
    for (number, outcomes) in outcomes.chunks_exact_mut(S::u32s::LEN).enumerate() {
        let place = first + number * S::u32s::LEN;
        let own = AgentLanes::<S> {
            disc: DiscLanes::new(packet(simd, &snapshot.discs, place)),
            motion: MotionLanes::new(packet(simd, &snapshot.motions, place)),
            intent: IntentLanes::new(packet(simd, &snapshot.intents, place)),
        };
        let beats = (own.intent.stride / own.disc.radius).max(1e-6);
        let packet = Packet {
            simd,
            own,
            places: lane_indices(simd) + place as u32,
            pace: packet(simd, outcomes, 0)[0].bitcast(),
            beats,
            beat: S::f32s::splat(simd, 1.0) / beats,
        };
        worker.neighbours.find(
            simd,
            snapshot,
            around.strips,
            &packet.askers(place, around.time_gap),
        );
        let dodge = packet.dodge(snapshot, &worker.neighbours.strangers);
        let wanted = packet.wanted_velocity(dodge);
        let encounters = packet.meet(around, wanted, dodge, worker);
        let velocity = packet.obey(wanted, &encounters, &worker.limits);
        let to = own.disc.position + velocity;
        let lost = velocity - (to - own.disc.position);
        let lost = lost.x.as_slice().iter().zip(lost.y.as_slice());
        for (remainder, (&x, &y)) in remainders[number * S::u32s::LEN..].iter_mut().zip(lost) {
            *remainder = Vec2::new(x, y);
        }
        let to = constrain(around.map, &own.disc, own.intent.walls, to);
        let word = encounters.usher | encounters.flags;
        store_transposed::<S>(
            [to.x.bitcast(), to.y.bitcast(), own.disc.radius.bitcast(), word],
            outcomes,
        );
    }
}

impl<S: Simd> Packet<S> {
    #[inline(always)]
    fn askers(&self, place: usize, time_gap: f32) -> Askers<S> {
        let AgentLanes { disc: discs @ DiscLanes { radius, .. }, intent, .. } = self.own;
        let (most, is_holding) = (radius * MAX_RADII, discs.has(HOLDING));
        // One that stands in a queue cannot get far in this step.
        let reach = self.own.motion.velocity.length() + intent.stride * self.beats * ACCELERATION;
        let reach = discs.has(SHOVED | STEERED).select(intent.stride, reach.min(intent.stride));
        // A mate may be crossing its path, and with long strides they would end deep in each other.
        let reach = reach.max(reach + intent.stride - radius * 0.8);
        let close = (intent.stride * time_gap).max(reach).max(radius * CLOSE_RADII);
        let close = radius + close.min(most);
        let sight =
            radius + (intent.stride * time_gap.max(2.0)).max(radius * SIGHT_RADII).min(most);
        let [close, sight] = [is_holding.select(radius, close), is_holding.select(radius, sight)];
        let oncoming = (radius + intent.stride * 2.0).min(sight).max(close) - close;
        // What is behind it needs no dodging.
        let lead = sight * 0.3;
        let (position, focus) = (discs.position, discs.position + self.own.motion.direction * lead);
        let sight = discs.has(WALKING).select(sight - lead, sight);
        Askers { place, guide: intent.guide, position, close, oncoming, focus, sight }
    }

    /// The sideways velocity with which to miss the strangers.
    #[inline(always)]
    fn dodge(&self, snapshot: &Snapshot, strangers: &NeighbourList) -> Vec2Lanes<S> {
        let AgentLanes { disc, motion, intent } = self.own;
        let (wanted, mut total) = (motion.direction * self.pace, Vec2Lanes::zero(self.simd));
        // Nobody dodges what it would meet only beyond its goal.
        let horizon =
            disc.has(TRAVELLING).select(intent.left / intent.stride.max(TINY), self.splat(1e9));
        for index in 0..strangers.len::<S>() {
            let places = strangers.get::<S>(index);
            let other = DiscLanes::<S>::new(gather(self.simd, &snapshot.discs, places));
            let others = MotionLanes::<S>::new(gather(self.simd, &snapshot.motions, places));
            let minds = other.has(WALKING) | disc.has(WALKING) & other.has(HOLDING);
            let (offset, closing) = (other.position - disc.position, wanted - others.velocity);
            let (alignment, squared) =
                (motion.direction.dot(others.direction), closing.dot(closing));
            // These lengths are times the closing speed, which spares two divisions.
            let (ahead, miss) = (offset.dot(closing), offset.dot(closing.perp()));
            let both = (disc.radius + other.radius) * squared.sqrt();
            // Those that meet head on favour one side, so that they choose alike and form lanes.
            let is_left = miss.simd_ge(both * 0.25 * alignment.min(0.0));
            let need = (both * DODGE_BERTH - is_left.select(miss, -miss)).max(0.0);
            let share = need * DODGE_HASTE / (ahead + self.beat * squared).max(TINY);
            let counts = minds
                & ahead.simd_gt(0.0)
                & ahead.simd_lt(horizon * squared)
                & alignment.simd_lt(0.7);
            total = total
                + closing.perp() * counts.select(is_left.select(-share, share), self.splat(0.0));
        }
        total.clamp_length(intent.stride)
    }

    /// Its heading and its dodge, which a walker eases into.
    #[inline(always)]
    fn wanted_velocity(&self, dodge: Vec2Lanes<S>) -> Vec2Lanes<S> {
        let AgentLanes { disc, motion, intent } = self.own;
        let wanted = motion.direction * self.pace + dodge;
        let wanted = wanted.clamp_length(disc.has(WALKING).select(self.pace, intent.stride));
        let eased = motion.velocity + (wanted - motion.velocity) * (self.beats * AGILITY).min(0.5);
        let most = disc.has(TRAVELLING).select(intent.stride.min(intent.left), intent.stride);
        Vec2Lanes::select(disc.has(WALKING), eased.clamp_length(most), wanted)
    }

    /// Bends the velocity round the limit that it breaks by most, and shortens it to keep all.
    #[inline(always)]
    fn obey(&self, wanted: Vec2Lanes<S>, found: &Encounters<S>, limits: &[f32]) -> Vec2Lanes<S> {
        let AgentLanes { disc, motion, intent } = self.own;
        let (ahead, aside) = (wanted.dot(found.normal) - found.excess, found.normal.perp());
        let room = (wanted.dot(wanted) - ahead * ahead).max(0.0).sqrt();
        // One that is blocked at a wall leaves it, or a single file would form along it.
        let outward = disc.has(URGE).select(found.outward.dot(aside) * room, self.splat(0.0));
        let sideways = wanted.dot(aside) * SIDESTEP + outward * 2.0;
        let bent = found.normal * ahead + aside * sideways.max(-room).min(room);
        let velocity = Vec2Lanes::select(found.excess.simd_gt(0.0), bent, wanted);

        let speed = velocity.length();
        let so_far = (motion.velocity.dot(velocity) / speed).max(0.0);
        let mut share = ((so_far + intent.stride * self.beats * ACCELERATION) / speed).min(1.0);
        let is_cornering = has_corner::<S>(intent.walls) & (found.flags & IS_CROWDED).simd_ne(0);
        share = is_cornering.select(share.min(disc.radius * CORNER_RADII / speed), share);
        for limit in limits.chunks_exact(3 * S::f32s::LEN) {
            let normal =
                Vec2Lanes { x: load(self.simd, limit, 0), y: load(self.simd, limit, S::f32s::LEN) };
            let most: S::f32s = load(self.simd, limit, 2 * S::f32s::LEN);
            share = share.min((most + intent.stride * 0.005) / velocity.dot(normal).max(TINY));
        }
        // A player's character answers at once while nobody is in its way.
        let is_free = disc.has(STEERED) & (found.flags & (IS_CROWDED | IS_DISTURBED)).simd_eq(0);
        let velocity = Vec2Lanes::select(
            is_free | disc.has(SHOVED),
            motion.direction * self.pace,
            velocity * share,
        );
        Vec2Lanes::select(disc.has(HOLDING | ASLEEP), Vec2Lanes::zero(self.simd), velocity)
    }
}
