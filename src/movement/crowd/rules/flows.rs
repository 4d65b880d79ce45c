//! Reading a squad's flow tiles.

use super::review::Way;
use crate::grid::Coord;
use crate::movement::crowd::scale::position_of;
use crate::movement::crowd::settings::{
    LAST_STRETCH, STEADY_EVEN_FLOW, STEADY_FLOW, STEADY_FLOW_BY_WALL,
};
use crate::movement::nav_grid::NavGrid;
use crate::movement::routes::{Destination, Flow, Heading, Router};
use crate::support::float::lesser;
use glam::Vec2;

/// A way bends where its direction has less than this cosine with the first.
const BEND: f32 = 0.8;

#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub way: Way,
    pub goal: u16,
    /// Whether the tile is to be asked for again.
    pub needs_refresh: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct FlowReader<'a> {
    map: &'a NavGrid,
    router: &'a Router,
    destination: &'a Destination,
    /// From a block's low corner to its centre.
    half_width: f32,
}

impl<'a> FlowReader<'a> {
    #[inline(always)]
    pub fn new(map: &'a NavGrid, router: &'a Router, destination: &'a Destination) -> Self {
        let half_width = 0.5 * f32::from(router.surface(destination.surface).key.width);
        Self { map, router, destination, half_width }
    }

    /// The block that a position is in.
    #[inline(always)]
    pub fn block_at(&self, position: Vec2) -> Coord {
        let (at, last) = (position - self.half_width + 0.5, self.map.layout().rect());
        Coord::new((at.x as i32).clamp(0, last.right), (at.y as i32).clamp(0, last.top))
    }

    /// For an agent in or beside a block, that goes so far in a step. `None` if the block has no way,
    /// or none yet.
    #[inline(always)]
    pub fn read(
        &self,
        block: Coord,
        position: Vec2,
        stride: f32,
        is_by_wall: bool,
    ) -> Option<Reading> {
        let (flow, needs_refresh) = self.router.flow(self.destination, block)?;
        let offset = position - Vec2::new(block.x as f32, block.y as f32) - self.half_width;
        let within = offset.clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        let (way, goal) = match flow {
            Flow::Straight(goal) => self.straight(position, goal),
            Flow::Field(field) => match field.sample(block, within)? {
                Heading { direction, length, goal, .. }
                    if length < LAST_STRETCH || direction == Vec2::ZERO =>
                {
                    self.straight(position, goal)
                }
                Heading { direction, length, goal, is_even } => {
                    // From beside the block, it makes for that too.
                    let heading = if within == offset {
                        direction
                    } else {
                        (direction - offset).normalize_or(direction)
                    };
                    let in_the_open = if is_even { STEADY_EVEN_FLOW } else { STEADY_FLOW };
                    let steady_for = if is_by_wall { STEADY_FLOW_BY_WALL } else { in_the_open };
                    let steady_for = lesser(steady_for, length / 8.0);
                    let straight_for = if stride > 0.5 {
                        self.length_to_bend(position, heading, stride)
                    } else {
                        length
                    };
                    (Way { heading, remaining: length, straight_for, steady_for }, goal)
                }
            },
        };
        Some(Reading { way, goal, needs_refresh })
    }

    /// A tile may name a goal that the game has since taken away, and the first then stands in.
    #[inline(always)]
    fn straight(&self, position: Vec2, goal: u16) -> (Way, u16) {
        let goal = if usize::from(goal) < self.destination.goals.len() { goal } else { 0 };
        let point = self.destination.goals[usize::from(goal)].point;
        let way = Way::towards(position, position_of(self.map.units(), point), 0.0);
        (Way { steady_for: way.remaining / 8.0, ..way }, goal)
    }

    /// How much of a long stride goes on in the same direction.
    #[inline(never)]
    fn length_to_bend(&self, position: Vec2, heading: Vec2, stride: f32) -> f32 {
        let mut ahead = 0.5;
        while ahead < stride {
            let probe = position + heading * ahead;
            let later = self.read(self.block_at(probe), probe, 0.0, false);
            if !later.is_some_and(|later| later.way.heading.dot(heading) > BEND) {
                return ahead;
            }
            ahead += 0.5;
        }
        stride
    }
}
