//! Draws the colony.

use sectorgrid::prelude::*;

use crate::common::canvas::{Canvas, Colour};
use crate::tile::{Hauler, Kind, Tile};

const GROUND: Colour = Colour::hex(0x1b1f27);
const SNOW: Colour = Colour::hex(0x3b4a63);
const WALL: Colour = Colour::hex(0xe8eaed);
const DOOR: Colour = Colour::hex(0x8d949e);
const WARMTH: Colour = Colour::hex(0xf0581f);
const STOVE: Colour = Colour::hex(0xffc233);
const LOGS: Colour = Colour::hex(0xb98a52);
const HAULER: Colour = Colour::hex(0x5fd3f0);

/// `warmth_at` is in degrees above the outdoors.
pub fn draw(
    tiles: &Grid<Tile>,
    haulers: &[Hauler],
    warmth_at: impl Fn(Coord) -> Option<f32>,
) -> Canvas {
    let layout = tiles.layout();
    let mut canvas = Canvas::new([0.0; 2], layout.bounds().max(), 960, GROUND).with_captions(1, 58);
    let legend = [
        ("■ warmth ", WARMTH),
        ("■ stove ", STOVE),
        ("■ logs ", LOGS),
        ("■ hauler ", HAULER),
        ("■ door ", DOOR),
        ("■ deep snow", Colour::hex(0x7389b0)),
    ];
    canvas.caption(0, &legend);
    canvas.sectors(layout, |at| Some(WARMTH.with_opacity((warmth_at(at)? / 50.0).min(0.9))));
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
    canvas
}
