//! Keeping the sectors' lists, the size levels and the group lists true as bodies come, move and
//! go.

use crate::error::Error;
use crate::geometry::{Body, Groups, check_point, is_valid_point};
use crate::grid::{Coord, LayerStats, Layout, SectorIndex};
use crate::sectors::bodies::index::{
    BodyId, BoundedOrOpen, CellLayout, CellLists, IndexSummary, IndexView, LevelKey, ListedCells,
    Record, Storage,
};
use crate::support::arena::slot;
use crate::support::bits::BitSet;
use crate::support::id_list::BufferPool;
use crate::support::memory::{bytes, reserve};
use crate::support::vector::per_axis;

/// How many bodies a departure may read to learn whether its groups have left a leaf of the
/// occupancy tree. Past that the leaf keeps those groups, which costs a search a scan and no more.
const MAX_READS: usize = 256;

/// Beyond an open world's sectors, `f32` cannot tell finer cells apart.
const BEYOND_OPEN_SCALE: u32 = 8;

/// The [`Record::sector`] of a body that is in none.
const NO_SECTOR: u32 = u32::MAX;

/// A free slot's body is in no groups.
const FREE: Record = Record { body: [0; 4], sector: NO_SECTOR, index_in_sector: 0 };

pub(super) struct Membership {
    pub sectors: CellLayout,
    pub cells: ListedCells,
    /// By slot, where a body that is not in the base level is listed in its level's cell.
    pub indices_in_level: Vec<u32>,
    pub summary: IndexSummary,
    pub pool: BufferPool<BodyId>,
    len: usize,
    base_radius: f32,
}

/// The [`Record::sector`] in an open world: enough bits to tell a sector from those near it.
#[inline(always)]
fn low_bits(Coord { x, y }: Coord) -> u32 {
    (x & 0x7fff | (y & 0x7fff) << 15) as u32
}

impl Membership {
    pub fn new(sectors: CellLayout) -> Self {
        let mut summary = IndexSummary::new(sectors);
        summary.levels[LevelKey::BASE.0].tree.reset(&sectors, 4);
        Self {
            sectors,
            cells: ListedCells {
                sectors: CellLists::new(sectors),
                other_levels: Vec::new(),
                records: Vec::new(),
            },
            indices_in_level: Vec::new(),
            summary,
            pool: BufferPool::new(),
            len: 0,
            base_radius: LevelKey::base_radius(sectors.axes()),
        }
    }

    #[inline(always)]
    pub fn index(&self) -> IndexView<'_> {
        IndexView { summary: &self.summary, storage: Storage::Listed(&self.cells) }
    }

    #[inline]
    pub fn get(&self, id: BodyId) -> Body {
        Body::from_bits(self.cells.records[slot(id) as usize].body)
    }

    #[inline]
    pub fn level_of(&self, body: &Body) -> LevelKey {
        LevelKey::of(body, self.sectors.axes())
    }

    #[inline]
    pub fn stats(&self) -> LayerStats {
        let ListedCells { sectors, other_levels, records } = &self.cells;
        let inside = sectors.stats();
        let levels: usize = other_levels.iter().flatten().map(|cells| cells.stats().bytes).sum();
        let arrays = bytes(other_levels) + bytes(records) + bytes(&self.indices_in_level);
        let bytes = inside.bytes + levels + arrays + self.summary.bytes() + self.pool.bytes();
        LayerStats { items: self.len, outside: self.len - inside.items, bytes, ..inside }
    }

    pub fn insert(&mut self, id: BodyId, body: Body) {
        let (slot, records) = (slot(id), &mut self.cells.records);
        if slot as usize >= records.len() {
            reserve(records, slot as usize + 1);
            records.resize(slot as usize + 1, FREE);
        }
        records[slot as usize].body = body.to_bits();
        self.len += 1;
        self.change_sector(id, [None, self.sectors.coord_of(body.position)]);
        self.enter_level(id, &body);
        self.summary.group_lists.add(slot, body.groups);
    }

    pub fn remove(&mut self, id: BodyId) {
        let body = self.get(id);
        self.len -= 1;
        self.cells.records[slot(id) as usize].body = FREE.body;
        self.change_sector(id, [self.sectors.coord_of(body.position), None]);
        self.leave_level(id, &body);
        self.summary.group_lists.remove(slot(id), body.groups);
    }

    #[inline(always)]
    pub fn move_to(&mut self, id: BodyId, position: [f32; 2]) -> Result<(), Error> {
        if self.move_within_sector(slot(id), position) {
            Ok(())
        } else {
            self.move_slowly(id, position)
        }
    }

    /// The usual case: a body of the base level that stays in its sector. Returns false, and does
    /// nothing, for any other.
    #[inline(always)]
    pub fn move_within_sector(&mut self, slot: u32, position: [f32; 2]) -> bool {
        let record = &mut self.cells.records[slot as usize];
        let old = Body::from_bits(record.body);
        let stays = match &self.sectors {
            // A position inside the layout needs no other check.
            BoundedOrOpen::Bounded(layout) => {
                layout.index_of(position) == Some(SectorIndex(record.sector))
            }
            BoundedOrOpen::Open(axes) => {
                is_valid_point(position)
                    && (position[0] - old.position[0]).abs() <= axes.x.size
                    && (position[1] - old.position[1]).abs() <= axes.y.size
                    && axes.contains(position)
                    && low_bits(axes.clamped(position)) == record.sector
            }
        };
        if stays && old.radius <= self.base_radius {
            record.body = Body { position, ..old }.to_bits();
            return true;
        }
        false
    }

    #[inline(never)]
    pub fn move_slowly(&mut self, id: BodyId, position: [f32; 2]) -> Result<(), Error> {
        check_point("body", "position", position)?;
        let old = self.get(id);
        let body = Body { position, ..old };
        match (self.sectors.coord_of(old.position), self.sectors.coord_of(position)) {
            (Some(from), Some(to)) if old.radius <= self.base_radius => {
                self.move_in_base_level(id, body, from, to)
            }
            _ => self.replace(id, body),
        }
        Ok(())
    }

    /// A shorter [`Self::replace`], for a body that only changes sector.
    #[inline(always)]
    fn move_in_base_level(&mut self, id: BodyId, body: Body, from: Coord, to: Coord) {
        self.cells.records[slot(id) as usize].body = body.to_bits();
        self.change_sector_inline(id, [Some(from), Some(to)]);
        let tree = &mut self.summary.levels[LevelKey::BASE.0].tree;
        let leaf = tree.node_of(0, to);
        if leaf != tree.node_of(0, from) {
            tree.add(leaf, body.groups);
            self.drop_groups_from_leaf(LevelKey::BASE, from, body.groups);
        }
    }

    pub fn replace(&mut self, id: BodyId, body: Body) {
        let old = self.get(id);
        self.cells.records[slot(id) as usize].body = body.to_bits();
        self.change_sector(
            id,
            [self.sectors.coord_of(old.position), self.sectors.coord_of(body.position)],
        );
        let key = self.level_of(&body);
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
    }

    /// To be called when a body has left a group. `live` has the slots in use, which after a peak
    /// are few of the records.
    pub fn restore_group_lists(&mut self, live: &BitSet) {
        let groups = |slot: usize| (slot, Body::from_bits(self.cells.records[slot].body).groups);
        self.summary.group_lists.restore_lists(live.iter().map(groups));
    }

    /// Moves a body from one public sector, if it is in any, to another, if there is one.
    #[inline(never)]
    fn change_sector(&mut self, id: BodyId, from_to: [Option<Coord>; 2]) {
        self.change_sector_inline(id, from_to);
    }

    #[inline(always)]
    fn change_sector_inline(&mut self, id: BodyId, from_to: [Option<Coord>; 2]) {
        let ListedCells { sectors, records, .. } = &mut self.cells;
        sectors.move_between_cells(
            id,
            from_to,
            records,
            |record| &mut record.index_in_sector,
            &mut self.pool,
        );
        records[slot(id) as usize].sector = match (from_to[1], &self.sectors) {
            (None, _) => NO_SECTOR,
            (Some(coord), BoundedOrOpen::Bounded(layout)) => layout.index_unchecked(coord).0,
            (Some(coord), BoundedOrOpen::Open(_)) => low_bits(coord),
        };
        // Enough for the whole population to pass from sector to sector.
        self.pool.trim(4 * self.len + 256);
    }

    /// Moves a body between the cells of its level, unless those are the public sectors.
    pub fn change_cell(&mut self, id: BodyId, key: LevelKey, from_to: [Option<Coord>; 2]) {
        if let Some(Some(cells)) = self.cells.other_levels.get_mut(key.0) {
            self.indices_in_level.resize(self.cells.records.len(), 0);
            cells.move_between_cells(
                id,
                from_to,
                &mut self.indices_in_level,
                |index| index,
                &mut self.pool,
            );
        }
    }

    /// Gives a level other than the base its cells, if it has none yet.
    fn make_cells(&mut self, key: LevelKey) {
        let all = &mut self.cells.other_levels;
        all.resize_with(all.len().max(key.0 + 1), || None);
        if all[key.0].is_some() {
            return;
        }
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
        all[key.0] = Some(CellLists::new(level.cells));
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
        self.change_cell(id, key, [Some(cell), None]);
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
        self.change_cell(id, key, [from, Some(cell)]);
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
        let (level, cells) = (&self.summary.levels[key.0], self.cells.level(key.0));
        let leaf = level.tree.node_of(0, cell);
        let rect = level.tree.cells_of(0, leaf).intersection(&level.cells.axes().all_sectors());
        let (mut held, mut reads) = (Groups::NONE, 0);
        // The cell that it left is in the cache, and usually has another body of its groups.
        for cell in [cell].into_iter().chain(rect.coords().filter(|&other| other != cell)) {
            for &id in cells.members(cell) {
                let body = self.get(id);
                if body.radius <= level.max_radius {
                    held |= body.groups;
                }
                reads += 1;
                if held & gone == gone || reads > MAX_READS {
                    return;
                }
            }
        }
        self.summary.levels[key.0].tree.set(leaf, held);
    }
}

impl Clone for Membership {
    #[inline]
    fn clone(&self) -> Self {
        let ListedCells { sectors, other_levels, records } = &self.cells;
        Self {
            cells: ListedCells {
                sectors: sectors.clone(),
                other_levels: other_levels.clone(),
                records: records.clone(),
            },
            indices_in_level: self.indices_in_level.clone(),
            summary: self.summary.clone(),
            pool: BufferPool::new(),
            ..*self
        }
    }

    /// Crowded cells take their buffers from the pool, so that a rollback allocates nothing.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        let (own, other) = (&mut self.cells, &source.cells);
        own.sectors.copy_from(&other.sectors, &mut self.pool);
        own.other_levels.resize_with(other.other_levels.len(), || None);
        for cells in own.other_levels.iter_mut().zip(&other.other_levels) {
            match cells {
                (Some(own), Some(other)) => own.copy_from(other, &mut self.pool),
                (own, other) => own.clone_from(other),
            }
        }
        own.records.clone_from(&other.records);
        self.indices_in_level.clone_from(&source.indices_in_level);
        self.summary.clone_from(&source.summary);
        (self.sectors, self.len, self.base_radius) =
            (source.sectors, source.len, source.base_radius);
    }
}
