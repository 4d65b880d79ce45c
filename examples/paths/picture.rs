//! Draws one journey: through a flow field as bands of distance, or as a path that was searched
//! for.

use sectorgrid::{
    movement::{ClassMap, PathFinder},
    prelude::*,
};

use crate::common::canvas::{Canvas, Colour};

const GROUND: Colour = Colour::hex(0x14171d);
const WALL: Colour = Colour::hex(0x4a515e);
const NEAR: Colour = Colour::hex(0x2f8fe0);
const WAY: Colour = Colour::hex(0xffb43c);
const GOAL: Colour = Colour::hex(0xffffff);
const BANDS: f32 = 16.0;

pub fn field(field: &FlowField, walls: &Grid<bool>, start: [f32; 2]) -> Canvas {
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
    canvas.dot(here, 12, GOAL);
    canvas
}

/// What the unit can reach is tinted, and the band along its path is as wide as it is.
pub fn path(map: &ClassMap, [start, goal]: [[f32; 2]; 2], radius: f32) -> Canvas {
    let cells = map.layout();
    let mut canvas = Canvas::new(cells.bounds().min(), cells.bounds().max(), 1024, GROUND);
    for cell in cells.coords() {
        let square = cells.sector_bounds(cell);
        if map.cost(cell) == 0 {
            canvas.rectangle(square.min(), square.max(), WALL);
        } else if map.is_reachable(start, square.centre(), radius) {
            canvas.rectangle(square.min(), square.max(), NEAR.with_opacity(0.15));
        }
    }
    let mut finder = PathFinder::new();
    let points = finder.find(map, start, goal, radius).map_or(&[][..], |path| path.points());
    let width = 2.0 * radius * canvas.width() as f32 / cells.columns() as f32;
    for leg in points.windows(2) {
        canvas.line(leg[0], leg[1], width, WAY.with_opacity(0.25));
        canvas.line(leg[0], leg[1], 2.0, WAY);
    }
    points.iter().for_each(|&point| canvas.dot(point, 4, WAY));
    canvas.dot(start, 8, WAY);
    canvas.dot(goal, 12, GOAL);
    canvas
}
