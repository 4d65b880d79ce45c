//! The way out for a disc that an edit has put in a wall. It crosses no wall that stood before.
//!
//! One flood serves any number of discs. It starts from the free blocks beside those that the edit
//! has closed, and hands each closed block the nearest of them.

use super::config_space::ConfigSpace;
use super::units::sector_of;
use super::walls::{Segment, square_around};
use crate::grid::{Coord, Rect};
use crate::support::work;
use glam::DVec2;
use hashbrown::HashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What one edit has done to the blocks of one width.
pub(crate) struct Exits<'a> {
    /// Rectangles that hold every sector that it changed.
    edited: &'a [Rect],
    /// Each block that it closed, with its exit if it has one.
    closed: HashMap<Coord, Option<Coord>>,
    opened: Vec<Coord>,
}

impl<'a> Exits<'a> {
    /// `flipped` are the blocks that have become free, or have ceased to be.
    pub(super) fn new(space: &ConfigSpace, edited: &'a [Rect], flipped: &[Coord]) -> Self {
        let (opened, closed): (Vec<Coord>, Vec<Coord>) =
            flipped.iter().partition(|&&block| space.is_free(block));
        let mut front = BinaryHeap::new();
        for &block in &closed {
            let exits = block.neighbours4().filter(|&beside| space.is_free(beside));
            front.extend(exits.map(|exit| Reverse((1, exit, block))));
        }
        let mut closed: HashMap<Coord, Option<Coord>> =
            closed.into_iter().map(|block| (block, None)).collect();
        while let Some(Reverse((_, exit, block))) = front.pop() {
            work::add(1);
            let Some(own @ None) = closed.get_mut(&block) else { continue };
            *own = Some(exit);
            for next in block.neighbours4().filter(|next| closed.get(next) == Some(&None)) {
                let squared = i64::from(next.x - exit.x).pow(2) + i64::from(next.y - exit.y).pow(2);
                front.push(Reverse((squared, exit, next)));
            }
        }
        Self { edited, closed, opened }
    }

    /// For a disc that does not fit where it is. `None` if there is no room on its side.
    pub fn way_out(&self, space: &ConfigSpace, position: DVec2) -> Option<DVec2> {
        space
            .nearest_fit_within(position, space.radius)
            .or_else(|| self.through_new_walls(space, position))
            .or_else(|| self.exit_to_new_room(space, position))
    }

    fn through_new_walls(&self, space: &ConfigSpace, position: DVec2) -> Option<DVec2> {
        let was_free = |block: &Coord| space.is_free(*block) || self.closed.contains_key(block);
        // Beside a corner, the disc's own block may not have been free.
        let reach = space.radius + f64::from(space.blocks.width) * 0.5;
        let near = square_around(position - space.inset(), reach).coords().filter(was_free);
        let own = nearest_block(space, near, position)?;
        if space.centre_of(own).distance(position) > reach + 0.25 {
            return None;
        }
        let blocks = [own].into_iter().chain(own.neighbours4()).filter(was_free);
        let exits = blocks.filter_map(|block| *self.closed.get(&block).unwrap_or(&Some(block)));
        let fits = exits.filter_map(|exit| space.nearest_fit_in(exit, position, 0.0));
        fits.min_by_key(|fit| fit.distance_squared(position).to_bits())
    }

    /// For a disc that an earlier edit walled in. It comes out when its own wall is opened.
    fn exit_to_new_room(&self, space: &ConfigSpace, position: DVec2) -> Option<DVec2> {
        let block = nearest_block(space, self.opened.iter().copied(), position)?;
        if !space.walls.is_wall(sector_of(position)) {
            return space.nearest_fit(position);
        }
        let fit = space.nearest_fit_in(block, position, 0.0)?;
        let was_solid = |sector: Coord| {
            space.walls.is_wall(sector) || self.edited.iter().any(|rect| rect.contains(sector))
        };
        let mut lines = Segment::new(position, fit - position).lines(0.0);
        lines.all(|(line, _)| line.coords().all(was_solid)).then_some(fit)
    }
}

/// A tie goes to the lowest.
fn nearest_block(
    space: &ConfigSpace,
    blocks: impl Iterator<Item = Coord>,
    position: DVec2,
) -> Option<Coord> {
    blocks.min_by_key(|&block| (space.centre_of(block).distance_squared(position).to_bits(), block))
}
