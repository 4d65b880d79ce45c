//! The ground as routes see it: the blocks of one surface, with congestion added to their costs.

use super::congestion::Congestion;
use crate::grid::{Coord, Rect};
use crate::movement::nav_grid::{ConfigSpace, Segment, blocks_of};
use glam::DVec2;

#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub space: ConfigSpace<'a>,
    /// `None` if there is none, or the mover has no use for doors.
    pub(super) congestion: Option<&'a Congestion>,
}

impl Terrain<'_> {
    /// 0 for a block that is not free.
    #[inline(always)]
    pub fn cost(&self, block: Coord) -> u16 {
        match (self.space.blocks.costs.get(block), self.congestion) {
            (cost @ 1.., Some(congestion)) => {
                let queue = self.congestion_at(congestion, block);
                u16::from(cost) + u16::from(self.space.cheapest) * u16::from(queue)
            }
            (cost, _) => cost.into(),
        }
    }

    /// The highest among the sectors of a free block. Of a wide one, only some are read.
    #[inline(never)]
    fn congestion_at(&self, congestion: &Congestion, block: Coord) -> u8 {
        let width = self.space.blocks.width;
        if width == 1 {
            return congestion.at(block);
        }
        let offsets = (0..width).step_by((width as usize).div_ceil(4));
        let sectors = offsets.clone().flat_map(|y| offsets.clone().map(move |x| (x, y)));
        sectors
            .fold(0, |most, (x, y)| most.max(congestion.at(Coord::new(block.x + x, block.y + y))))
    }

    /// The cost of a tile's blocks, if they are all free, have the same, and are not congested. Those
    /// that overhang the map do not count.
    pub fn even_cost(&self, tile: Coord) -> Option<u8> {
        let (costs, overhang) = (&self.space.blocks.costs, self.space.blocks.width - 1);
        let Rect { right, top, .. } = costs.rect;
        let rect =
            blocks_of(tile, &Rect { right: right - overhang, top: top - overhang, ..costs.rect });
        let cost = costs.get(Coord::new(rect.left, rect.bottom));
        let is_even = |y: i32| {
            let row = &costs.values[costs.index_of(Coord::new(rect.left, y))..];
            row[..(rect.right - rect.left + 1) as usize].iter().all(|&own| own == cost)
        };
        let sectors = Rect { right: rect.right + overhang, top: rect.top + overhang, ..rect };
        (cost != 0
            && (costs.is_even() || (rect.bottom..rect.top + 1).all(is_even))
            && !self.congestion.is_some_and(|congestion| congestion.are_near(sectors)))
        .then_some(cost)
    }

    /// Whether every block between two positions is free, and costs at most `cost`.
    #[inline(never)]
    pub fn has_line(&self, from: DVec2, to: DVec2, cost: u16) -> bool {
        // The width keeps the line from passing between two walls that touch at a corner.
        let mut lines = Segment::new(from - self.space.inset(), to - from).lines(1e-3);
        lines.all(|(line, _)| {
            (line.bottom..line.top + 1).all(|y| {
                let is_cheap = |x| self.cost(Coord::new(x, y)).wrapping_sub(1) < cost;
                (line.left..line.right + 1).all(is_cheap)
            })
        })
    }
}
