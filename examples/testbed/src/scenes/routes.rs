//! Draws the ways that a crowd's agents have yet to go.

use std::collections::HashSet;

use glam::Vec2;
use sectorgrid::movement::*;

use crate::common::canvas::{Canvas, Colour};

/// Those who share a goal and a size get one route for each square of this side that they stand in.
const SPACING: f32 = 6.0;
const MOST_ROUTES: usize = 120;

/// `colour_of` chooses the agents too.
pub fn draw<T>(canvas: &mut Canvas, crowd: &Crowd<T>, colour_of: impl Fn(&T) -> Option<Colour>) {
    let (spacing, mut drawn) =
        (SPACING.max(crowd.map().layout().columns() as f32 / 16.0), HashSet::new());
    let moving = crowd.iter().filter(|&(id, ..)| crowd.status(id) == Some(Status::Moving));
    let chosen = moving.filter_map(|(id, agent, payload)| {
        let (colour, square) =
            (colour_of(payload)?, (Vec2::from(agent.position()) / spacing).as_ivec2());
        drawn
            .insert((square, crowd.goal(id)?.map(f32::to_bits), agent.radius().to_bits()))
            .then_some((id, colour))
    });
    for (id, colour) in chosen.take(MOST_ROUTES) {
        let route = crowd.route(id);
        route.clone().zip(route.skip(1)).for_each(|(from, to)| canvas.line(from, to, 1.0, colour));
    }
}
