//! What a layer provides, so that the shared queries can run on it.

use super::{Roster, Tier, TierKey};
use crate::grid::Window;
use crate::support::bits::{Ones, ones};
use crate::support::lanes::{Lanes, Words};
use crate::support::reuse::reusing_clone;
use crate::{Groups, Layout};
use fearless_simd::prelude::*;

pub(crate) trait Store: Sync {
    type Cells<'a>: Cells
    where
        Self: 'a;

    fn catalogue(&self) -> &Catalogue;

    fn cells(&self, tier: usize) -> Self::Cells<'_>;

    fn body(&self, tag: u32) -> Words;
}

/// The bodies of one tier, cell by cell.
pub(crate) trait Cells: Copy {
    /// The bodies in columns `left..=right` of a row. It is empty if `left` is `right + 1`.
    fn run(&self, row: i32, left: i32, right: i32) -> Run;

    /// Starts fetching a window's cells from memory, if that pays.
    #[inline(always)]
    fn warm(&self, _window: Window) {}

    /// Takes a vector's worth of bodies off the front of a run.
    fn take<S: Simd>(&self, simd: S, run: &mut Run) -> Option<Lanes<S>>;
}

/// A place among some bodies. Only the store that made it knows what the numbers mean.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    pub at: u32,
    pub end: u32,
    pub within: u32,
    pub row: i32,
}

/// What is known of a layer's bodies without looking at them.
pub(crate) struct Catalogue {
    /// One for each [`TierKey`].
    pub tiers: Box<[Tier; TierKey::COUNT]>,
    /// A bit for each tier that holds a body.
    pub in_use: u32,
    /// The tier with the most bodies, where searches start.
    pub fullest: usize,
    pub roster: Roster,
}

reusing_clone!([] Catalogue { tiers, in_use, fullest, roster });

impl Catalogue {
    pub fn new(layout: &Layout) -> Self {
        let tiers = Box::new(std::array::from_fn(|key| Tier::new(TierKey(key), layout)));
        Self { tiers, in_use: 0, fullest: 0, roster: Roster::new() }
    }

    #[inline(always)]
    pub fn tiers_in_use(&self) -> Ones {
        ones(self.in_use.into())
    }

    /// To be called when a tier's `len` has changed.
    pub fn recount(&mut self, key: usize) {
        self.in_use = self.in_use & !(1 << key) | u32::from(self.tiers[key].len > 0) << key;
        self.fullest = self.tiers_in_use().max_by_key(|&key| self.tiers[key].len).unwrap_or(0);
    }

    #[inline(always)]
    pub fn fullest_tier(&self) -> &Tier {
        &self.tiers[self.fullest % TierKey::COUNT]
    }

    pub fn bytes(&self) -> usize {
        let pyramids: usize = self.tiers.iter().map(|tier| tier.pyramid.bytes()).sum();
        size_of_val(&*self.tiers) + pyramids + self.roster.bytes()
    }

    /// The tier, if it holds a body of these groups.
    #[inline(always)]
    pub fn tier_with(&self, key: usize, groups: Groups) -> Option<&Tier> {
        Some(&self.tiers[key % TierKey::COUNT])
            .filter(|tier| tier.pyramid.groups().intersects(groups))
    }
}
