//! Draws the valley three times, once for each rule.

use crate::common::canvas::{Canvas, Colour};
use crate::land::{Land, Valley};

const GROUND: Colour = Colour::hex(0x1b1f27);
pub const WHITE: Colour = Colour::hex(0xe8eaed);
pub const WOODS: Colour = Colour::hex(0x3f9a4d);
pub const FLAMES: Colour = Colour::hex(0xffc233);
pub const EMBERS: Colour = Colour::hex(0xf0581f);
pub const ASH: Colour = Colour::hex(0x4a4648);
pub const SMELL: Colour = Colour::hex(0xd48cf5);
pub const SIDES: [Colour; 2] = [Colour::hex(0x4f9cf0), Colour::hex(0xf0584f)];

pub fn fire(land: &Land) -> Colour {
    match (land.is_burning(), land.is_ash()) {
        (true, _) if land.fuel > 6 => FLAMES,
        (true, _) => EMBERS,
        (_, true) => ASH,
        _ => WOODS.with_opacity(f32::from(land.fuel) / 24.0),
    }
}

pub fn smell(land: &Land) -> Colour {
    SMELL.with_opacity((land.smell / 60.0).sqrt().min(1.0))
}

pub fn territory(land: &Land) -> Colour {
    land.owner().map_or(GROUND, |side| {
        SIDES[side].with_opacity(0.25 + (land.claims[side].influence() as f32 / 1500.0).min(0.75))
    })
}

pub fn draw(valley: &Valley) -> Canvas {
    let layout = valley.land.layout();
    let [width, height] = layout.bounds().size();
    let mut canvas =
        Canvas::new([0.0; 2], [3.0 * width + 8.0, height], 1184, GROUND).with_captions(1, 40);
    canvas.caption(0, &[("fire, smell and territory, from left to right", WHITE)]);
    for (panel, colour) in [fire, smell, territory].into_iter().enumerate() {
        let shifted = |[x, y]: [f32; 2]| [x + panel as f32 * (width + 4.0), y];
        for (at, land) in &valley.land {
            let (bounds, colour) =
                (layout.sector_bounds(at), if land.is_wall { WHITE } else { colour(land) });
            canvas.rectangle(shifted(bounds.min()), shifted(bounds.max()), colour);
        }
        for house in &valley.houses {
            draw_house(&mut canvas, shifted(house.position), house.side);
        }
    }
    canvas
}

pub fn draw_house(canvas: &mut Canvas, at: [f32; 2], side: usize) {
    canvas.disc(at, 2.0, WHITE);
    canvas.disc(at, 1.4, SIDES[side]);
}
