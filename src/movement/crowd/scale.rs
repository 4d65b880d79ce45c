//! From the world's units to those of a step, which are sectors and steps.

use super::settings::MIN_RADIUS;
use crate::grid::Coord;
use crate::movement::nav_grid::{NavGrid, Units};
use crate::support::float::{greater, lesser};
use glam::{DVec2, Vec2};

#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub units: Units,
    pub time_step: f32,
    /// From a speed in the world to sectors a step, and back.
    pub to_stride: f32,
    pub to_speed: f32,
    /// No move is longer than this many sectors, which crosses the map.
    pub longest: f32,
}

impl Scale {
    pub fn new(map: &NavGrid, time_step: f32) -> Self {
        let (layout, units) = (map.layout(), map.units());
        let to_stride = (f64::from(time_step) / units.size).clamp(1e-30, 1e30) as f32;
        let longest = (layout.columns() + layout.rows()) as f32;
        Self { units, time_step, to_stride, to_speed: to_stride.recip(), longest }
    }

    /// How far a speed goes in a step.
    #[inline(always)]
    pub fn stride(&self, speed: f32) -> f32 {
        lesser(speed * self.to_stride, self.longest)
    }
}

/// A point of the world in sectors. One that is far outside the map is brought nearer.
#[inline(always)]
pub(super) fn position_of(units: Units, point: [f32; 2]) -> Vec2 {
    units.of_point(point).clamp(DVec2::splat(-1e8), DVec2::splat(1e8)).as_vec2()
}

/// A radius in sectors.
pub(super) fn radius_of(units: Units, radius: f32) -> f32 {
    greater((f64::from(radius) / units.size) as f32, MIN_RADIUS)
}

/// A position as the nearest in `f32`, and what that leaves out.
#[inline(always)]
pub(super) fn split(position: DVec2) -> (Vec2, Vec2) {
    let rounded = position.as_vec2();
    (rounded, (position - rounded.as_dvec2()).as_vec2())
}

/// The inverse of [`split`].
#[inline(always)]
pub(super) fn join(position: Vec2, remainder: Vec2) -> DVec2 {
    position.as_dvec2() + remainder.as_dvec2()
}

/// The cell of a unit grid that holds a position, which is not negative.
#[inline(always)]
pub(super) fn cell_at(position: Vec2) -> Coord {
    Coord::new(position.x as i32, position.y as i32)
}

/// The low corner of such a cell.
#[inline(always)]
pub(super) fn corner_at(cell: Coord) -> Vec2 {
    Vec2::new(cell.x as f32, cell.y as f32)
}
