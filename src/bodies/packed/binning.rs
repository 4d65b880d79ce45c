//! The first step of a rebuild: checks the bodies, lays out each level's cells, and finds each
//! body's cell.
//!
//! One SIMD pass bins the bodies of the base level. The few others, which are giants, outside the
//! layout or bad, are binned one by one.

use crate::bodies::index::{BoundedOrOpen, IndexSummary, LevelKey, SizeLevel, SortedCells};
use crate::geometry::{Body, BodyBits, Groups};
use crate::grid::{Binned, Layout, UNBINNED};
use crate::support::float::greater;
use crate::support::memory::reserve;
use crate::support::vector::per_axis;

/// With more cells than this for each body, clearing them costs more than they save.
const MAX_CELLS_PER_BODY: usize = 16;

/// A row of cells is one run however narrow they are, so narrow cells trim a query for free.
const MAX_CELLS_PER_SECTOR: u32 = 4;

/// Up to this many bodies share a single cell.
const ONE_CELL_BODIES: usize = 16;

/// Sets up the levels, and writes each body's cell into the keys of `cells.sort`. Returns the
/// number of cells, which is also the key of a bad body, and the first bad body.
pub(super) fn assign_cells(
    bodies: &mut [BodyBits],
    layout: &Layout,
    summary: &mut IndexSummary,
    cells: &mut SortedCells,
) -> (usize, Option<(usize, Body)>) {
    let len = bodies.len();
    cells.sort.set_len(len);
    summary.levels.iter_mut().for_each(SizeLevel::clear);

    let base = &mut summary.levels[LevelKey::BASE.0];
    let is_sparse = layout.sector_count() > max_cells(len);
    let binned = Binned { sectors: layout.axes, max_radius: LevelKey::base_radius(&layout.axes) };
    base.centres = if is_sparse { binned.bounds(bodies) } else { layout.bounds() };
    base.len = len;
    let base_cells = lay_out(base, layout.sector_size());
    let keys = &mut cells.sort.keys;
    let (unbinned, max_radius) = binned.find_cells(bodies, base_cells, keys);
    (base.len, base.max_radius) = (len - unbinned, max_radius);
    summary.note_len(LevelKey::BASE.0);

    let (mut cell_count, mut first_bad) = (base_cells.sector_count(), None);
    if unbinned > 0 {
        first_bad = measure_other_levels(bodies, keys, layout, summary);
        cell_count = bin_other_levels(bodies, layout, summary, cells, cell_count);
    }
    for key in summary.levels_in_use() {
        summary.levels[key].refresh(LevelKey(key), &layout.axes);
    }
    // A sparse level's bounds change from tick to tick, and that should not allocate.
    let capacity = if is_sparse { cell_count.max(max_cells(len)) } else { cell_count };
    reserve(&mut cells.sort.starts, capacity + 3);
    (cell_count, first_bad)
}

/// Counts the unbinned bodies into their levels, and marks the bad ones.
fn measure_other_levels(
    bodies: &mut [BodyBits],
    keys: &[u32],
    layout: &Layout,
    summary: &mut IndexSummary,
) -> Option<(usize, Body)> {
    let mut first_bad = None;
    for (index, bits) in bodies.iter_mut().enumerate().filter(|&(index, _)| keys[index] == UNBINNED)
    {
        let body = Body::from_bits(*bits);
        if body.is_valid() {
            let LevelKey(key) = LevelKey::of(&body, &layout.axes);
            summary.levels[key].include(&body);
            summary.levels[key].len += 1;
            summary.in_use |= 1 << key;
        } else {
            first_bad.get_or_insert((index, body));
            *bits = Body::new([0.0; 2], f32::NAN).in_groups(Groups::NONE).to_bits();
        }
    }
    first_bad
}

/// Numbers the other levels' cells from `cell_count` on, and returns the new count.
fn bin_other_levels(
    bodies: &[BodyBits],
    layout: &Layout,
    summary: &mut IndexSummary,
    cells: &mut SortedCells,
    mut cell_count: usize,
) -> usize {
    let mut layouts = [*layout; LevelKey::COUNT];
    for key in summary.levels_in_use().filter(|&key| key != LevelKey::BASE.0) {
        summary.note_len(key);
        let size = LevelKey(key).cell_size(&layout.axes);
        layouts[key] = lay_out(&mut summary.levels[key], size);
        cells.first_cells[key] = cell_count as u32;
        cell_count += layouts[key].sector_count();
    }
    for (cell, &bits) in
        cells.sort.keys.iter_mut().zip(bodies).filter(|(cell, _)| **cell == UNBINNED)
    {
        let body = Body::from_bits(bits);
        *cell = if body.radius.is_nan() {
            cell_count as u32
        } else {
            let LevelKey(key) = LevelKey::of(&body, &layout.axes);
            cells.first_cells[key]
                + layouts[key].index_unchecked(layouts[key].axes.clamped(body.position)).0
        };
    }
    cell_count
}

fn max_cells(bodies: usize) -> usize {
    bodies.saturating_mul(MAX_CELLS_PER_BODY).clamp(1, Layout::MAX_SECTORS)
}

/// Gives a level cells of about this size over its centres, and an empty occupancy tree.
fn lay_out(level: &mut SizeLevel, mut size: [f32; 2]) -> Layout {
    let span = level.centres.size();
    let count = |size: [f32; 2], axis: usize| greater((span[axis] / size[axis]).ceil(), 1.0);
    let total = |size: [f32; 2]| f64::from(count(size, 0)) * f64::from(count(size, 1));
    let most = if level.len <= ONE_CELL_BODIES { 1 } else { max_cells(level.len) };
    while total(size) > most as f64 {
        size = [size[0] * 2.0, size[1] * 2.0];
    }
    let mut split = 1;
    while split < MAX_CELLS_PER_SECTOR && 2.0 * total(size) <= (most / 4) as f64 {
        (size[0], split) = (size[0] * 0.5, split * 2);
    }
    let origin = if span[0] >= 0.0 { level.centres.min } else { [0.0; 2] };
    let layout = Layout::unchecked(origin, size, per_axis(|axis| count(size, axis) as u32));
    level.cells = BoundedOrOpen::Bounded(layout);
    level.tree.reset(&level.cells, 4 * split);
    layout
}
