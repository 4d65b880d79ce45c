//! The sectors under a shape.

use super::{Coord, Lattice, Window};
use crate::geometry::Rounded;
use crate::{Aabb2, Shape};

#[derive(Clone, Copy)]
pub(crate) struct Cover {
    lattice: Lattice,
    shape: Rounded<2>,
    /// The sectors under the shape's box.
    pub window: Window,
    with_edge: bool,
}

impl Cover {
    pub fn new(lattice: Lattice, shape: Shape) -> Self {
        let shape = Rounded::from(shape);
        let window = if shape.has_points() { lattice.window(&shape.aabb()) } else { Window::EMPTY };
        Self { lattice, shape, window, with_edge: true }
    }

    /// Leaves out the sectors that the shape only touches.
    pub fn without_edge(mut self) -> Self {
        let (Aabb2 { min, max }, Lattice { x, y }) = (self.shape.aabb(), self.lattice);
        let window = &mut self.window;
        for (axis, i, first, last) in [
            (x, 0, &mut window.left, &mut window.right),
            (y, 1, &mut window.bottom, &mut window.top),
        ] {
            if min[i] < max[i] {
                *last -= i32::from(axis.edge((*last).into()) >= max[i]);
                // Rounding can give a shape's low edge to the sector that ends there.
                *first += i32::from(*first < *last && axis.edge(i64::from(*first) + 1) <= min[i]);
            }
        }
        Self { with_edge: false, ..self }
    }

    pub fn includes(&self, coord: Coord) -> bool {
        if !self.window.contains(coord) {
            return false;
        }
        let radius = self.shape.radius;
        if radius == 0.0 {
            return true;
        }
        let drawn = self.lattice.bounds(coord);
        if !self.with_edge {
            let gap_squared = self.shape.gap_squared(&drawn);
            return gap_squared == 0.0 || gap_squared < radius * radius;
        }
        // What a sector owns takes a search to find, and matters only in a close call.
        let doubt = self.lattice.x.doubt(drawn.min[0]) + self.lattice.y.doubt(drawn.min[1]);
        let reaches = |aabb: &Aabb2| self.shape.gap_squared(aabb) <= radius * radius;
        let surely_owned = drawn.grown(-doubt);
        if !reaches(&drawn.grown(doubt)) {
            return false;
        } else if surely_owned.overlaps(&surely_owned) && reaches(&surely_owned) {
            return true;
        }
        let (x, y) = (self.lattice.x.owned(coord.x.into()), self.lattice.y.owned(coord.y.into()));
        reaches(&Aabb2 { min: [x.0, y.0], max: [x.1, y.1] })
    }

    pub fn coords(self) -> impl Iterator<Item = Coord> + Clone {
        self.rows().flat_map(Window::coords)
    }

    /// Shapes are convex, so only the ends of a row need a test.
    pub fn rows(self) -> impl Iterator<Item = Window> + Clone {
        let Window { left, right, bottom, top } = self.window;
        // The column nearest to the centre is in every row that has any, so bisect from it.
        let middle = self.lattice.x.clamped(self.shape.core.min[0]).min(right).max(left);
        (bottom..=top).filter_map(move |y| {
            let included = |x: i32| self.includes(Coord::new(x, y));
            included(middle).then(|| Window {
                left: furthest(middle, left, included),
                right: furthest(middle, right, included),
                bottom: y,
                top: y,
            })
        })
    }
}

/// The last column that is included on the way from `inside`, which is, to `end`.
fn furthest(mut inside: i32, end: i32, included: impl Fn(i32) -> bool) -> i32 {
    if inside == end || included(end) {
        return end;
    }
    let mut outside = end;
    while inside.abs_diff(outside) > 1 {
        let middle = inside.midpoint(outside);
        *(if included(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside
}
