//! Counting everyone's neighbours.

use super::Store;
use super::askers::{Part, Survey, Tally};
use crate::Groups;
use crate::support::lanes::{self, Lanes};
use crate::support::outbox::{Deliver, Outbox, Writer};
use fearless_simd::prelude::*;

/// Who asks, who counts as a neighbour, and how far off.
#[derive(Clone, Copy)]
pub(crate) struct Neighbourhood {
    pub askers: Groups,
    pub neighbours: Groups,
    pub range: f32,
}

/// Delivers tags with counts. A tag's counts from several tiers are to be added up.
#[inline(always)]
pub(super) fn count<S: Simd>(
    simd: S,
    store: &impl Store,
    question: Neighbourhood,
    part: Part,
    deliver: Deliver,
) {
    let Neighbourhood { askers, neighbours: targets, range } = question;
    let mut outbox = Outbox::new(deliver);
    let mut counter = Counter { out: outbox.writer(), count: 0, own_groups: Groups::NONE };
    for asking_tier in store.catalogue().tiers_in_use().filter(|_| range >= 0.0) {
        for asked_tier in store.catalogue().tiers_in_use() {
            counter.own_groups = if asking_tier == asked_tier { targets } else { Groups::NONE };
            let survey =
                Survey { asking_tier, asked_tier, askers, targets, range: Some(range), part };
            survey.run(simd, store, &mut counter);
        }
    }
    counter.out.flush();
}

struct Counter<'a, 'b> {
    out: Writer<'a, 'b>,
    count: u32,
    /// An asker in these groups meets itself.
    own_groups: Groups,
}

impl<S: Simd> Tally<S> for Counter<'_, '_> {
    #[inline(always)]
    fn meet(&mut self, _: u32, _: Groups, _: &Lanes<S>, touching: S::mask32s) {
        self.count += lanes::count::<S>(touching) as u32;
    }

    #[inline(always)]
    fn finish(&mut self, tag: u32, groups: Groups) {
        self.out.push(
            tag,
            std::mem::take(&mut self.count) - u32::from(groups.intersects(self.own_groups)),
        );
    }
}
