//! Every touching pair.

use super::Store;
use super::askers::{Part, Survey, Tally};
use crate::Groups;
use crate::support::lanes::{self, Lanes};
use crate::support::outbox::{Deliver, Outbox, Writer};
use crate::support::simd::using;
use fearless_simd::prelude::*;

/// Delivers the first and the second tag of each pair.
pub(super) fn pairs<S: Simd>(
    simd: S,
    store: &impl Store,
    first: Groups,
    second: Groups,
    deliver: Deliver,
) {
    let catalogue = store.catalogue();
    let roster = &catalogue.roster;
    let (first, second) = (first & roster.present(), second & roster.present());
    let askers_are_first = roster.count(first) <= roster.count(second);
    let (askers, targets) = if askers_are_first { (first, second) } else { (second, first) };
    let outbox = &mut Outbox::new(deliver);
    for asking_tier in catalogue.tiers_in_use() {
        for asked_tier in catalogue.tiers_in_use() {
            let survey =
                Survey { asking_tier, asked_tier, askers, targets, range: None, part: Part::WHOLE };
            if first == second && asking_tier == asked_tier {
                using!(simd => {
                    let mut tally = AmongEquals(outbox.writer());
                    survey.run(simd, store, &mut tally);
                    tally.0.flush();
                });
            // Where both sides are the same, only the later tier of two needs to ask.
            } else if first != second || asked_tier < asking_tier {
                using!(simd => {
                    let mut tally = Across { out: outbox.writer(), askers, targets, askers_are_first };
                    survey.run(simd, store, &mut tally);
                    tally.out.flush();
                });
            }
        }
    }
}

struct AmongEquals<'a, 'b>(Writer<'a, 'b>);

impl<S: Simd> Tally<S> for AmongEquals<'_, '_> {
    const ONWARDS: bool = true;

    #[inline(always)]
    fn meet(&mut self, tag: u32, _: Groups, others: &Lanes<S>, touching: S::mask32s) {
        let others = others.tags.compress(touching);
        self.0.push_lanes::<S>(others.min(tag), others.max(tag), lanes::count::<S>(touching));
    }
}

struct Across<'a, 'b> {
    out: Writer<'a, 'b>,
    askers: Groups,
    targets: Groups,
    askers_are_first: bool,
}

impl<S: Simd> Tally<S> for Across<'_, '_> {
    #[inline(always)]
    fn meet(&mut self, tag: u32, groups: Groups, others: &Lanes<S>, mut touching: S::mask32s) {
        let own = S::u32s::splat(others.tags.token(), tag);
        let (mut first, mut second) =
            if self.askers_are_first { (own, others.tags) } else { (others.tags, own) };
        if self.askers == self.targets {
            (first, second) = (first.min(second), first.max(second));
        } else if groups.intersects(self.targets) {
            // A pair that fits both ways is met from both ends: keep the one with the lower first.
            touching &= first.simd_lt(second) | !others.among(self.askers.bits());
        }
        self.out.push_lanes::<S>(
            first.compress(touching),
            second.compress(touching),
            lanes::count::<S>(touching),
        );
    }
}
