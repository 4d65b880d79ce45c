//! Queries that every body makes. They are made in the order of storage, which keeps the cells
//! that they look at in the cache.

use super::sweep::Sweep;
use super::{Cells, Run, Store, Tier};
use crate::grid::Window;
use crate::support::bits::ones;
use crate::support::lanes::Lanes;
use crate::{Body, Groups};
use fearless_simd::prelude::*;

/// One of several bands of rows, for one thread to work on.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub number: usize,
    pub of: usize,
}

impl Part {
    pub const WHOLE: Self = Self { number: 0, of: 1 };

    fn of_tier(self, tier: &Tier) -> Sweep {
        let whole = tier.layout.lattice.whole();
        let row = |part: usize| (i64::from(whole.top + 1) * part as i64 / self.of as i64) as i32;
        let band = Window { bottom: row(self.number), top: row(self.number + 1) - 1, ..whole };
        Sweep::new(if tier.layout.is_open() { whole } else { band })
    }

    /// An open world's bodies would all fall in one band, so its rows are dealt out instead.
    #[inline(always)]
    fn next_run(
        self,
        sweep: &mut Sweep,
        cells: &impl Cells,
        tier: &Tier,
        groups: Groups,
    ) -> Option<Run> {
        loop {
            let Window { left, right, bottom, .. } = sweep.next(&tier.pyramid, groups)?;
            if !tier.layout.is_open()
                || (bottom >> 4).rem_euclid(self.of as i32) as usize == self.number
            {
                return Some(cells.run(bottom, left, right));
            }
        }
    }
}

/// Calls `visit` with each body of these groups.
#[inline(always)]
pub(super) fn each_body<S: Simd>(
    simd: S,
    store: &impl Store,
    groups: Groups,
    part: Part,
    visit: &mut dyn FnMut(u32, Body),
) {
    for key in store.catalogue().tiers_in_use() {
        let (tier, cells) = (&store.catalogue().tiers[key], store.cells(key));
        let mut sweep = part.of_tier(tier);
        while let Some(mut run) = part.next_run(&mut sweep, &cells, tier, groups) {
            while let Some(lanes) = cells.take(simd, &mut run) {
                for lane in ones(lanes.among(groups.bits()).to_bitmask()) {
                    visit(lanes.tags.as_slice()[lane], Body::from_words(lanes.words(lane)));
                }
            }
        }
    }
}

/// The bodies of one tier look for those of another, or of the same.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    pub asking_tier: usize,
    pub asked_tier: usize,
    pub askers: Groups,
    pub targets: Groups,
    /// Stands in for each asker's own radius.
    pub range: Option<f32>,
    pub part: Part,
}

pub(super) trait Tally<S: Simd> {
    /// Whether an asker looks only at later rows, and to the right in its own. Among equals, that
    /// meets each pair once.
    const ONWARDS: bool = false;

    fn meet(&mut self, tag: u32, groups: Groups, others: &Lanes<S>, touching: S::mask32s);

    fn finish(&mut self, _tag: u32, _groups: Groups) {}
}

impl Survey {
    #[inline(always)]
    pub fn run<S: Simd, T: Tally<S>>(self, simd: S, store: &impl Store, tally: &mut T) {
        let catalogue = store.catalogue();
        let Some(asking) = catalogue.tier_with(self.asking_tier, self.askers) else { return };
        let Some(asked) = catalogue.tier_with(self.asked_tier, self.targets) else { return };
        let (asking_cells, cells) = (store.cells(self.asking_tier), store.cells(self.asked_tier));
        let mut rows = self.part.of_tier(asking);
        while let Some(mut run) = self.part.next_run(&mut rows, &asking_cells, asking, self.askers)
        {
            while let Some(mut askers) = asking_cells.take(simd, &mut run) {
                if let Some(range) = self.range {
                    askers.radius = S::f32s::splat(simd, range);
                }
                let windows = asked.windows(&askers);
                let mut asking = askers.among(self.askers.bits()) & windows.are_sound;
                // A crowd whose targets are all elsewhere need not be searched by its members.
                if !self.targets.intersects(self.askers) && asking.any_true() {
                    asking &= S::mask32s::splat(
                        simd,
                        Sweep::finds(windows.union(asking), &asked.pyramid, self.targets),
                    );
                }
                let lattice = &asked.layout.lattice;
                let own = [
                    lattice.x.clamped_lanes(simd, askers.x),
                    lattice.y.clamped_lanes(simd, askers.y),
                ];
                let are_small = windows.are_small(asking);
                for lane in ones(asking.to_bitmask()).map(|lane| lane % Lanes::<S>::LEN) {
                    let (tag, mut window) = (askers.tags.as_slice()[lane], windows.get(lane));
                    let Body { position, radius, groups } = Body::from_words(askers.words(lane));
                    let (own_column, own_row) = (own[0].as_slice()[lane], own[1].as_slice()[lane]);
                    if T::ONWARDS {
                        let mut run = cells.run(own_row, own_column, window.right);
                        while let Some(others) = cells.take(simd, &mut run) {
                            let is_level = others.x.simd_eq(position[0]) & others.tags.simd_gt(tag);
                            let wanted = others.among(self.targets.bits())
                                & (others.x.simd_gt(position[0]) | is_level);
                            tally.meet(
                                tag,
                                groups,
                                &others,
                                wanted & others.touching_disc(position, radius),
                            );
                        }
                        window.bottom = own_row + 1;
                    }
                    let mut sweep = Sweep::sized(window, are_small);
                    while let Some(mut run) = sweep.next_run(&cells, &asked.pyramid, self.targets) {
                        while let Some(others) = cells.take(simd, &mut run) {
                            let wanted = others.among(self.targets.bits());
                            tally.meet(
                                tag,
                                groups,
                                &others,
                                wanted & others.touching_disc(position, radius),
                            );
                        }
                    }
                    tally.finish(tag, groups);
                }
            }
        }
    }
}
