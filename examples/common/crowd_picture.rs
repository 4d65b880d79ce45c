//! Draws a crowd as a strategy game would: walls with shadows, and discs that face their way.

use glam::{Vec2, vec2};
use sectorgrid::{movement::*, prelude::*};

use super::canvas::{Canvas, Colour};

pub const TEXT: Colour = Colour::hex(0xe8e4d8);
pub const GROUND: Colour = Colour::hex(0x27302b);
pub const WALL: Colour = Colour::hex(0x8d9199);
pub const SHADOW: Colour = Colour::hex(0x0c0f0e);

/// How far a unit's shadow falls from it.
const FALL: Vec2 = vec2(0.07, -0.1);
/// A unit of a smaller radius, in pixels, is a plain disc.
const DETAILED: f32 = 2.5;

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
        let mut canvas = self.ground.clone();
        canvas.sectors(sectors, tint);
        draw_walls(&mut canvas, &self.walls, WALL);
        draw_agents(&mut canvas, crowd, |payload| {
            Some((TEAMS[team(payload) % TEAMS.len()], SHADOW))
        });
        canvas
    }
}

pub fn draw_walls(canvas: &mut Canvas, walls: &[Aabb2], colour: Colour) {
    for (shift, colour) in [(3.3 * FALL, SHADOW), (Vec2::ZERO, colour)] {
        for wall in walls {
            let [low, high] = [wall.min(), wall.max()].map(|corner| Vec2::from(corner) + shift);
            canvas.rectangle(low, high, colour);
        }
    }
}

pub fn is_at_rest<T>(crowd: &Crowd<T>, id: AgentId) -> bool {
    crowd.is_paused(id) || !matches!(crowd.status(id), Some(Status::Moving | Status::Steered))
}

/// `colours` gives an agent's own, as in [`TEAMS`], and that of its rim. With none it is not drawn.
pub fn draw_agents<T>(
    canvas: &mut Canvas,
    crowd: &Crowd<T>,
    colours: impl Fn(&T) -> Option<([Colour; 2], Colour)>,
) {
    let (view, pixel) = (canvas.view(2.0 * crowd.map().max_radius()), canvas.scale().recip());
    let in_view = crowd.iter().filter(|(_, agent, _)| view.contains(agent.position()));
    let in_view = in_view.filter_map(|(id, agent, payload)| Some((id, agent, colours(payload)?)));
    for (_, agent, _) in in_view.clone().filter(|(_, agent, _)| agent.radius() >= DETAILED * pixel)
    {
        canvas.small_disc(Vec2::from(agent.position()) + FALL, agent.radius(), SHADOW);
    }
    for (id, agent, (own, rim)) in in_view {
        let (centre, radius) = (Vec2::from(agent.position()), agent.radius());
        let colour = own[usize::from(is_at_rest(crowd, id))];
        if radius < DETAILED * pixel {
            canvas.small_disc(centre, radius.max(0.7 * pixel), colour);
            continue;
        }
        canvas.small_disc(centre, radius, rim);
        canvas.small_disc(centre, radius - (0.8 * pixel).max(0.05), colour);
        canvas.small_disc(
            centre + Vec2::from(agent.facing()) * radius * 0.5,
            radius * 0.26,
            SHADOW,
        );
    }
}
