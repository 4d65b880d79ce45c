//! Draws the ways that a crowd's agents have yet to go.
//!
//! A `Crowd` does not show its flow fields, so these are a `PathFinder`'s paths on the same map.
//! They differ where the crowd goes round a jam.

use std::collections::HashSet;

use glam::Vec2;
use sectorgrid::movement::*;

use crate::common::canvas::{Canvas, Colour};

/// Those who share a goal and a size get one path for each square of this side that they stand in.
const SPACING: f32 = 6.0;
const MOST_PATHS: usize = 120;

#[derive(Default)]
pub struct Routes {
    finder: PathFinder,
}

impl Routes {
    /// `order` gives an agent's goal, and the colour of its path.
    pub fn draw<T>(
        &mut self,
        canvas: &mut Canvas,
        crowd: &Crowd<T>,
        order: impl Fn(&T) -> Option<([f32; 2], Colour)>,
    ) {
        let (map, mut drawn) = (crowd.map(), HashSet::new());
        let spacing = SPACING.max(map.layout().columns() as f32 / 16.0);
        for (id, agent, payload) in crowd.iter() {
            let is_moving = crowd.status(id) == Some(Status::Moving);
            let Some((goal, colour)) = order(payload).filter(|_| is_moving) else { continue };
            let (from, radius) = (agent.position(), agent.radius());
            let square = (Vec2::from(from) / spacing).as_ivec2();
            if !drawn.insert((square, goal.map(f32::to_bits), radius.to_bits())) {
                continue;
            }
            let end = map.nearest_reachable(from, goal, radius);
            if let Some(path) = end.and_then(|end| self.finder.find(map, from, end, radius)) {
                path.points().windows(2).for_each(|leg| canvas.line(leg[0], leg[1], 1.0, colour));
            }
            if drawn.len() == MOST_PATHS {
                break;
            }
        }
    }
}
