//! The map for units of one width.

use super::block_costs::BlockCosts;
use super::jump_table::JumpTable;
use crate::grid::{ComponentId, ComponentRepair, Components, Coord, Lattice, Rect};
use crate::support::memory::reusing_clone;

pub(crate) struct Blocks {
    /// The side of a block, in sectors.
    pub width: i32,
    /// That of each block's dearest sector, or 0 if any is a wall.
    pub costs: BlockCosts,
    /// Where the costs are even, these two are empty.
    pub jumps: JumpTable,
    components: Components,
}

reusing_clone!([] Blocks { width, costs, jumps, components });

impl Blocks {
    /// All walls.
    pub fn new(rect: Rect, width: i32) -> Self {
        Self::with_tables_for(rect, width, BlockCosts::new(rect))
    }

    /// Those of a class to which every sector costs the same.
    pub fn even(rect: Rect, width: i32, cost: u8) -> Self {
        Self::with_tables_for(
            Rect::of(Coord::default()),
            width,
            BlockCosts::even(rect, width, cost),
        )
    }

    /// A copy of some costs that can be changed, and cannot be searched.
    pub fn costs_only(costs: &BlockCosts, width: i32) -> Self {
        let mut copy = BlockCosts::new(costs.rect);
        costs.rect.coords().for_each(|at| (*copy)[at] = costs[at]);
        Self::with_tables_for(Rect::of(Coord::default()), width, copy)
    }

    fn with_tables_for(rect: Rect, width: i32, costs: BlockCosts) -> Self {
        let components = Components::closed(Lattice::of_squares(rect));
        Self { width, costs, jumps: JumpTable::new(rect), components }
    }

    /// A copy that can be changed.
    pub fn editable(&self) -> Self {
        if !self.costs.is_even() {
            return self.clone();
        }
        let (rect, mut flipped) = (self.costs.rect, Vec::new());
        let mut copy = Self::new(rect, self.width);
        copy.set_costs(rect, |at| self.costs[at], &mut flipped);
        copy.repair(&[rect], &flipped, &mut ComponentRepair::default());
        copy
    }

    /// `None` if the block is not free.
    #[inline(always)]
    pub fn component_of(&self, block: Coord) -> Option<ComponentId> {
        let is_in_even = || self.costs.is_even() && self.costs.get(block) != 0;
        self.components.of(block).or_else(|| is_in_even().then(ComponentId::default))
    }

    /// The free blocks of a tile that have the same number are joined within it.
    #[inline(always)]
    pub fn region_of(&self, block: Coord) -> u8 {
        self.components.region_of(block)
    }

    /// Whether any block of a tile may be in a component.
    pub fn reaches_tile(&self, component: ComponentId, tile: Coord) -> bool {
        self.costs.is_even() || self.components.reaches_tile(component, tile)
    }

    /// Follows a change of the costs within some rectangles. `flipped` are the blocks that have
    /// become free, or have ceased to be.
    pub(super) fn repair(
        &mut self,
        rects: &[Rect],
        flipped: &[Coord],
        search: &mut ComponentRepair,
    ) {
        self.jumps.repair(&self.costs, rects);
        self.components.repair(&self.costs, flipped, search);
    }

    /// A block is four of the next narrower ones, which overlap. `changed` is where those have
    /// changed. Returns where these have.
    pub(super) fn follow(
        &mut self,
        narrower: &Self,
        changed: Rect,
        flipped: &mut Vec<Coord>,
    ) -> Rect {
        let rect = Rect { left: changed.left - 1, bottom: changed.bottom - 1, ..changed };
        let costs = &*narrower.costs;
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
                let old = std::mem::replace(&mut (*self.costs)[at], cost);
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
