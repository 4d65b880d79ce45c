//! Finding the neighbours of a packet of agents.
//!
//! Each candidate in the nearby runs is tested against all lanes at once, and sets a bit in those
//! that it is near. Then the lanes take their neighbours in the sorted order, each its next at the
//! same time. So what an agent sees does not depend on who shares its packet.

use super::lanes::{Lanes, MembershipLanes};
use super::vector_list::{Span, VectorList};
use crate::movement::crowd::storage::{Circle, Kind, Membership, OrderSlot, Rank, Slot, Strips};
use crate::support::float::greater;
use crate::support::memory::bytes;
use crate::support::simd::{Vec2Lanes, lane_indices, load, store};
use crate::support::work;
use fearless_simd::prelude::*;
use glam::Vec2;
use std::ops::Range;

/// What the lanes of a packet look for. A range is from its centre to the other's edge.
#[derive(Clone, Copy)]
pub(super) struct Askers<S: Simd> {
    /// The row of the first.
    pub row: usize,
    pub order: S::u32s,
    pub position: Vec2Lanes<S>,
    pub close: S::f32s,
    /// What that range gains for one of another group, who may be coming the other way.
    pub oncoming: S::f32s,
    /// The centre of what it sees, which is ahead of it.
    pub focus: Vec2Lanes<S>,
    pub sight: S::f32s,
}

/// Up to 32 candidates in consecutive rows, and the lanes that they are for.
#[derive(Clone, Copy)]
struct Run {
    first: u32,
    len: u32,
    lanes: [u32; 2],
}

/// Where a packet's runs are among all.
#[derive(Clone, Copy, Default)]
pub(super) struct Runs(usize, usize);

/// Where a packet's neighbours are in the list of rows. Each vector has a row for each lane, which
/// is the lane's own once it has run out.
#[derive(Clone, Copy, Default)]
pub(super) struct Found {
    /// Those that it may touch.
    pub close: Span,
    /// Those in sight that have another order, or none.
    pub in_sight: Span,
    /// Whether one of them may block or chase one of the packet, or the other way round.
    pub has_hostility: bool,
}

#[derive(Default)]
pub(super) struct Neighbours {
    pub rows: VectorList,
    runs: Vec<Run>,
    /// For each run of a packet, the bits of those who are close, and then of those in sight.
    bits: VectorList,
    /// The strip of the last packet, among those that have an agent.
    strip: usize,
}

/// Turns a word of bits for each run into rows. A lane that has run out gets its `own`.
#[inline(always)]
fn unpack<S: Simd>(own: S::u32s, runs: &[Run], bits: &mut [u32], list: &mut VectorList) -> Span {
    let (simd, lanes) = (own.token(), S::u32s::LEN);
    let (zero, mut len) = (S::u32s::splat(simd, 0), 0);
    for rows in list.room(32 * runs.len() * lanes).chunks_exact_mut(lanes) {
        let (mut bit, mut base) = (zero, zero);
        for (words, run) in bits.chunks_exact_mut(lanes).zip(runs) {
            let (word, is_empty): (S::u32s, _) = (load(simd, words, 0), bit.simd_eq(0));
            let lowest = word & (zero - word) & all_bits::<S>(is_empty);
            store(word ^ lowest, words, 0);
            (bit, base) = (bit | lowest, is_empty.select(S::u32s::splat(simd, run.first), base));
        }
        let has_none = bit.simd_eq(0);
        if has_none.all_true() {
            break;
        }
        // The exponent of a power of two is the number of its bit.
        let exponent: S::u32s = bit.bitcast::<S::i32s>().to_float::<S::f32s>().bitcast();
        store(has_none.select(own, base + (exponent >> 23 & 0xff) - 127), rows, 0);
        len += lanes;
    }
    list.commit(len)
}

#[inline(always)]
fn all_bits<S: Simd>(lanes: S::mask32s) -> S::u32s {
    lanes.to_vector().bitcast()
}

/// The columns that a search reads, and their strips.
#[derive(Clone, Copy)]
pub(super) struct Candidates<'a> {
    pub circles: &'a [Circle],
    pub ranks: &'a [Rank],
    pub memberships: Option<&'a [Membership]>,
    pub blocking: Option<(&'a [Kind], &'a [Membership])>,
    pub strips: [&'a Strips; 2],
}

impl<S: Simd> Askers<S> {
    /// A bit for each candidate that is close, and one for each of another group that is in sight.
    #[inline(always)]
    fn test(
        &self,
        simd: S,
        order: S::u32s,
        circles: &[Circle],
        ranks: &[Rank],
    ) -> (S::u32s, S::u32s) {
        let (mut close, mut in_sight) = (S::u32s::splat(simd, 0), S::u32s::splat(simd, 0));
        let widest = self.close + self.oncoming;
        for (circle, rank) in circles.iter().zip(ranks).rev() {
            let is_same = order.simd_eq(rank.order.0);
            close = shift_in::<S>(
                close,
                is_within(self.position, is_same.select(self.close, widest), circle),
            );
            in_sight =
                shift_in::<S>(in_sight, is_within(self.focus, self.sight, circle) & !is_same);
        }
        (close, in_sight)
    }

    /// The same where all are of one group, at a third of the cost.
    #[inline(always)]
    fn test_same_group(&self, simd: S, circles: &[Circle]) -> S::u32s {
        let mut close = S::u32s::splat(simd, 0);
        for circle in circles.iter().rev() {
            close = shift_in::<S>(close, is_within(self.position, self.close, circle));
        }
        close
    }
}

/// A bit for each candidate that neither passes through the lane's agent nor lets it pass.
#[inline(always)]
fn test_filters<S: Simd>(simd: S, own: MembershipLanes<S>, candidates: &[Membership]) -> S::u32s {
    let mut solid = S::u32s::splat(simd, 0);
    for other in candidates.iter().rev() {
        let passed = own.groups & other.passes_through | own.passes_through & other.groups;
        solid = shift_in::<S>(solid, passed.simd_eq(0));
    }
    solid
}

#[inline(always)]
fn is_within<S: Simd>(centre: Vec2Lanes<S>, range: S::f32s, circle: &Circle) -> S::mask32s {
    let offset =
        Vec2Lanes::<S> { x: centre.x - circle.position.x, y: centre.y - circle.position.y };
    let reach = range + circle.radius;
    offset.dot(offset).simd_lt(reach * reach)
}

/// Adds a lowest bit to each lane. Taking away all bits set adds 1.
#[inline(always)]
fn shift_in<S: Simd>(bits: S::u32s, is_set: S::mask32s) -> S::u32s {
    bits + bits - all_bits::<S>(is_set)
}

impl Neighbours {
    /// Makes room for any ordinary crowd.
    pub fn reserve(&mut self) {
        self.rows.reset(8192);
        self.bits.reset(1024);
        self.runs.clear();
        self.runs.reserve(512);
        self.strip = 0;
    }

    /// Forgets the packets so far.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.rows.clear();
        self.runs.clear();
    }

    /// Lists the candidates of a packet. It may span several strips, and each part of it has runs
    /// of its own.
    #[inline(always)]
    pub fn find_runs<S: Simd>(
        &mut self,
        simd: S,
        candidates: &Candidates,
        askers: &Askers<S>,
    ) -> Runs {
        let Askers { row, position, focus, close, oncoming, sight, .. } = *askers;
        let (widest, lanes, start) = (close + oncoming, lane_indices(simd), self.runs.len());
        let low = [
            (position.x - widest).min(focus.x - sight),
            (position.y - widest).min(focus.y - sight),
        ];
        let high = [
            (position.x + widest).max(focus.x + sight),
            (position.y + widest).max(focus.y + sight),
        ];
        let mut first = 0;
        // The rows that pad the last packet are in no strip.
        while first < S::u32s::LEN
            && let Some(end) = candidates.strips[1].strip_end(row + first, &mut self.strip)
        {
            let part = [first as u32, (end - row).min(S::u32s::LEN) as u32];
            let (is_in, far) = (are_between::<S>(lanes, part), S::f32s::splat(simd, f32::MAX));
            let low = Vec2::new(
                is_in.select(low[0], far).reduce_min(),
                is_in.select(low[1], far).reduce_min(),
            );
            let high = Vec2::new(
                is_in.select(high[0], -far).reduce_max(),
                is_in.select(high[1], -far).reduce_max(),
            );
            self.add_runs(candidates, [low, high], part);
            first = part[1] as usize;
        }
        Runs(start, self.runs.len())
    }

    #[inline(never)]
    fn add_runs(&mut self, candidates: &Candidates, [low, high]: [Vec2; 2], lanes: [u32; 2]) {
        for strips in candidates.strips {
            for level in &strips.levels {
                // The slack is for rounding, so that no find hangs on who else is in the packet.
                let reach = level.max_radius * 1.01 + greater(high.x, high.y) * 1e-6;
                for strip in level.strips(low.y - reach, high.y + reach) {
                    let Range { start: mut first, end } =
                        strips.run(candidates.circles, strip, [low.x - reach, high.x + reach]);
                    while first < end {
                        self.runs.push(Run { first, len: (end - first).min(32), lanes });
                        first += 32;
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        candidates: &Candidates,
        askers: &Askers<S>,
        runs: Runs,
    ) -> Found {
        let (lanes, zero) = (lane_indices(simd), S::u32s::splat(simd, 0));
        // Those with no order are in no group together, so they take a number that no order has.
        let order = askers.order ^ all_bits::<S>(askers.order.simd_eq(OrderSlot::NONE.0)) & 1;
        let (own, runs) = (lanes + askers.row as u32, &self.runs[runs.0..runs.1]);
        let filters =
            candidates.memberships.map(|all| (MembershipLanes::load(simd, all, askers.row), all));
        let words = runs.len() * S::u32s::LEN;
        let (all_close, all_in_sight) = self.bits.room(2 * words).split_at_mut(words);
        let mut any_in_sight = zero;
        for (run, at) in runs.iter().zip((0..).step_by(S::u32s::LEN)) {
            let rows = run.first as usize..(run.first + run.len) as usize;
            work::add(rows.len());
            let (circles, ranks) =
                (&candidates.circles[rows.clone()], &candidates.ranks[rows.clone()]);
            let first = ranks[0].order;
            let is_one_group = order.simd_eq(first.0).all_true()
                && ranks[ranks.len() - 1].order == first
                && ranks.iter().all(|rank| rank.order == first);
            let (close, in_sight) = match is_one_group {
                true => (askers.test_same_group(simd, circles), zero),
                false => askers.test(simd, order, circles, ranks),
            };
            let is_own = (own - run.first).simd_lt(32);
            let itself = is_own.select(power_of_two::<S>((own - run.first) & 31), zero);
            let mut counts = are_between::<S>(lanes, run.lanes).select(!itself, zero);
            if let Some((own, all)) = filters {
                counts &= test_filters(simd, own, &all[rows]);
            }
            store(close & counts, all_close, at);
            store(in_sight & counts, all_in_sight, at);
            any_in_sight |= in_sight;
        }
        let close = unpack::<S>(own, runs, all_close, &mut self.rows);
        let in_sight = match any_in_sight.simd_eq(0).all_true() {
            true => Span::default(),
            false => unpack::<S>(own, runs, all_in_sight, &mut self.rows),
        };
        let own = Run { first: askers.row as u32, len: S::u32s::LEN as u32, lanes: [0; 2] };
        let has_hostility = candidates.blocking.is_some_and(|all| has_hostility(all, own, runs));
        Found { close, in_sight, has_hostility }
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + self.bits.bytes() + bytes(&self.runs)
    }
}

/// Most packets are among friends, and then need not look at each neighbour's side.
#[inline(never)]
fn has_hostility((kinds, memberships): (&[Kind], &[Membership]), own: Run, runs: &[Run]) -> bool {
    let (mut groups, mut blocks, mut chases) = (0, 0, false);
    for run in runs.iter().chain([&own]) {
        let rows = run.first as usize..(run.first + run.len) as usize;
        for (kind, membership) in kinds[rows.clone()].iter().zip(&memberships[rows]) {
            (groups, blocks) = (groups | membership.groups, blocks | kind.blocks);
            chases |= kind.quarry != Slot::NONE;
        }
    }
    chases || groups & blocks != 0
}

#[inline(always)]
fn are_between<S: Simd>(lanes: S::u32s, [start, end]: [u32; 2]) -> S::mask32s {
    let lanes: S::i32s = lanes.bitcast();
    lanes.simd_gt(start as i32 - 1) & lanes.simd_lt(end as i32)
}

/// For exponents up to 31. Not every instruction set shifts each lane by its own count.
#[inline(always)]
fn power_of_two<S: Simd>(exponent: S::u32s) -> S::u32s {
    let negative = -((exponent + 127) << 23).bitcast::<S::f32s>();
    (-negative.to_int::<S::i32s>()).bitcast()
}
