//! From the points that a game names to the free blocks that a search runs between.

use super::config_space::ConfigSpace;
use super::regions::{TILE, blocks_of};
use super::ring_search::search_rings;
use crate::grid::{Coord, Rect};
use glam::DVec2;

#[derive(Clone, Copy)]
pub(crate) struct Endpoint {
    /// In the world: the point that was named if the disc fits there, and otherwise its stand-in.
    pub point: [f32; 2],
    /// The same in sectors.
    pub position: DVec2,
    pub block: Coord,
}

impl ConfigSpace<'_> {
    /// A point, or else the nearest one of its block, at which the disc fits.
    fn fitted(&self, point: [f32; 2], block: Coord) -> Option<Endpoint> {
        let position = self.units.of_point(point);
        if self.fits(position) {
            return Some(Endpoint { point, position, block });
        }
        // The margin keeps the stand-in in its block when it is rounded.
        let position = self.nearest_fit_in(block, position, 2.0 * self.units.tolerance)?;
        Some(Endpoint { point: self.units.to_world(position), position, block })
    }

    /// `None` unless the point is in a free block.
    pub fn goal(&self, point: [f32; 2]) -> Option<Endpoint> {
        self.fitted(point, self.block_of(point).filter(|&block| self.is_free(block))?)
    }

    /// Its block is the point's own if that is free, and otherwise the nearest free one that the
    /// disc can walk straight to.
    pub fn start(&self, point: [f32; 2]) -> Option<Endpoint> {
        let start = self.fitted(point, self.block_of(point)?)?;
        if self.is_free(start.block) {
            return Some(start);
        }
        let near = Rect::of(start.block).grown(self.blocks.width / 2 + 1);
        let can_walk_to =
            |block| self.is_free(block) && self.is_clear(start.position, self.centre_of(block));
        let mut nearest = Nearest::to(start.position);
        for block in near.coords() {
            nearest.consider(block, self.centre_of(block), can_walk_to);
        }
        Some(Endpoint { block: nearest.block?, ..start })
    }

    /// The component that a disc at this point can reach.
    #[inline]
    pub fn component_from(&self, point: [f32; 2]) -> Option<u64> {
        let components = &self.blocks.components;
        components.of(self.block_of(point)?).or_else(|| components.of(self.start(point)?.block))
    }

    /// As [`NavGrid::nearest_reachable`](super::NavGrid::nearest_reachable).
    pub fn nearest_reachable(&self, from: [f32; 2], to: [f32; 2]) -> Option<[f32; 2]> {
        let position = self.units.of_point(to);
        let component = self.component_from(from).filter(|_| position.is_finite())?;
        if self.block_of(to).and_then(|block| self.blocks.components.of(block)) == Some(component) {
            return self.goal(to).map(|goal| goal.point);
        }
        Some(self.units.to_world(self.centre_of(self.nearest_block(component, position)?)))
    }

    /// The block of a component whose centre is nearest to a position.
    pub fn nearest_block(&self, component: u64, position: DVec2) -> Option<Coord> {
        let (components, side) = (&self.blocks.components, f64::from(TILE));
        let mut nearest = Nearest::to(self.within_precision(position));
        search_rings(
            components.tiling().all(),
            (nearest.target - self.inset()) / side,
            &mut |tile| {
                if components.reaches_tile(component, tile) {
                    let is_reachable = |block| components.of(block) == Some(component);
                    for block in blocks_of(tile, &self.blocks.costs.rect).coords() {
                        nearest.consider(block, self.centre_of(block), is_reachable);
                    }
                }
                nearest.squared / (side * side)
            },
        );
        nearest.block
    }
}

/// The nearest of the blocks so far. A tie goes to the lowest.
struct Nearest {
    target: DVec2,
    squared: f64,
    block: Option<Coord>,
}

impl Nearest {
    fn to(target: DVec2) -> Self {
        Self { target, squared: f64::INFINITY, block: None }
    }

    #[inline(always)]
    fn consider(&mut self, block: Coord, centre: DVec2, counts: impl Fn(Coord) -> bool) {
        let squared = centre.distance_squared(self.target);
        if (squared, Some(block)) < (self.squared, self.block) && counts(block) {
            (self.squared, self.block) = (squared, Some(block));
        }
    }
}
