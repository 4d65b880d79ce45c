//! Draws the colony.

use sectorgrid::ComponentId;

use super::game::{Colony, OUTDOORS};
use super::tile::Kind;
use crate::common::canvas::{Canvas, Colour};

pub const GROUND: Colour = Colour::hex(0x1b1f27);
pub const SNOW: Colour = Colour::hex(0x3b4a63);
pub const WALL: Colour = Colour::hex(0xe8eaed);
pub const DOOR: Colour = Colour::hex(0x8d949e);
pub const WARMTH: Colour = Colour::hex(0xf0581f);
pub const STOVE: Colour = Colour::hex(0xffc233);
pub const LOGS: Colour = Colour::hex(0xb98a52);
pub const HAULER: Colour = Colour::hex(0x5fd3f0);

pub fn with_legend(colony: &Colony) -> Canvas {
    let corner = colony.tiles.layout().bounds().max();
    let mut canvas = Canvas::new([0.0; 2], corner, 960, GROUND).with_captions(1, 58);
    let legend = [
        ("■ warmth ", WARMTH),
        ("■ stove ", STOVE),
        ("■ logs ", LOGS),
        ("■ hauler ", HAULER),
        ("■ door ", DOOR),
        ("■ deep snow", Colour::hex(0x7389b0)),
    ];
    canvas.caption(0, &legend);
    draw(&mut canvas, colony, |room| Some(warmth(colony, room)));
    canvas
}

pub fn warmth(colony: &Colony, room: ComponentId) -> Colour {
    WARMTH.with_opacity(((colony.warmth[room] - OUTDOORS) / 50.0).min(0.9))
}

pub fn draw(canvas: &mut Canvas, colony: &Colony, tint: impl Fn(ComponentId) -> Option<Colour>) {
    let (Colony { tiles, haulers, rooms, .. }, layout) = (colony, colony.tiles.layout());
    canvas.sectors(layout, |at| tint(rooms.id_of(at)?));
    canvas.sectors(layout, |at| match tiles[at].kind {
        Kind::Snow => Some(SNOW),
        Kind::Wall => Some(WALL),
        Kind::Door => Some(DOOR),
        Kind::Stove => Some(STOVE),
        Kind::Floor => Some(WALL.with_opacity(tiles[at].smoke.min(0.6))),
    });
    for (at, tile) in tiles.iter().filter(|(_, tile)| tile.logs > 0) {
        canvas.disc(layout.sector_centre(at), 0.16 * (tile.logs as f32).sqrt(), LOGS);
    }
    for hauler in haulers {
        for step in hauler.path.windows(2) {
            canvas.line(layout.sector_centre(step[0]), layout.sector_centre(step[1]), 2.0, HAULER);
        }
        canvas.disc(layout.sector_centre(hauler.at), 0.42, HAULER);
        canvas.disc(layout.sector_centre(hauler.at), if hauler.has_log { 0.25 } else { 0.0 }, LOGS);
    }
}
