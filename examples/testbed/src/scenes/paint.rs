//! The colours and the drawing that the scenes share.

use std::collections::BTreeSet;

use glam::Vec2;
use sectorgrid::{ComponentId, prelude::*};
use slotmap::Key as _;

use crate::common::canvas::{Canvas, Colour};
use crate::common::crowd_picture::SHADOW;
use crate::legend::Key;

pub const GROUND: Colour = Colour::hex(0x14171d);
pub const WALL: Colour = Colour::hex(0x6b7484);
pub const PLAIN: Colour = Colour::hex(0xd5d9e0);
pub const RED: Colour = Colour::hex(0xff5747);
pub const GREEN: Colour = Colour::hex(0x62d645);
pub const BLUE: Colour = Colour::hex(0x45a8ff);
pub const GOLD: Colour = Colour::hex(0xffb43c);
pub const CELL: Colour = Colour::hex(0x3d6aa8);
const LINES: Colour = Colour::hex(0x262c37);

pub const fn cell_key(colour: Colour) -> Key {
    Key::line(colour, "the algorithm's cell or node")
}

/// With the edges of its sectors, unless they would be a blur.
pub fn ground(canvas: &mut Canvas, layout: Layout) {
    canvas.rectangle(layout.bounds().min(), layout.bounds().max(), GROUND);
    if layout.sector_size()[0] * canvas.scale() >= 5.0 {
        sector_lines(canvas, layout, LINES);
    }
}

pub fn ground_keys() -> [Key; 2] {
    [Key::area(GROUND, "ground"), Key::line(LINES, "edge of a sector")]
}

/// They fade as they close up.
pub fn sector_lines(canvas: &mut Canvas, layout: Layout, colour: Colour) {
    let (bounds, size) = (layout.bounds(), layout.sector_size());
    let colour = colour.with_opacity((size[0] * canvas.scale() / 12.0).min(1.0));
    for (axis, count) in [layout.columns(), layout.rows()].into_iter().enumerate() {
        for line in 0..=count {
            let (mut low, mut high) = (bounds.min(), bounds.max());
            low[axis] += line as f32 * size[axis];
            high[axis] = low[axis] + canvas.scale().recip();
            canvas.rectangle(low, high, colour);
        }
    }
}

/// Draws a broad phase's cells. A sweep has two lines for every box, which would fill the picture,
/// so the more line there is the fainter it is.
pub fn cells(
    canvas: &mut Canvas,
    colour: Colour,
    for_each_cell: impl FnOnce(&mut dyn FnMut(Aabb2)),
) {
    /// The share of the picture that the lines would cover if they were solid.
    const MOST_COVERED: f32 = 0.08;
    let scale = canvas.scale();
    let view = canvas.view(2.0 / scale);
    let (low, high) = (Vec2::from(view.min()), Vec2::from(view.max()));
    // Cells that fall on the same pixels are drawn once.
    let mut distinct = BTreeSet::new();
    for_each_cell(&mut |cell| {
        let in_pixels = |corner| ((Vec2::from(corner).clamp(low, high) - low) * scale).round();
        distinct.insert([cell.min(), cell.max()].map(|at| in_pixels(at).as_uvec2().to_array()));
    });
    let length: f32 = distinct.iter().map(|[a, b]| 2.0 * (b[0] - a[0] + b[1] - a[1]) as f32).sum();
    let pixels = (canvas.width() * canvas.height()) as f32;
    let colour = colour.with_opacity((MOST_COVERED * pixels / length).clamp(0.01, 0.8));
    for corners in distinct {
        let [a, b] = corners.map(|[x, y]| low + Vec2::new(x as f32, y as f32) / scale);
        canvas.hairline(a, b, colour);
    }
}

/// A component keeps it for as long as it keeps its id.
pub fn tint_of(id: ComponentId) -> Colour {
    let colours = [0x45a8ff, 0x62d645, 0xffb43c, 0xff5747, 0xc77dff, 0x3ce0d0, 0xff8fc7, 0xf4f06a];
    Colour::hex(colours[id.data().as_ffi() as usize % colours.len()]).with_opacity(0.3)
}

/// A body's radius, or more if that could not be seen. A small crowd has room for more.
pub fn visible_radius(canvas: &Canvas, radius: f32, population: usize) -> f32 {
    radius.max((120.0 / (population as f32).sqrt()).clamp(0.6, 4.0) / canvas.scale())
}

/// A disc with a rim, if it is large enough for one.
pub fn body(canvas: &mut Canvas, centre: impl Into<[f32; 2]>, radius: f32, colour: Colour) {
    let (centre, pixel) = (centre.into(), canvas.scale().recip());
    if radius >= 3.0 * pixel {
        canvas.small_disc(centre, radius + 0.5 * pixel, SHADOW);
        canvas.small_disc(centre, radius - 0.5 * pixel, colour);
    } else {
        canvas.small_disc(centre, radius, colour);
    }
}
