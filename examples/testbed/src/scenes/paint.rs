//! The colours and the ground that the scenes share.

use sectorgrid::prelude::*;

use crate::common::canvas::{Canvas, Colour};

pub const WALL: Colour = Colour::hex(0x6b7484);
pub const PLAIN: Colour = Colour::hex(0xd5d9e0);
pub const RED: Colour = Colour::hex(0xff5747);
pub const GREEN: Colour = Colour::hex(0x62d645);
pub const BLUE: Colour = Colour::hex(0x45a8ff);
pub const GOLD: Colour = Colour::hex(0xffb43c);
pub const CELL: Colour = Colour::hex(0x3d6aa8);

const GROUND: Colour = Colour::hex(0x14171d);
const LINES: Colour = Colour::hex(0x262c37);

pub fn ground(bounds: Aabb2, pixels: u32, legend: &[(&str, Colour)]) -> Canvas {
    let mut canvas = Canvas::new(bounds.min(), bounds.max(), pixels, GROUND).with_captions(1, 0);
    canvas.caption(0, legend);
    canvas
}

/// Unless they would be a blur.
pub fn sector_lines(canvas: &mut Canvas, layout: Layout) {
    if canvas.width() / layout.columns() >= 5 {
        for square in layout.coords().map(|coord| layout.sector_bounds(coord)) {
            canvas.hairline(square.min(), square.max(), LINES);
        }
    }
}

/// In pixels: smaller in a larger crowd.
pub fn dot_size(population: usize) -> u8 {
    (220.0 / (population as f32).sqrt()).clamp(1.0, 7.0) as u8
}
