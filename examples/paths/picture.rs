//! Draws a flow field as bands of distance, with one way through it.

use sectorgrid::prelude::*;

use crate::common::canvas::{Canvas, Colour};

const GROUND: Colour = Colour::hex(0x14171d);
const WALL: Colour = Colour::hex(0x4a515e);
const NEAR: Colour = Colour::hex(0x2f8fe0);
const WAY: Colour = Colour::hex(0xffb43c);
const BANDS: f32 = 16.0;

pub fn draw(field: &FlowField, walls: &Grid<bool>, start: [f32; 2]) -> Canvas {
    let cells = field.layout();
    let mut canvas = Canvas::new(cells.bounds().min(), cells.bounds().max(), 1024, GROUND);
    let distance = |cell: Coord| field.distance_at(cells.sector_centre(cell));
    let furthest = cells.coords().filter_map(distance).fold(1.0, f32::max);
    for cell in cells.coords() {
        let colour = match distance(cell) {
            Some(far) => NEAR.with_opacity(1.0 - 0.9 * (far / furthest * BANDS).floor() / BANDS),
            None if walls[cell] => WALL,
            None => continue,
        };
        let square = cells.sector_bounds(cell);
        canvas.rectangle(square.min(), square.max(), colour);
    }
    let mut here = start;
    while let Some(next) = field.next_at(here).filter(|&next| Some(next) != cells.coord_of(here)) {
        canvas.line(here, cells.sector_centre(next), 2.0, WAY);
        here = cells.sector_centre(next);
    }
    canvas.dot(start, 8, WAY);
    canvas.dot(here, 12, Colour::hex(0xffffff));
    canvas
}
