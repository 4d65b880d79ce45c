//! Finding the neighbours of a packet of agents.
//!
//! Each candidate in the nearby runs is tested against all lanes at once, and sets a bit in those
//! that it is near. Then the lanes take their neighbours in the sorted order, each its next at the
//! same time. So what an agent sees does not depend on who shares its packet.

use super::record::NO_ORDER;
use super::snapshot::{Quad, Snapshot};
use super::strips::Strips;
use crate::support::memory::bytes;
use crate::support::simd::{Vec2Lanes, lane_indices, load, store};
use crate::support::work;
use fearless_simd::prelude::*;
use glam::Vec2;
use std::ops::Range;

/// What the lanes of a packet look for. A range is from its centre to the other's edge.
pub(super) struct Askers<S: Simd> {
    /// The place of the first.
    pub place: usize,
    pub guide: S::u32s,
    pub position: Vec2Lanes<S>,
    pub close: S::f32s,
    /// What that range gains for a stranger, who may be coming the other way.
    pub oncoming: S::f32s,
    /// The centre of what it sees, which is ahead of it.
    pub focus: Vec2Lanes<S>,
    pub sight: S::f32s,
}

#[derive(Default)]
pub(super) struct Neighbours {
    /// Those that it may touch.
    pub close: NeighbourList,
    /// Those in sight that have another guide, or none.
    pub strangers: NeighbourList,
    /// Runs of candidates, each with the lanes that it is for.
    runs: Vec<(Range<u32>, Range<u32>)>,
}

/// For each lane, some places.
#[derive(Default)]
pub(super) struct NeighbourList {
    /// The lanes of each word of bits, which stands for 32 places from its start. The starts rise.
    words: Vec<u32>,
    starts: Vec<u32>,
    /// The lanes of each one's first place, then its second, and so on.
    places: Vec<u32>,
}

impl NeighbourList {
    #[inline(always)]
    fn push<S: Simd>(&mut self, start: u32, word: S::u32s) {
        if word.simd_ne(0).any_true() {
            self.words.extend_from_slice(word.as_slice());
            self.starts.push(start);
        }
    }

    /// Turns the words into places. A lane that has run out gets its `own`.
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
            self.places.extend_from_slice(
                has_one.select(base + (exponent >> 23 & 0xff) - 127, own).as_slice(),
            );
        }
    }

    /// The most places that a lane has.
    #[inline(always)]
    pub fn len<S: Simd>(&self) -> usize {
        self.places.len() / S::u32s::LEN
    }

    /// Each lane's place with this index, or its own if it has fewer.
    #[inline(always)]
    pub fn get<S: Simd>(&self, index: usize) -> &[u32] {
        &self.places[index * S::u32s::LEN..][..S::u32s::LEN]
    }

    fn clear(&mut self) {
        self.words.clear();
        self.starts.clear();
        self.places.clear();
    }
}

#[inline(always)]
fn all_bits<S: Simd>(lanes: S::mask32s) -> S::u32s {
    lanes.to_vector().bitcast()
}

impl<S: Simd> Askers<S> {
    /// A bit for each candidate that is close, and one for each that is a stranger in sight.
    #[inline(always)]
    fn test(
        &self,
        simd: S,
        guide: S::u32s,
        discs: &[Quad],
        intents: &[Quad],
    ) -> (S::u32s, S::u32s) {
        let (mut close, mut strangers) = (S::u32s::splat(simd, 0), S::u32s::splat(simd, 0));
        for (disc, intent) in discs.iter().zip(intents).rev() {
            let is_stranger = guide.simd_ne(intent[1]);
            let more: S::f32s =
                (self.oncoming.bitcast::<S::u32s>() & all_bits::<S>(is_stranger)).bitcast();
            close = shift_in::<S>(close, is_within(self.position, self.close + more, disc));
            strangers =
                shift_in::<S>(strangers, is_within(self.focus, self.sight, disc) & is_stranger);
        }
        (close, strangers)
    }

    /// The same where none is a stranger, at a third of the cost.
    #[inline(always)]
    fn test_mates(&self, simd: S, discs: &[Quad]) -> S::u32s {
        let mut close = S::u32s::splat(simd, 0);
        for disc in discs.iter().rev() {
            close = shift_in::<S>(close, is_within(self.position, self.close, disc));
        }
        close
    }
}

#[inline(always)]
fn is_within<S: Simd>(
    centre: Vec2Lanes<S>,
    range: S::f32s,
    &[x, y, radius, _]: &Quad,
) -> S::mask32s {
    let offset =
        Vec2Lanes::<S> { x: centre.x - f32::from_bits(x), y: centre.y - f32::from_bits(y) };
    let reach = range + f32::from_bits(radius);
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
        for bits in [&mut self.close, &mut self.strangers] {
            bits.clear();
            bits.words.reserve(1024);
            bits.starts.reserve(256);
            bits.places.reserve(2048);
        }
        self.runs.clear();
        self.runs.reserve(256);
    }

    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        snapshot: &Snapshot,
        strips: &Strips,
        askers: &Askers<S>,
    ) {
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
        self.find_runs(snapshot, strips, askers.place, bounds);
        let (lanes, zero) = (lane_indices(simd), S::u32s::splat(simd, 0));
        // Those with no guide are strangers to all, so they take a bit that is set in no other's.
        let guide = askers.guide | all_bits::<S>(askers.guide.simd_eq(NO_ORDER)) & 1 << 31;
        let own = lanes + askers.place as u32;
        for run in 0..self.runs.len() {
            let (Range { start, end }, wanted) = self.runs[run].clone();
            let are_wanted = lanes.simd_ge(wanted.start) & lanes.simd_lt(wanted.end);
            for first in (start..end).step_by(32) {
                let places = first as usize..end.min(first + 32) as usize;
                work::add(places.len());
                let (discs, intents) =
                    (&snapshot.discs[places.clone()], &snapshot.intents[places.clone()]);
                let are_mates = guide.simd_eq(intents[0][1]).all_true()
                    && intents.iter().fold(0, |all, intent| all | intent[1] ^ intents[0][1]) == 0;
                let (close_bits, stranger_bits) = match are_mates {
                    true => (askers.test_mates(simd, discs), zero),
                    false => askers.test(simd, guide, discs, intents),
                };
                let is_own = (own - first).simd_lt(32);
                let itself = is_own.select(power_of_two::<S>((own - first) & 31), zero);
                let mut counts = are_wanted.select(!itself, zero);
                if !snapshot.groups.is_empty() {
                    let mut solid = zero;
                    find_solid(&snapshot.groups, askers.place, places, solid.as_mut_slice());
                    counts &= solid;
                }
                self.close.push::<S>(first, close_bits & counts);
                self.strangers.push::<S>(first, stranger_bits & counts);
            }
        }
        for list in [&mut self.close, &mut self.strangers] {
            list.unpack(simd, own);
        }
    }

    /// A packet may span several strips, and each part of it has runs of its own.
    #[inline(never)]
    fn find_runs(
        &mut self,
        snapshot: &Snapshot,
        strips: &Strips,
        place: usize,
        [lows, highs]: [[&[f32]; 2]; 2],
    ) {
        self.close.clear();
        self.strangers.clear();
        self.runs.clear();
        let discs = &snapshot.discs[..];
        let (mut first, end) = (place, strips.order().len().min(place + lows[0].len()));
        while first < end {
            let part = first..end.min(strips.strip_end(first));
            let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
            let corner = |[x, y]: [&[f32]; 2], at: usize| Vec2::new(x[at - place], y[at - place]);
            for at in part.clone() {
                (low, high) = (low.min(corner(lows, at)), high.max(corner(highs, at)));
            }
            for level in &strips.levels {
                // The slack is for rounding, so that no run hangs on who else is in the packet.
                let reach = level.max_radius * 1.01 + high.max_element() * 1e-6;
                for row in level.row_of(low.y - reach)..level.row_of(high.y + reach) + 1 {
                    let run =
                        strips.run(discs, level.first_strip + row, [low.x - reach, high.x + reach]);
                    if !run.is_empty() {
                        self.runs
                            .push((run, (part.start - place) as u32..(part.end - place) as u32));
                    }
                }
            }
            first = part.end;
        }
    }

    pub fn bytes(&self) -> usize {
        let of_bits =
            |bits: &NeighbourList| bytes(&bits.words) + bytes(&bits.starts) + bytes(&bits.places);
        of_bits(&self.close) + of_bits(&self.strangers) + bytes(&self.runs)
    }
}

/// For exponents up to 31. Not every instruction set shifts each lane by its own count.
#[inline(always)]
fn power_of_two<S: Simd>(exponent: S::u32s) -> S::u32s {
    let negative = -((exponent + 127) << 23).bitcast::<S::f32s>();
    (-negative.to_int::<S::i32s>()).bitcast()
}

/// For each lane, a bit for each candidate that neither passes through it nor lets it pass.
#[inline(never)]
fn find_solid(groups: &[[u32; 2]], place: usize, candidates: Range<usize>, lanes: &mut [u32]) {
    for (bit, &[other, other_passes]) in groups[candidates].iter().enumerate() {
        for (lane, &[own, own_passes]) in lanes.iter_mut().zip(&groups[place..]) {
            *lane |= u32::from(own & other_passes | other & own_passes == 0) << bit;
        }
    }
}
