//! A tier's cells: seating members in them, and gathering their bodies into lanes.

use super::members::Record;
use super::{BodyId, PreciseSector};
use crate::grid::Window;
use crate::sectors::exact::{Cells, Run};
use crate::support::handles::slot;
use crate::support::id_list::{IdList, Spares};
use crate::support::lanes::Lanes;
use crate::support::simd::MAX_LANES;
use crate::{Coord, Grid, LayerStats, Layout, SparseGrid};
use fearless_simd::prelude::*;

#[derive(Clone)]
pub(super) enum Seats {
    Dense(Grid<PreciseSector>),
    /// Holds only the cells that have a member.
    Sparse(SparseGrid<PreciseSector>),
}

impl Seats {
    pub fn new(layout: Layout) -> Self {
        match layout.is_open() {
            true => Self::Sparse(SparseGrid::unchecked(layout.sector_size())),
            false => Self::Dense(Grid::new(layout)),
        }
    }

    pub fn copy_from(&mut self, source: &Self, spares: &mut Spares<BodyId>) {
        let copy =
            |own: &mut PreciseSector, other: &PreciseSector| own.0.copy_from(&other.0, spares);
        match (self, source) {
            (Self::Dense(own), Self::Dense(other)) => own.copy_with(other, copy),
            (Self::Sparse(own), Self::Sparse(other)) => own.copy_with(other, copy),
            (own, other) => *own = other.clone(),
        }
    }

    pub fn stats(&self) -> LayerStats {
        let mut lists = 0;
        let count = |sector: &PreciseSector| {
            lists += sector.0.bytes();
            sector.len()
        };
        let stats = match self {
            Self::Dense(grid) => grid.stats(count),
            Self::Sparse(grid) => grid.stats(count),
        };
        LayerStats { bytes: stats.bytes + lists, ..stats }
    }

    #[inline(always)]
    pub fn members(&self, cell: Coord) -> &[BodyId] {
        match self {
            Self::Dense(grid) => &grid.as_slice()[grid.layout.number(cell).get()].0,
            Self::Sparse(grid) => grid.get(cell).map_or(&[], |sector| &sector.0),
        }
    }

    #[inline(always)]
    fn claim(&mut self, cell: Coord) -> &mut PreciseSector {
        match self {
            Self::Dense(grid) => {
                let number = grid.layout.number(cell).get();
                &mut grid.as_mut_slice()[number]
            }
            Self::Sparse(grid) => grid.get_or_default(cell),
        }
    }

    /// Moves a body from one cell, if it is in any, to the end of another, if that is one.
    /// `place_of` finds a slot's place among its cell's members.
    #[inline(always)]
    pub fn reseat<R>(
        &mut self,
        id: BodyId,
        [from, to]: [Option<Coord>; 2],
        records: &mut [R],
        place_of: impl Fn(&mut R) -> &mut u32,
        spares: &mut Spares<BodyId>,
    ) {
        if from == to {
            return;
        }
        // Read first, so that the two cells are fetched from memory side by side.
        let new_place = to.map_or(0, |cell| self.members(cell).len() as u32);
        if let Some(cell) = from {
            let (place, sector) = (*place_of(&mut records[slot(id) as usize]), self.claim(cell));
            let moved = sector.leave(place, spares);
            *place_of(&mut records[slot(moved) as usize]) = place;
            if let (true, Self::Sparse(grid)) = (sector.is_empty(), &mut *self) {
                grid.remove(cell);
            }
        }
        if let Some(cell) = to {
            self.claim(cell).0.push(id, spares);
        }
        *place_of(&mut records[slot(id) as usize]) = new_place;
    }
}

#[derive(Clone, Copy)]
pub(super) struct MemberCells<'a> {
    /// Empty in an open world.
    sectors: &'a [PreciseSector],
    columns: u32,
    open: Option<&'a SparseGrid<PreciseSector>>,
    records: &'a [Record],
    reach: f32,
}

impl<'a> MemberCells<'a> {
    #[inline(always)]
    pub fn new(seats: &'a Seats, records: &'a [Record], reach: f32) -> Self {
        let (sectors, columns, open) = match seats {
            Seats::Dense(grid) => (grid.as_slice(), grid.layout.columns(), None),
            Seats::Sparse(grid) => (&[][..], 0, Some(grid)),
        };
        Self { sectors, columns, open, records, reach }
    }

    /// The first cell of a run. `at` is its number, or in an open world its column.
    #[inline(always)]
    fn first(&self, run: &Run) -> Option<&'a PreciseSector> {
        match self.open {
            None => self.sectors.get(run.at as usize),
            Some(grid) => look_up(grid, Coord::new(run.at as i32, run.row)),
        }
    }

    /// Takes up to `room` tags off a run, and returns how many.
    #[inline(always)]
    fn list(&self, run: &mut Run, room: usize, tags: &mut [u32; 2 * MAX_LANES]) -> usize {
        let mut len = 0;
        while run.at != run.end && len < room {
            let Some(PreciseSector(list)) = self.first(run) else {
                run.at = run.at.wrapping_add(1);
                continue;
            };
            let rest = list.len() - run.within as usize;
            match list {
                IdList::Inline { ids, .. } if run.within == 0 => {
                    tags[len % MAX_LANES..][..ids.len()].copy_from_slice(&ids.map(slot));
                }
                _ => {
                    let ids = list[run.within as usize..].iter();
                    tags[len..room].iter_mut().zip(ids).for_each(|(tag, &id)| *tag = slot(id));
                }
            }
            if len + rest > room {
                (run.within, len) = (run.within + (room - len) as u32, room);
            } else {
                (run.at, run.within, len) = (run.at.wrapping_add(1), 0, len + rest);
            }
        }
        len
    }
}

impl Cells for MemberCells<'_> {
    #[inline(always)]
    fn run(&self, row: i32, left: i32, right: i32) -> Run {
        let start = row as u32 * self.columns;
        Run { at: start + left as u32, end: start + (right + 1) as u32, within: 0, row }
    }

    /// Safe Rust has no prefetch, but plain reads that nothing waits for do as well.
    #[inline(always)]
    fn warm(&self, window: Window) {
        let (right, top) = (window.right.min(window.left + 3), window.top.min(window.bottom + 3));
        if let Some(grid) = self.open {
            return warm_open(grid, Window { right, top, ..window });
        }
        for row in window.bottom..top + 1 {
            let Run { at, end, .. } = self.run(row, window.left, right);
            for sector in &self.sectors[at as usize..end as usize] {
                std::hint::black_box(matches!(sector.0, IdList::Spilled(_)));
            }
        }
    }

    #[inline(always)]
    fn take<S: Simd>(&self, simd: S, run: &mut Run) -> Option<Lanes<S>> {
        let mut tags = [0; 2 * MAX_LANES];
        let len = self.list(run, Lanes::<S>::LEN, &mut tags);
        if len == 0 {
            return None;
        }
        let mut lanes = Lanes::gathered(simd, &tags[..len], |tag| self.records[tag as usize].body);
        let is_giant = lanes.radius.simd_gt(self.reach);
        lanes.groups = is_giant.select(S::u32s::splat(simd, 0), lanes.groups);
        Some(lanes)
    }
}

#[inline(never)]
fn look_up(grid: &SparseGrid<PreciseSector>, cell: Coord) -> Option<&PreciseSector> {
    grid.get(cell)
}

#[inline(never)]
fn warm_open(grid: &SparseGrid<PreciseSector>, window: Window) {
    for row in window.bottom..window.top + 1 {
        for column in window.left..window.right + 1 {
            if let Some(sector) = grid.get([column, row]) {
                std::hint::black_box(matches!(sector.0, IdList::Spilled(_)));
            }
        }
    }
}
