//! The first step of a rebuild: checks the bodies, lays out each tier's cells, and finds each
//! body's cell.

use super::sorted::{Extent, Sorted};
use crate::error::FirstError;
use crate::sectors::exact::{Tier, TierKey};
use crate::support::bits::ones;
use crate::support::lanes::{self, Lanes, Words};
use crate::support::order::greater;
use crate::support::simd::MAX_LANES;
use crate::{Aabb2, Body, Error, Layout};
use fearless_simd::prelude::*;

/// Marks the key of a body that is refused, a giant, or outside the layout.
const ODD: u32 = u32::MAX;

/// With more cells than this for each body, clearing them costs more than they save.
const MOST_CELLS_PER_BODY: usize = 16;

/// A row of cells is one run however narrow they are, so narrow cells trim a query for free.
const MOST_CELLS_PER_SECTOR: u32 = 4;

/// So few bodies share a single cell.
const HANDFUL: usize = 16;

impl Sorted {
    /// Fills `keys` and the tiers.
    #[inline(always)]
    pub(super) fn file<S: Simd>(&mut self, simd: S) -> (Extent, Result<(), Error>) {
        let (layout, len) = (self.layout, self.input.len());
        self.sort.set_len(len);
        self.catalogue.tiers.iter_mut().for_each(Tier::reset);

        let ordinary = &mut self.catalogue.tiers[TierKey::ORDINARY.0];
        let is_sparse = layout.sector_count() > most_cells(len);
        ordinary.centres =
            if is_sparse { bounds(simd, &self.input, &layout) } else { layout.bounds() };
        ordinary.len = len;
        let mut extent = Extent::default();
        lay_out(ordinary, layout.sector_size(), &mut extent);
        if is_sparse {
            // The bounds change from tick to tick, and that should not allocate.
            extent.room = most_cells(len);
        }
        let odd = file_ordinary(simd, &self.input, &layout, ordinary, &mut self.sort.keys);
        ordinary.len = len - odd;
        self.catalogue.recount(TierKey::ORDINARY.0);
        let outcome = if odd > 0 { self.file_odd(&mut extent) } else { Ok(()) };
        self.catalogue.tiers_in_use().for_each(|key| self.catalogue.tiers[key].refresh());
        (extent, outcome)
    }

    fn file_odd(&mut self, extent: &mut Extent) -> Result<(), Error> {
        let Self { layout, input, sort, catalogue, first_cells, .. } = self;
        let keys = &mut sort.keys;
        let mut error = FirstError::default();
        for (id, words) in input.iter_mut().enumerate().filter(|&(id, _)| keys[id] == ODD) {
            let body = Body::from_words(*words);
            if body.is_storable() {
                let TierKey(key) = TierKey::of(&body, layout);
                catalogue.tiers[key].admit(&body);
                catalogue.tiers[key].len += 1;
                catalogue.in_use |= 1 << key;
            } else {
                error.note(id, || body.check());
                *words = [0, 0, f32::NAN.to_bits(), 0];
            }
        }
        for key in catalogue.tiers_in_use().filter(|&key| key != TierKey::ORDINARY.0) {
            catalogue.recount(key);
            first_cells[key] = extent.used as u32;
            let size = layout.sector_size().map(|side| side * TierKey(key).scale() as f32);
            lay_out(&mut catalogue.tiers[key], size, extent);
        }
        for (cell, &words) in keys.iter_mut().zip(&*input).filter(|(cell, _)| **cell == ODD) {
            let body = Body::from_words(words);
            *cell = if body.radius.is_nan() {
                extent.used as u32
            } else {
                let TierKey(key) = TierKey::of(&body, layout);
                let cells = &catalogue.tiers[key].layout;
                first_cells[key] + cells.number(cells.lattice.clamped(body.position)).0
            };
        }
        error.or(())
    }
}

fn most_cells(bodies: usize) -> usize {
    bodies.saturating_mul(MOST_CELLS_PER_BODY).clamp(1, Layout::MAX_SECTORS)
}

/// Gives a tier cells of about this size over its centres, and an empty pyramid.
fn lay_out(tier: &mut Tier, mut size: [f32; 2], extent: &mut Extent) {
    let span = tier.centres.size();
    let count = |size: [f32; 2]| [0, 1].map(|i| greater((span[i] / size[i]).ceil(), 1.0));
    let total = |size: [f32; 2]| count(size).map(f64::from).iter().product::<f64>();
    let most = if tier.len <= HANDFUL { 1 } else { most_cells(tier.len) };
    while total(size) > most as f64 {
        size = size.map(|side| side * 2.0);
    }
    let mut split = 1;
    while split < MOST_CELLS_PER_SECTOR && 2.0 * total(size) <= (most / 4) as f64 {
        (size[0], split) = (size[0] * 0.5, split * 2);
    }
    let origin = if span[0] >= 0.0 { tier.centres.min } else { [0.0; 2] };
    tier.layout = Layout::unchecked(origin, size, count(size).map(|count| count as u32));
    tier.pyramid.reset(&tier.layout, 4 * split);
    extent.used += tier.layout.sector_count();
    extent.room = extent.room.max(extent.used);
}

/// The bodies from `at` on. Lanes past the end repeat the last body.
#[inline(always)]
fn lanes_at<S: Simd>(simd: S, input: &[Words], at: usize) -> Lanes<S> {
    let tags = S::u32s::splat(simd, 0);
    if let Some(bodies) = input.get(at..at + Lanes::<S>::LEN) {
        return Lanes::transposed(simd, bodies, tags);
    }
    let padded: [Words; MAX_LANES] = std::array::from_fn(|i| input[(at + i).min(input.len() - 1)]);
    Lanes::transposed(simd, &padded, tags)
}

/// The lanes whose [`TierKey`] is the ordinary one, none of which can be bad.
#[inline(always)]
fn ordinary_lanes<S: Simd>(lanes: &Lanes<S>, layout: &Layout) -> S::mask32s {
    layout.lattice.holds_lanes::<S>(lanes.x, lanes.y)
        & lanes.radius.simd_ge(0.0)
        & lanes.radius.simd_le(TierKey::ordinary_radius(layout))
}

/// The box around the ordinary bodies' centres.
#[inline(always)]
fn bounds<S: Simd>(simd: S, input: &[Words], layout: &Layout) -> Aabb2 {
    let mut min = [S::f32s::splat(simd, f32::INFINITY); 2];
    let mut max = [S::f32s::splat(simd, f32::NEG_INFINITY); 2];
    for at in (0..input.len()).step_by(Lanes::<S>::LEN) {
        let lanes = lanes_at(simd, input, at);
        let ordinary = ordinary_lanes(&lanes, layout);
        for (i, values) in [lanes.x, lanes.y].into_iter().enumerate() {
            min[i] = ordinary.select(values, min[i]).min(min[i]);
            max[i] = ordinary.select(values, max[i]).max(max[i]);
        }
    }
    Aabb2 {
        min: [min[0].reduce_min(), min[1].reduce_min()],
        max: [max[0].reduce_max(), max[1].reduce_max()],
    }
}

/// Writes each ordinary body's cell and marks the others, whose number it returns.
#[inline(always)]
fn file_ordinary<S: Simd>(
    simd: S,
    input: &[Words],
    layout: &Layout,
    tier: &mut Tier,
    keys: &mut [u32],
) -> usize {
    let (layout, cells) = (*layout, tier.layout);
    let (mut reach, mut odd) = (S::f32s::splat(simd, 0.0), 0);
    for at in (0..input.len()).step_by(Lanes::<S>::LEN) {
        let lanes = lanes_at(simd, input, at);
        let ordinary = ordinary_lanes(&lanes, &layout);
        let cell = cells.clamped_lanes(simd, lanes.x, lanes.y);
        lanes::store(ordinary.select(cell, S::u32s::splat(simd, ODD)), keys, at);
        reach = ordinary.select(lanes.radius, reach).max(reach);
        odd += ones((!ordinary).to_bitmask()).filter(|lane| at + lane < input.len()).count();
    }
    tier.reach = reach.reduce_max();
    odd
}
