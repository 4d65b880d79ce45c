//! How far apart two shapes are, or how deep in each other, and along which normal.
//!
//! The work is in `f64`, so a small shape beside a large or distant one loses nothing.

use super::Polygon;
use crate::Disc;
use crate::geometry::Rounded;
use crate::support::order::{greater, lesser};
use std::array::from_fn;

#[derive(Clone, Copy)]
pub(super) struct Gap<const N: usize> {
    /// Negative where they overlap. Between polygons that are apart it may be too little.
    pub separation: f64,
    /// From the first shape to the second.
    pub normal: [f64; N],
    /// Halfway between the two surfaces.
    pub point: [f64; N],
    /// How wide a face they meet on: 0 at a sharp corner, and infinite if nothing could catch.
    pub footing: f64,
}

impl<const N: usize> Gap<N> {
    /// For the same shapes the other way round, with the second moved by `offset`.
    pub fn reversed(self, offset: [f64; N]) -> Self {
        Self {
            normal: self.normal.map(|part| 0.0 - part),
            point: along(self.point, offset, 1.0),
            ..self
        }
    }
}

#[inline(always)]
pub(super) fn wide<const N: usize>(vector: [f32; N]) -> [f64; N] {
    from_fn(|i| vector[i].into())
}

#[inline(always)]
pub(super) fn narrow<const N: usize>(vector: [f64; N]) -> [f32; N] {
    from_fn(|i| vector[i] as f32)
}

#[inline(always)]
pub(super) fn minus<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    from_fn(|i| a[i] - b[i])
}

#[inline(always)]
pub(super) fn along<const N: usize>(from: [f64; N], way: [f64; N], amount: f64) -> [f64; N] {
    from_fn(|i| from[i] + way[i] * amount)
}

#[inline(always)]
pub(super) fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    (1..N).fold(a[0] * b[0], |sum, i| sum + a[i] * b[i])
}

/// Discs, balls and boxes. `b` is moved by `offset`. In a tie the normal is the first axis.
#[inline(always)]
pub(super) fn rounded<const N: usize>(a: &Rounded<N>, b: &Rounded<N>, offset: [f64; N]) -> Gap<N> {
    let (a_min, a_max) = (wide(a.core.min), wide(a.core.max));
    let (b_min, b_max) =
        (along(wide(b.core.min), offset, 1.0), along(wide(b.core.max), offset, 1.0));
    let (above, below) = (minus(b_min, a_max), minus(a_min, b_max));
    let apart: [f64; N] = from_fn(|i| greater(above[i], 0.0) - greater(below[i], 0.0));
    let gaps: [f64; N] = from_fn(|i| greater(above[i], below[i]));
    let widest = (1..N).fold(0, |best, i| if gaps[i] > gaps[best] { i } else { best });
    let mut point = from_fn(|i| {
        lesser(
            greater((greater(a_min[i], b_min[i]) + lesser(a_max[i], b_max[i])) * 0.5, a_min[i]),
            a_max[i],
        )
    });
    let (mut distance, mut normal) = (dot(apart, apart).sqrt(), [0.0; N]);
    if distance > 0.0 {
        normal = from_fn(|i| apart[i] / distance);
    } else {
        let is_above = above[widest] >= below[widest];
        (normal[widest], point[widest]) =
            if is_above { (1.0, a_max[widest]) } else { (-1.0, a_min[widest]) };
        distance = gaps[widest];
    }
    let separation = distance - f64::from(a.radius) - f64::from(b.radius);
    let across =
        (0..N).filter(|&i| i != widest).fold(f64::INFINITY, |least, i| lesser(least, -gaps[i]));
    let footing = match (a.radius > 0.0, b.radius > 0.0) {
        (false, false) => greater(across, 0.0),
        (true, true) => f64::INFINITY,
        _ => {
            if across >= 0.0 {
                f64::INFINITY
            } else {
                0.0
            }
        }
    };
    Gap {
        separation,
        normal,
        point: along(point, normal, f64::from(a.radius) + separation * 0.5),
        footing,
    }
}

pub(super) fn polygon_to_disc(polygon: &Polygon, disc: &Disc, offset: [f64; 2]) -> Gap<2> {
    let centre = along(wide(disc.centre), offset, 1.0);
    let heights =
        polygon.sides().map(|(start, normal)| (dot(minus(centre, start), normal), normal));
    let (mut distance, mut normal) = heights.fold((f64::NEG_INFINITY, [1.0, 0.0]), higher);
    let mut footing = f64::INFINITY;
    if distance > 0.0 {
        let ends = polygon.corners().iter().cycle().skip(1);
        let nearest = polygon.sides().zip(ends).map(|((start, _), &end)| {
            let (side, way) = (minus(wide(end), start), minus(centre, start));
            let share = lesser(greater(dot(way, side) / dot(side, side), 0.0), 1.0);
            let way = along(way, side, -share);
            (-dot(way, way), (way, share))
        });
        let (least, (way, share)) = nearest.fold((f64::NEG_INFINITY, (normal, 0.5)), higher);
        if (share == 0.0 || share == 1.0) && least < 0.0 {
            distance = (-least).sqrt();
            (normal, footing) = (way.map(|part| part / distance), 0.0);
        }
    }
    let separation = distance - f64::from(disc.radius);
    Gap { separation, normal, point: along(centre, normal, separation * 0.5 - distance), footing }
}

/// By separating axes: the normals of both polygons' sides.
pub(super) fn polygons(a: &Polygon, b: &Polygon, offset: [f64; 2]) -> Gap<2> {
    let a_corners = a.corners().iter().map(|&corner| wide(corner));
    let b_corners = b.corners().iter().map(|&corner| along(wide(corner), offset, 1.0));
    let from_a =
        a.sides().map(|(start, normal)| (extent(b_corners.clone(), start, normal).0, normal));
    let from_b = b.sides().map(|(start, normal)| {
        (
            extent(a_corners.clone(), along(start, offset, 1.0), normal).0,
            normal.map(|part| 0.0 - part),
        )
    });
    let (separation, normal) = from_a.chain(from_b).fold((f64::NEG_INFINITY, [1.0, 0.0]), higher);

    // The point is in the middle of what the two nearest corners or sides have in common.
    let (origin, tangent) = (wide(a.corners()[0]), [-normal[1], normal[0]]);
    let (a_across, b_across) =
        (extent(a_corners.clone(), origin, tangent), extent(b_corners.clone(), origin, tangent));
    let (a_top, b_bottom) =
        (extent(a_corners.clone(), origin, normal).1, extent(b_corners.clone(), origin, normal).0);
    let height = |corner: &[f64; 2]| dot(minus(*corner, origin), normal);
    let a_nearest =
        a_corners.filter(|corner| height(corner) >= a_top - 1e-5 * (a_across.1 - a_across.0));
    let b_nearest =
        b_corners.filter(|corner| height(corner) <= b_bottom + 1e-5 * (b_across.1 - b_across.0));
    let shared = |a: (f64, f64), b: (f64, f64)| (greater(a.0, b.0), lesser(a.1, b.1));
    let (from, to) = shared(extent(a_nearest, origin, tangent), extent(b_nearest, origin, tangent));
    let point = along(along(origin, tangent, (from + to) * 0.5), normal, (a_top + b_bottom) * 0.5);
    let (from, to) = shared(a_across, b_across);
    Gap { separation, normal, point, footing: greater(to - from, 0.0) }
}

/// The least and the most that some points are from `origin`, along a direction.
#[inline(always)]
fn extent(
    points: impl Iterator<Item = [f64; 2]>,
    origin: [f64; 2],
    direction: [f64; 2],
) -> (f64, f64) {
    let heights = points.map(|point| dot(minus(point, origin), direction));
    heights.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), height| {
        (lesser(height, low), greater(height, high))
    })
}

/// The first wins a tie.
#[inline(always)]
fn higher<T>(best: (f64, T), other: (f64, T)) -> (f64, T) {
    if other.0 > best.0 { other } else { best }
}
