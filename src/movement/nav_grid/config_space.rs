//! The map as a disc of one radius sees it. Positions and lengths are in sectors.

use super::blocks::Blocks;
use super::units::{Units, corner_of, sector_of};
use super::walls::{Segment, Walls, square_around};
use crate::grid::{Coord, Layout, Rect};
use crate::support::vector::per_axis;
use glam::DVec2;

#[derive(Clone, Copy)]
pub(crate) struct ConfigSpace<'a> {
    pub layout: &'a Layout,
    pub units: Units,
    pub walls: Walls<'a>,
    pub blocks: &'a Blocks,
    /// Above 0, and at most half the blocks' width.
    pub radius: f64,
    /// The cost of the cheapest sector that is no wall, and whether all such cost the same.
    pub cheapest: u8,
    pub is_even: bool,
}

impl ConfigSpace<'_> {
    /// From a block's low corner to that of the unit square of positions that are in it.
    #[inline(always)]
    pub fn inset(&self) -> f64 {
        f64::from(self.blocks.width - 1) * 0.5
    }

    /// The block that a point of the world is in, by the same rounding as the layout's sectors.
    /// `None` outside the layout.
    #[inline]
    pub fn block_of(&self, point: [f32; 2]) -> Option<Coord> {
        let sector = self.layout.coord_of(point)?;
        if self.blocks.width == 1 {
            return Some(sector);
        }
        let (origin, size) = (self.layout.origin(), self.layout.sector_size());
        let scaled: [f64; 2] = per_axis(|i| ((point[i] - origin[i]) / size[i]).into());
        Some(sector_of(DVec2::from(scaled) - self.inset()))
    }

    #[inline(always)]
    pub fn centre_of(&self, block: Coord) -> DVec2 {
        corner_of(block) + f64::from(self.blocks.width) * 0.5
    }

    #[inline(always)]
    pub fn is_free(&self, block: Coord) -> bool {
        self.blocks.costs.get(block) != 0
    }

    /// That of the block which a position is in, or 0 if that is not free.
    #[inline]
    pub fn cost_at(&self, position: DVec2) -> u8 {
        self.blocks.costs.get(sector_of(position - self.inset()))
    }

    /// The radius that tests use, so that a disc which was put against a wall and then rounded does
    /// not count as in it.
    #[inline(always)]
    pub fn slim_radius(&self) -> f64 {
        self.radius - self.units.tolerance
    }

    /// Whether the disc is in no wall.
    #[inline]
    pub fn fits(&self, position: DVec2) -> bool {
        self.walls.nearest(position, self.slim_radius()).is_none()
    }

    /// The same for a position that may have been rounded once more.
    pub fn nearly_fits(&self, position: DVec2) -> bool {
        self.walls.nearest(position, self.radius - 3.0 * self.units.tolerance).is_none()
    }

    /// Whether the disc can go straight from where it fits to another position.
    #[inline]
    pub fn is_clear(&self, from: DVec2, to: DVec2) -> bool {
        self.walls.sweep(Segment::new(from, to - from), self.slim_radius()).is_none()
    }

    /// Whether a wall beside the disc at `near` is in the way between two other positions. It is a
    /// quick way to rule out a shortcut past the corner that a path bends round.
    pub fn is_blocked_near(&self, from: DVec2, to: DVec2, near: DVec2) -> bool {
        let segment = Segment::new(from, to - from);
        square_around(near, self.inset() + 1.0).coords().any(|sector| {
            self.walls.is_wall(sector)
                && self.walls.time_of_impact(segment, self.slim_radius(), sector).is_some()
        })
    }

    /// Whether no block on the straight way between two positions costs more than `cost`.
    pub fn is_no_dearer(&self, from: DVec2, to: DVec2, cost: u8) -> bool {
        let segment = Segment::new(from - self.inset(), to - from);
        let is_no_dearer = |block: Coord| self.cost_of(block) <= cost;
        self.is_even
            || segment.lines(-self.units.tolerance).all(|(line, _)| line.coords().all(is_no_dearer))
    }

    /// Whether every block within `margin` of the line between two positions is free, and costs at
    /// most `cost`.
    #[inline(never)]
    pub fn has_line(&self, from: DVec2, to: DVec2, margin: f64, cost: u8) -> bool {
        let (costs, segment) = (&self.blocks.costs, Segment::new(from - self.inset(), to - from));
        segment.lines(margin).all(|(line, _)| {
            (line.bottom..line.top + 1).all(|y| {
                let is_cheap = |x| costs.get(Coord::new(x, y)).wrapping_sub(1) < cost;
                (line.left..line.right + 1).all(is_cheap)
            })
        })
    }

    /// That of a block's dearest sector. Beside a corner, the disc can be in a block with a wall.
    pub fn cost_of(&self, block: Coord) -> u8 {
        match self.blocks.costs.get(block) {
            0 => {
                let last = self.blocks.width - 1;
                let sectors =
                    Rect { right: block.x + last, top: block.y + last, ..Rect::of(block) };
                sectors.coords().fold(0, |most, sector| most.max(self.walls.0.get(sector)))
            }
            cost => cost,
        }
    }
}
