//! Finding the nearest of something on a grid, by square rings of cells around a point.

use super::units::{corner_of, sector_of};
use crate::grid::{Coord, Rect};
use crate::support::work;
use glam::DVec2;

/// Visits the unit cells of `rect` that are no further from `point` than the best so far. `visit`
/// returns the squared distance of that best, which is infinite while there is none.
pub(crate) fn search_rings(rect: Rect, point: DVec2, visit: &mut dyn FnMut(Coord) -> f64) {
    let (low, high) = (Coord::new(rect.left, rect.bottom), Coord::new(rect.right, rect.top));
    let squared_to = |low: Coord, high: Coord| {
        point.distance_squared(point.clamp(corner_of(low), corner_of(high) + 1.0))
    };
    let Coord { x, y } = sector_of(point.clamp(corner_of(low), corner_of(high)));
    let rings = (x - low.x).max(high.x - x).max(y - low.y).max(high.y - y);
    let (outside, mut best) = (squared_to(low, high), f64::INFINITY);
    for ring in 0..rings + 1 {
        let gap = f64::from((ring - 1).max(0));
        if outside + gap * gap > best {
            return;
        }
        let Rect { left, right, bottom, top } = Rect::of(Coord::new(x, y)).grown(ring);
        let sides = [
            Rect { left, right, bottom, top: bottom },
            Rect { left, right, bottom: top.max(bottom + 1), top },
            Rect { left, right: left, bottom: bottom + 1, top: top - 1 },
            Rect { left: right, right, bottom: bottom + 1, top: top - 1 },
        ];
        for side in
            sides.iter().map(|side| side.intersection(&rect)).filter(|side| !side.is_empty())
        {
            for cell in side.coords() {
                work::add(1);
                if squared_to(cell, cell) <= best {
                    best = visit(cell);
                }
            }
        }
    }
}
