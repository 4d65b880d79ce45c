//! Keeping the sectors' lists, the size levels and the group lists true as bodies come, move and
//! go.

use super::bounds_upkeep::BoundsUpkeep;
use super::rare_groups::RareGroups;
use super::sector_lists::SectorLists;
use crate::bodies::index::{
    BodyId, BoundedOrOpen, CellLayout, FLAGS, GappedCells, IN_OTHER_LEVEL, IS_RARE, IndexSummary,
    IndexView, LevelKey, Place, PlacedBodies, Storage,
};
use crate::error::Error;
use crate::geometry::{Body, Groups, check_point};
use crate::grid::{Coord, LayerStats, Layout, Locator};
use crate::support::arena::slot;
use crate::support::bits::BitSet;
use crate::support::id_list::BufferPool;
use crate::support::simd::prefetch;
use crate::support::vector::per_axis;

/// How many bodies a departure may read to learn whether its groups have left a leaf of the
/// occupancy tree. Past that the leaf keeps those groups, which costs a search a scan and no more.
const MAX_READS: usize = 256;

/// Beyond an open world's sectors, `f32` cannot tell finer cells apart.
const BEYOND_OPEN_SCALE: u32 = 8;

pub(super) struct Membership {
    pub sectors: CellLayout,
    locator: Locator,
    pub lists: SectorLists,
    pub bodies: PlacedBodies,
    pub summary: IndexSummary,
    pub rare: RareGroups,
    bounds: BoundsUpkeep,
    pub pool: BufferPool<BodyId>,
    /// A bit for each level other than the base that has its cells.
    made_levels: u32,
    len: usize,
}

impl Membership {
    pub fn new(sectors: CellLayout) -> Self {
        let (mut summary, mut bodies) = (IndexSummary::new(sectors), PlacedBodies::default());
        summary.levels[LevelKey::BASE.0].tree.reset(&sectors, 4);
        bodies.base.reset(&sectors);
        let (lists, rare, pool) = (SectorLists::new(sectors), RareGroups::new(), BufferPool::new());
        let (locator, bounds) = (Locator::new(sectors.axes()), BoundsUpkeep::new());
        Self {
            sectors,
            locator,
            lists,
            bodies,
            summary,
            rare,
            bounds,
            pool,
            made_levels: 0,
            len: 0,
        }
    }

    #[inline(always)]
    pub fn index(&self) -> IndexView<'_> {
        IndexView { summary: &self.summary, storage: Storage::Gapped(&self.bodies) }
    }

    /// An index that need hold only the bodies of these groups.
    #[inline(always)]
    pub fn index_for(&self, groups: Groups) -> IndexView<'_> {
        self.rare
            .view_for(groups & self.summary.group_lists.present(), &self.bodies)
            .unwrap_or(self.index())
    }

    #[inline(always)]
    pub fn get(&self, id: BodyId) -> Body {
        Body::from_bits(self.bodies.body(slot(id)))
    }

    #[inline]
    pub fn level_of(&self, body: &Body) -> LevelKey {
        LevelKey::of(body, self.sectors.axes())
    }

    #[inline]
    pub fn stats(&self) -> LayerStats {
        let (inside, indexes) = (
            self.lists.stats(&self.sectors, &self.bodies.base),
            self.summary.bytes() + self.rare.bytes(),
        );
        let bytes =
            inside.bytes + self.bodies.bytes() + indexes + self.pool.bytes() + self.bounds.bytes();
        LayerStats { items: self.len, outside: self.len - inside.items, bytes, ..inside }
    }

    pub fn insert(&mut self, id: BodyId, body: Body) {
        let slot = slot(id);
        self.bodies.occupy(slot as usize);
        self.len += 1;
        self.change_sector(id, [None, self.sectors.coord_of(body.position)], &body);
        self.enter_level(id, &body);
        self.summary.group_lists.add(slot, body.groups);
        self.change_rare(slot, [None, Some(body)]);
        self.bounds.note(&body, (&mut self.summary, &self.bodies, self.sectors.axes()));
    }

    pub fn remove(&mut self, id: BodyId) {
        let body = self.get(id);
        self.len -= 1;
        self.change_sector(id, [self.sectors.coord_of(body.position), None], &body);
        self.leave_level(id, &body);
        self.summary.group_lists.remove(slot(id), body.groups);
        self.change_rare(slot(id), [Some(body), None]);
        self.bodies.places[slot(id) as usize] = Place::VACANT;
    }

    /// `OPEN` says which kind of world it is.
    #[inline(always)]
    pub fn move_to<const OPEN: bool>(
        &mut self,
        id: BodyId,
        position: [f32; 2],
    ) -> Result<(), Error> {
        if self.bodies.move_within_sector(slot(id), position) {
            Ok(())
        } else {
            self.move_further(id, position, OPEN)
        }
    }

    #[inline(never)]
    fn move_further(&mut self, id: BodyId, position: [f32; 2], is_open: bool) -> Result<(), Error> {
        let (place, locator) = (self.bodies.places[slot(id) as usize], &self.locator);
        let to =
            if is_open { locator.find::<true>(position) } else { locator.find::<false>(position) };
        match to {
            Some(to) if place.cell & FLAGS == 0 => self.move_in_base_level(id, place, position, to),
            _ => {
                check_point("body", "position", position)?;
                self.replace(id, Body { position, ..self.get(id) });
            }
        }
        Ok(())
    }

    /// A shorter [`Self::replace`], for a body that at most changes sector.
    #[inline(always)]
    fn move_in_base_level(&mut self, id: BodyId, place: Place, position: [f32; 2], to: Coord) {
        let base = &self.bodies.base;
        // The cache misses of a move all start here, so that they overlap.
        base.prefetch_entry(place.entry as usize);
        if let BoundedOrOpen::Bounded(_) = self.sectors
            && let Some(cell) = base.find(to)
        {
            base.prefetch_end(cell);
        }
        base.prefetch_end(place.cell);
        let from = base.coord(place.cell);
        self.lists.prefetch([from, to]);
        let body = Body { position, ..Body::from_bits(base.body(place)) };
        self.change_sector_inline(id, [Some(from), Some(to)], &body);
        let tree = &mut self.summary.levels[LevelKey::BASE.0].tree;
        let leaf = tree.node_of(0, to);
        if leaf != tree.node_of(0, from) {
            tree.add(leaf, body.groups);
            self.drop_groups_from_leaf(LevelKey::BASE, from, body.groups);
        }
        self.bounds.note_move(&body, (&mut self.summary, &self.bodies, self.sectors.axes()));
    }

    pub fn replace(&mut self, id: BodyId, body: Body) {
        let old = self.get(id);
        let (key, sectors) =
            (self.level_of(&body), [old, body].map(|body| self.sectors.coord_of(body.position)));
        self.change_sector(id, sectors, &body);
        if key != self.level_of(&old) || body.groups != old.groups {
            self.leave_level(id, &old);
            self.enter_level(id, &body);
        } else {
            let (old_cell, old_leaf) = self.cell_and_leaf(key, &old);
            if self.file_in_level(id, key, Some(old_cell), &body) != old_leaf {
                self.drop_groups_from_leaf(key, old_cell, old.groups);
            }
        }
        if body.groups != old.groups {
            self.summary.group_lists.remove(slot(id), old.groups);
            self.summary.group_lists.add(slot(id), body.groups);
        }
        self.change_rare(slot(id), [Some(old), Some(body)]);
        self.bounds.note(&body, (&mut self.summary, &self.bodies, self.sectors.axes()));
    }

    fn change_rare(&mut self, slot: u32, old_new: [Option<Body>; 2]) {
        let is_rare = self.rare.change(slot, old_new, self.sectors.axes());
        let cell = &mut self.bodies.places[slot as usize].cell;
        *cell = *cell & !IS_RARE | if is_rare { IS_RARE } else { 0 };
    }

    /// To be called when the number of bodies in a group has changed. `live` has the slots in use,
    /// which after a peak are few of all.
    pub fn review_groups(&mut self, live: &BitSet) {
        let groups = |slot: usize| (slot, Body::from_bits(self.bodies.body(slot as u32)).groups);
        self.summary.group_lists.restore_lists(live.iter().map(groups));
        let newly_rare = self.rare.review(&self.summary.group_lists, self.len);
        if newly_rare != Groups::NONE {
            self.rare.start(newly_rare, live, &mut self.bodies, self.sectors.axes());
        }
    }

    /// [`Self::change_sector_inline`], for a body of any level. Only those of the base
    /// level are read from the sectors, so the others are in no groups there.
    #[inline(never)]
    fn change_sector(&mut self, id: BodyId, from_to: [Option<Coord>; 2], body: &Body) {
        let groups = if self.level_of(body) == LevelKey::BASE { body.groups } else { Groups::NONE };
        self.change_sector_inline(id, from_to, &body.in_groups(groups));
    }

    /// Moves a body from one sector, if it is in any, to another, if there is one. `entry` is what
    /// queries are to read there.
    #[inline(always)]
    fn change_sector_inline(&mut self, id: BodyId, [from, to]: [Option<Coord>; 2], entry: &Body) {
        let (slot, place) = (slot(id), self.bodies.place_in_base(slot(id)));
        let PlacedBodies { base, places, interiors, .. } = &mut self.bodies;
        if let Some(at) = to {
            interiors[slot as usize] = self.locator.interior(at, entry.position);
        }
        if from == to {
            if to.is_some() {
                *base.body_mut(place) = entry.to_bits();
            }
            return;
        }
        let on_move = &mut |slot: u32, entry: u32| {
            prefetch(places, slot as usize);
            places[slot as usize].entry = entry;
        };
        let (mut rank, mut new) = (0, Place::default());
        if from.is_some() {
            rank = base.rank(place);
            base.swap_remove(place, on_move);
        }
        if let Some(at) = to {
            new = base.push(at, entry.to_bits(), slot, on_move);
        }
        places[slot as usize].set_keeping_flags(new);
        // Last, so that the lists have had time to reach the cache.
        if self.lists.exist() {
            self.lists.change(id, (from, rank), to, &mut self.pool);
            // Enough for the whole population to pass from sector to sector.
            self.pool.trim(4 * self.len + 256);
        }
        base.shrink(&self.sectors, |slot, new| places[slot as usize].set_keeping_flags(new));
    }

    /// Moves a body between the cells of its level, unless those are the sectors.
    pub fn change_cell(
        &mut self,
        id: BodyId,
        key: LevelKey,
        [from, to]: [Option<Coord>; 2],
        body: &Body,
    ) {
        if key == LevelKey::BASE {
            return;
        }
        let PlacedBodies { places, levels, other_places, .. } = &mut self.bodies;
        other_places.resize(places.len(), Default::default());
        let (cells, own, place) =
            (&mut levels[key.0], slot(id) as usize, other_places[slot(id) as usize].1);
        if from == to {
            *cells.body_mut(place) = body.to_bits();
            return;
        }
        let on_move = &mut |slot: u32, entry: u32| other_places[slot as usize].1.entry = entry;
        if from.is_some() {
            cells.swap_remove(place, on_move);
            places[own].cell &= !IN_OTHER_LEVEL;
        }
        if let Some(at) = to {
            other_places[own] = (key.0 as u8, cells.push(at, body.to_bits(), slot(id), on_move));
            places[own].cell |= IN_OTHER_LEVEL;
        }
        cells.shrink(&self.summary.levels[key.0].cells, |slot, new| {
            other_places[slot as usize].1 = new
        });
    }

    /// Gives a level other than the base its cells, if it has none yet.
    fn make_cells(&mut self, key: LevelKey) {
        if self.made_levels >> key.0 & 1 == 1 {
            return;
        }
        self.made_levels |= 1 << key.0;
        let is_beyond_open = key.is_outside() && matches!(self.sectors, BoundedOrOpen::Open(_));
        let scale = key.scale().max(if is_beyond_open { BEYOND_OPEN_SCALE } else { 1 });
        let size = per_axis(|i| self.sectors.axes().sector_size()[i] * scale as f32);
        let level = &mut self.summary.levels[key.0];
        level.cells = match self.sectors {
            BoundedOrOpen::Bounded(layout) if !key.is_outside() => {
                let count = [layout.columns().div_ceil(scale), layout.rows().div_ceil(scale)];
                BoundedOrOpen::Bounded(Layout::unchecked(layout.origin(), size, count))
            }
            // One cell, since a body of this level could span millions.
            _ if key.is_largest() => {
                BoundedOrOpen::Bounded(Layout::unchecked([0.0; 2], size, [1; 2]))
            }
            // Around a layout, the world is open.
            _ => CellLayout::open(size),
        };
        level.tree.reset(&level.cells, 4);
        let all = &mut self.bodies.levels;
        all.resize_with(all.len().max(key.0 + 1), GappedCells::default);
        all[key.0].reset(&level.cells);
    }

    fn enter_level(&mut self, id: BodyId, body: &Body) {
        let key = self.level_of(body);
        if key != LevelKey::BASE {
            self.make_cells(key);
        }
        self.summary.levels[key.0].len += 1;
        self.summary.note_len(key.0);
        self.file_in_level(id, key, None, body);
    }

    fn leave_level(&mut self, id: BodyId, body: &Body) {
        let key = self.level_of(body);
        let (cell, _) = self.cell_and_leaf(key, body);
        self.change_cell(id, key, [Some(cell), None], body);
        self.drop_groups_from_leaf(key, cell, body.groups);
        let level = &mut self.summary.levels[key.0];
        level.len -= 1;
        if level.len == 0 {
            level.clear();
        }
        self.summary.note_len(key.0);
    }

    /// Makes a level's bounds, cells and occupancy tree show a body, and returns its leaf.
    fn file_in_level(
        &mut self,
        id: BodyId,
        key: LevelKey,
        from: Option<Coord>,
        body: &Body,
    ) -> Coord {
        let (cell, leaf) = self.cell_and_leaf(key, body);
        self.change_cell(id, key, [from, Some(cell)], body);
        let level = &self.summary.levels[key.0];
        if level.len == 1 || key.is_outside() || body.radius > level.max_radius {
            self.widen_level(key, body);
        }
        self.summary.levels[key.0].tree.add(leaf, body.groups);
        leaf
    }

    /// Widens a level's bounds to take in a body.
    pub fn widen_level(&mut self, key: LevelKey, body: &Body) {
        let level = &mut self.summary.levels[key.0];
        level.include(body);
        if !key.is_outside() {
            // No move inside the layout then has to widen them again.
            level.centres = self.sectors.axes().extent();
        }
        level.refresh(key, self.sectors.axes());
    }

    pub fn cell_and_leaf(&self, key: LevelKey, body: &Body) -> (Coord, Coord) {
        let level = &self.summary.levels[key.0];
        let cell = level.cells.axes().clamped(body.position);
        (cell, level.tree.node_of(0, cell))
    }

    /// After a body in these groups has left a cell, takes them out of the cell's leaf, unless
    /// another body there has them.
    fn drop_groups_from_leaf(&mut self, key: LevelKey, cell: Coord, gone: Groups) {
        let (level, cells) = (&self.summary.levels[key.0], self.bodies.level(key.0));
        let leaf = level.tree.node_of(0, cell);
        let rect = level.tree.cells_of(0, leaf).intersection(&level.cells.axes().all_sectors());
        let (mut held, mut reads) = (Groups::NONE, 0);
        // The row that it left is in the cache, and usually has another body of its groups.
        let rows = rect.top - rect.bottom + 1;
        for y in (cell.y..cell.y + rows).map(|y| if y > rect.top { y - rows } else { y }) {
            let mut x = rect.left;
            while x <= rect.right {
                let (bodies, last) = cells.bodies(Coord::new(x, y), rect.right);
                for &body in bodies {
                    held |= Body::from_bits(body).groups;
                    reads += 1;
                    if held & gone == gone || reads > MAX_READS {
                        return;
                    }
                }
                x = last + 1;
            }
        }
        self.summary.levels[key.0].tree.set(leaf, held);
    }
}

impl Clone for Membership {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            lists: self.lists.clone(),
            bodies: self.bodies.clone(),
            summary: self.summary.clone(),
            rare: self.rare.clone(),
            bounds: self.bounds.clone(),
            pool: BufferPool::new(),
            ..*self
        }
    }

    /// Crowded sectors take their buffers from the pool, so that a rollback allocates nothing.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.lists.copy_from(&source.lists, &mut self.pool);
        self.bodies.clone_from(&source.bodies);
        self.summary.clone_from(&source.summary);
        self.rare.clone_from(&source.rare);
        self.bounds.clone_from(&source.bounds);
        (self.sectors, self.locator) = (source.sectors, source.locator);
        (self.made_levels, self.len) = (source.made_levels, source.len);
    }
}
