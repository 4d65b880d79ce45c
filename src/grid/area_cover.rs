//! The sectors under any area, found by testing boxes against it.

use super::axis::Axes;
use super::coord::Coord;
use super::cover::{Cover, furthest};
use super::rect::Rect;
use super::region::Region;
use crate::geometry::{Aabb2, Area, LIMIT, Shape, rounding_margin};
use crate::support::float::greater;
use std::iter;

/// The sectors that own a point of an area.
pub(crate) struct AreaCover<A> {
    axes: Axes,
    area: A,
    rect: Rect,
}

impl<A: Area> AreaCover<A> {
    pub fn new(axes: Axes, area: A) -> Self {
        Self { axes, rect: axes.rect(&area.aabb()), area }
    }
}

impl<A: Area> Region for AreaCover<A> {
    fn rect(&self) -> Rect {
        self.rect
    }

    fn includes(&self, coord: Coord) -> bool {
        match self.area.as_shape() {
            Some(shape) => Cover::new(self.axes, shape).includes(coord),
            None => self.rect.contains(coord) && self.area.touches_aabb(self.axes.owned(coord)),
        }
    }

    fn rows(self) -> impl Iterator<Item = Rect> {
        let shape = self.area.as_shape();
        let of_shape = shape.into_iter().flat_map(move |shape| Cover::new(self.axes, shape).rows());
        let mut runs = RunFinder::new(self.axes, &self.area, 0.0);
        let mut untested = Rect::EMPTY.coords();
        let of_area = iter::from_fn(move || {
            while shape.is_none() {
                match untested.find(|&coord| self.includes(coord)) {
                    Some(coord) => return Some(Rect::of(coord)),
                    None => untested = runs.next(&self.area)?.coords(),
                }
            }
            None
        });
        of_shape.chain(of_area)
    }
}

/// Row by row, at least the sectors that own a point within `reach` of an area.
#[inline]
pub(crate) fn rows_near(axes: Axes, area: &impl Area, reach: f32) -> impl Iterator<Item = Rect> {
    let of_shape = area.as_shape().map(|shape| rows_near_shape(axes, shape, reach));
    let mut runs = of_shape.is_none().then(|| RunFinder::new(axes, area, reach));
    of_shape.into_iter().flatten().chain(iter::from_fn(move || runs.as_mut()?.next(area)))
}

/// A disc's rows come from its half width, which is quicker than a search, and errs on the wide
/// side.
#[inline]
fn rows_near_shape(axes: Axes, shape: Shape, reach: f32) -> impl Iterator<Item = Rect> {
    let rect = axes.rect(&shape.aabb().grown_for_culling(reach));
    (rect.bottom..=rect.top).filter_map(move |y| {
        let Shape::Sphere(disc) = shape else { return Some(Rect { bottom: y, top: y, ..rect }) };
        let (low, high) = (axes.y.edge(y.into()), axes.y.edge(i64::from(y) + 1));
        let margin = rounding_margin(disc.aabb().magnitude() + reach) + axes.y.edge_error(low);
        let radius = f64::from(disc.radius + reach + 2.0 * margin);
        let rise = f64::from(greater(greater(low - disc.centre[1], disc.centre[1] - high), 0.0));
        let half_width = greater(radius * radius - rise * rise, 0.0).sqrt() as f32 + margin;
        let (left, right) =
            axes.x.span(disc.centre[0] - half_width, disc.centre[0] + half_width)?;
        Some(Rect { left, right, bottom: y, top: y })
    })
}

/// Finds the runs of sectors that an area may touch, by bisecting each row.
struct RunFinder {
    axes: Axes,
    /// What is left, and the column to go on from in its bottom row.
    rest: Rect,
    from: Option<i32>,
    /// How much larger than the sectors the boxes are that it tests.
    margin: f32,
}

impl RunFinder {
    fn new(axes: Axes, area: &impl Area, reach: f32) -> Self {
        let aabb = area.aabb();
        let rest = axes.rect(&aabb.grown_for_culling(reach));
        // The area's own tests round by this much. An endless one is measured at its centre.
        let magnitudes = [aabb.magnitude(), Aabb2::point(area.centre()).magnitude(), 0.0];
        let magnitude = magnitudes.into_iter().find(|&size| size <= 4.0 * LIMIT).unwrap_or(0.0);
        Self { axes, rest, from: Some(rest.left), margin: reach + rounding_margin(magnitude) }
    }

    fn next(&mut self, area: &dyn Area) -> Option<Rect> {
        while !self.rest.is_empty() {
            if let Some(run) = self.from.and_then(|from| self.first_run(area, from)) {
                self.from = (run.right < self.rest.right).then(|| run.right + 1);
                return Some(run);
            }
            self.from = Some(self.rest.left);
            self.rest = match self.rest.bottom.checked_add(1) {
                Some(bottom) => Rect { bottom, ..self.rest },
                None => Rect::EMPTY,
            };
        }
        None
    }

    fn first_run(&self, area: &dyn Area, from: i32) -> Option<Rect> {
        let (y, end) = (self.rest.bottom, self.rest.right);
        let touches = |left: i32, right: i32| {
            let [low, high] = [left, right].map(|x| self.axes.bounds(Coord::new(x, y)));
            let error = |corner: [f32; 2]| {
                self.axes.x.edge_error(corner[0]) + self.axes.y.edge_error(corner[1])
            };
            let margin = self.margin + error(low.min).max(error(high.max));
            area.touches_aabb(low.union(&high).grown_for_culling(margin))
        };
        if !touches(from, end) {
            return None;
        }
        let left = furthest(end, from, |x| touches(from, x));
        let last_up_to = |end: i32| furthest(left, end, |x| touches(x, end));
        // A gap in the middle ends the run, so that a ring's hole is left out.
        let mut right = last_up_to(end);
        while let middle = left.midpoint(right)
            && left < middle
            && !touches(middle, middle)
        {
            right = last_up_to(middle - 1);
        }
        Some(Rect { left, right, bottom: y, top: y })
    }
}
