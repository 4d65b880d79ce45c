//! Whether new walls would part two places, found without building them.
//!
//! It is the Bug algorithm, which needs no memory: walk a fixed line from one place to the other,
//! and at a wall follow its whole outline, to go on from the furthest point of the line on that.

use super::blocks::Blocks;
use super::config_space::ConfigSpace;
use super::units::sector_of;
use super::walls::Walls;
use crate::grid::{Coord, Cover, Rect};
use crate::support::work;

/// The blocks of one width as they would be.
struct Preview<'a> {
    space: &'a ConfigSpace<'a>,
    footprint: Cover,
    /// The sector at the middle of the footprint.
    middle: Coord,
    /// Holds every block that it closes.
    closed: Rect,
}

impl ConfigSpace<'_> {
    /// The disc can now get from the first point to the second.
    pub fn would_separate(&self, footprint: Cover, middle: [f32; 2], ends: [[f32; 2]; 2]) -> bool {
        let (Rect { left, bottom, .. }, reach) = (footprint.rect, self.blocks.width - 1);
        if footprint.rect.is_empty() {
            return false;
        }
        let closed = Rect { left: left - reach, bottom: bottom - reach, ..footprint.rect };
        let middle = sector_of(self.units.of_point(middle));
        let preview = Preview { space: self, footprint, middle, closed };
        let goal = self.block_of(ends[1]).filter(|&block| preview.is_free(block));
        let Some((goal, start)) = goal.zip(preview.start(ends[0])) else { return true };
        let is_outside = !closed.contains(start) && !closed.contains(goal);
        !(is_outside && preview.has_way_round() || preview.joins(start, goal))
    }
}

impl Preview<'_> {
    fn is_free(&self, block: Coord) -> bool {
        // The footprint is convex, so if it has any sector of a block, it has the nearest.
        let covers = || {
            let last = self.space.blocks.width - 1;
            let under = Rect::of(block).including(block.stepped(4, last));
            let Rect { left, right, bottom, top } = under.intersection(&self.footprint.rect);
            let Coord { x, y } = self.middle;
            self.footprint.includes(Coord::new(x.clamp(left, right), y.clamp(bottom, top)))
        };
        self.space.is_free(block) && !(self.closed.contains(block) && covers())
    }

    /// The block from which a search would start.
    fn start(&self, point: [f32; 2]) -> Option<Coord> {
        let (space, width) = (self.space, self.space.blocks.width);
        let own = space.block_of(point)?;
        if self.is_free(own) || width == 1 {
            return Some(own).filter(|&own| self.is_free(own));
        } else if !self.closed.grown(2 * width + 2).contains(own) {
            return Some(space.start(point)?.block);
        }
        // The disc is right beside the new walls, and only the true test says where it can walk.
        let (mut walls, mut blocks) =
            (Blocks::costs_only(space.walls.0, 1), Blocks::costs_only(&space.blocks.costs, width));
        self.footprint.coords().for_each(|sector| (*walls.costs)[sector] = 0);
        let near = self.closed.intersection(&space.layout.rect()).coords();
        near.filter(|&block| !self.is_free(block)).for_each(|block| (*blocks.costs)[block] = 0);
        Some(
            ConfigSpace { walls: Walls(&walls.costs), blocks: &blocks, ..*space }
                .start(point)?
                .block,
        )
    }

    /// Whether the free blocks right round the closed ones are one stretch, which then stands in for
    /// any way across.
    fn has_way_round(&self) -> bool {
        let ring = self.closed.grown(1);
        let (mut at, mut stretches) = (Coord::new(ring.left, ring.bottom), 0);
        for way in 0..4 {
            while ring.contains(at.stepped(way, 1)) {
                stretches += u32::from(!self.is_free(at) && self.is_free(at.stepped(way, 1)));
                at = at.stepped(way, 1);
            }
        }
        stretches <= 1
    }

    /// The line runs along x, and then along y.
    fn joins(&self, start: Coord, goal: Coord) -> bool {
        let corner = Coord::new(goal.x, start.y);
        let legs = [start, goal].map(|end| Rect::of(corner).including(end));
        let steps_left = |at: Coord| {
            let is_on_line = legs.iter().any(|leg| leg.contains(at));
            if is_on_line { at.x.abs_diff(goal.x) + at.y.abs_diff(goal.y) } else { u32::MAX }
        };
        let mut at = start;
        while at != goal {
            let way = if at.x == goal.x {
                1 + 2 * usize::from(goal.y < at.y)
            } else {
                2 * usize::from(goal.x < at.x)
            };
            if self.is_free(at.stepped(way, 1)) {
                at = at.stepped(way, 1);
                continue;
            }
            let before = at;
            self.follow_outline(before, way, |on| {
                at = if steps_left(on) < steps_left(at) { on } else { at };
            });
            if at == before {
                return false;
            }
        }
        true
    }

    /// Visits the free blocks along the wall that is in one direction from a block.
    fn follow_outline(&self, start: Coord, way: usize, mut visit: impl FnMut(Coord)) {
        let (mut at, mut to_wall) = (start, way);
        loop {
            work::add(1);
            let along = (to_wall + 1) % 4;
            let next = at.stepped(along, 1);
            (at, to_wall) = match next.stepped(to_wall, 1) {
                _ if !self.is_free(next) => (at, along),
                round_corner if self.is_free(round_corner) => (round_corner, (along + 2) % 4),
                _ => (next, to_wall),
            };
            visit(at);
            if (at, to_wall) == (start, way) {
                return;
            }
        }
    }
}
