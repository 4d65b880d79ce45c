//! The map for units of one width.

use super::jump_table::JumpTable;
use crate::grid::{ComponentRepair, Components, Coord, Grid, Lattice, PaddedGrid, Rect};
use crate::support::memory::{bytes, reusing_clone};
use std::ops::Range;

pub(crate) struct Blocks {
    /// The side of a block, in sectors.
    pub width: i32,
    /// That of each block's dearest sector, or 0 if any is a wall.
    pub costs: PaddedGrid,
    pub jumps: JumpTable,
    pub components: Components,
}

reusing_clone!([] Blocks { width, costs, jumps, components });

/// The buffers of a repair.
#[derive(Default)]
pub(super) struct Repair {
    /// Rectangles that hold every change: of the sectors at first, and then of each width's blocks.
    pub changed: Vec<Rect>,
    /// Whether the next repair keeps `edited` and `flipped`, for whoever must follow it.
    pub is_recording: bool,
    /// What `changed` held at the start of the repair.
    pub edited: Vec<Rect>,
    /// For each width in turn, the blocks that have become free, or have ceased to be.
    flipped: Vec<Coord>,
    /// Where each width's are in that list.
    spans: Vec<Range<usize>>,
    search: ComponentRepair,
}

/// After a large edit, each buffer gives back what it has beyond this many items.
pub(super) const KEPT_CAPACITY: usize = 512;

impl Repair {
    /// Brings every width up to date with the sectors in `changed`.
    pub fn run(&mut self, sectors: &Grid<u8>, widths: &mut [Blocks]) {
        self.edited.extend_from_slice(&self.changed);
        for index in 0..widths.len() {
            let (narrower, [blocks, ..]) = widths.split_at_mut(index) else { break };
            let first = self.flipped.len();
            for rect in &mut self.changed {
                *rect = blocks.update_costs(sectors, narrower.last(), *rect, &mut self.flipped);
            }
            self.changed.retain(|rect| !rect.is_empty());
            blocks.jumps.repair(&blocks.costs, &self.changed);
            blocks.components.repair(&blocks.costs, &self.flipped[first..], &mut self.search);
            if !self.is_recording {
                self.flipped.clear();
            }
            self.spans.push(first..self.flipped.len());
        }
        self.changed.clear();
        self.changed.shrink_to(KEPT_CAPACITY);
        if !self.is_recording {
            self.forget();
        }
    }

    /// Of the recorded repair.
    pub fn flipped(&self, width: u8) -> &[Coord] {
        &self.flipped[self.spans[usize::from(width) - 1].clone()]
    }

    /// Drops the record of the last repair.
    pub fn forget(&mut self) {
        self.is_recording = false;
        self.spans.clear();
        self.edited.clear();
        self.edited.shrink_to(KEPT_CAPACITY);
        self.flipped.clear();
        self.flipped.shrink_to(KEPT_CAPACITY);
    }

    pub fn bytes(&self) -> usize {
        let record = bytes(&self.edited) + bytes(&self.flipped) + bytes(&self.spans);
        bytes(&self.changed) + record + self.search.bytes()
    }
}

impl Blocks {
    /// All walls.
    pub fn new(rect: Rect, width: i32) -> Self {
        let (jumps, components) =
            (JumpTable::new(rect), Components::closed(Lattice::of_squares(rect)));
        Self { width, costs: PaddedGrid::new(rect, 0), jumps, components }
    }

    /// A block is four of the next narrower ones, which overlap. `changed` is where those, or else
    /// the sectors, have changed. Returns where these have.
    fn update_costs(
        &mut self,
        sectors: &Grid<u8>,
        narrower: Option<&Self>,
        changed: Rect,
        flipped: &mut Vec<Coord>,
    ) -> Rect {
        let reach = i32::from(narrower.is_some());
        let rect = Rect { left: changed.left - reach, bottom: changed.bottom - reach, ..changed };
        let Some(Self { costs, .. }) = narrower else {
            return self.set_costs(rect, |at| sectors[at], flipped);
        };
        // Less 1, a wall wraps round to be the dearest.
        let part = |x: i32, y: i32| costs[Coord::new(x, y)].wrapping_sub(1);
        let dearest = |Coord { x, y }: Coord| {
            part(x, y).max(part(x + 1, y)).max(part(x, y + 1).max(part(x + 1, y + 1)))
        };
        self.set_costs(rect, |at| dearest(at).wrapping_add(1), flipped)
    }

    /// Lists the blocks that become free or cease to be, and returns where any cost has changed.
    #[inline(always)]
    pub(super) fn set_costs(
        &mut self,
        rect: Rect,
        cost: impl Fn(Coord) -> u8,
        flipped: &mut Vec<Coord>,
    ) -> Rect {
        let (rect, mut changed) = (rect.intersection(&self.costs.rect), Rect::EMPTY);
        for y in rect.bottom..rect.top + 1 {
            for x in rect.left..rect.right + 1 {
                let at = Coord::new(x, y);
                let cost = cost(at);
                let old = std::mem::replace(&mut self.costs[at], cost);
                if old != cost {
                    changed = changed.including(at);
                }
                if (old == 0) != (cost == 0) {
                    flipped.push(at);
                }
            }
        }
        changed
    }

    pub fn bytes(&self) -> usize {
        self.costs.bytes() + self.jumps.bytes() + self.components.bytes()
    }
}
