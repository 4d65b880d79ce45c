//! The bodies of an update, sorted by cell, and a zone's scan of them.

use super::marks::Marks;
use super::stored_zone::StoredZone;
use crate::geometry::{Aabb2, Area, BodyBits, BodyLanes, RoundedBox, rounding_margin};
use crate::grid::{Binned, BodyColumns, ColumnView, Layout, Rect, UNBINNED};
use crate::sectors::stamped::stamp::Stamp;
use crate::support::counting_sort::CountingSort;
use crate::support::memory::{bytes, set_len};
use crate::support::simd::{first_lanes, with_simd};
use crate::support::vector::per_axis;
use crate::support::work;
use fearless_simd::prelude::*;
use std::ops::Range;

/// Smaller cells trim a zone's scan more closely, and give it more rows.
const BODIES_PER_CELL: f32 = 4.0;

/// A cell's side, over that of the stamps' cells. Any wider, and a zone could scan a crowd that its
/// stamp keeps clear of.
const LEAST_SCALE: f32 = 1.0 / 1024.0;
const MOST_SCALE: f32 = 4.0;

/// With more cells than this for each body, clearing them costs more than they save.
const MAX_CELLS_PER_BODY: usize = 16;

/// Up to this many cells, scanning the box around an area is quicker than finding its rows.
const SMALL_AREA: u64 = 64;

#[derive(Default)]
pub(super) struct Bins {
    /// `None` if no body is binned.
    cells: Option<Layout>,
    /// No binned body is larger.
    max_radius: f32,
    /// The ranks by place. Those of the *loose* bodies, which are in no cell, come last.
    sort: CountingSort,
    columns: BodyColumns,
    /// The places by rank, and then a spare one, for the bodies that have gone.
    places: Vec<u32>,
}

impl Bins {
    /// Finds each body's cell. They are all loose without `binned`, which comes with the size of the
    /// smallest cells that list a zone, or if they are too far apart for cells like those.
    #[inline]
    pub fn assign(&mut self, bodies: &[BodyBits], binned: Option<(Binned, [f32; 2])>) {
        self.sort.set_len(bodies.len());
        self.cells = binned.and_then(|(binned, size)| {
            let cells = lay_out(binned.bounds(bodies), size, bodies.len())?;
            (_, self.max_radius) = binned.find_cells(bodies, cells, &mut self.sort.keys);
            Some(cells)
        });
        if self.cells.is_none() {
            self.sort.keys.fill(UNBINNED);
        }
    }

    /// To be called between [`Self::assign`] and [`Self::sort`].
    #[inline]
    pub fn make_loose(&mut self, rank: usize) {
        self.sort.keys[rank] = UNBINNED;
    }

    #[inline]
    pub fn sort(&mut self, bodies: &[BodyBits]) {
        let (len, loose) = (bodies.len(), self.loose_key());
        self.sort.keys.iter_mut().for_each(|key| *key = (loose as u32).min(*key));
        self.sort.sort(loose);
        if self.has_cells() {
            self.columns.gather(bodies, &self.sort.order);
        }
        set_len(&mut self.places, len + 1);
        let places = &mut self.places[..];
        for (&rank, place) in self.sort.order[..len].iter().zip(0..) {
            places[rank as usize] = place;
        }
        places[len] = len as u32;
    }

    #[inline]
    fn loose_key(&self) -> usize {
        self.cells.map_or(0, |cells| cells.sector_count())
    }

    #[inline]
    pub fn has_cells(&self) -> bool {
        self.cells.is_some()
    }

    /// The ranks of the bodies that no scan finds.
    #[inline]
    pub fn loose(&self) -> &[u32] {
        &self.sort.order[self.sort.run(self.loose_key(), self.loose_key())]
    }

    /// By rank.
    #[inline]
    pub fn places(&self) -> &[u32] {
        &self.places
    }

    #[inline]
    pub fn rank_at(&self, place: u32) -> u32 {
        self.sort.order[place as usize]
    }

    /// Notes each binned body that is near a zone.
    #[inline]
    pub fn scan(&self, zone: &StoredZone, marks: &mut Marks) {
        let near = zone.bounds().grown_for_culling(self.max_radius);
        let Some(cells) = self.cells.as_ref().filter(|cells| cells.bounds().overlaps(&near)) else {
            return;
        };
        let rect = cells.axes.clamped_rect(&near);
        if let Some(shape) = zone.outline.as_shape() {
            let error = rounding_margin(near.magnitude());
            self.scan_shape(&Scan { shape: shape.into(), zone, error, cells, rect }, marks);
        } else if rect.area() <= SMALL_AREA {
            self.scan_area(zone, &near, (cells, rect), marks);
        } else {
            let rows = zone.rows(*cells, self.max_radius);
            rows.for_each(|row| self.scan_area(zone, &near, (cells, row), marks));
        }
    }

    #[inline(always)]
    fn view(&self) -> ColumnView<'_> {
        self.columns.view(&self.sort.order, None)
    }

    /// The places of the bodies in one row of a rectangle.
    #[inline(always)]
    fn run(&self, cells: &Layout, rect: Rect, row: i32) -> Range<usize> {
        let first = row as usize * cells.columns() as usize;
        let run = self.sort.run(first + rect.left as usize, first + rect.right as usize);
        work::add(1 + run.len() / 8);
        run
    }

    #[inline(never)]
    fn scan_shape(&self, scan: &Scan, marks: &mut Marks) {
        with_simd!(|simd| self.scan_lanes(simd, scan, marks));
    }

    #[inline(always)]
    fn scan_lanes<S: Simd>(&self, simd: S, scan: &Scan, marks: &mut Marks) {
        let Scan { shape: RoundedBox { core, radius }, zone, error, cells, rect } = *scan;
        let (columns, groups, margin) = (self.view(), zone.groups.bits(), zone.margin);
        for row in rect.bottom..rect.top + 1 {
            let Range { start: mut at, end } = self.run(cells, rect, row);
            while at < end {
                let bodies = columns.load(simd, at);
                let wanted = first_lanes(simd, end - at) & bodies.in_groups(groups);
                let touching = bodies.touching(wanted, [core.min, core.max], radius, error);
                let mut near = touching;
                if margin > 0.0 {
                    let grown = BodyLanes { radius: bodies.radius + margin, ..bodies };
                    near = grown.touching(wanted, [core.min, core.max], radius, error);
                }
                marks.note_lanes(simd, at, [touching, near]);
                at += BodyLanes::<S>::LEN;
            }
        }
    }

    /// `near` holds the centre of every body that may be near the zone.
    #[inline]
    fn scan_area(
        &self,
        zone: &StoredZone,
        near: &Aabb2,
        (cells, rect): (&Layout, Rect),
        marks: &mut Marks,
    ) {
        let columns = self.view();
        for place in (rect.bottom..rect.top + 1).flat_map(|row| self.run(cells, rect, row)) {
            let body = columns.body(place);
            if near.contains(body.position)
                && let Some(nearness) = zone.nearness(body)
            {
                marks.note(place as u32, nearness);
            }
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.sort.bytes() + self.columns.bytes() + bytes(&self.places)
    }
}

/// A zone that is a disc or a box, and the cells under it.
#[derive(Clone, Copy)]
struct Scan<'a> {
    shape: RoundedBox<2>,
    zone: &'a StoredZone,
    /// More than the rounding error of its numbers, or of a body near it.
    error: f32,
    cells: &'a Layout,
    rect: Rect,
}

/// Cells for `len` bodies whose centres are in a box. `size` is that of the stamps' cells.
#[inline]
fn lay_out(centres: Aabb2, size: [f32; 2], len: usize) -> Option<Layout> {
    if !centres.overlaps(&centres) {
        return None;
    }
    // However the far edges round, a cell then owns every centre.
    let area = centres.grown(2.0 * rounding_margin(centres.magnitude()));
    let count = |size: [f32; 2]| per_axis(|i| (area.size()[i] / size[i]) as u32 as f32 + 1.0);
    let total = |[columns, rows]: [f32; 2]| columns * rows;
    let scale = (BODIES_PER_CELL * total(count(size)) / len as f32).sqrt();
    let size = size.map(|side| side * scale.clamp(LEAST_SCALE, MOST_SCALE));
    let most = len.saturating_mul(MAX_CELLS_PER_BODY).min(Layout::MAX_SECTORS / 4);
    (total(count(size)) <= most as f32)
        .then(|| Layout::unchecked(area.min, size, count(size).map(|count| count as u32)))
}
