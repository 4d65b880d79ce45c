//! Making the regions and their components true again after an edit.

use super::ids::{
    Component, ComponentChange, ComponentId, Part, Share, Shares, Table, component_mut,
};
use super::labels::{Labels, RegionKey, key_of, tile_with_key};
use super::tile::{MAX_REGIONS, Mask, Region, SIDE, Tile, runs, take_region, within_tile};
use crate::grid::coord::Coord;
use crate::grid::rect::Rect;
use crate::grid::tiles::{corner_of_tile, tile_of};
use crate::support::arena::slot;
use crate::support::bits::ones;
use crate::support::counting_sort::sort_keys;
use crate::support::memory::bytes;
use crate::support::work;
use slotmap::Key;

/// An edit under way, and the buffers of its repair.
#[derive(Default)]
pub(crate) struct ComponentRepair {
    /// The keys of the tiles that are edited.
    edited: Vec<u64>,
    /// The open sectors of each of those, in the order of their first edits.
    masks: Vec<Mask>,
    /// The sectors that have closed at the edge of a tile.
    closed: Vec<Coord>,
    /// In the order in which the searches came to them.
    reached: Vec<RegionKey>,
    searches: Vec<Search>,
    exits: Vec<RegionKey>,
    keys: Vec<u64>,
    /// Each search that is a root is a part.
    shares: Shares,
}

/// A node of a union-find forest.
#[derive(Clone, Copy)]
struct Search {
    parent: u32,
    /// The sectors of its first region that have just opened.
    opened: u32,
    /// For a root, the component of the regions ahead of it, or null if there are none.
    ahead: ComponentId,
}

impl ComponentRepair {
    /// Opens or closes a sector of the lattice. Nothing shows until [`Self::run`].
    #[inline]
    pub(super) fn set(&mut self, labels: &mut Labels, at: Coord, is_open: bool) {
        let (x, y) = within_tile(at);
        let index = match labels.index_of(tile_of(at)) {
            Some(index) => index,
            None if is_open => labels.add_tile(tile_of(at)),
            None => return,
        };
        let tile = &mut labels.tiles[index];
        let edit = match tile.edit {
            Some(edit) => edit,
            None if (tile.labels[y][x] != 0) == is_open => return,
            None => self.start_edit(tile),
        };
        let row = &mut self.masks[edit as usize][y];
        *row = *row & !(1 << x) | u16::from(is_open) << x;
    }

    #[inline(never)]
    fn start_edit(&mut self, tile: &mut Tile) -> u32 {
        self.edited.push(key_of(tile.at));
        self.masks.push(tile.open());
        *tile.edit.insert(self.masks.len() as u32 - 1)
    }

    /// Opens or closes one sector at once, if that plainly changes no connection.
    #[inline]
    pub(super) fn try_alone(
        labels: &mut Labels,
        table: &mut Table,
        at: Coord,
        is_open: bool,
    ) -> bool {
        let Some(key) = labels.region_around(at) else { return false };
        let (tile, (x, y)) = (&mut labels.tiles[key.tile as usize], within_tile(at));
        if (tile.labels[y][x] != 0) != is_open {
            tile.labels[y][x] = if is_open { key.label } else { 0 };
            let (region, gain) = (labels.region_mut(key), if is_open { 1 } else { -1 });
            region.size = region.size.wrapping_add_signed(gain);
            let size = &mut component_mut(table, region.component).size;
            *size = size.wrapping_add_signed(gain.into());
        }
        true
    }

    /// Follows all that was [set](Self::set), in whichever order that was.
    #[inline]
    pub(super) fn run(
        &mut self,
        labels: &mut Labels,
        table: &mut Table,
        note: &mut dyn FnMut(ComponentChange),
    ) {
        sort_keys(&mut self.edited);
        for place in 0..self.edited.len() {
            if let Some(index) = labels.index_of(tile_with_key(self.edited[place])) {
                self.label_tile(labels, table, index);
            }
        }
        while let Some(at) = self.closed.pop() {
            for &offset in labels.lattice.shape.sides(at) {
                if let Some(key) = labels.region_beside(at, offset) {
                    self.start_search(labels.region_mut(key), key);
                }
            }
        }
        // The searches' own regions have no true component yet, so there is always one round.
        let mut frontier = self.advance(labels, 0);
        while !self.is_settled(labels, frontier) {
            frontier = self.advance(labels, frontier);
        }
        self.choose_ids(labels, table, note);
        self.write_ids(labels, table, frontier);
        self.shares.finish(table, note);
        if labels.lattice.is_endless() {
            labels.tidy(&self.edited);
        }
        self.edited.clear();
        self.masks.clear();
        self.reached.clear();
        self.searches.clear();
    }

    /// A region that has the same sectors as an old one keeps its component. Each other one starts a
    /// search.
    #[inline]
    fn label_tile(&mut self, labels: &mut Labels, table: &mut Table, index: usize) {
        work::add(SIDE * SIDE);
        let (Rect { right, top, .. }, shape) = (labels.lattice.rect, labels.lattice.shape);
        let tile = &mut labels.tiles[index];
        let Some(open) = tile.edit.take().map(|edit| self.masks[edit as usize]) else { return };
        let was_open = tile.open();
        let old_labels = std::mem::take(&mut tile.labels);
        let old_region = |x: usize, y: usize| tile.regions[usize::from(old_labels[y][x]) - 1];
        for y in 0..SIDE {
            for x in ones((was_open[y] & !open[y]).into()) {
                let id = old_region(x, y).component;
                let size = &mut component_mut(table, id).size;
                *size -= 1;
                if *size == 0 {
                    self.shares.emptied.push(id);
                }
                let at = corner_of_tile(tile.at) + [x as i32, y as i32];
                if x % (SIDE - 1) == 0 || y % (SIDE - 1) == 0 || at.x == right || at.y == top {
                    self.closed.push(at);
                }
            }
        }
        let (mut left, mut regions, mut len) = (open, [Region::default(); MAX_REGIONS], 0);
        while let Some(mask) = take_region(shape, &mut left) {
            let key = RegionKey { tile: index as u32, label: len as u8 + 1 };
            let (mut size, mut kept, mut old) = (0, 0, Region::default());
            for y in (0..SIDE).filter(|&y| mask[y] != 0) {
                for run in runs(mask[y]) {
                    size += run.len() as u16;
                    tile.labels[y][run].fill(key.label);
                }
                for run in runs(mask[y] & was_open[y]) {
                    (kept, old) = (kept + run.len() as u16, old_region(run.start, y));
                }
            }
            regions[len] = Region { size, ..Region::default() };
            if kept == size && old.size == size {
                regions[len].component = old.component;
            } else {
                let part = self.searches.len() as u32;
                self.start_search(&mut regions[len], key);
                self.searches[part as usize].opened = (size - kept).into();
                for y in 0..SIDE {
                    for run in runs(mask[y] & was_open[y]) {
                        let (old, sectors) = (old_region(run.start, y).component, run.len() as u32);
                        self.shares.take(table, Share { part, old, sectors });
                    }
                }
            }
            len += 1;
        }
        tile.regions.clear();
        tile.regions.reserve_exact(len);
        tile.regions.extend_from_slice(&regions[..len]);
    }

    #[inline]
    fn start_search(&mut self, region: &mut Region, key: RegionKey) {
        if !region.is_reached {
            (region.is_reached, region.search) = (true, self.searches.len() as u32);
            self.searches.push(Search { parent: region.search, opened: 0, ahead: Key::null() });
            self.reached.push(key);
        }
    }

    #[inline]
    fn root(&mut self, mut search: u32) -> usize {
        while self.searches[search as usize].parent != search {
            let grandparent = self.searches[self.searches[search as usize].parent as usize].parent;
            (self.searches[search as usize].parent, search) = (grandparent, grandparent);
        }
        search as usize
    }

    /// Goes one region further from those that were reached since `frontier`. Returns where the new
    /// frontier starts.
    #[inline]
    fn advance(&mut self, labels: &mut Labels, frontier: usize) -> usize {
        let end = self.reached.len();
        (frontier..end).for_each(|place| self.expand(labels, self.reached[place]));
        end
    }

    #[inline]
    fn expand(&mut self, labels: &mut Labels, key: RegionKey) {
        let own = labels.region_mut(key).search;
        labels.list_exits(key, &mut self.exits);
        for place in 0..self.exits.len() {
            let region = labels.region_mut(self.exits[place]);
            if !region.is_reached {
                (region.is_reached, region.search) = (true, own);
                self.reached.push(self.exits[place]);
            } else if region.search != own {
                let (a, b) = (self.root(own), self.root(region.search));
                self.searches[a.max(b)].parent = a.min(b) as u32;
            }
        }
    }

    /// Whether each search has one old component ahead of it, and no two have the same. Each then
    /// holds all of that component that is not reached. Notes the component in each search.
    #[inline]
    fn is_settled(&mut self, labels: &mut Labels, frontier: usize) -> bool {
        self.keys.clear();
        let (mut is_settled, end) = (true, self.reached.len());
        for place in frontier..end {
            let Region { component, search, .. } = *labels.region_mut(self.reached[place]);
            let root = self.root(search);
            match std::mem::replace(&mut self.searches[root].ahead, component) {
                other if other.is_null() => self.keys.push(slot(component).into()),
                other => is_settled &= other == component,
            }
        }
        sort_keys(&mut self.keys);
        is_settled &= self.keys.windows(2).all(|pair| pair[0] != pair[1]);
        for place in (frontier..end).filter(|_| !is_settled) {
            let root = self.root(labels.region_mut(self.reached[place]).search);
            self.searches[root].ahead = Key::null();
        }
        is_settled
    }

    /// Gives each part an id, and its component the right size.
    #[inline]
    fn choose_ids(
        &mut self,
        labels: &mut Labels,
        table: &mut Table,
        note: &mut dyn FnMut(ComponentChange),
    ) {
        for &key in &self.reached {
            let Region { component: old, search: part, size, .. } = *labels.region_mut(key);
            if !old.is_null() {
                self.shares.take(table, Share { part, old, sectors: size.into() });
            }
        }
        for (&Search { ahead: old, .. }, part) in self.searches.iter().zip(0..) {
            if let Some(&Component { size: sectors @ 1.., .. }) = table.get(old) {
                self.shares.take(table, Share { part, old, sectors });
            }
        }
        for place in 0..self.shares.list.len() {
            self.shares.list[place].part = self.root(self.shares.list[place].part) as u32;
        }
        self.shares.parts.resize(self.searches.len(), Part::default());
        self.shares.hand_on(table, note);
        for search in 0..self.searches.len() {
            let root = self.root(search as u32);
            let id = &mut self.shares.parts[root].id;
            if id.is_null() {
                *id = table.insert(Component { size: 0, tiles: Rect::EMPTY });
                note(ComponentChange::Created(*id));
            }
            component_mut(table, *id).size += self.searches[search].opened;
        }
    }

    #[inline]
    fn write_ids(&mut self, labels: &mut Labels, table: &mut Table, frontier: usize) {
        // A part that has not won the id of what lies ahead of it must search on to its end.
        let mut place = frontier;
        while let Some(&key) = self.reached.get(place) {
            let Region { component, search, .. } = *labels.region_mut(key);
            let root = self.root(search);
            if component != self.shares.parts[root].id {
                self.expand(labels, key);
            }
            place += 1;
        }
        for place in 0..self.reached.len() {
            let key = self.reached[place];
            let (tile, region) = (labels.tiles[key.tile as usize].at, labels.region_mut(key));
            let root = self.root(region.search);
            (region.component, region.is_reached) = (self.shares.parts[root].id, false);
            let tiles = &mut component_mut(table, region.component).tiles;
            *tiles = tiles.including(tile);
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let edit = bytes(&self.edited) + bytes(&self.masks) + bytes(&self.closed);
        let search = bytes(&self.reached) + bytes(&self.searches) + bytes(&self.exits);
        edit + search + bytes(&self.keys) + self.shares.bytes()
    }
}
