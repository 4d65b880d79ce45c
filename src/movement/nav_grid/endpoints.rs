//! From the points that a game names to the free blocks that a search runs between.

use super::config_space::ConfigSpace;
use super::ring_search::search_rings;
use super::units::{floor, sector_of};
use super::walls::square_around;
use crate::grid::{ComponentId, Coord, Rect, TILE, Tiling, sectors_of_tile};
use crate::support::float::greater;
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
        Some(Endpoint { block: self.free_block_near(start.position)?, ..start })
    }

    /// The block that a position is in if that is free, and otherwise the nearest free one that the
    /// disc can walk straight to.
    #[inline]
    pub fn block_near(&self, position: DVec2) -> Option<Coord> {
        let own = sector_of(position - self.inset());
        if self.is_free(own) { Some(own) } else { self.free_block_near(position) }
    }

    fn free_block_near(&self, position: DVec2) -> Option<Coord> {
        let near = Rect::of(sector_of(position - self.inset())).grown(self.blocks.width / 2 + 1);
        let can_walk_to =
            |block| self.is_free(block) && self.is_clear(position, self.centre_of(block));
        let mut nearest = Nearest::to(position);
        for block in near.coords() {
            nearest.consider(block, self.centre_of(block), can_walk_to);
        }
        nearest.block
    }

    /// The component that a disc at this point can reach.
    #[inline]
    pub fn component_from(&self, point: [f32; 2]) -> Option<ComponentId> {
        let own = self.blocks.component_of(self.block_of(point)?);
        own.or_else(|| self.blocks.component_of(self.start(point)?.block))
    }

    /// As [`ClassMap::nearest_reachable`](super::ClassMap::nearest_reachable).
    pub fn nearest_reachable(&self, from: [f32; 2], to: [f32; 2]) -> Option<[f32; 2]> {
        let position = self.units.of_point(to);
        let component = self.component_from(from).filter(|_| position.is_finite())?;
        if self.block_of(to).and_then(|block| self.blocks.component_of(block)) == Some(component) {
            return self.goal(to).map(|goal| goal.point);
        }
        let from = self.units.of_point(from);
        let centres = self.nearest_blocks(component, position).map(|block| self.centre_of(block));
        let nearest = centres.min_by_key(|centre| centre.distance_squared(from).to_bits())?;
        Some(self.units.to_world(nearest))
    }

    /// The blocks of a component whose centres are nearest to a position: one, or those that tie.
    pub fn nearest_blocks(
        &self,
        component: ComponentId,
        position: DVec2,
    ) -> impl Iterator<Item = Coord> {
        let position = self.within_precision(position);
        let nearest = self.nearest_block(component, position);
        let least = nearest.map_or(-1.0, |block| self.centre_of(block).distance(position));
        // Rounding a point that is halfway must not break the tie.
        let most = least + 2.0 * self.units.tolerance;
        let rows =
            square_around(position - self.inset(), most).intersection(&self.blocks.costs.rect);
        let on_circle = (rows.bottom..rows.top + 1).flat_map(move |y| {
            let rise = self.centre_of(Coord::new(0, y)).y - position.y;
            let run = greater(least * least - rise * rise, 0.0).sqrt();
            let [left, right] = [-run, run].map(|run| floor(position.x + run - self.inset()));
            [left, right]
                .into_iter()
                .skip(usize::from(left == right))
                .map(move |x| Coord::new(x, y))
        });
        let ties = on_circle.filter(move |&block| {
            Some(block) != nearest
                && self.blocks.component_of(block) == Some(component)
                && self.centre_of(block).distance(position) <= most
        });
        nearest.into_iter().chain(ties)
    }

    fn nearest_block(&self, component: ComponentId, position: DVec2) -> Option<Coord> {
        let (blocks, side) = (self.blocks, f64::from(TILE));
        let mut nearest = Nearest::to(position);
        search_rings(
            Tiling::of(blocks.costs.rect).all(),
            (nearest.target - self.inset()) / side,
            &mut |tile| {
                if blocks.reaches_tile(component, tile) {
                    let is_reachable = |block| blocks.component_of(block) == Some(component);
                    for block in sectors_of_tile(tile, &self.blocks.costs.rect).coords() {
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
