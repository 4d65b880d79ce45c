//! How far apart two shapes are, or how deep in each other, and along which normal.
//!
//! The work is in `f64`, so a small shape beside a large or distant one loses nothing.

use crate::geometry::{Disc, Polygon, RoundedBox};
use crate::support::float::{greater, lesser};
use crate::support::vector::{add, dot, per_axis, scale, sub, to_dvec2, to_f64};
use glam::DVec2;

#[derive(Clone, Copy)]
pub(crate) struct Manifold<const N: usize> {
    /// Negative where they overlap. Between polygons that are apart it may be too little.
    pub separation: f64,
    /// From the first shape to the second.
    pub normal: [f64; N],
    /// Halfway between the two surfaces.
    pub point: [f64; N],
    /// The width of the face that they meet on: 0 at a sharp corner, and infinite where a round
    /// shape meets a face or another round shape.
    pub face_width: f64,
}

impl<const N: usize> Manifold<N> {
    /// For the same shapes the other way round, with the second moved by `offset`.
    pub fn reversed(self, offset: [f64; N]) -> Self {
        Self { normal: sub([0.0; N], self.normal), point: add(self.point, offset), ..self }
    }
}

/// Discs, balls and boxes. `b` is moved by `offset`. In a tie the normal is the first axis.
#[inline(always)]
pub(super) fn rounded_boxes<const N: usize>(
    a: &RoundedBox<N>,
    b: &RoundedBox<N>,
    offset: [f64; N],
) -> Manifold<N> {
    let (a_min, a_max) = (to_f64(a.core.min), to_f64(a.core.max));
    let (b_min, b_max) = (add(to_f64(b.core.min), offset), add(to_f64(b.core.max), offset));
    let (above, below) = (sub(b_min, a_max), sub(a_min, b_max));
    let apart: [f64; N] = per_axis(|i| greater(above[i], 0.0) - greater(below[i], 0.0));
    let gaps: [f64; N] = per_axis(|i| greater(above[i], below[i]));
    let widest = (1..N).fold(0, |best, i| if gaps[i] > gaps[best] { i } else { best });
    let mut point = per_axis(|i| {
        lesser(
            greater((greater(a_min[i], b_min[i]) + lesser(a_max[i], b_max[i])) * 0.5, a_min[i]),
            a_max[i],
        )
    });
    let (mut distance, mut normal) = (dot(apart, apart).sqrt(), [0.0; N]);
    if distance > 0.0 {
        normal = per_axis(|i| apart[i] / distance);
    } else {
        let is_above = above[widest] >= below[widest];
        (normal[widest], point[widest]) =
            if is_above { (1.0, a_max[widest]) } else { (-1.0, a_min[widest]) };
        distance = gaps[widest];
    }
    let separation = distance - f64::from(a.radius) - f64::from(b.radius);
    let across =
        (0..N).filter(|&i| i != widest).fold(f64::INFINITY, |least, i| lesser(least, -gaps[i]));
    let face_width = match (a.radius > 0.0, b.radius > 0.0) {
        (false, false) => greater(across, 0.0),
        (true, true) => f64::INFINITY,
        _ if across >= 0.0 => f64::INFINITY,
        _ => 0.0,
    };
    Manifold {
        separation,
        normal,
        point: add(point, scale(normal, f64::from(a.radius) + separation * 0.5)),
        face_width,
    }
}

/// [`rounded_boxes`] for the commonest pair, with the same result.
#[inline(always)]
pub(super) fn discs(a: &Disc, b: &Disc, offset: DVec2) -> Manifold<2> {
    let apart = (to_dvec2(b.centre) + offset) - to_dvec2(a.centre);
    let distance = apart.length();
    let normal = if distance > 0.0 { apart / distance } else { DVec2::X };
    let separation = distance - f64::from(a.radius) - f64::from(b.radius);
    let point = to_dvec2(a.centre) + normal * (f64::from(a.radius) + separation * 0.5);
    Manifold { separation, normal: normal.into(), point: point.into(), face_width: f64::INFINITY }
}

/// The disc is moved by `offset`.
pub(super) fn polygon_to_disc(polygon: &Polygon, disc: &Disc, offset: DVec2) -> Manifold<2> {
    let centre = to_dvec2(disc.centre) + offset;
    let heights = polygon.sides().map(|(start, normal)| ((centre - start).dot(normal), normal));
    let (mut distance, mut normal) = heights.fold((f64::NEG_INFINITY, DVec2::X), higher);
    let mut face_width = f64::INFINITY;
    if distance > 0.0 {
        // The centre is outside, so the nearest point may be a corner.
        let ends = polygon.corners().iter().cycle().skip(1);
        let nearest = polygon.sides().zip(ends).map(|((start, _), &end)| {
            let (side, to_centre) = (to_dvec2(end) - start, centre - start);
            let fraction = lesser(greater(to_centre.dot(side) / side.length_squared(), 0.0), 1.0);
            let to_centre = to_centre + side * -fraction;
            (-to_centre.length_squared(), (to_centre, fraction))
        });
        let (least, (to_centre, fraction)) =
            nearest.fold((f64::NEG_INFINITY, (normal, 0.5)), higher);
        if (fraction == 0.0 || fraction == 1.0) && least < 0.0 {
            distance = (-least).sqrt();
            (normal, face_width) = (to_centre / distance, 0.0);
        }
    }
    let separation = distance - f64::from(disc.radius);
    let point = centre + normal * (separation * 0.5 - distance);
    Manifold { separation, normal: normal.into(), point: point.into(), face_width }
}

/// The separating axis test, on the normals of both polygons' sides. `b` is moved by `offset`.
pub(super) fn polygons(a: &Polygon, b: &Polygon, offset: DVec2) -> Manifold<2> {
    let a_corners = a.corners().iter().map(|&corner| to_dvec2(corner));
    let b_corners = b.corners().iter().map(|&corner| to_dvec2(corner) + offset);
    let from_a =
        a.sides().map(|(start, normal)| (project(b_corners.clone(), start, normal).0, normal));
    let from_b = b.sides().map(|(start, normal)| {
        (project(a_corners.clone(), start + offset, normal).0, DVec2::ZERO - normal)
    });
    let (separation, normal) = from_a.chain(from_b).fold((f64::NEG_INFINITY, DVec2::X), higher);

    // The point is in the middle of what the two nearest corners or sides have in common.
    let (origin, tangent) = (to_dvec2(a.corners()[0]), normal.perp());
    let a_across = project(a_corners.clone(), origin, tangent);
    let b_across = project(b_corners.clone(), origin, tangent);
    let a_top = project(a_corners.clone(), origin, normal).1;
    let b_bottom = project(b_corners.clone(), origin, normal).0;
    let height = |corner: &DVec2| (corner - origin).dot(normal);
    let a_nearest =
        a_corners.filter(|corner| height(corner) >= a_top - 1e-5 * (a_across.1 - a_across.0));
    let b_nearest =
        b_corners.filter(|corner| height(corner) <= b_bottom + 1e-5 * (b_across.1 - b_across.0));
    let shared = |a: (f64, f64), b: (f64, f64)| (greater(a.0, b.0), lesser(a.1, b.1));
    let (from, to) =
        shared(project(a_nearest, origin, tangent), project(b_nearest, origin, tangent));
    let point = origin + tangent * ((from + to) * 0.5) + normal * ((a_top + b_bottom) * 0.5);
    let (from, to) = shared(a_across, b_across);
    Manifold {
        separation,
        normal: normal.into(),
        point: point.into(),
        face_width: greater(to - from, 0.0),
    }
}

/// The least and the most that some points are from `origin`, along a direction.
#[inline(always)]
pub(super) fn project(
    points: impl Iterator<Item = DVec2>,
    origin: DVec2,
    direction: DVec2,
) -> (f64, f64) {
    let heights = points.map(|point| (point - origin).dot(direction));
    heights.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), height| {
        (lesser(height, low), greater(height, high))
    })
}

/// The one with the higher number. The first wins a tie.
#[inline(always)]
fn higher<T>(best: (f64, T), other: (f64, T)) -> (f64, T) {
    if other.0 > best.0 { other } else { best }
}
