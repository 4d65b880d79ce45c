//! The algorithm behind `Auto`: strips, each counting-sorted along x and swept with SIMD.
//!
//! The world is cut into strips along x, each high enough that a box is in at most two (in 3D,
//! four). Boxes that are too large for that go to the next *level*, which has strips of its own, so
//! a giant widens nobody's search.

mod columns;
mod level;
mod plan;
mod ruler;
mod sweep;

use crate::Aabb;
use crate::broadphase::finder::{Cursor, Finder, Found, Items, Progress};
use crate::support::bytes::bytes;
use crate::support::outbox::{Deliver, Outbox};
use crate::support::simd::with_simd;
use level::Level;
use plan::Planner;

/// Each level passes on about a tenth of its boxes at most, and the last is a single strip.
const MOST_LEVELS: usize = 4;

#[derive(Clone)]
pub(super) struct Strips<const N: usize> {
    /// Only the first `height` hold anything.
    levels: Vec<Level<N>>,
    height: usize,
    planner: Planner<N>,
}

impl<const N: usize> Strips<N> {
    pub fn new() -> Self {
        Self { levels: Vec::new(), height: 0, planner: Planner::default() }
    }
}

impl<const N: usize> Finder<N> for Strips<N> {
    fn build(&mut self, items: Items<N>) -> Aabb<N> {
        let mut bounds = Aabb::EMPTY;
        for number in 0..MOST_LEVELS {
            if number == self.levels.len() {
                self.levels.push(Level::new());
            }
            let (earlier, later) = self.levels.split_at_mut(number);
            let slots = earlier.last().map_or(items.slots, |level| &level.oversize);
            let is_last = number + 1 == MOST_LEVELS;
            bounds =
                bounds.union(&later[0].build(Items { slots, ..items }, is_last, &mut self.planner));
            self.height = number + 1;
            if later[0].oversize.is_empty() {
                break;
            }
        }
        bounds
    }

    fn build_and_pair(&mut self, items: Items<N>, deliver: Deliver) -> (Aabb<N>, u64) {
        let bounds = self.build(items);
        let mut tests = self.pairs(deliver);
        for (number, level) in self.levels[..self.height - 1].iter().enumerate() {
            let larger = Items { slots: &level.oversize, ..items };
            tests += join(&self.levels[number..=number], larger, 0.0, deliver);
        }
        (bounds, tests)
    }

    /// Within each level. Those between levels need the boxes, and are left to `build_and_pair`.
    fn pairs(&self, deliver: Deliver) -> u64 {
        let outbox = &mut Outbox::new(deliver);
        self.levels[..self.height]
            .iter()
            .map(|level| with_simd!(simd => level.sweep(simd, outbox)))
            .sum()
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
        join(&self.levels[..self.height], askers, margin, deliver)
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

fn join<const N: usize>(
    levels: &[Level<N>],
    askers: Items<N>,
    margin: f32,
    deliver: Deliver,
) -> u64 {
    let outbox = &mut Outbox::new(deliver);
    levels.iter().map(|level| with_simd!(simd => level.join(simd, askers, margin, outbox))).sum()
}
