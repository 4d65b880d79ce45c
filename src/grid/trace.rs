//! The sectors along a ray, which is the job of a DDA. Row by row, they are the columns between
//! where it enters the row and where it leaves.

use super::axis::{Axes, Axis};
use super::coord::Coord;
use super::rect::Rect;
use crate::geometry::{Aabb2, PreparedRay, Ray2, rounding_margin};
use crate::support::float::{greater, lesser};
use crate::support::save::save_fields;

/// One sector on a ray's way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The sector.
    pub coord: Coord,
    /// The distance along the ray at which it enters the sector.
    pub enter: f32,
    /// The distance at which it leaves the sector, or ends.
    pub exit: f32,
}

save_fields!([] Step as "Saved" {
    "coord" => coord,
    "enter" => enter as Exact<f32>,
    "exit" => exit as Exact<f32>,
});

/// A ray's centre line, projected on the plane of the sectors.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    start: [f32; 2],
    end: [f32; 2],
    /// The point that crossings are measured from. It is the same for both directions of a
    /// segment, so they round alike.
    anchor: [f64; 2],
    delta: [f64; 2],
}

impl Line {
    /// The projection of a ray on the plane of two of its axes.
    pub fn new<const N: usize>(ray: &PreparedRay<N>, axes: [usize; 2]) -> Self {
        let project = |point: [f32; N]| axes.map(|axis| point[axis]);
        let start = project(ray.origin);
        let rank = |[x, y]: [f32; 2]| (x.abs() + y.abs(), x, y);
        let anchor =
            ray.target.map(project).filter(|&end| rank(end) < rank(start)).unwrap_or(start);
        Self {
            start,
            end: project(ray.point_at(ray.length)),
            anchor: anchor.map(f64::from),
            delta: axes.map(|axis| ray.delta[axis]),
        }
    }

    /// Where the line, which is not horizontal, is at height `y`.
    fn x_at(&self, y: f64) -> f32 {
        (self.anchor[0] + (y - self.anchor[1]) * self.delta[0] / self.delta[1]) as f32
    }

    /// For each row, the sectors that own a point within `width` of the line, and perhaps a few
    /// more.
    pub fn band(self, axes: Axes, width: f32) -> impl Iterator<Item = Rect> + Clone {
        let Axes { x, y } = axes;
        let world = axes.extent().magnitude();
        let origin = Aabb2::point(self.start).magnitude();
        let width = width + rounding_margin(world + width + origin * f32::EPSILON);
        // A cast rounds its distance, and so accepts a hit a little past the end.
        let overshoot = Aabb2::new(self.start, self.end).size().map(rounding_margin);
        let end = [0, 1].map(|i| self.end[i] + overshoot[i].copysign(self.delta[i] as f32));
        let bounds = Aabb2::new(self.start, end).grown_for_culling(width);
        let (rect, slope) = (axes.rect(&bounds), self.delta[0] / self.delta[1]);
        (rect.bottom..rect.top + 1).filter_map(move |row| {
            let (mut left, mut right) = (rect.left, rect.right);
            if self.delta[1] != 0.0 {
                let x_at = |y: f64| (self.anchor[0] + (y - self.anchor[1]) * slope) as f32;
                let low = x_at(f64::from(y.edge(row.into())) - f64::from(width));
                let high = x_at(f64::from(y.edge(i64::from(row) + 1)) + f64::from(width));
                (left, right) = x.span(lesser(low, high) - width, greater(low, high) + width)?;
            }
            // A nearly level line can cross the row wholly beyond the segment's ends.
            let row = Rect { left, right, bottom: row, top: row }.intersection(&rect);
            (!row.is_empty()).then_some(row)
        })
    }
}

/// The sectors of the centre line, in order.
#[derive(Clone)]
pub(super) struct Trace {
    axes: Axes,
    line: Line,
    ray: PreparedRay<2>,
    /// The sectors of the two ends, by [`Axis::locate`].
    from: [i64; 2],
    to: [i64; 2],
    /// If the ray is aimed from one sector's centre at another's, the columns and rows between.
    between_centres: Option<[i64; 2]>,
    /// 1 or -1 on each axis.
    step: [i64; 2],
    /// The next sector, and the last column of its row.
    at: [i64; 2],
    row_end: i64,
    last_exit: Option<f32>,
}

impl Trace {
    pub fn new(axes: Axes, ray: &Ray2) -> Option<Self> {
        let ray = ray.prepare()?;
        let line = Line::new(&ray, [0, 1]);
        let locate = |[x, y]: [f32; 2]| [axes.x.locate(x), axes.y.locate(y)];
        let (from, to) = (locate(line.start), locate(line.end));
        let step = line.delta.map(|delta| if delta < 0.0 { -1 } else { 1 });
        let between_centres = between_centres(&axes, &ray, from);
        let (at, row_end, last_exit) = (from, 0, None);
        let mut trace =
            Self { axes, line, ray, from, to, between_centres, step, at, row_end, last_exit };
        trace.enter_row(trace.first_row_inside());
        Some(trace)
    }

    /// Bisects, so that a ray which starts far to one side does not walk the rows on its way in.
    fn first_row_inside(&self) -> i64 {
        let (first_column, _) = ends(&self.axes.x, self.step[0]);
        let arrived = |row: i64| (self.columns(row).1 - first_column) * self.step[0] >= 0;
        let (mut low, mut high) = (0, (self.to[1] - self.from[1]).abs());
        if arrived(self.from[1]) {
            high = 0;
        }
        while low < high {
            let middle = low.midpoint(high);
            if arrived(self.from[1] + middle * self.step[1]) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        let row = self.from[1] + low * self.step[1];
        later(row, ends(&self.axes.y, self.step[1]).0, self.step[1])
    }

    /// The columns in which the line enters and leaves a row. A crossing belongs to the column
    /// that owns it, which at an exact corner is the one with greater x.
    fn columns(&self, row: i64) -> (i64, i64) {
        let (low, high) = (self.from[0].min(self.to[0]), self.from[0].max(self.to[0]));
        let crossing = |edge: i64| {
            let column = match self.between_centres {
                Some([across, up]) => {
                    let half_rows = (2 * (edge - self.from[1]) - 1) * up.signum();
                    self.from[0] + (half_rows * across + up.abs()).div_euclid(2 * up.abs())
                }
                None => self.axes.x.locate(self.line.x_at(self.axes.y.edge(edge).into())),
            };
            column.clamp(low, high)
        };
        let (behind, ahead) = if self.step[1] > 0 { (row, row + 1) } else { (row + 1, row) };
        (
            if row == self.from[1] { self.from[0] } else { crossing(behind) },
            if row == self.to[1] { self.to[0] } else { crossing(ahead) },
        )
    }

    fn enter_row(&mut self, row: i64) {
        let (first, last) = ends(&self.axes.x, self.step[0]);
        let (enter, leave) = self.columns(row);
        self.at = [later(enter, first, self.step[0]), row];
        self.row_end = later(leave, last, -self.step[0]);
    }

    /// Orders the sectors still to come, and is `None` for all others.
    pub fn rank(&self, coord: Coord) -> Option<[i64; 2]> {
        let rank = |[x, y]: [i64; 2]| [y * self.step[1], x * self.step[0]];
        let (x, y) = (i64::from(coord.x), i64::from(coord.y));
        if !(rank(self.at)..=rank(self.to)).contains(&rank([x, y])) {
            return None;
        }
        let (enter, leave) = self.columns(y);
        (enter.min(leave)..=enter.max(leave)).contains(&x).then(|| rank([x, y]))
    }

    /// Skips to a sector that has a [`rank`](Self::rank).
    pub fn jump_to(&mut self, coord: Coord) {
        self.enter_row(coord.y.into());
        self.at[0] = coord.x.into();
        self.last_exit = None;
    }

    /// The distances at which the line crosses the near (0) or far (1) edge of the next sector.
    fn crossings(&self, side: i64) -> impl Iterator<Item = f32> {
        let moving = [self.axes.x, self.axes.y].into_iter().enumerate();
        moving.filter(|&(i, _)| self.ray.delta[i] != 0.0).map(move |(i, axis)| {
            let edge = axis.edge(self.at[i] + if self.step[i] > 0 { side } else { 1 - side });
            let offset = f64::from(edge) - f64::from(self.ray.origin[i]);
            (offset / self.ray.delta[i] * self.ray.delta_length) as f32
        })
    }
}

impl Iterator for Trace {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let last_row = later(self.to[1], ends(&self.axes.y, self.step[1]).1, -self.step[1]);
        let last_column = ends(&self.axes.x, self.step[0]).1;
        let past = |at: i64, last: i64, step: i64| (at - last) * step > 0;
        while past(self.at[0], self.row_end, self.step[0]) && self.at[1] != last_row {
            if past(self.at[1], last_row, self.step[1]) {
                return None;
            }
            self.enter_row(self.at[1] + self.step[1]);
            if past(self.at[0], last_column, self.step[0]) {
                self.at[1] = last_row;
            }
        }
        if past(self.at[0], self.row_end, self.step[0]) || past(self.at[1], last_row, self.step[1])
        {
            return None;
        }
        let length = self.ray.length;
        let enter = match self.last_exit {
            Some(exit) => exit,
            None if self.at == self.from => 0.0,
            None => lesser(self.crossings(0).fold(0.0, |most, at| greater(at, most)), length),
        };
        let exit = match self.at == self.to {
            true => length,
            false => greater(self.crossings(1).fold(length, lesser), enter),
        };
        let coord = Coord::new(self.at[0] as i32, self.at[1] as i32);
        self.at[0] += self.step[0];
        self.last_exit = Some(exit);
        Some(Step { coord, enter, exit })
    }
}

/// The columns and rows from a ray's origin, which is in `from`, to its target, if both are centres
/// of sectors and their rows differ. Such a line often passes through corners, where rounding would
/// pick the side. Whole numbers pick the same side at any size and origin, as the fog does.
fn between_centres(axes: &Axes, ray: &PreparedRay<2>, from: [i64; 2]) -> Option<[i64; 2]> {
    let (target, axes) = (ray.target?, [&axes.x, &axes.y]);
    let steps = |i: usize| {
        let to = axes[i].is_centre(ray.origin[i], from[i]).then(|| axes[i].locate(target[i]))?;
        // The limit keeps products far from overflow.
        (axes[i].is_centre(target[i], to) && to.abs_diff(from[i]) < 1 << 28).then_some(to - from[i])
    };
    Some([steps(0)?, steps(1)?]).filter(|&[_, up]| up != 0)
}

/// The first and the last sector of an axis, for a walk in this direction.
fn ends(axis: &Axis, step: i64) -> (i64, i64) {
    let (first, last) = (axis.first.into(), axis.last.into());
    if step > 0 { (first, last) } else { (last, first) }
}

/// Whichever comes later on a walk in this direction.
fn later(a: i64, b: i64, step: i64) -> i64 {
    if step > 0 { a.max(b) } else { a.min(b) }
}
