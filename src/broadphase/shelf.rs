//! Some proxies under one index, which goes on serving queries while they drift a little.

use super::finder::{Cursor, Finder, Found, Items, Progress};
use super::records::Home;
use crate::Aabb;
use crate::support::bytes::bytes;
use crate::support::order::greater;
use crate::support::reuse::reusing_clone;

/// A search that finds more than this many is wider than it need be.
const FEW: usize = 8;

pub(super) struct Shelf<const N: usize> {
    pub home: Home,
    /// The waiting list has none, and is short enough to scan.
    pub finder: Option<Box<dyn Finder<N>>>,
    /// What was indexed, which includes proxies that have left since.
    pub slots: Vec<u32>,
    /// How many have not left.
    pub len: usize,
    /// Around the boxes as they were indexed.
    pub bounds: Aabb<N>,
    /// The most that a proxy has drifted. Searches are widened by it.
    pub drift: f32,
    /// A distance that a search can be widened by at little cost.
    pub grain: f32,
}

reusing_clone!([const N: usize] Shelf<N> { home, finder, slots, len, bounds, drift, grain });

impl<const N: usize> Shelf<N> {
    pub fn new(home: Home, finder: Option<Box<dyn Finder<N>>>) -> Self {
        let (slots, bounds) = (Vec::new(), Aabb::EMPTY);
        Self { home, finder, slots, len: 0, bounds, drift: 0.0, grain: 0.0 }
    }

    #[inline(always)]
    pub fn finder(&self) -> Option<&dyn Finder<N>> {
        self.finder.as_deref()
    }

    /// Finds at least the slots whose indexed boxes overlap `probe`.
    #[inline(always)]
    pub fn search(&self, probe: &Aabb<N>, cursor: &mut Cursor, found: &mut Found) -> Progress {
        match self.finder() {
            Some(finder) if self.bounds.overlaps(probe) => {
                return finder.search(probe, cursor, found);
            }
            Some(_) => {}
            None => {
                found.slots[..self.slots.len()].copy_from_slice(&self.slots);
                found.len = self.slots.len();
            }
        }
        Progress::Done
    }

    /// Finds the grain by trying the new index, which no shape of crowd can mislead.
    pub fn measure_grain(&mut self, items: Items<N>) {
        let mut found = Found::new();
        let mut is_too_wide = |margin: f32| {
            let finds_many = |aabb: &Aabb<N>| {
                let _ = self.search(&aabb.grown(margin), &mut Cursor::default(), &mut found);
                found.take().len() > FEW
            };
            items.sample(5).filter(finds_many).count() > 2
        };
        let span = self.bounds.longest_side();
        let least = greater(greater(items.usual_size() * 0.5, span * 1e-9), 1e-18);
        let mut grain = greater(self.grain, least).min(greater(span, least));
        while grain < span && !is_too_wide(2.0 * grain) {
            grain *= 2.0;
        }
        while grain >= 2.0 * least && is_too_wide(grain) {
            grain *= 0.5;
        }
        self.grain = grain;
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.slots) + self.finder().map_or(0, |finder| size_of_val(finder) + finder.bytes())
    }
}
