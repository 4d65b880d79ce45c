//! Who was in one zone, and who is in it now. A body's mark is at its place in the bins.

use super::meeting::Nearness;
use crate::support::bits::ones;
use crate::support::memory::{bytes, set_len};
use crate::support::simd::{MAX_LANES, load, store};
use fearless_simd::prelude::*;

#[derive(Default)]
pub(super) struct Marks {
    /// Each zone has two numbers of its own, higher than all before, so none has to be wiped.
    marks: Vec<u32>,
    was_inside: u32,
    is_inside: u32,
    /// The places of those who have entered the zone.
    pub entered: Vec<u32>,
}

impl Marks {
    /// For the places up to and including `last`.
    #[inline]
    pub fn reset(&mut self, last: usize) {
        self.marks.clear();
        set_len(&mut self.marks, last + MAX_LANES);
        self.is_inside = 0;
    }

    /// Turns to the next zone, whose old visitors are at these places.
    #[inline]
    pub fn start_zone(&mut self, places: &[u32]) {
        let (marks, was_inside) = (&mut self.marks[..], self.is_inside + 1);
        places.iter().for_each(|&place| marks[place as usize] = was_inside);
        (self.was_inside, self.is_inside) = (was_inside, was_inside + 1);
        self.entered.clear();
    }

    #[inline(always)]
    pub fn is_inside(&self, place: u32) -> bool {
        self.marks[place as usize] == self.is_inside
    }

    /// A body may be noted more than once.
    #[inline]
    pub fn note(&mut self, place: u32, nearness: Nearness) {
        let mark = &mut self.marks[place as usize];
        if *mark == self.was_inside {
            *mark = self.is_inside;
        } else if *mark != self.is_inside && nearness == Nearness::Touching {
            *mark = self.is_inside;
            self.entered.push(place);
        }
    }

    /// [`Self::note`] for the bodies from `at` on. Those that are `near` touch the margin or more.
    #[inline(always)]
    pub fn note_lanes<S: Simd>(&mut self, simd: S, at: usize, [touching, near]: [S::mask32s; 2]) {
        let marks: S::u32s = load(simd, &self.marks, at);
        let stay = near & marks.simd_eq(self.was_inside);
        store(stay.select(S::u32s::splat(simd, self.is_inside), marks), &mut self.marks, at);
        let others = (touching & !stay).to_bitmask();
        if others != 0 {
            self.note_touching(at, others);
        }
    }

    #[cold]
    #[inline(never)]
    fn note_touching(&mut self, at: usize, lanes: u64) {
        for lane in ones(lanes) {
            self.note((at + lane) as u32, Nearness::Touching);
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        bytes(&self.marks) + bytes(&self.entered)
    }
}
