//! The numbers that a layer may store, and the margin that covers their rounding.

use crate::{Error, ErrorKind};
use std::fmt;

/// The largest coordinate or radius. Sums of squares of such numbers stay finite in `f32`.
pub(crate) const LIMIT: f32 = 1e18;

/// Eight roundings' worth of relative error.
pub(crate) const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// Below this a square underflows, and a shape test takes the distance for zero.
pub(crate) const UNDERFLOW: f32 = 1e-18;

/// More than a shape test can be off by, on numbers of this magnitude. Culling widens by it, so
/// that it never drops what the test would accept.
#[inline(always)]
pub(crate) fn slack(magnitude: f32) -> f32 {
    magnitude * ROUNDING + UNDERFLOW
}

#[inline(always)]
pub(crate) fn is_storable<const N: usize>(point: [f32; N]) -> bool {
    point.iter().all(|value| value.abs() <= LIMIT)
}

#[inline(always)]
pub(crate) fn is_extent(value: f32) -> bool {
    (0.0..=LIMIT).contains(&value)
}

#[inline]
pub(crate) fn check_point<const N: usize>(
    subject: &'static str,
    field: &'static str,
    point: [f32; N],
) -> Result<(), Error> {
    if is_storable(point) { Ok(()) } else { Err(bad_point(subject, field, point)) }
}

#[cold]
#[inline(never)]
fn bad_point<const N: usize>(subject: &'static str, field: &str, point: [f32; N]) -> Error {
    let rule = "coordinates must be finite and within ±1e18";
    let complaint = format_args!("has {field} {}: {rule}", Tuple(point));
    Error::new(ErrorKind::Coordinate, subject, complaint)
}

#[inline]
pub(crate) fn check_extent(subject: &'static str, field: &str, value: f32) -> Result<(), Error> {
    if is_extent(value) {
        return Ok(());
    }
    let complaint = format_args!("has {field} {}: it must be from 0 to 1e18", Number(value));
    Err(Error::new(ErrorKind::Extent, subject, complaint))
}

/// Prints `5` and `1e30`, where std prints either `5.0` or thirty zeros.
pub(crate) struct Number(pub f32);

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(format!("{:?}", self.0).trim_end_matches(".0"))
    }
}

/// Prints a vector as `(1, 2.5)`.
pub(crate) struct Tuple<const N: usize>(pub [f32; N]);

impl<const N: usize> fmt::Display for Tuple<N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({})", self.0.map(|value| Number(value).to_string()).join(", "))
    }
}
