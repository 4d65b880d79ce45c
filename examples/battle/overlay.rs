//! Draws what one of the library's layers holds, under the units.

use glam::Vec2;
use sectorgrid::{Area, prelude::*};

use crate::common::canvas::{Canvas, Colour};
use crate::picture::UNITS;
use crate::sim::{Army, Battle, Post};

pub const LIGHT: Colour = Colour::hex(0xf0e6c0);
pub const DARK: Colour = Colour::hex(0);
pub const HEAT: Colour = Colour::hex(0xffd23c);
pub const FLOW: Colour = Colour::hex(0x3cd2b4);
/// Shades come in this many steps, which keeps a GIF small.
const SHADES: f32 = 8.0;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Layer {
    /// What red sees and has explored. Hidden enemies are left out
    Fog,
    /// Red's flow field: brighter nearer a goal
    Flow,
    /// Units in each sector
    Crowd,
    /// Who leads in each sector
    Armies,
    /// The posts, and how far their capture has come
    Zones,
    /// Red's dread of where its units fell
    Influence,
}

impl Layer {
    pub fn legend(self) -> &'static str {
        match self {
            Self::Fog => "fog: what red sees and has explored",
            Self::Flow => "flow: red's ways to its goals",
            Self::Crowd => "crowd: units in each sector",
            Self::Armies => "armies: who leads in each sector",
            Self::Zones => "zones: who controls each post",
            Self::Influence => "influence: where red has lost units",
        }
    }

    pub fn draw(self, canvas: &mut Canvas, battle: &Battle, pixels_a_tile: f32) {
        let red = Army::Red as usize;
        match self {
            Self::Fog => {
                let Some(fog) = battle.fog.grid(Army::Red as u8) else { return };
                shade(canvas, fog.layout(), |tile| match fog[tile].sight() {
                    Sight::Visible => (LIGHT, 0.5),
                    Sight::Explored => (LIGHT, 0.125),
                    Sight::Unseen => (DARK, 1.0),
                });
            }
            Self::Flow => flow(canvas, battle, pixels_a_tile),
            Self::Crowd => {
                let sectors = battle.crowd.layout();
                shade(canvas, sectors, |at| {
                    (HEAT, battle.crowd.count_at(sectors.sector_centre(at)) as f32 / 16.0)
                });
            }
            Self::Armies => shade(canvas, battle.armies.layout(), |at| {
                let lead = battle.armies[at].balance(Army::Red as u8);
                (UNITS[usize::from(lead < 0)], lead.abs() as f32 / 8.0)
            }),
            Self::Zones => {
                for (_, zone, post) in battle.posts.iter() {
                    let share = post.control.abs() as f32 / Post::FULL as f32;
                    let colour = UNITS[usize::from(post.control < 0)].with_opacity(0.8);
                    canvas.disc(zone.area().centre(), Post::RADIUS * share, colour);
                }
            }
            Self::Influence => shade(canvas, battle.dread[red].layout(), |at| {
                (HEAT, battle.dread[red][at].influence() as f32 / 1200.0)
            }),
        }
    }
}

/// The crowd works out its flow only where someone stands, so this makes a field of the whole map.
fn flow(canvas: &mut Canvas, battle: &Battle, pixels_a_tile: f32) {
    let (tiles, costs) = (battle.terrain.tiles(), battle.troops.map().grid());
    let (mut field, goals) =
        (FlowField::new(tiles), battle.troops.goal_points(battle.objectives[Army::Red as usize]));
    field.rebuild(goals, |tile| costs[tile]).expect("the crowd has checked its goals");
    let reach = Vec2::from(tiles.bounds().size()).max_element() / 3.0;
    shade(canvas, tiles, |tile| {
        let distance = field.distance_at(tiles.sector_centre(tile));
        (FLOW, distance.map_or(0.0, |distance| 1.0 - distance / reach))
    });
    let spacing = (14.0 / pixels_a_tile).ceil() as i32;
    let in_view = tiles.cover(canvas.view(spacing as f32));
    for tile in in_view.filter(|tile| tile.x % spacing == 0 && tile.y % spacing == 0) {
        let from = Vec2::from(tiles.sector_centre(tile));
        if let Some(way) = field.direction_at(from) {
            let tip = from + Vec2::from(way) * spacing as f32 * 0.5;
            canvas.line(from, tip, 1.0, FLOW);
            canvas.dot(tip, 2, LIGHT);
        }
    }
}

/// `tint` gives a sector's colour, and its strength from 0 to 1.
pub fn shade(canvas: &mut Canvas, layout: Layout, tint: impl Fn(Coord) -> (Colour, f32)) {
    canvas.sectors(layout, |coord| {
        let (colour, strength) = tint(coord);
        let opacity = 0.6 * (strength.min(1.0) * SHADES).ceil() / SHADES;
        (strength > 0.0).then(|| colour.with_opacity(opacity))
    });
}
