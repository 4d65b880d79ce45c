//! Where each body is listed, and keeping that true.
//!
//! Sectors hold only ids, and bodies stay in one array, so that most moves are a single write. The
//! public sectors are the cells of the ordinary tier. A giant is listed there too, but queries pass
//! it over, and find it in the coarser cells of its own tier.

use super::{BodyId, PreciseSector};
use crate::geometry::limits;
use crate::grid::Window;
use crate::sectors::exact::{Catalogue, Cells, Queries, Run, Store, TierKey};
use crate::support::handles::slot;
use crate::support::id_list::{IdList, Spares};
use crate::support::lanes::{Lanes, Words};
use crate::support::simd::MAX_LANES;
use crate::{Body, Coord, Error, Grid, Groups, Layout, SectorIndex};
use fearless_simd::prelude::*;

/// How many bodies a departure may look at to learn whether its groups have left a leaf of the
/// pyramid. Past that the leaf goes on claiming them, which costs searches a look and no more.
const MOST_LOOKS: usize = 256;

/// Bodies outside the layout are filed in its rim, for which coarse cells are enough.
const OUTSIDE_SCALE: u32 = 8;

#[derive(Clone)]
pub(super) struct Members {
    pub sectors: Grid<PreciseSector>,
    /// By slot. A free one is in no groups.
    records: Vec<Record>,
    /// The cells of the other tiers, made when first needed.
    odd_cells: [Option<Grid<PreciseSector>>; TierKey::COUNT],
    /// By slot, the seat of a body in one of those.
    odd_seats: Vec<Seat>,
    catalogue: Catalogue,
    spares: Spares<BodyId>,
    len: usize,
    ordinary_radius: f32,
}

#[derive(Clone, Copy)]
struct Record {
    body: Words,
    seat: Seat,
}

/// A cell, and a place among its members.
#[derive(Clone, Copy)]
struct Seat {
    cell: u32,
    place: u32,
}

const NO_SEAT: Seat = Seat { cell: u32::MAX, place: 0 };
const FREE: Record = Record { body: [0; 4], seat: NO_SEAT };

impl Members {
    pub fn new(layout: Layout) -> Self {
        let mut catalogue = Catalogue::new(&layout);
        catalogue.tiers[TierKey::ORDINARY.0].pyramid.reset(&layout, 4);
        Self {
            sectors: Grid::new(layout),
            records: Vec::new(),
            odd_cells: Default::default(),
            odd_seats: Vec::new(),
            catalogue,
            spares: Spares::new(),
            len: 0,
            ordinary_radius: TierKey::ordinary_radius(&layout),
        }
    }

    #[inline(never)] // The kernels are compiled wherever this is.
    pub fn queries(&self) -> &dyn Queries {
        self
    }

    #[inline]
    pub fn get(&self, id: BodyId) -> Body {
        Body::from_words(self.body(slot(id)))
    }

    #[inline]
    pub fn sector_of(&self, id: BodyId) -> Option<SectorIndex> {
        self.sectors.layout().index(SectorIndex(self.records[slot(id) as usize].seat.cell))
    }

    pub fn insert(&mut self, id: BodyId, body: Body) {
        let tag = slot(id) as usize;
        if tag >= self.records.len() {
            self.records.resize(tag + 1, FREE);
        }
        self.len += 1;
        self.records[tag].body = body.to_words();
        self.reseat(id, self.sectors.layout().index_of(body.position));
        self.enter_tier(id, &body);
        self.catalogue.roster.add(tag as u32, body.groups);
    }

    pub fn remove(&mut self, id: BodyId) {
        let body = self.get(id);
        self.len -= 1;
        self.records[slot(id) as usize].body = FREE.body;
        self.reseat(id, None);
        self.leave_tier(id, &body);
        self.catalogue.roster.remove(slot(id), body.groups);
        self.relist();
    }

    #[inline(always)]
    pub fn move_to(&mut self, id: BodyId, position: [f32; 2]) -> Result<(), Error> {
        let layout = self.sectors.layout();
        let record = &mut self.records[slot(id) as usize];
        // A position inside the layout needs no other check.
        if layout.index_of(position) == Some(SectorIndex(record.seat.cell))
            && Body::from_words(record.body).radius <= self.ordinary_radius
        {
            record.body[..2].copy_from_slice(&position.map(f32::to_bits));
            return Ok(());
        }
        self.move_far(id, position)
    }

    #[inline(never)]
    fn move_far(&mut self, id: BodyId, position: [f32; 2]) -> Result<(), Error> {
        limits::check_point("body", "position", position)?;
        self.replace(id, Body { position, ..self.get(id) });
        Ok(())
    }

    #[inline(always)]
    pub fn replace(&mut self, id: BodyId, body: Body) {
        let (layout, old) = (*self.sectors.layout(), self.get(id));
        self.records[slot(id) as usize].body = body.to_words();
        self.reseat(id, layout.index_of(body.position));
        let key = TierKey::of(&body, &layout);
        if key != TierKey::of(&old, &layout) || body.groups != old.groups {
            self.leave_tier(id, &old);
            self.enter_tier(id, &body);
        } else {
            self.move_in_tier(id, key, &old, &body);
        }
        if body.groups != old.groups {
            self.catalogue.roster.remove(slot(id), old.groups);
            self.catalogue.roster.add(slot(id), body.groups);
            self.relist();
        }
    }

    fn relist(&mut self) {
        let groups = self.records.iter().map(|record| Body::from_words(record.body).groups);
        self.catalogue.roster.relist(groups);
    }

    /// Lists a body in this public sector, or in none.
    #[inline]
    fn reseat(&mut self, id: BodyId, sector: Option<SectorIndex>) {
        let cell = sector.map_or(NO_SEAT.cell, |sector| sector.0);
        let Self { sectors, records, spares, .. } = self;
        reseat(sectors, records, |record| &mut record.seat, id, cell, spares);
        // Room for a whole population to pass from sector to sector, and no more.
        spares.trim(4 * self.len + 256);
    }

    fn reseat_odd(&mut self, id: BodyId, key: TierKey, cell: Option<Coord>) {
        let tier = &mut self.catalogue.tiers[key.0];
        let cells = self.odd_cells[key.0].get_or_insert_with(|| {
            let layout = self.sectors.layout();
            let scale = key.scale().max(if key.is_outside() { OUTSIDE_SCALE } else { 1 });
            let size = layout.sector_size().map(|side| side * scale as f32);
            let count = [layout.columns(), layout.rows()].map(|count| count.div_ceil(scale));
            tier.layout = Layout::unchecked(layout.origin(), size, count);
            tier.pyramid.reset(&tier.layout, 4);
            Grid::new(tier.layout)
        });
        self.odd_seats.resize(self.records.len(), NO_SEAT);
        let cell = cell.map_or(NO_SEAT.cell, |cell| tier.layout.number(cell).0);
        reseat(cells, &mut self.odd_seats, |seat| seat, id, cell, &mut self.spares);
    }

    fn enter_tier(&mut self, id: BodyId, body: &Body) {
        let key = TierKey::of(body, self.sectors.layout());
        if key != TierKey::ORDINARY {
            self.reseat_odd(id, key, None); // Makes the cells.
        }
        self.catalogue.tiers[key.0].len += 1;
        self.catalogue.recount(key.0);
        self.arrive(id, key, body);
    }

    fn leave_tier(&mut self, id: BodyId, body: &Body) {
        let key = TierKey::of(body, self.sectors.layout());
        if key != TierKey::ORDINARY {
            self.reseat_odd(id, key, None);
        }
        self.review_leaf(key, body);
        let tier = &mut self.catalogue.tiers[key.0];
        tier.len -= 1;
        if tier.len == 0 {
            tier.reset();
        }
        self.catalogue.recount(key.0);
    }

    #[inline]
    fn move_in_tier(&mut self, id: BodyId, key: TierKey, old: &Body, body: &Body) {
        let leaf = self.arrive(id, key, body);
        if leaf != self.leaf_of(key, old).1 {
            self.review_leaf(key, old);
        }
    }

    /// Makes a tier's bounds, cells and pyramid show a body, and returns its leaf.
    #[inline]
    fn arrive(&mut self, id: BodyId, key: TierKey, body: &Body) -> Coord {
        let (cell, leaf) = self.leaf_of(key, body);
        if key != TierKey::ORDINARY {
            self.reseat_odd(id, key, Some(cell));
        }
        let tier = &mut self.catalogue.tiers[key.0];
        if tier.len == 1 || key.is_outside() || body.radius > tier.reach {
            tier.admit(body);
            if !key.is_outside() {
                // Those inside then need no admitting as they move.
                tier.centres = self.sectors.layout().bounds();
            }
            tier.refresh();
        }
        tier.pyramid.add(leaf, body.groups);
        leaf
    }

    #[inline]
    fn leaf_of(&self, key: TierKey, body: &Body) -> (Coord, Coord) {
        let tier = &self.catalogue.tiers[key.0];
        let cell = tier.layout.lattice.clamped(body.position);
        (cell, tier.pyramid.node_of(0, cell))
    }

    /// Takes groups out of the leaf that a body has left, if nobody else there has them.
    fn review_leaf(&mut self, key: TierKey, gone: &Body) {
        let (cell, leaf) = self.leaf_of(key, gone);
        let (tier, cells) = (&self.catalogue.tiers[key.0], self.cells(key.0));
        let window = tier.pyramid.cells_of(0, leaf).intersection(&tier.layout.window());
        let (mut held, mut looks) = (Groups::NONE, 0);
        // The body's own old sector is in the cache, and usually settles it.
        for cell in [cell].into_iter().chain(window.coords().filter(|&other| other != cell)) {
            for id in cells.sectors[tier.layout.number(cell).get()].ids() {
                let body = self.get(id);
                held |= if body.radius <= tier.reach { body.groups } else { Groups::NONE };
                looks += 1;
                if held & gone.groups == gone.groups || looks > MOST_LOOKS {
                    return;
                }
            }
        }
        self.catalogue.tiers[key.0].pyramid.set(leaf, held);
    }
}

/// Moves a body from its seat, if it has one, to the end of `cell`, if that is one.
#[inline(always)]
fn reseat<R>(
    cells: &mut Grid<PreciseSector>,
    records: &mut [R],
    seat_in: impl Fn(&mut R) -> &mut Seat,
    id: BodyId,
    cell: u32,
    spares: &mut Spares<BodyId>,
) {
    let (cells, old) = (cells.as_mut_slice(), *seat_in(&mut records[slot(id) as usize]));
    if old.cell == cell {
        return;
    }
    // Read first, so that the two sectors are fetched from memory side by side.
    let place = cells.get(cell as usize).map_or(0, |sector| sector.len() as u32);
    if let Some(sector) = cells.get_mut(old.cell as usize) {
        let moved = sector.leave(old.place, spares);
        seat_in(&mut records[slot(moved) as usize]).place = old.place;
    }
    if let Some(sector) = cells.get_mut(cell as usize) {
        sector.0.push(id, spares);
    }
    *seat_in(&mut records[slot(id) as usize]) = Seat { cell, place };
}

impl Store for Members {
    type Cells<'a> = MemberCells<'a>;

    #[inline(always)]
    fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    #[inline(always)]
    fn cells(&self, tier: usize) -> MemberCells<'_> {
        let grid = self.odd_cells[tier].as_ref().unwrap_or(&self.sectors);
        MemberCells {
            sectors: grid.as_slice(),
            columns: grid.layout().columns(),
            records: &self.records,
            reach: self.catalogue.tiers[tier].reach,
        }
    }

    #[inline(always)]
    fn body(&self, tag: u32) -> Words {
        self.records[tag as usize].body
    }
}

#[derive(Clone, Copy)]
pub(super) struct MemberCells<'a> {
    sectors: &'a [PreciseSector],
    columns: u32,
    records: &'a [Record],
    reach: f32,
}

impl MemberCells<'_> {
    /// Takes up to `room` tags off a run, and returns how many.
    #[inline(always)]
    fn list(&self, run: &mut Run, room: usize, tags: &mut [u32; 2 * MAX_LANES]) -> usize {
        let mut len = 0;
        while run.at < run.end && len < room {
            let list = &self.sectors[run.at as usize].0;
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
                (run.at, run.within, len) = (run.at + 1, 0, len + rest);
            }
        }
        len
    }
}

impl Cells for MemberCells<'_> {
    #[inline(always)]
    fn run(&self, row: i32, left: i32, right: i32) -> Run {
        let start = row as u32 * self.columns;
        Run { at: start + left as u32, end: start + (right + 1) as u32, within: 0 }
    }

    /// Safe Rust has no prefetch, but plain reads that nothing waits for do as well.
    #[inline(always)]
    fn warm(&self, window: Window) {
        let (right, top) = (window.right.min(window.left + 3), window.top.min(window.bottom + 3));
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
