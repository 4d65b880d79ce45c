//! Every touching pair: each body of one side asks, in the order of storage, which keeps the cells
//! that it looks at in the cache.

use super::sweep::Sweep;
use super::{Cells, Store, Tier};
use crate::grid::Window;
use crate::support::bits::ones;
use crate::support::lanes;
use crate::support::simd::MAX_LANES;
use crate::{Body, Groups};
use fearless_simd::prelude::*;

/// Takes the first and the second tags of some pairs.
pub(super) type Deliver<'a> = &'a mut dyn FnMut(&[u32], &[u32]);

const BUFFER: usize = 512;

/// Pairs are written here without branches, and the caller's closure then runs over them.
struct Buffer<'a> {
    firsts: [u32; BUFFER + MAX_LANES],
    seconds: [u32; BUFFER + MAX_LANES],
    len: usize,
    deliver: Deliver<'a>,
}

impl Buffer<'_> {
    #[inline(always)]
    fn push<S: Simd>(&mut self, firsts: S::u32s, seconds: S::u32s, count: usize) {
        lanes::store(firsts, &mut self.firsts, self.len % BUFFER);
        lanes::store(seconds, &mut self.seconds, self.len % BUFFER);
        self.len += count;
        if self.len >= BUFFER {
            self.flush();
        }
    }

    #[inline(always)]
    fn flush(&mut self) {
        (self.deliver)(&self.firsts[..self.len], &self.seconds[..self.len]);
        self.len = 0;
    }
}

/// Who asks, who is looked for, and how a pair is kept from being found twice.
#[derive(Clone, Copy)]
struct Sides {
    askers: Groups,
    targets: Groups,
    askers_are_first: bool,
}

#[inline(always)]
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
    let sides = Sides { askers, targets, askers_are_first };
    let (firsts, seconds) = ([0; BUFFER + MAX_LANES], [0; BUFFER + MAX_LANES]);
    let mut buffer = Buffer { firsts, seconds, len: 0, deliver };
    for asking in catalogue.tiers_in_use() {
        let Some(asking_tier) = catalogue.tier_with(asking, askers) else { continue };
        // Where both sides are the same, only the later tier of two needs to ask.
        for asked in catalogue.tiers_in_use().filter(|&asked| first != second || asked <= asking) {
            let Some(tier) = catalogue.tier_with(asked, targets) else { continue };
            let (asking_cells, cells) = (store.cells(asking), store.cells(asked));
            let mut sweep = Sweep::new(asking_tier.layout.window());
            while let Some(mut run) = sweep.next_run(&asking_cells, &asking_tier.pyramid, askers) {
                while let Some(lanes) = asking_cells.take(simd, &mut run) {
                    for lane in ones(lanes.among(askers.bits()).to_bitmask()) {
                        let tag = lanes.tags.as_slice()[lane];
                        let body = Body::from_words(lanes.words(lane));
                        if first == second && asked == asking {
                            ask_onwards(simd, tier, &cells, targets, tag, body, &mut buffer);
                        } else {
                            ask_around(simd, tier, &cells, sides, tag, body, &mut buffer);
                        }
                    }
                }
            }
        }
    }
    buffer.flush();
}

/// Among its equals, a body looks only at later rows, and to the right in its own.
#[inline(always)]
fn ask_onwards<S: Simd>(
    simd: S,
    tier: &Tier,
    cells: &impl Cells,
    groups: Groups,
    tag: u32,
    body: Body,
    buffer: &mut Buffer,
) {
    let Body { position, radius, .. } = body;
    let window = tier.window(simd, &body.disc().aabb());
    let own = tier.layout.lattice.clamped(position);
    for row in own.y..window.top + 1 {
        let mut run = cells.run(row, if row == own.y { own.x } else { window.left }, window.right);
        let from = if row == own.y { position[0] } else { f32::NEG_INFINITY };
        while let Some(lanes) = cells.take(simd, &mut run) {
            let onwards = lanes.x.simd_gt(from) | lanes.x.simd_eq(from) & lanes.tags.simd_gt(tag);
            let found =
                onwards & lanes.among(groups.bits()) & lanes.touching(position, position, radius);
            let others = lanes.tags.compress(found);
            buffer.push::<S>(others.min(tag), others.max(tag), lanes::count::<S>(found));
        }
    }
}

#[inline(always)]
fn ask_around<S: Simd>(
    simd: S,
    tier: &Tier,
    cells: &impl Cells,
    sides: Sides,
    tag: u32,
    body: Body,
    buffer: &mut Buffer,
) {
    let Body { position, radius, groups } = body;
    let window: Window = tier.window(simd, &body.disc().aabb());
    let mut sweep = Sweep::new(window);
    let own = S::u32s::splat(simd, tag);
    while let Some(mut run) = sweep.next_run(cells, &tier.pyramid, sides.targets) {
        while let Some(lanes) = cells.take(simd, &mut run) {
            let mut found =
                lanes.among(sides.targets.bits()) & lanes.touching(position, position, radius);
            if sides.askers == sides.targets {
                let others = lanes.tags.compress(found);
                buffer.push::<S>(others.min(own), others.max(own), lanes::count::<S>(found));
                continue;
            }
            // A pair that fits both ways is met from both ends: keep the one with the lower first.
            if groups.intersects(sides.targets) {
                let in_order = if sides.askers_are_first {
                    own.simd_lt(lanes.tags)
                } else {
                    lanes.tags.simd_lt(own)
                };
                found &= in_order | !lanes.among(sides.askers.bits());
            }
            let others = lanes.tags.compress(found);
            let (firsts, seconds) =
                if sides.askers_are_first { (own, others) } else { (others, own) };
            buffer.push::<S>(firsts, seconds, lanes::count::<S>(found));
        }
    }
}
