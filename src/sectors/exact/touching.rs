//! The bodies that touch a shape, as an iterator whose `next` pops from a buffer that SIMD fills.

use super::front::Ids;
use super::sweep::Sweep;
use super::{Cells, Queries, Run, Store};
use crate::geometry::Rounded;
use crate::grid::Window;
use crate::support::bits::{Ones, ones};
use crate::support::lanes::{self, Lanes};
use crate::support::simd::MAX_LANES;
use crate::{Groups, Shape};
use fearless_simd::prelude::*;

const BUFFER: usize = 64;

pub(super) struct Touching<'a, I> {
    queries: &'a dyn Queries,
    ids: I,
    scan: Scan,
    next: usize,
    len: usize,
}

/// A scan that can pause when its buffer is full.
pub(crate) struct Scan {
    shape: Rounded<2>,
    groups: Groups,
    place: Place,
    found: [u32; BUFFER],
}

#[derive(Clone, Copy)]
enum Place {
    Start,
    Paused { tier: usize, later_tiers: Ones, sweep: Sweep, run: Run },
    End,
}

impl<'a, I> Touching<'a, I> {
    #[inline(always)]
    pub fn new(queries: &'a dyn Queries, ids: I, shape: Shape, groups: Groups) -> Self {
        let (shape, place) = (shape.into(), Place::Start);
        Self {
            queries,
            ids,
            scan: Scan { shape, groups, place, found: [0; BUFFER] },
            next: 0,
            len: 0,
        }
    }
}

impl<I: Ids> Iterator for Touching<'_, I> {
    type Item = I::Id;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Id> {
        while self.next == self.len {
            if matches!(self.scan.place, Place::End) {
                return None;
            }
            (self.next, self.len) = (0, self.queries.refill(&mut self.scan));
        }
        self.next += 1;
        Some(self.ids.id(self.scan.found[(self.next - 1) % BUFFER]))
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, I::Id) -> B>(mut self, mut sum: B, mut add: F) -> B {
        loop {
            let found = self.scan.found[self.next..self.len].iter();
            sum = found.fold(sum, |sum, &tag| add(sum, self.ids.id(tag)));
            if matches!(self.scan.place, Place::End) {
                return sum;
            }
            (self.next, self.len) = (0, self.queries.refill(&mut self.scan));
        }
    }
}

impl Scan {
    /// Fills the buffer from its start, and returns how many it found.
    #[inline(always)]
    pub fn refill<S: Simd>(&mut self, simd: S, store: &impl Store) -> usize {
        let (catalogue, mut len) = (store.catalogue(), 0);
        let (shape, groups) = (self.shape, self.groups);
        let (mut paused, mut later_tiers) = match std::mem::replace(&mut self.place, Place::End) {
            Place::Paused { tier, later_tiers, sweep, run } => {
                (Some((tier, sweep, run)), later_tiers)
            }
            Place::Start if !shape.has_points() => return 0,
            Place::Start if catalogue.roster.are_few(groups) => {
                return self.scan_lists(simd, store);
            }
            Place::Start => (None, catalogue.tiers_in_use()),
            Place::End => (None, ones(0)),
        };
        loop {
            let (tier, mut sweep, mut run) = match paused.take() {
                Some(paused) => paused,
                None => {
                    let Some(tier) = later_tiers.next() else { return len };
                    let window = match catalogue.tier_with(tier, groups) {
                        Some(tier) => tier.window(simd, &shape.aabb()),
                        None => Window::EMPTY,
                    };
                    store.cells(tier).warm(window);
                    (tier, Sweep::new(window), Run::default())
                }
            };
            let (cells, pyramid) = (store.cells(tier), &catalogue.tiers[tier].pyramid);
            loop {
                while let Some(lanes) = cells.take(simd, &mut run) {
                    len = self.keep(&lanes, lanes.among(groups.bits()), &shape, len);
                    if len > BUFFER - MAX_LANES {
                        self.place = Place::Paused { tier, later_tiers, sweep, run };
                        return len;
                    }
                }
                let Some(next) = sweep.next_run(&cells, pyramid, groups) else { break };
                run = next;
            }
        }
    }

    /// So few bodies always fit in the buffer.
    #[inline(always)]
    fn scan_lists<S: Simd>(&mut self, simd: S, store: &impl Store) -> usize {
        let (shape, mut len) = (self.shape, 0);
        let mut listed = super::roster::Listed::new(store, self.groups);
        while let Some((lanes, wanted)) = listed.take(simd) {
            len = self.keep(&lanes, wanted, &shape, len);
        }
        len
    }

    #[inline(always)]
    fn keep<S: Simd>(
        &mut self,
        lanes: &Lanes<S>,
        wanted: S::mask32s,
        shape: &Rounded<2>,
        len: usize,
    ) -> usize {
        let touching = wanted & lanes.touching(shape.core.min, shape.core.max, shape.radius);
        lanes::store(lanes.tags.compress(touching), &mut self.found, len);
        len + lanes::count::<S>(touching)
    }
}
