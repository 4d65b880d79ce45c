//! Finding the neighbours of a packet of agents.
//!
//! Each candidate in the nearby runs is tested against all lanes at once, and sets a bit in those
//! that it is near. Then the lanes take their neighbours in the sorted order, each its next at the
//! same time. So what an agent sees does not depend on who shares its packet.

use super::lanes::{Lanes, MembershipLanes};
use crate::movement::crowd::storage::{Circle, Membership, OrderSlot, Rank, Strips};
use crate::support::memory::bytes;
use crate::support::simd::{Vec2Lanes, lane_indices, load, store};
use crate::support::work;
use fearless_simd::prelude::*;
use glam::Vec2;
use std::ops::Range;

/// What the lanes of a packet look for. A range is from its centre to the other's edge.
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

#[derive(Default)]
pub(super) struct Neighbours {
    /// Those that it may touch.
    pub close: NeighbourList,
    /// Those in sight that have another order, or none.
    pub in_sight: NeighbourList,
    /// Runs of candidates, each with the lanes that it is for.
    runs: Vec<(Range<u32>, Range<u32>)>,
    /// The strip of the last packet, among those that have an agent.
    strip: usize,
}

/// For each lane, some rows.
#[derive(Default)]
pub(super) struct NeighbourList {
    /// The lanes of each word of bits, which stands for 32 rows from its start. For one lane
    /// the starts rise.
    words: Vec<u32>,
    starts: Vec<u32>,
    /// The lanes of each one's first row, then its second, and so on.
    pub rows: Vec<u32>,
}

impl NeighbourList {
    #[inline(always)]
    fn push<S: Simd>(&mut self, start: u32, word: S::u32s) {
        if word.simd_ne(0).any_true() {
            self.words.extend_from_slice(word.as_slice());
            self.starts.push(start);
        }
    }

    /// Turns the words into rows. A lane that has run out gets its `own`.
    #[inline(always)]
    fn unpack<S: Simd>(&mut self, simd: S, own: S::u32s) {
        let zero = S::u32s::splat(simd, 0);
        loop {
            let (mut bit, mut base) = (zero, zero);
            for (lanes, &start) in self.words.chunks_exact_mut(S::u32s::LEN).zip(&self.starts) {
                let (word, is_empty): (S::u32s, _) = (load(simd, lanes, 0), bit.simd_eq(0));
                let lowest = word & (zero - word) & all_bits::<S>(is_empty);
                store(word ^ lowest, lanes, 0);
                (bit, base) = (bit | lowest, is_empty.select(S::u32s::splat(simd, start), base));
            }
            let has_one = bit.simd_ne(0);
            if !has_one.any_true() {
                return;
            }
            // The exponent of a power of two is the number of its bit.
            let exponent: S::u32s = bit.bitcast::<S::i32s>().to_float::<S::f32s>().bitcast();
            self.rows.extend_from_slice(
                has_one.select(base + (exponent >> 23 & 0xff) - 127, own).as_slice(),
            );
        }
    }

    /// The most rows that a lane has.
    #[inline(always)]
    pub fn len<S: Simd>(&self) -> usize {
        self.rows.len() / S::u32s::LEN
    }

    /// Each lane's row with this index, or its own if it has fewer.
    #[inline(always)]
    pub fn get<S: Simd>(&self, index: usize) -> &[u32] {
        &self.rows[index * S::u32s::LEN..][..S::u32s::LEN]
    }

    fn clear(&mut self) {
        self.words.clear();
        self.starts.clear();
        self.rows.clear();
    }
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
        for bits in [&mut self.close, &mut self.in_sight] {
            bits.clear();
            bits.words.reserve(1024);
            bits.starts.reserve(256);
            bits.rows.reserve(2048);
        }
        self.runs.clear();
        self.runs.reserve(256);
        self.strip = 0;
    }

    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, candidates: Candidates, askers: &Askers<S>) {
        let Askers { position, focus, close, oncoming, sight, .. } = *askers;
        let widest = close + oncoming;
        let low = [
            (position.x - widest).min(focus.x - sight),
            (position.y - widest).min(focus.y - sight),
        ];
        let high = [
            (position.x + widest).max(focus.x + sight),
            (position.y + widest).max(focus.y + sight),
        ];
        let bounds =
            [[low[0].as_slice(), low[1].as_slice()], [high[0].as_slice(), high[1].as_slice()]];
        self.find_runs(candidates, askers.row, bounds);
        let (lanes, zero) = (lane_indices(simd), S::u32s::splat(simd, 0));
        // Those with no order are in no group together, so they take a number that no order has.
        let order = askers.order ^ all_bits::<S>(askers.order.simd_eq(OrderSlot::NONE.0)) & 1;
        let own = lanes + askers.row as u32;
        let filters =
            candidates.memberships.map(|all| (MembershipLanes::load(simd, all, askers.row), all));
        for run in 0..self.runs.len() {
            let (Range { start, end }, wanted) = self.runs[run].clone();
            let are_wanted = lanes.simd_ge(wanted.start) & lanes.simd_lt(wanted.end);
            for first in (start..end).step_by(32) {
                let rows = first as usize..end.min(first + 32) as usize;
                work::add(rows.len());
                let (circles, ranks) =
                    (&candidates.circles[rows.clone()], &candidates.ranks[rows.clone()]);
                let is_one_group = order.simd_eq(ranks[0].order.0).all_true()
                    && ranks.iter().fold(0, |all, rank| all | rank.order.0 ^ ranks[0].order.0) == 0;
                let (close, in_sight) = match is_one_group {
                    true => (askers.test_same_group(simd, circles), zero),
                    false => askers.test(simd, order, circles, ranks),
                };
                let is_own = (own - first).simd_lt(32);
                let itself = is_own.select(power_of_two::<S>((own - first) & 31), zero);
                let mut counts = are_wanted.select(!itself, zero);
                if let Some((own, all)) = filters {
                    counts &= test_filters(simd, own, &all[rows]);
                }
                self.close.push::<S>(first, close & counts);
                self.in_sight.push::<S>(first, in_sight & counts);
            }
        }
        for list in [&mut self.close, &mut self.in_sight] {
            list.unpack(simd, own);
        }
    }

    /// A packet may span several strips, and each part of it has runs of its own.
    #[inline(never)]
    fn find_runs(&mut self, candidates: Candidates, row: usize, [lows, highs]: [[&[f32]; 2]; 2]) {
        self.close.clear();
        self.in_sight.clear();
        self.runs.clear();
        let (mut first, end) = (row, row + lows[0].len());
        // The rows that pad the last packet are in no strip.
        while let Some(strip_end) =
            candidates.strips[1].strip_end(first, &mut self.strip).filter(|_| first < end)
        {
            let lanes = first - row..end.min(strip_end) - row;
            let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
            let corner = |[x, y]: [&[f32]; 2], lane: usize| Vec2::new(x[lane], y[lane]);
            for lane in lanes.clone() {
                (low, high) = (low.min(corner(lows, lane)), high.max(corner(highs, lane)));
            }
            for strips in candidates.strips {
                for level in &strips.levels {
                    // The slack is for rounding, so that no find hangs on who else is in the packet.
                    let reach = level.max_radius * 1.01 + high.max_element() * 1e-6;
                    for strip in level.strips(low.y - reach, high.y + reach) {
                        let run =
                            strips.run(candidates.circles, strip, [low.x - reach, high.x + reach]);
                        if !run.is_empty() {
                            self.runs.push((run, lanes.start as u32..lanes.end as u32));
                        }
                    }
                }
            }
            first = row + lanes.end;
        }
    }

    pub fn bytes(&self) -> usize {
        let of_bits =
            |bits: &NeighbourList| bytes(&bits.words) + bytes(&bits.starts) + bytes(&bits.rows);
        of_bits(&self.close) + of_bits(&self.in_sight) + bytes(&self.runs)
    }
}

/// For exponents up to 31. Not every instruction set shifts each lane by its own count.
#[inline(always)]
fn power_of_two<S: Simd>(exponent: S::u32s) -> S::u32s {
    let negative = -((exponent + 127) << 23).bitcast::<S::f32s>();
    (-negative.to_int::<S::i32s>()).bitcast()
}
