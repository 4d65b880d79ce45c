//! The algorithm behind `Auto`: strips, each counting-sorted along x and swept with SIMD.
//!
//! The world is cut into strips along x, each high enough that a box is in at most two (in 3D,
//! four). Boxes that are too large for that go to the next *level*, which has strips of its own, so
//! a giant widens nobody's search.

mod columns;
mod level;
mod plan;
mod reach;
mod ruler;
mod sweep;

use crate::Aabb;
use crate::broadphase::finder::{COPY, Cursor, Finder, Found, Items, MOST_PROXIES, Progress};
use crate::broadphase::quads::shift;
use crate::support::bytes::bytes;
use crate::support::outbox::{Deliver, Outbox};
use crate::support::reuse::reusing_clone;
use crate::support::simd::with_simd;
use level::Level;
use plan::Planner;
use sweep::Tally;

/// Each level passes on about a tenth of its boxes at most, and the last is a single strip.
const MOST_LEVELS: usize = 4;

pub(super) struct Strips<const N: usize> {
    /// Only the first `height` hold anything.
    levels: Vec<Level<N>>,
    height: usize,
    planner: Planner<N>,
    /// How many pairs overlapped last time.
    overlaps: usize,
}

reusing_clone!([const N: usize] Strips<N> { levels, height, overlaps } scratch { planner });

impl<const N: usize> Strips<N> {
    pub fn new() -> Self {
        Self { levels: Vec::new(), height: 0, planner: Planner::default(), overlaps: 0 }
    }

    fn build_levels(&mut self, items: Items<N>, calm: f32) -> Aabb<N> {
        let mut bounds = Aabb::EMPTY;
        for number in 0..MOST_LEVELS {
            if number == self.levels.len() {
                self.levels.push(Level::new());
            }
            let (earlier, later) = self.levels.split_at_mut(number);
            let slots = earlier.last().map_or(items.slots, |level| &level.oversize);
            let (items, is_last) = (Items { slots, ..items }, number + 1 == MOST_LEVELS);
            bounds = bounds.union(&later[0].build(items, is_last, calm, &mut self.planner));
            self.height = number + 1;
            if later[0].oversize.is_empty() {
                break;
            }
        }
        bounds
    }

    /// How far nearly every box has moved at most. Two such boxes that overlap by more than twice
    /// that did so before, and need not be reported. It is infinite where marking the others would
    /// cost more than it saves.
    fn calm(&self, items: Items<N>) -> f32 {
        let (mut shifts, mut len) = ([0.0; 32], 0);
        for (now, before) in items.sample(32).zip(Items { boxes: items.before, ..items }.sample(32))
        {
            (shifts[len], len) = (shift(&now, &before), len + 1);
        }
        let calm = *shifts[..len].select_nth_unstable_by(len * 7 / 8, f32::total_cmp).1 * 1.125;
        let pays = self.overlaps > items.len() / 4 && 5.0 * calm < items.usual_size();
        if pays { calm } else { f32::INFINITY }
    }
}

impl<const N: usize> Finder<N> for Strips<N> {
    fn build(&mut self, items: Items<N>) -> Aabb<N> {
        self.build_levels(items, f32::INFINITY)
    }

    fn build_and_pair(&mut self, items: Items<N>, deliver: Deliver) -> (Aabb<N>, u64) {
        let bounds = self.build_levels(items, self.calm(items));
        let (outbox, mut tally) = (&mut Outbox::new(deliver), Tally::default());
        for level in &mut self.levels[..self.height] {
            with_simd!(simd => level.sweep(simd, outbox, &mut tally));
            let larger = Items { slots: &level.oversize, ..items };
            level.join(larger, 0.0, level.calm, outbox, &mut tally);
        }
        self.overlaps = tally.overlaps;
        (bounds, tally.tests)
    }

    fn search(&self, probe: &Aabb<N>, cursor: &mut Cursor, found: &mut Found) -> Progress {
        with_simd!(simd => {
            for level in &self.levels[cursor.part as usize..self.height] {
                if level.search(simd, probe, cursor, found) == Progress::Paused {
                    return Progress::Paused;
                }
                *cursor = Cursor { part: cursor.part + 1, cell: 0, at: 0 };
            }
            Progress::Done
        })
    }

    fn join(&self, askers: Items<N>, margin: f32, deliver: Deliver) -> u64 {
        let (outbox, mut tally) = (&mut Outbox::new(deliver), Tally::default());
        for level in &self.levels[..self.height] {
            level.join(askers, margin, f32::INFINITY, outbox, &mut tally);
        }
        tally.tests
    }

    fn list_by_place(&self, _: &[u32], slots: &mut Vec<u32>) {
        for level in &self.levels[..self.height] {
            let (tags, mut len) = (&level.sort.order[..level.listings], slots.len());
            slots.extend_from_slice(tags);
            for &tag in tags {
                slots[len] = tag % MOST_PROXIES;
                len += usize::from(tag < COPY[1]);
            }
            slots.truncate(len);
        }
    }

    fn outline(&self, bounds: &Aabb<N>, visit: &mut dyn FnMut(Aabb<N>)) {
        self.levels[..self.height].iter().for_each(|level| level.outline(bounds, visit));
    }

    fn bytes(&self) -> usize {
        bytes(&self.levels)
            + self.levels.iter().map(Level::bytes).sum::<usize>()
            + self.planner.bytes()
    }
}
