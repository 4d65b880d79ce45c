//! A packet: as many agents as a vector has lanes, from consecutive rows.

use super::ground::Maps;
use super::lanes::{CircleLanes, KindLanes, Lanes, MembershipLanes, MotionLanes, RankLanes};
use super::neighbours::Neighbours;
use super::vector_list::VectorList;
use crate::movement::crowd::scale::Scale;
use crate::movement::crowd::storage::{
    Circle, Drive, Flags, Kind, Membership, Motion, Rank, Strips,
};
use crate::support::memory::{bytes, reserve};
use crate::support::simd::Vec2Lanes;
use fearless_simd::prelude::*;

/// What every packet reads.
pub(crate) struct Surroundings<'a> {
    pub maps: Maps<'a>,
    pub circles: &'a [Circle],
    pub motions: &'a [Motion],
    pub ranks: &'a [Rank],
    pub drives: &'a [Drive],
    /// `None` if nobody passes through anyone.
    pub memberships: Option<&'a [Membership]>,
    /// `None` if nobody blocks or chases anyone.
    pub blocking: Option<(&'a [Kind], &'a [Membership])>,
    /// Those of the dormant rows, of which there are so many, and of the active ones.
    pub strips: [&'a Strips; 2],
    pub dormant: usize,
    pub scale: Scale,
    /// In steps.
    pub time_gap: f32,
}

/// What agents know of each other. The velocity is in sectors a step, and the heading of one who
/// stands is zero.
#[derive(Clone, Copy)]
pub(super) struct AgentLanes<S: Simd> {
    pub circle: CircleLanes<S>,
    pub motion: MotionLanes<S>,
    pub rank: RankLanes<S>,
}

impl Surroundings<'_> {
    #[inline(always)]
    pub(super) fn agents<S: Simd>(&self, simd: S, rows: &[u32]) -> AgentLanes<S> {
        // With one length for all, one bounds check serves every load.
        let (circle, len) = (CircleLanes::gather(simd, self.circles, rows), self.circles.len());
        let motion = MotionLanes::gather(simd, &self.motions[..len], rows);
        let rank = RankLanes::gather(simd, &self.ranks[..len], rows);
        self.agent_lanes(circle, motion, rank)
    }

    #[inline(always)]
    pub(super) fn agent_lanes<S: Simd>(
        &self,
        circle: CircleLanes<S>,
        motion: MotionLanes<S>,
        rank: RankLanes<S>,
    ) -> AgentLanes<S> {
        let simd = circle.radius.token();
        let velocity = motion.velocity * S::f32s::splat(simd, self.scale.to_stride);
        let heading =
            Vec2Lanes::select(circle.has(Flags::WALKING), motion.heading, Vec2Lanes::zero(simd));
        AgentLanes { circle, motion: MotionLanes { velocity, heading }, rank }
    }

    /// Where each of these others blocks the lane's agent or is its quarry, and where it is the
    /// other way round.
    #[inline(always)]
    pub(super) fn blocks<S: Simd>(
        &self,
        packet: &Packet<S>,
        rows: &[u32],
        slots: S::u32s,
    ) -> [S::mask32s; 2] {
        let (simd, row) = (packet.simd, packet.rows.as_slice()[0] as usize);
        let Some((kinds, memberships)) = self.blocking.filter(|_| packet.has_hostility) else {
            return [S::mask32s::splat(simd, false); 2];
        };
        let (own, other) =
            (KindLanes::<S>::load(simd, kinds, row), KindLanes::<S>::gather(simd, kinds, rows));
        let own_groups = MembershipLanes::<S>::load(simd, memberships, row).groups;
        let groups = MembershipLanes::<S>::gather(simd, memberships, rows).groups;
        [
            (other.blocks & own_groups).simd_ne(0) | own.quarry.simd_eq(slots),
            (own.blocks & groups).simd_ne(0) | other.quarry.simd_eq(packet.own.rank.slot),
        ]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Packet<S: Simd> {
    pub simd: S,
    pub own: AgentLanes<S>,
    pub rows: S::u32s,
    /// Also of one who stands.
    pub last_heading: Vec2Lanes<S>,
    /// How far each can go in this step, and how far it wants to.
    pub stride: S::f32s,
    pub pace: S::f32s,
    /// The steps that it takes to walk its radius, and the share of the way to the velocity that it
    /// wants that it turns in one.
    pub radius_time: S::f32s,
    pub agility: S::f32s,
    /// What its velocity may gain in a step, and where the game has set that.
    pub acceleration: S::f32s,
    pub has_own_acceleration: S::mask32s,
    pub has_turn_rate: S::mask32s,
    /// The walls and the dear ground around it, as in `Seen`.
    pub ground: S::u32s,
    /// In radius times.
    pub stalled: S::f32s,
    /// As the search for its neighbours has found.
    pub has_hostility: bool,
}

impl<S: Simd> Packet<S> {
    #[inline(always)]
    pub fn splat(&self, value: f32) -> S::f32s {
        S::f32s::splat(self.simd, value)
    }
}

/// A dormant row that an active agent has come near.
#[derive(Clone, Copy)]
pub(crate) struct Approached {
    pub row: u32,
    /// By one who is awake.
    pub is_disturbed: bool,
}

/// The buffers of one share of the rows. Each has cache lines of its own, since their lengths keep
/// changing.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Worker {
    pub(super) neighbours: Neighbours,
    /// For each close neighbour of a packet: the lanes of a normal's x and y, and of the most that
    /// the agent may go along it.
    pub(super) limits: VectorList,
    /// For each packet, how many vectors of contacts it has, and then those.
    pub contacts: VectorList,
    pub approached: Vec<Approached>,
}

impl Worker {
    /// Empties it, with room for so many agents. A small crowd gets enough for any crush.
    pub fn prepare(&mut self, agents: usize) {
        self.neighbours.reserve();
        self.approached.clear();
        self.limits.reset(8192);
        self.contacts.reset((4 * agents).max(12 * agents.min(8192)) + 2048);
        reserve(&mut self.approached, (4 * agents).min(4096));
    }

    pub fn bytes(&self) -> usize {
        self.neighbours.bytes()
            + self.limits.bytes()
            + self.contacts.bytes()
            + bytes(&self.approached)
    }
}
