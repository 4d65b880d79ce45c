//! Parting the trial positions of agents that overlap, by Jacobi passes over their contacts.

use super::contact_list::{FULL_SHARE, next_packet};
use super::encounters::BY_WALL;
use super::snapshot::{DiscLanes, IntentLanes, Quad, packet};
use super::wall_constraint::constrain;
use crate::movement::nav_grid::NavGrid;
use crate::support::simd::{Vec2Lanes, gather_with, lane_indices, load, store_transposed};
use fearless_simd::prelude::*;

pub(super) const PASSES: usize = 4;

/// Agents rest a little closer than touching, so that the last of an overlap does not stir them.
const SPACING: f32 = 0.99;

/// A pass undoes this much of each overlap. With more, six contacts at once would overshoot
/// for ever.
const RELAXATION: f32 = 0.68;

/// What every packet reads.
pub(super) struct Pass<'a> {
    pub map: &'a NavGrid,
    /// From the snapshot.
    pub discs: &'a [Quad],
    pub intents: &'a [Quad],
    /// The outcomes of the last pass.
    pub trials: &'a [Quad],
}

/// One pass over the agents from place `first` on, with the contacts that steering listed for them.
#[inline(always)]
pub(super) fn separate<S: Simd>(
    simd: S,
    pass: &Pass,
    first: usize,
    outcomes: &mut [Quad],
    mut contacts: &[u32],
) {
    for (number, outcomes) in outcomes.chunks_exact_mut(S::u32s::LEN).enumerate() {
        let place = first + number * S::u32s::LEN;
        let own = DiscLanes::<S>::new(packet(simd, pass.trials, place));
        let mut push = Vec2Lanes::zero(simd);
        for lanes in next_packet(&mut contacts, S::u32s::LEN).chunks_exact(S::u32s::LEN) {
            let contact: S::u32s = load(simd, lanes, 0);
            let (places, share) = (contact & 0xff_ffff, (contact >> 24).bitcast::<S::i32s>());
            let other = DiscLanes::<S>::new(gather_with(simd, |lane| {
                pass.trials[(lanes[lane] & 0xff_ffff) as usize]
            }));
            let (mut offset, both) =
                (own.position - other.position, (own.radius + other.radius) * SPACING);
            let squared = offset.dot(offset);
            let overlaps = squared.simd_lt(both * both) & share.simd_gt(0);
            let coincides = overlaps & squared.simd_lt(both * both * 1e-6);
            if coincides.any_true() {
                let apart = scatter::<S>(lane_indices(simd) + place as u32) - scatter::<S>(places);
                offset = Vec2Lanes::select(coincides, apart * (both * 1e-3), offset);
            }
            let share = share.to_float::<S::f32s>() * (RELAXATION / FULL_SHARE);
            let pushed = push + offset * ((both / offset.length() - 1.0) * share);
            push = Vec2Lanes::select(overlaps, pushed, push);
        }

        let (mut to, is_pushed) = (own.position + push, push.dot(push).simd_gt(0.0));
        if (is_pushed & own.has(BY_WALL)).any_true() {
            let mut start = DiscLanes::<S>::new(packet(simd, pass.discs, place));
            let walls = IntentLanes::<S>::new(packet(simd, pass.intents, place)).walls;
            start.flags = is_pushed.select(start.flags, S::u32s::splat(simd, 0));
            to = Vec2Lanes::select(is_pushed, constrain(pass.map, &start, walls, to), to);
        }
        store_transposed::<S>(
            [to.x.bitcast(), to.y.bitcast(), own.radius.bitcast(), own.flags],
            outcomes,
        );
    }
}

/// A point of the unit square for each place, so that agents on one spot part in all directions.
#[inline(always)]
fn scatter<S: Simd>(places: S::u32s) -> Vec2Lanes<S> {
    // These are 2^32 over the plastic number and its square, which spread the points evenly.
    let (x, y) = ((places * 0xc13f_a9a9) >> 8, (places * 0x91e1_0da5) >> 8);
    let (x, y) = (
        x.bitcast::<S::i32s>().to_float::<S::f32s>(),
        y.bitcast::<S::i32s>().to_float::<S::f32s>(),
    );
    Vec2Lanes { x: x * (1.0 / 16_777_216.0), y: y * (1.0 / 16_777_216.0) }
}
