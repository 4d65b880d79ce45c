//! How an agent stands to one close neighbour. Of any two, one has the right of way.

use super::lanes::{CircleLanes, flag};
use super::packet::AgentLanes;
use crate::movement::crowd::settings::{DEEP_OVERLAP, HEAVY, SAME_WAY, STACKED};
use crate::movement::crowd::storage::{Flags, OrderSlot, Seen};
use crate::support::simd::Vec2Lanes;
use fearless_simd::prelude::*;

/// All the flags that a relation depends on.
const TELLING: Flags = Flags(
    Flags::WALKING.0
        | Flags::OBSTACLE.0
        | Flags::SETTLED.0
        | Flags::SETTLING.0
        | Flags::RETURNING.0
        | Flags::GIVING_WAY.0
        | Flags::SQUEEZING.0
        | Flags::BURIED.0
        | Flags::BRACED.0
        | Flags::IN_RANGE.0,
);

pub(super) struct Relation<S: Simd> {
    pub has_right_of_way: S::mask32s,
    /// Whether it may press into the other at all, and as deep as one walker into another.
    pub presses: S::mask32s,
    pub presses_fully: S::mask32s,
    /// Whether the agent cannot push the other, and whether that cannot push the agent. One who has
    /// settled does yield to a deep overlap, since the other may be hemmed in.
    pub other_is_firm: S::mask32s,
    pub is_firm: S::mask32s,
    /// One of them is squeezing past.
    pub passes: S::mask32s,
    /// What the agent sees in the other, if that is near enough.
    pub seen: S::u32s,
}

/// What is known of two agents besides themselves.
#[derive(Clone, Copy)]
pub(super) struct Meeting<S: Simd> {
    /// From the agent to the other, and between their edges in the smaller radius.
    pub offset: Vec2Lanes<S>,
    pub gap: S::f32s,
    pub is_dodging: S::mask32s,
    /// Whether the other blocks the agent, and whether it is the other way round.
    pub blocks: [S::mask32s; 2],
}

/// Whether the first walks to its place, and so must not move the second, who has one.
#[inline(always)]
fn settles_round<S: Simd>(
    first: &CircleLanes<S>,
    second: &CircleLanes<S>,
    is_same_group: S::mask32s,
) -> S::mask32s {
    let is_latecomer = is_same_group
        & first.has(Flags::WALKING)
        & !first.has(Flags::RETURNING | Flags::GIVING_WAY);
    second.has(Flags::SETTLED)
        & (first.has(Flags::SETTLING) | is_latecomer | first.has(Flags::RETURNING) & !is_same_group)
}

impl<S: Simd> Relation<S> {
    #[inline(always)]
    pub fn new(own: AgentLanes<S>, other: AgentLanes<S>, meeting: Meeting<S>) -> Self {
        let (simd, [is_blocked, blocks]) = (meeting.gap.token(), meeting.blocks);
        let odd = (own.circle.flags ^ Flags::WALKING.0 | other.circle.flags ^ Flags::WALKING.0)
            & TELLING.0;
        if !(odd.simd_eq(0) & !is_blocked & !blocks).all_true() {
            return Self::by_the_rules(own, other, meeting);
        }
        // Most meetings are of plain walkers, for whom the compiler drops most of the rules.
        let plain = |agent: AgentLanes<S>| {
            let flags = S::u32s::splat(simd, Flags::WALKING.0);
            AgentLanes { circle: CircleLanes { flags, ..agent.circle }, ..agent }
        };
        let blocks = [S::mask32s::splat(simd, false); 2];
        Self::by_the_rules(plain(own), plain(other), Meeting { blocks, ..meeting })
    }

    #[inline(always)]
    fn by_the_rules(own: AgentLanes<S>, other: AgentLanes<S>, meeting: Meeting<S>) -> Self {
        let (AgentLanes { circle, motion, rank }, [is_blocked, blocks]) = (own, meeting.blocks);
        let Meeting { offset, gap, is_dodging, .. } = meeting;
        let (is_deep, is_stacked) = (gap.simd_lt(-DEEP_OVERLAP), gap.simd_lt(-STACKED));
        let is_same_group =
            rank.order.simd_eq(other.rank.order) & rank.order.simd_ne(OrderSlot::NONE.0);
        let is_heavier = rank.mass.simd_gt(other.rank.mass * HEAVY);
        let is_lighter = other.rank.mass.simd_gt(rank.mass * HEAVY);
        let (alignment, lag) = (
            motion.heading.dot(other.motion.heading),
            offset.dot(motion.heading + other.motion.heading),
        );
        let differing = circle.flags ^ other.circle.flags;

        // Each rule overrides those before it. First, the nearer to its goal wins.
        let is_first = rank.slot.simd_lt(other.rank.slot);
        let wins = rank.remaining.simd_lt(other.rank.remaining)
            | rank.remaining.simd_eq(other.rank.remaining) & is_first;
        let wins = choose::<S>(
            (differing & Flags::RETURNING.0).simd_ne(0),
            other.circle.has(Flags::RETURNING),
            wins,
        );
        let wins = choose::<S>(
            alignment.simd_gt(0.0) & lag.simd_ne(0.0) & !is_same_group,
            lag.simd_lt(0.0),
            wins,
        );
        let wins = choose::<S>((is_heavier | is_lighter) & !is_same_group, is_heavier, wins);
        let wins = choose::<S>(
            (differing & Flags::GIVING_WAY.0).simd_ne(0),
            circle.has(Flags::GIVING_WAY),
            wins,
        );

        let (walks, other_walks) = (circle.has(Flags::WALKING), other.circle.has(Flags::WALKING));
        let is_impassable = other.circle.has(Flags::OBSTACLE) | is_blocked;
        let one_is_in_range = is_same_group & (differing & Flags::IN_RANGE.0).simd_ne(0);
        let other_is_firm = is_impassable
            | other.circle.has(Flags::BRACED) & circle.has(Flags::WALKING)
            | other.circle.has(Flags::IN_RANGE)
                & (one_is_in_range | is_same_group & !other_walks & (walks | !is_stacked))
            | settles_round(&circle, &other.circle, is_same_group);
        let squeezes = ((circle.flags | other.circle.flags) & Flags::SQUEEZING.0).simd_ne(0);
        // Two who cannot push each other still part if they are put on one spot.
        let is_wedged = is_deep & is_impassable;
        let has_right_of_way =
            walks & !other_is_firm & (wins | blocks | one_is_in_range | !other_walks);
        let keeps_range =
            circle.has(Flags::IN_RANGE) & (one_is_in_range | is_same_group & !walks & !is_stacked);
        let is_firm = circle.has(Flags::OBSTACLE | Flags::BURIED)
            | blocks & !is_wedged
            | keeps_range
            | circle.has(Flags::BRACED) & other_walks & !is_deep
            | settles_round(&other.circle, &circle, is_same_group) & !is_deep;
        // Those who walk to their places have room laid out for them, and need no pressing.
        let are_settling = (circle.flags & other.circle.flags & Flags::SETTLING.0).simd_ne(0);
        Self {
            has_right_of_way,
            // To step aside, an agent may press on those who stand.
            presses: has_right_of_way | is_dodging & !other_walks & !other_is_firm,
            presses_fully: other_walks & !are_settling
                | is_heavier
                | is_dodging & !walks
                | circle.has(Flags::GIVING_WAY),
            other_is_firm,
            is_firm,
            passes: squeezes & !is_impassable & !blocks & alignment.simd_lt(SAME_WAY),
            seen: flag::<S>(is_blocked, Seen::BLOCKER)
                | flag::<S>(other.circle.has(Flags::OBSTACLE), Seen::OBSTACLE)
                | flag::<S>(
                    other_walks & !is_firm & !other.circle.has(Flags::RETURNING),
                    Seen::TRAFFIC,
                )
                | flag::<S>(other.circle.has(Flags::RETURNING), Seen::RETURNER)
                | Seen::NEIGHBOUR.0,
        }
    }
}

#[inline(always)]
fn choose<S: Simd>(mask: S::mask32s, if_set: S::mask32s, if_clear: S::mask32s) -> S::mask32s {
    mask & if_set | !mask & if_clear
}
