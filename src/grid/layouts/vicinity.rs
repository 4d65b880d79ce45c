//! The sectors within a range or under an area, on hexagons and on worlds that wrap.

use super::traits::{Plane, Ranged};
use crate::geometry::{Area, is_valid_point};
use crate::grid::coord::Coord;
use crate::grid::lattice::{Lattice, SectorShape};
use crate::grid::range::{InRange, generous};
use crate::grid::rect::Rect;
use crate::support::vector::per_axis;
use crate::support::work;

/// The sectors of a lattice between two columns and two rows of its plane, each once. On each axis
/// those are two spans, since they may lie across a seam. A span's end is not in it.
#[derive(Clone, Copy, Default)]
struct Vicinity([[(i32, i32); 2]; 2]);

impl Vicinity {
    /// Both ends are included, and are within ±2^63 of each other.
    #[inline]
    fn new(lattice: &Lattice, low: [i64; 2], high: [i64; 2]) -> Self {
        Self(per_axis(|axis| {
            let count = i64::from(lattice.counts()[axis]);
            let span =
                |start: i64, end: i64| (start.clamp(0, count) as i32, end.clamp(0, count) as i32);
            let len = high[axis].saturating_sub(low[axis]).saturating_add(1);
            if !lattice.wraps[axis] {
                [span(low[axis], high[axis].saturating_add(1)), (0, 0)]
            } else if len >= count {
                [span(0, count), (0, 0)]
            } else {
                let start = low[axis].rem_euclid(count);
                [span(0, start + len - count), span(start, start + len)]
            }
        }))
    }

    /// The runs of those that `includes` is true for, in the order of coordinates.
    #[inline]
    fn runs(self, mut includes: impl FnMut(Coord) -> bool) -> impl Iterator<Item = Rect> {
        let [columns, rows] = self.0;
        let rows = rows.into_iter().flat_map(|(start, end)| start..end);
        let mut spans = rows.flat_map(move |y| columns.map(|(start, end)| (y, start..end)));
        let (mut y, mut rest) = (0, 0..0);
        std::iter::from_fn(move || {
            loop {
                work::add(1);
                if let Some(left) = rest.find(|&x| includes(Coord::new(x, y))) {
                    let end = rest.find(|&x| !includes(Coord::new(x, y))).unwrap_or(rest.end);
                    return Some(Rect { left, right: end - 1, bottom: y, top: y });
                }
                (y, rest) = spans.next()?;
            }
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct RangeOnLattice {
    lattice: Lattice,
    vicinity: Vicinity,
    /// In half sectors, and within the first lap of a wrapping axis.
    middle: [f64; 2],
    step_lengths: [f64; 2],
    range_squared: f64,
}

impl RangeOnLattice {
    /// It has no sectors with a NaN, an infinite position or a negative range.
    #[inline]
    pub fn new(plane: &impl Plane, wraps: [bool; 2], position: [f32; 2], range: f32) -> Self {
        let lattice = Lattice { wraps, ..plane.lattice() };
        let is_valid = range >= 0.0 && position.iter().all(|value| value.is_finite());
        let (middle, range) = (lattice.first_lap(plane.locate(position)), generous(range));
        // One more, since a shifted row or column may be half a sector nearer.
        let reach = plane.pitch().map(|pitch| (range / pitch + 1.0) as i64);
        let low = per_axis(|axis| middle[axis].saturating_sub(reach[axis]));
        let high = per_axis(|axis| middle[axis].saturating_add(reach[axis]));
        let shift = lattice.shape.shift(middle);
        Self {
            lattice,
            vicinity: if is_valid {
                Vicinity::new(&lattice, low, high)
            } else {
                Vicinity::default()
            },
            middle: per_axis(|axis| 2.0 * middle[axis] as f64 + shift[axis] as f64),
            step_lengths: plane.step_lengths().map(f64::from),
            range_squared: range * range,
        }
    }
}

impl Ranged for RangeOnLattice {
    #[inline]
    fn runs(self) -> impl Iterator<Item = Rect> {
        self.vicinity.runs(move |at| self.measure(at).distance_squared() <= self.range_squared)
    }

    /// Sectors that are equally far get the very same distance, so that ties are ties.
    #[inline(always)]
    fn measure(&self, coord: Coord) -> InRange {
        let (Lattice { shape, wraps, .. }, [width, height]) = (self.lattice, self.step_lengths);
        let halves = shape.in_halves(coord);
        let [x, y] = per_axis(|axis| {
            let apart = (halves[axis] as f64 - self.middle[axis]).abs();
            let round_the_back = f64::from(2 * self.lattice.counts()[axis]) - apart;
            0.5 * if wraps[axis] && round_the_back < apart { round_the_back } else { apart }
        });
        let distance_squared = match shape {
            SectorShape::Square => (x * width) * (x * width) + (y * height) * (y * height),
            SectorShape::PointyHexagon => (x * x + 0.75 * y * y) * (width * width),
            SectorShape::FlatHexagon => (0.75 * x * x + y * y) * (width * width),
        };
        InRange::new(coord, distance_squared)
    }
}

/// The runs of sectors under an area. Of a sector's copies on a wrapping axis, the one that counts is
/// the nearest to the middle of the area's box or, if that is wider than the world, to its centre.
#[inline]
pub(super) fn runs_under(
    plane: impl Plane,
    wraps: [bool; 2],
    area: impl Area,
) -> impl Iterator<Item = Rect> {
    let (lattice, aabb) = (Lattice { wraps, ..plane.lattice() }, area.aabb());
    let periods: [f64; 2] =
        per_axis(|axis| plane.pitch()[axis] * f64::from(lattice.counts()[axis]));
    let middle: [f32; 2] = per_axis(|axis| {
        let fits = f64::from(aabb.size()[axis]) <= periods[axis];
        if !wraps[axis] {
            0.0
        } else if fits {
            aabb.centre()[axis]
        } else {
            area.centre()[axis]
        }
    });
    let vicinity = if is_valid_point(middle) && (0..2).all(|axis| aabb.min[axis] <= aabb.max[axis])
    {
        let (low, high) =
            (plane.locate(aabb.min).map(|n| n - 1), plane.locate(aabb.max).map(|n| n + 1));
        Vicinity::new(&lattice, low, high)
    } else {
        Vicinity::default()
    };
    vicinity.runs(move |at| {
        let centre = plane.centre_of([at.x.into(), at.y.into()]);
        let shift = per_axis(|axis| match wraps[axis] {
            true => whole_laps(f64::from(middle[axis]) - centre[axis], periods[axis]),
            false => 0.0,
        });
        plane.is_under(at, shift, &area)
    })
}

/// The multiple of a period that is nearest to a distance.
#[inline]
pub(super) fn whole_laps(distance: f64, period: f64) -> f64 {
    (distance / period + 0.5).floor() * period
}
