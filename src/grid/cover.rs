//! The sectors under a disc or box.

use super::axis::Axes;
use super::coord::Coord;
use super::rect::Rect;
use super::region::Region;
use crate::geometry::{Aabb2, RoundedBox, Shape};

/// The sectors that own a point of a disc or box.
#[derive(Clone, Copy)]
pub(crate) struct Cover {
    axes: Axes,
    shape: RoundedBox<2>,
    /// The sectors under the shape's box.
    pub rect: Rect,
    with_edge: bool,
}

impl Cover {
    pub fn new(axes: Axes, shape: Shape) -> Self {
        let shape = RoundedBox::from(shape);
        let rect = if shape.is_well_formed() { axes.rect(&shape.aabb()) } else { Rect::EMPTY };
        Self { axes, shape, rect, with_edge: true }
    }

    /// Leaves out the sectors that the shape only touches.
    pub fn without_edge(mut self) -> Self {
        let (Aabb2 { min, max }, Axes { x, y }) = (self.shape.aabb(), self.axes);
        let rect = &mut self.rect;
        for (axis, i, first, last) in
            [(x, 0, &mut rect.left, &mut rect.right), (y, 1, &mut rect.bottom, &mut rect.top)]
        {
            if min[i] < max[i] {
                *last -= i32::from(axis.edge((*last).into()) >= max[i]);
                // Rounding can give a shape's low edge to the sector that ends there.
                *first += i32::from(*first < *last && axis.edge(i64::from(*first) + 1) <= min[i]);
            }
        }
        Self { with_edge: false, ..self }
    }

    pub fn includes(&self, coord: Coord) -> bool {
        if !self.rect.contains(coord) {
            return false;
        }
        let radius = self.shape.radius;
        if radius == 0.0 {
            return true;
        }
        let bounds = self.axes.bounds(coord);
        if !self.with_edge {
            let squared = self.shape.distance_squared_to_core(&bounds);
            return squared == 0.0 || squared < radius * radius;
        }
        // A sector's exact boundaries take a bisection to find, so first try a box a little larger
        // and one a little smaller.
        let edge_error =
            self.axes.x.edge_error(bounds.min[0]) + self.axes.y.edge_error(bounds.min[1]);
        let reaches = |aabb: &Aabb2| self.shape.distance_squared_to_core(aabb) <= radius * radius;
        let surely_owned = bounds.grown(-edge_error);
        if !reaches(&bounds.grown(edge_error)) {
            return false;
        } else if surely_owned.overlaps(&surely_owned) && reaches(&surely_owned) {
            return true;
        }
        reaches(&self.axes.owned(coord))
    }

    pub fn coords(self) -> impl Iterator<Item = Coord> + Clone {
        self.rows().flat_map(Rect::coords)
    }

    /// Shapes are convex, so only the ends of a row need a test.
    pub fn rows(self) -> impl Iterator<Item = Rect> + Clone {
        let Rect { left, right, bottom, top } = self.rect;
        // The column nearest to the centre is in every row that has any, so bisect from it.
        let middle = self.axes.x.clamped(self.shape.core.min[0]).min(right).max(left);
        (bottom..=top).filter_map(move |y| {
            let included = |x: i32| self.includes(Coord::new(x, y));
            included(middle).then(|| Rect {
                left: furthest(middle, left, included),
                right: furthest(middle, right, included),
                bottom: y,
                top: y,
            })
        })
    }
}

impl Region for Cover {
    fn rect(&self) -> Rect {
        self.rect
    }

    fn includes(&self, coord: Coord) -> bool {
        Cover::includes(self, coord)
    }

    fn rows(self) -> impl Iterator<Item = Rect> {
        Cover::rows(self)
    }
}

/// The last column that is included on the way from `inside`, which is, to `end`.
pub(super) fn furthest(mut inside: i32, end: i32, included: impl Fn(i32) -> bool) -> i32 {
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
