//! Between the world's coordinates and those in which a sector is the unit square at its `Coord`.

use crate::grid::{Coord, Layout};
use crate::support::float::{greater, lesser};
use crate::support::vector::to_dvec2;
use glam::DVec2;

#[derive(Clone, Copy)]
pub(crate) struct Units {
    origin: DVec2,
    /// The side of a sector in the world.
    pub size: f64,
    /// More than rounding to `f32` can move a point of the map by, in sectors. A disc that is no
    /// deeper than this in a wall only touches it.
    pub tolerance: f64,
}

impl Units {
    /// The sectors are square.
    pub fn new(layout: &Layout) -> Self {
        let size = f64::from(layout.sector_size()[0]);
        let spacing = f64::from(layout.bounds().magnitude() * f32::EPSILON);
        Self { origin: to_dvec2(layout.origin()), size, tolerance: lesser(spacing / size, 0.0625) }
    }

    #[inline(always)]
    pub fn of_point(&self, point: [f32; 2]) -> DVec2 {
        (to_dvec2(point) - self.origin) / self.size
    }

    #[inline(always)]
    pub fn to_world(self, position: DVec2) -> [f32; 2] {
        (self.origin + position * self.size).as_vec2().into()
    }

    /// A disc's radius. It is never zero, or a point could slip between two walls that touch, or be
    /// rounded into one.
    #[inline(always)]
    pub fn of_radius(&self, radius: f32) -> f64 {
        (f64::from(radius) / self.size).max(4.0 * self.tolerance)
    }
}

/// The low corner of a sector.
#[inline(always)]
pub(crate) fn corner_of(sector: Coord) -> DVec2 {
    DVec2::new(sector.x.into(), sector.y.into())
}

/// The sector of a position, which is held within ±2^30.
#[inline(always)]
pub(crate) fn sector_of(position: DVec2) -> Coord {
    Coord::new(floor(position.x), floor(position.y))
}

/// `f64::floor` is a library call on baseline x86-64.
#[inline(always)]
pub(crate) fn floor(value: f64) -> i32 {
    // Adding this rounds to a whole number, and leaves that in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let value = lesser(greater(value, -1_073_741_824.0), 1_073_741_824.0);
    let sum = value + ROUNDER;
    sum.to_bits() as i32 - i32::from(sum - ROUNDER > value)
}
