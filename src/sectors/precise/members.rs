//! Where each body is listed, and keeping that true.
//!
//! Sectors hold only ids, and bodies stay in one array, so that most moves are a single write. The
//! public sectors are the cells of the ordinary tier. A giant is listed there too, but queries pass
//! it over, and find it in the coarser cells of its own tier.

mod copying;

#[cfg(feature = "serde")]
pub(super) use copying::Seat;

use super::BodyId;
use super::cells::{MemberCells, Seats};
use crate::geometry::limits;
use crate::sectors::exact::{Catalogue, Queries, Store, TierKey};
use crate::support::bytes::bytes;
use crate::support::handles::slot;
use crate::support::id_list::Spares;
use crate::support::lanes::Words;
use crate::{Body, Coord, Error, Groups, LayerStats, Layout, SectorIndex};

/// How many bodies a departure may look at to learn whether its groups have left a leaf of the
/// pyramid. Past that the leaf goes on claiming them, which costs searches a look and no more.
const MOST_LOOKS: usize = 256;

/// Bodies outside the layout are filed in its rim, for which coarse cells are enough.
const OUTSIDE_SCALE: u32 = 8;

pub(super) struct Members {
    pub layout: Layout,
    pub sectors: Seats,
    /// By slot. A free one is in no groups.
    records: Vec<Record>,
    /// The cells of the other tiers, made when first needed.
    odd_cells: [Option<Seats>; TierKey::COUNT],
    /// By slot, the place of a body in one of those.
    odd_places: Vec<u32>,
    catalogue: Catalogue,
    spares: Spares<BodyId>,
    len: usize,
    ordinary_radius: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub body: Words,
    /// Its sector's number or, in an open world, its [`low_bits`]. This spares a move from
    /// working that out again.
    sector: u32,
    /// Among its sector's members.
    place: u32,
}

const FREE: Record = Record { body: [0; 4], sector: u32::MAX, place: 0 };

/// Enough to tell a sector from those near it, and from none.
#[inline(always)]
fn low_bits(Coord { x, y }: Coord) -> u32 {
    (x & 0x7fff | (y & 0x7fff) << 15) as u32
}

impl Members {
    pub fn new(layout: Layout) -> Self {
        let mut catalogue = Catalogue::new(&layout);
        catalogue.tiers[TierKey::ORDINARY.0].pyramid.reset(&layout, 4);
        Self {
            layout,
            sectors: Seats::new(layout),
            records: Vec::new(),
            odd_cells: Default::default(),
            odd_places: Vec::new(),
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

    #[inline(always)]
    pub fn coord_of(&self, position: [f32; 2]) -> Option<Coord> {
        let lattice = &self.layout.lattice;
        lattice.holds(position).then(|| lattice.clamped(position))
    }

    pub fn stats(&self) -> LayerStats {
        let inside = self.sectors.stats();
        let odd: usize = self.odd_cells.iter().flatten().map(|cells| cells.stats().bytes).sum();
        let arrays = bytes(&self.records) + bytes(&self.odd_places);
        let bytes = inside.bytes + odd + arrays + self.catalogue.bytes() + self.spares.bytes();
        LayerStats { items: self.len, outside: self.len - inside.items, bytes, ..inside }
    }

    pub fn insert(&mut self, id: BodyId, body: Body) {
        let tag = slot(id) as usize;
        if tag >= self.records.len() {
            self.records.resize(tag + 1, FREE);
        }
        self.len += 1;
        self.records[tag].body = body.to_words();
        self.reseat(id, [None, self.coord_of(body.position)]);
        self.enter_tier(id, &body);
        self.catalogue.roster.add(tag as u32, body.groups);
    }

    pub fn remove(&mut self, id: BodyId) {
        let body = self.get(id);
        self.len -= 1;
        self.records[slot(id) as usize].body = FREE.body;
        self.reseat(id, [self.coord_of(body.position), None]);
        self.leave_tier(id, &body);
        self.catalogue.roster.remove(slot(id), body.groups);
        self.relist();
    }

    #[inline(always)]
    pub fn move_to(&mut self, id: BodyId, position: [f32; 2], is_open: bool) -> Result<(), Error> {
        let record = &self.records[slot(id) as usize];
        let old = Body::from_words(record.body);
        let stays = match is_open {
            true => {
                let [width, height] = self.layout.sector_size();
                limits::is_storable(position)
                    && (position[0] - old.position[0]).abs() <= width
                    && (position[1] - old.position[1]).abs() <= height
                    && self.coord_of(position).map(low_bits) == Some(record.sector)
            }
            // A position inside the layout needs no other check.
            false => self.layout.index_of(position) == Some(SectorIndex(record.sector)),
        };
        if stays && old.radius <= self.ordinary_radius {
            let record = &mut self.records[slot(id) as usize];
            record.body[..2].copy_from_slice(&position.map(f32::to_bits));
            return Ok(());
        }
        self.move_far(id, position)
    }

    #[inline(never)]
    fn move_far(&mut self, id: BodyId, position: [f32; 2]) -> Result<(), Error> {
        limits::check_point("body", "position", position)?;
        let old = self.get(id);
        let body = Body { position, ..old };
        match (self.coord_of(old.position), self.coord_of(position)) {
            (Some(from), Some(to)) if old.radius <= self.ordinary_radius => {
                self.cross(id, body, from, to)
            }
            _ => self.replace(id, body),
        }
        Ok(())
    }

    /// [`Self::replace`] for the usual case: an ordinary body that changes sector.
    #[inline(always)]
    fn cross(&mut self, id: BodyId, body: Body, from: Coord, to: Coord) {
        self.records[slot(id) as usize].body = body.to_words();
        self.reseat(id, [Some(from), Some(to)]);
        let pyramid = &mut self.catalogue.tiers[TierKey::ORDINARY.0].pyramid;
        let leaf = pyramid.node_of(0, to);
        if leaf != pyramid.node_of(0, from) {
            pyramid.add(leaf, body.groups);
            self.review_leaf(TierKey::ORDINARY, from, body.groups);
        }
    }

    pub fn replace(&mut self, id: BodyId, body: Body) {
        let (layout, old) = (self.layout, self.get(id));
        self.records[slot(id) as usize].body = body.to_words();
        self.reseat(id, [self.coord_of(old.position), self.coord_of(body.position)]);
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

    /// Moves a body between public sectors.
    #[inline(always)]
    fn reseat(&mut self, id: BodyId, way: [Option<Coord>; 2]) {
        let Self { layout, sectors, records, spares, .. } = self;
        sectors.reseat(id, way, records, |record| &mut record.place, spares);
        let sector =
            way[1].map(|at| if layout.is_open() { low_bits(at) } else { layout.number(at).0 });
        records[slot(id) as usize].sector = sector.unwrap_or(FREE.sector);
        // Room for a whole population to pass from sector to sector, and no more.
        spares.trim(4 * self.len + 256);
    }

    /// Moves a body between the cells of its tier, unless those are the public sectors.
    #[inline]
    fn reseat_odd(&mut self, id: BodyId, key: TierKey, way: [Option<Coord>; 2]) {
        if let Some(cells) = &mut self.odd_cells[key.0] {
            self.odd_places.resize(self.records.len(), 0);
            cells.reseat(id, way, &mut self.odd_places, |place| place, &mut self.spares);
        }
    }

    fn make_odd_cells(&mut self, key: TierKey) {
        let (layout, tier) = (&self.layout, &mut self.catalogue.tiers[key.0]);
        let scale = key.scale().max(if key.is_outside() { OUTSIDE_SCALE } else { 1 });
        let size = layout.sector_size().map(|side| side * scale as f32);
        tier.layout = match layout.is_open() {
            false => {
                let count = [layout.columns(), layout.rows()].map(|count| count.div_ceil(scale));
                Layout::unchecked(layout.origin(), size, count)
            }
            // One cell, or a body's box could span millions.
            true if key.is_largest() => Layout::unchecked([0.0; 2], size, [1; 2]),
            true => Layout::open(size),
        };
        tier.pyramid.reset(&tier.layout, 4);
        self.odd_cells[key.0] = Some(Seats::new(tier.layout));
    }

    fn enter_tier(&mut self, id: BodyId, body: &Body) {
        let key = TierKey::of(body, &self.layout);
        if key != TierKey::ORDINARY && self.odd_cells[key.0].is_none() {
            self.make_odd_cells(key);
        }
        self.catalogue.tiers[key.0].len += 1;
        self.catalogue.recount(key.0);
        self.arrive(id, key, None, body);
    }

    fn leave_tier(&mut self, id: BodyId, body: &Body) {
        let key = TierKey::of(body, &self.layout);
        let (cell, _) = self.leaf_of(key, body);
        self.reseat_odd(id, key, [Some(cell), None]);
        self.review_leaf(key, cell, body.groups);
        let tier = &mut self.catalogue.tiers[key.0];
        tier.len -= 1;
        if tier.len == 0 {
            tier.reset();
        }
        self.catalogue.recount(key.0);
    }

    #[inline]
    fn move_in_tier(&mut self, id: BodyId, key: TierKey, old: &Body, body: &Body) {
        let (old_cell, old_leaf) = self.leaf_of(key, old);
        if self.arrive(id, key, Some(old_cell), body) != old_leaf {
            self.review_leaf(key, old_cell, old.groups);
        }
    }

    /// Makes a tier's bounds, cells and pyramid show a body, and returns its leaf.
    #[inline]
    fn arrive(&mut self, id: BodyId, key: TierKey, from: Option<Coord>, body: &Body) -> Coord {
        let (cell, leaf) = self.leaf_of(key, body);
        self.reseat_odd(id, key, [from, Some(cell)]);
        let tier = &mut self.catalogue.tiers[key.0];
        if tier.len == 1 || key.is_outside() || body.radius > tier.reach {
            tier.admit(body);
            if !key.is_outside() {
                // Those inside then need no admitting as they move.
                tier.centres = self.layout.bounds();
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

    #[inline(always)]
    fn seats(&self, tier: usize) -> &Seats {
        self.odd_cells[tier].as_ref().unwrap_or(&self.sectors)
    }

    /// Takes the groups that have left a cell out of its leaf, if nobody else there has them.
    fn review_leaf(&mut self, key: TierKey, cell: Coord, gone: Groups) {
        let (tier, cells) = (&self.catalogue.tiers[key.0], self.seats(key.0));
        let leaf = tier.pyramid.node_of(0, cell);
        let window = tier.pyramid.cells_of(0, leaf).intersection(&tier.layout.lattice.whole());
        let (mut held, mut looks) = (Groups::NONE, 0);
        // The body's own old sector is in the cache, and usually settles it.
        for cell in [cell].into_iter().chain(window.coords().filter(|&other| other != cell)) {
            for &id in cells.members(cell) {
                let body = self.get(id);
                held |= if body.radius <= tier.reach { body.groups } else { Groups::NONE };
                looks += 1;
                if held & gone == gone || looks > MOST_LOOKS {
                    return;
                }
            }
        }
        self.catalogue.tiers[key.0].pyramid.set(leaf, held);
    }
}

impl Store for Members {
    type Cells<'a> = MemberCells<'a>;

    #[inline(always)]
    fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    #[inline(always)]
    fn cells(&self, tier: usize) -> MemberCells<'_> {
        MemberCells::new(self.seats(tier), &self.records, self.catalogue.tiers[tier].reach)
    }

    #[inline(always)]
    fn body(&self, tag: u32) -> Words {
        self.records[tag as usize].body
    }
}
