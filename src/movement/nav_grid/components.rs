//! The connected components of the free blocks, kept true under edits.
//!
//! A block names its region, and a region its component, so a lookup is two reads. An edit labels
//! its tiles again. Then a breadth-first search over regions starts from each one that the edit
//! touched, all at the same pace, and those that meet become one. They stop once the old
//! components of the regions ahead say the rest. So an edit that changes no connection looks only
//! at the tiles around it, and a split or a merge costs about as much as its smaller side.

use super::regions::{MAX_REGIONS, Tiling, for_each_exit, label_tile, tile_of};
use crate::grid::{Coord, PaddedGrid, Rect};
use crate::support::counting_sort::sort_keys;
use crate::support::memory::{bytes, reusing_clone};

pub(crate) struct Components {
    /// Each block's region within its tile, from 1, or 0 for a wall.
    labels: PaddedGrid,
    /// By tile, and then by label.
    regions: Vec<Vec<Region>>,
    /// The numbers of components start at 1 and are never used again.
    last_component: u64,
}

reusing_clone!([] Components { labels, regions, last_component });

#[derive(Clone, Copy)]
struct Region {
    component: u64,
    /// During a repair, the search that has reached it.
    search: Option<u32>,
}

/// The buffers of a repair.
#[derive(Default)]
pub(super) struct ComponentSearch {
    /// A block of each region that has been reached, in that order.
    reached: Vec<Coord>,
    searches: Vec<Search>,
    keys: Vec<u64>,
}

/// A node of a union-find forest.
#[derive(Clone, Copy)]
struct Search {
    parent: u32,
    /// For a root, the component of the regions ahead of it, or 0 if there are none.
    component: u64,
}

impl ComponentSearch {
    fn root(&mut self, mut search: u32) -> usize {
        while self.searches[search as usize].parent != search {
            let grandparent = self.searches[self.searches[search as usize].parent as usize].parent;
            (self.searches[search as usize].parent, search) = (grandparent, grandparent);
        }
        search as usize
    }

    pub fn shrink_to(&mut self, capacity: usize) {
        self.reached.shrink_to(capacity);
        self.searches.shrink_to(capacity);
        self.keys.shrink_to(capacity);
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.reached) + bytes(&self.searches) + bytes(&self.keys)
    }
}

impl Components {
    /// All walls.
    pub fn new(rect: Rect) -> Self {
        let regions = vec![Vec::new(); Tiling::of(rect).count()];
        Self { labels: PaddedGrid::new(rect, 0), regions, last_component: 0 }
    }

    #[inline(always)]
    pub fn tiling(&self) -> Tiling {
        Tiling::of(self.labels.rect)
    }

    /// A block's region within its tile, from 1, or 0 if it is not free.
    #[inline(always)]
    pub fn region_of(&self, block: Coord) -> u8 {
        self.labels.get(block)
    }

    /// The component of a block, or `None` if it is not free.
    #[inline(always)]
    pub fn of(&self, block: Coord) -> Option<u64> {
        let number = usize::from(self.region_of(block)).checked_sub(1)?;
        Some(self.regions[self.tiling().index_of(tile_of(block))][number].component)
    }

    /// The region of a free block.
    fn region_mut(&mut self, block: Coord) -> &mut Region {
        let tile = self.tiling().index_of(tile_of(block));
        &mut self.regions[tile][usize::from(self.labels[block]) - 1]
    }

    /// Whether any block of a tile is in this component.
    pub fn reaches_tile(&self, component: u64, tile: Coord) -> bool {
        self.regions[self.tiling().index_of(tile)]
            .iter()
            .any(|region| region.component == component)
    }

    /// Follows the blocks that have become free, or have ceased to be.
    pub(super) fn repair(
        &mut self,
        costs: &PaddedGrid,
        flipped: &[Coord],
        state: &mut ComponentSearch,
    ) {
        self.label_tiles(costs, flipped, &mut state.keys);
        for &block in flipped {
            self.start_search(block, state);
            (0..4).for_each(|way| self.start_search(block.stepped(way, 1), state));
        }
        // The searches' own regions have no true component yet, so there is always one round.
        let mut frontier = self.advance(0, state);
        while !self.is_settled(frontier, state) {
            frontier = self.advance(frontier, state);
        }
        for index in 0..state.reached.len() {
            let region = self.region_mut(state.reached[index]);
            let root = state.root(region.search.take().unwrap_or_default());
            if state.searches[root].component == 0 {
                self.last_component += 1;
                state.searches[root].component = self.last_component;
            }
            self.region_mut(state.reached[index]).component = state.searches[root].component;
        }
        state.reached.clear();
        state.searches.clear();
        state.keys.clear();
    }

    /// A region that no flipped block is in or beside is as it was, and keeps its component.
    fn label_tiles(&mut self, costs: &PaddedGrid, flipped: &[Coord], tiles: &mut Vec<u64>) {
        for tile in flipped.iter().map(|&block| self.tiling().index_of(tile_of(block)) as u64) {
            if tiles.last() != Some(&tile) {
                tiles.push(tile);
            }
        }
        sort_keys(tiles);
        tiles.dedup();
        let tiling = self.tiling();
        for &index in &*tiles {
            let (regions, mut components) = (&mut self.regions[index as usize], [0; MAX_REGIONS]);
            let (tile, mut len) = (tiling.tile_at(index as usize), 0);
            label_tile(&mut self.labels, costs, tile, |old_label| {
                let old = regions.get(usize::from(old_label).wrapping_sub(1));
                (components[len], len) = (old.map_or(0, |old| old.component), len + 1);
            });
            regions.clear();
            regions.reserve_exact(len);
            regions.extend(
                components[..len].iter().map(|&component| Region { component, search: None }),
            );
        }
    }

    fn start_search(&mut self, block: Coord, state: &mut ComponentSearch) {
        if self.labels[block] != 0 && self.region_mut(block).search.is_none() {
            let search = state.searches.len() as u32;
            self.region_mut(block).search = Some(search);
            state.searches.push(Search { parent: search, component: 0 });
            state.reached.push(block);
        }
    }

    /// Goes one region further from those that were reached since `frontier`. Returns where the new
    /// frontier starts.
    fn advance(&mut self, frontier: usize, state: &mut ComponentSearch) -> usize {
        let (end, tiling) = (state.reached.len(), self.tiling());
        for index in frontier..end {
            let block = state.reached[index];
            let own = self.region_mut(block).search.unwrap_or_default();
            for_each_exit(&self.labels, block, |exit| {
                let regions = &mut self.regions[tiling.index_of(tile_of(exit))];
                match regions[usize::from(self.labels[exit]) - 1].search.replace(own) {
                    None => state.reached.push(exit),
                    Some(other) if other == own => {}
                    Some(other) => {
                        let (a, b) = (state.root(own), state.root(other));
                        state.searches[a.max(b)].parent = a.min(b) as u32;
                    }
                }
            });
        }
        end
    }

    /// Whether each search has one old component ahead of it, and no two have the same. The regions
    /// that are not reached are then right as they are. Notes that component in each search.
    fn is_settled(&mut self, frontier: usize, state: &mut ComponentSearch) -> bool {
        state.searches.iter_mut().for_each(|search| search.component = 0);
        state.keys.clear();
        for index in frontier..state.reached.len() {
            let Region { component, search } = *self.region_mut(state.reached[index]);
            let root = state.root(search.unwrap_or_default());
            match std::mem::replace(&mut state.searches[root].component, component) {
                0 => state.keys.push(component),
                other if other != component => return false,
                _ => {}
            }
        }
        sort_keys(&mut state.keys);
        state.keys.windows(2).all(|pair| pair[0] != pair[1])
    }

    pub fn bytes(&self) -> usize {
        self.labels.bytes() + bytes(&self.regions) + self.regions.iter().map(bytes).sum::<usize>()
    }
}
