//! Parting the trial positions of agents that overlap, by Jacobi passes over their contacts.

use super::ground::Maps;
use super::lanes::{CircleLanes, Lanes, Trial, TrialLanes, as_count, flag};
use super::wall_constraint::constrain;
use crate::movement::crowd::settings::{RELAXATION, SPACING};
use crate::movement::crowd::storage::{Circle, READ_AHEAD, Seen};
use crate::support::simd::{Vec2Lanes, gather_with, lane_indices, load, prefetch};
use fearless_simd::prelude::*;

/// A contact is the other's row, and below that the agent's own share of parting them, from 0 to
/// 255. Contacts are much of what a step reads, so they are kept small.
const SHARE_BITS: u32 = 8;
const FULL_SHARE: f32 = 255.0;

/// `share` is from 0 to 1.
#[inline(always)]
pub(super) fn contacts<S: Simd>(rows: S::u32s, share: S::f32s) -> S::u32s {
    rows << SHARE_BITS | as_count::<S>(share * FULL_SHARE + 0.5)
}

/// What every packet reads.
pub(crate) struct Pass<'a> {
    pub maps: Maps<'a>,
    /// As at the start of the step.
    pub circles: &'a [Circle],
    /// As the last pass left them.
    pub trials: &'a [Trial],
}

/// One pass over the agents from row `first` on, with the contacts that steering listed for them.
#[inline(always)]
pub(crate) fn separate<S: Simd>(
    simd: S,
    pass: &Pass,
    first: usize,
    parted: &mut [Trial],
    mut contacts: &[u32],
) {
    let trials = pass.trials;
    for at in (0..parted.len()).step_by(S::u32s::LEN) {
        let row = first + at;
        (0..S::u32s::LEN).step_by(4).for_each(|lane| prefetch(trials, row + READ_AHEAD + lane));
        let (own, mut push, own_contacts) =
            (TrialLanes::<S>::load(simd, trials, row), Vec2Lanes::zero(simd), contacts[0]);
        let list;
        (list, contacts) = contacts[1..].split_at(own_contacts as usize * S::u32s::LEN);
        for lanes in list.chunks_exact(S::u32s::LEN) {
            let contact: S::u32s = load(simd, lanes, 0);
            let (rows, share) =
                (contact >> SHARE_BITS, (contact & ((1 << SHARE_BITS) - 1)).bitcast::<S::i32s>());
            let other = TrialLanes::<S>::from_words(gather_with(simd, |lane| {
                bytemuck::cast(trials[(lanes[lane] >> SHARE_BITS) as usize])
            }));
            let (mut offset, both) =
                (own.position - other.position, (own.radius + other.radius) * SPACING);
            let squared = offset.dot(offset);
            let coincides = share.simd_gt(0) & squared.simd_lt(both * both * 1e-6);
            if coincides.any_true() {
                let apart = scatter::<S>(rows - (lane_indices(simd) + row as u32));
                offset = Vec2Lanes::select(coincides, apart * (both * 1e-3), offset);
            }
            let share = share.to_float::<S::f32s>() * (RELAXATION / FULL_SHARE);
            push = push + offset * ((both / offset.length() - 1.0).max(0.0) * share);
        }

        let mut position = own.position + push;
        let is_bounded = push.dot(push).simd_gt(0.0)
            & own.saw(Seen::WALLS | Seen::DEAR_GROUND | Seen::WIDE_NEAR_WALL);
        if is_bounded.any_true() {
            let from = CircleLanes::<S>::load(simd, pass.circles, row).position;
            let seen = own.seen & flag::<S>(is_bounded, u32::MAX);
            position = Vec2Lanes::select(
                is_bounded,
                constrain((&pass.maps, row), (from, own.radius), seen, position),
                position,
            );
        }
        TrialLanes { position, ..own }.store(parted, at);
    }
}

/// A direction for each difference between two rows, so that agents on one spot part in all
/// directions. The opposite difference gives the opposite one.
#[inline(always)]
fn scatter<S: Simd>(difference: S::u32s) -> Vec2Lanes<S> {
    // These are 2^32 over the plastic number and its square, which spread the points evenly.
    let part = |step: u32| {
        (difference * step).bitcast::<S::i32s>().to_float::<S::f32s>() * (1.0 / 2_147_483_648.0)
    };
    Vec2Lanes { x: part(0xc13f_a9a9), y: part(0x91e1_0da5) }
}
