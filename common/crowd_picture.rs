//! Draws a crowd as a strategy game would: walls with shadows, and discs that face their way.

use glam::{Vec2, vec2};
use sectorgrid::{movement::*, prelude::*};

use super::canvas::{Canvas, Colour};

pub const TEXT: Colour = Colour::hex(0xe8e4d8);
const GROUND: Colour = Colour::hex(0x27302b);
const WALL: Colour = Colour::hex(0x8d9199);
const SHADOW: Colour = Colour::hex(0x0c0f0e);

/// Each team's colour on the move, and at rest.
pub const TEAMS: [[Colour; 2]; 4] = [
    [Colour::hex(0xff6b57), Colour::hex(0xc2503f)],
    [Colour::hex(0x5cb0ff), Colour::hex(0x4182c0)],
    [Colour::hex(0x7fdc7a), Colour::hex(0x5aa357)],
    [Colour::hex(0xf5cf5b), Colour::hex(0xb89b41)],
];

pub struct CrowdPicture {
    ground: Canvas,
    /// The tiles that are walls and are in view.
    walls: Vec<Aabb2>,
}

impl CrowdPicture {
    /// Of one part of a map, with room for a caption.
    pub fn new(map: &NavGrid, view: Aabb2, pixels: u32) -> Self {
        let walls = map.layout().cover(view).filter(|&tile| map.grid()[tile] == 0);
        let ground = Canvas::new(view.min(), view.max(), pixels, GROUND).with_captions(1, 76);
        Self { ground, walls: walls.map(|tile| map.layout().sector_bounds(tile)).collect() }
    }

    /// `tint` colours each sector of a layout, under the walls. `team` gives an agent's.
    pub fn draw<T>(
        &self,
        crowd: &Crowd<T>,
        (sectors, tint): (Layout, impl Fn(Coord) -> Option<Colour>),
        team: impl Fn(&T) -> usize,
    ) -> Canvas {
        let (mut canvas, fall) = (self.ground.clone(), vec2(0.12, -0.16));
        for (square, colour) in
            sectors.coords().filter_map(|at| Some((sectors.sector_bounds(at), tint(at)?)))
        {
            canvas.rectangle(square.min(), square.max(), colour);
        }
        for (shift, colour) in [(2.0 * fall, SHADOW), (Vec2::ZERO, WALL)] {
            for wall in &self.walls {
                canvas.rectangle(
                    Vec2::from(wall.min()) + shift,
                    Vec2::from(wall.max()) + shift,
                    colour,
                );
            }
        }
        for (_, agent, _) in crowd.iter() {
            canvas.disc(Vec2::from(agent.position()) + 0.6 * fall, agent.radius(), SHADOW);
        }
        for (id, agent, payload) in crowd.iter() {
            let is_at_rest = matches!(crowd.status(id), Some(Status::Arrived | Status::Idle));
            let (centre, radius) = (Vec2::from(agent.position()), agent.radius());
            canvas.disc(centre, radius, SHADOW);
            canvas.disc(
                centre,
                radius - 0.05,
                TEAMS[team(payload) % TEAMS.len()][usize::from(is_at_rest)],
            );
            let way = crowd.wanted_velocity(id).and_then(|way| Vec2::from(way).try_normalize());
            if let Some(way) = way.filter(|_| !is_at_rest) {
                canvas.disc(centre + way * radius * 0.5, radius * 0.26, SHADOW);
            }
        }
        canvas
    }
}
