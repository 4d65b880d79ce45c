//! Draws the valley three times, once for each rule.

use crate::common::canvas::{Canvas, Colour};
use crate::land::{Land, Valley};

const GROUND: Colour = Colour::hex(0x1b1f27);
const WHITE: Colour = Colour::hex(0xe8eaed);
const SIDES: [Colour; 2] = [Colour::hex(0x4f9cf0), Colour::hex(0xf0584f)];

pub fn fire(land: &Land) -> Colour {
    match (land.is_burning(), land.is_ash()) {
        (true, _) => Colour::hex(if land.fuel > 6 { 0xffc233 } else { 0xf0581f }),
        (_, true) => Colour::hex(0x4a4648),
        _ => Colour::hex(0x3f9a4d).with_opacity(f32::from(land.fuel) / 24.0),
    }
}

pub fn smell(land: &Land) -> Colour {
    Colour::hex(0xd48cf5).with_opacity((land.smell / 60.0).sqrt().min(1.0))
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
            canvas.disc(shifted(house.position), 2.0, WHITE);
            canvas.disc(shifted(house.position), 1.4, SIDES[house.side]);
        }
    }
    canvas
}
