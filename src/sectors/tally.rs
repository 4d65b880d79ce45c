//! Counting everyone into their sectors, which both counters do.

use crate::error::FirstError;
use crate::geometry::limits;
use crate::support::lanes::{load, store};
use crate::support::simd::with_simd;
use crate::{Error, Grid, Layout, Sector};
use fearless_simd::prelude::*;

/// Few enough to stay in the fastest cache, and enough to pay for choosing the instruction set.
const CHUNK: usize = 256;

/// Clears the grid, then calls `add` with each item's sector and value. Returns how many items
/// were outside the layout.
#[inline]
pub(super) fn tally<S: Sector, V: Copy + Default>(
    grid: &mut Grid<S>,
    subject: &'static str,
    mut items: impl Iterator<Item = ([f32; 2], V)>,
    check: impl Fn(V) -> Result<(), Error>,
    is_valid: impl Fn(V) -> bool,
    add: impl Fn(&mut S, V),
) -> Result<usize, Error> {
    grid.clear();
    let layout = *grid.layout();
    let sectors = grid.as_mut_slice();
    let (mut positions, mut values) = ([[0.0; 2]; CHUNK], [V::default(); CHUNK]);
    let mut indices = [0; CHUNK];
    let (mut outside, mut error) = (0, FirstError::default());
    for done in (0..).step_by(CHUNK) {
        let mut len = 0;
        for (position, value) in items.by_ref().take(CHUNK) {
            (positions[len % CHUNK], values[len % CHUNK]) = (position, value);
            len += 1;
        }
        locate(&layout, &positions, &mut indices);
        for (place, (&index, &value)) in indices.iter().zip(&values).take(len).enumerate() {
            match sectors.get_mut(index as usize) {
                Some(sector) if is_valid(value) => add(sector, value),
                _ if is_valid(value) && limits::is_storable(positions[place]) => outside += 1,
                _ => error.note(done + place, || {
                    limits::check_point(subject, "position", positions[place]).and(check(value))
                }),
            }
        }
        if len < CHUNK {
            break;
        }
    }
    error.or(outside)
}

/// [`Layout::index_of`] for each position, with `u32::MAX` for `None`.
fn locate(layout: &Layout, positions: &[[f32; 2]; CHUNK], indices: &mut [u32; CHUNK]) {
    with_simd!(simd => locate_lanes(simd, *layout, positions.as_flattened(), indices));
}

#[inline(always)]
fn locate_lanes<S: Simd>(simd: S, layout: Layout, positions: &[f32], indices: &mut [u32; CHUNK]) {
    let lanes = S::f32s::LEN;
    for at in (0..CHUNK).step_by(lanes) {
        let first: S::f32s = load(simd, positions, 2 * at);
        let (x, y) = first.deinterleave(load::<S, S::f32s>(simd, positions, 2 * at + lanes));
        let (index, inside) =
            (layout.clamped_lanes(simd, x, y), layout.lattice.holds_lanes::<S>(x, y));
        store(inside.select(index, S::u32s::splat(simd, u32::MAX)), indices, at);
    }
}
