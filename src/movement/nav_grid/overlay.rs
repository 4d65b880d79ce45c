//! The blocks of one width, with some of them closed that the map itself leaves free.

use super::blocks::Blocks;
use crate::grid::{BitGrid, ComponentRepair, Coord, Rect};
use crate::support::memory::{bytes, reusing_clone};

pub(crate) struct Overlay {
    pub blocks: Blocks,
    /// The blocks that it closes.
    pub covered: BitGrid,
    flipped: Vec<Coord>,
    search: ComponentRepair,
}

reusing_clone!([] Overlay { blocks, covered } scratch { flipped, search });

impl Overlay {
    /// It covers nothing yet.
    pub fn new(map: &Blocks) -> Self {
        let mut covered = BitGrid::new();
        covered.reset(map.costs.rect);
        Self { blocks: map.editable(), covered, flipped: Vec::new(), search: Default::default() }
    }

    /// Follows a change within a rectangle, of the map's blocks or of what it covers.
    pub fn repair(&mut self, map: &Blocks, rect: Rect) {
        let cost = |at: Coord| if self.covered.contains(at) { 0 } else { map.costs[at] };
        self.flipped.clear();
        let changed = self.blocks.set_costs(rect, cost, &mut self.flipped);
        if !changed.is_empty() {
            self.blocks.repair(&[changed], &self.flipped, &mut self.search);
        }
    }

    pub fn bytes(&self) -> usize {
        self.blocks.bytes() + self.covered.bytes() + bytes(&self.flipped) + self.search.bytes()
    }
}
