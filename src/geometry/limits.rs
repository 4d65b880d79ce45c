//! The numbers that a layer may store, the errors for all others, and the margin for rounding.

use crate::error::{Error, ErrorKind};
use std::fmt;

/// The largest coordinate or radius. Sums of squares of such numbers stay finite in `f32`.
pub(crate) const LIMIT: f32 = 1e18;

/// Eight roundings' worth of relative error.
pub(crate) const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// Below this a square underflows, and a shape test takes the distance for zero.
pub(crate) const UNDERFLOW: f32 = 1e-18;

/// More than the error of a shape test on numbers of this magnitude. Culling widens by it, so
/// that it never drops what the test would accept.
#[inline(always)]
pub(crate) fn rounding_margin(magnitude: f32) -> f32 {
    magnitude * ROUNDING + UNDERFLOW
}

#[inline(always)]
pub(crate) fn is_valid_point<const N: usize>(point: [f32; N]) -> bool {
    point.iter().all(|value| value.abs() <= LIMIT)
}

/// Whether a vector is near enough to length 1 to serve as a normal.
#[inline]
pub(crate) fn is_unit(vector: [f32; 2]) -> bool {
    (0.999..=1.001).contains(&glam::Vec2::from(vector).length_squared())
}

#[inline]
pub(crate) fn check_point<const N: usize>(
    subject: &'static str,
    field: &'static str,
    point: [f32; N],
) -> Result<(), Error> {
    if is_valid_point(point) { Ok(()) } else { Err(bad_point(subject, field, point)) }
}

#[cold]
#[inline(never)]
fn bad_point<const N: usize>(subject: &'static str, field: &str, point: [f32; N]) -> Error {
    let rule = "coordinates must be finite and within ±1e18";
    let detail = format_args!("has {field} {}: {rule}", DisplayVector(point));
    Error::new(ErrorKind::Coordinate, subject, detail)
}

pub(crate) fn check_direction<const N: usize>(
    subject: &'static str,
    direction: [f32; N],
) -> Result<(), Error> {
    if direction.iter().all(|part| part.is_finite()) && direction != [0.0; N] {
        return Ok(());
    }
    let detail =
        format_args!("has direction {}: it must be finite and not zero", DisplayVector(direction));
    Err(Error::new(ErrorKind::Direction, subject, detail))
}

/// The values that a number may have, and the error for the others.
pub(crate) struct ValidRange<T> {
    kind: ErrorKind,
    min: T,
    max: T,
    /// Ends the sentence "it must be".
    rule: &'static str,
}

/// A radius, a reach or a length.
pub(crate) const EXTENT: ValidRange<f32> =
    ValidRange::new(ErrorKind::Extent, 0.0, LIMIT, "from 0 to 1e18");

/// A part of a whole.
pub(crate) const SHARE: ValidRange<f32> = ValidRange::setting(0.0, 1.0, "from 0 to 1");

/// A step of time, in whatever unit speeds are given in.
pub(crate) const TIME_STEP: ValidRange<f32> =
    ValidRange::new(ErrorKind::Duration, 1e-6, 1e6, "from 1e-6 to 1e6");

impl<T: Copy + PartialOrd + fmt::Debug> ValidRange<T> {
    /// Both ends are included.
    pub const fn new(kind: ErrorKind, min: T, max: T, rule: &'static str) -> Self {
        Self { kind, min, max, rule }
    }

    /// For a value whose errors are of the kind [`ErrorKind::Setting`].
    pub const fn setting(min: T, max: T, rule: &'static str) -> Self {
        Self::new(ErrorKind::Setting, min, max, rule)
    }

    #[inline(always)]
    pub fn contains(&self, value: T) -> bool {
        self.min <= value && value <= self.max
    }

    /// The message reads `{subject} {verb} {value}: it must be {rule}`, with a verb such as "is" or
    /// "has mass".
    #[inline]
    pub fn check(&self, subject: &'static str, verb: &str, value: T) -> Result<(), Error> {
        if self.contains(value) { Ok(()) } else { Err(self.error(subject, verb, value)) }
    }

    #[cold]
    #[inline(never)]
    fn error(&self, subject: &'static str, verb: &str, value: T) -> Error {
        let detail = format_args!("{verb} {}: it must be {}", Number(value), self.rule);
        Error::new(self.kind, subject, detail)
    }
}

/// Prints `5` and `1e30`, where std prints either `5.0` or thirty zeros.
pub(crate) struct Number<T>(pub T);

impl<T: fmt::Debug> fmt::Display for Number<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(format!("{:?}", self.0).trim_end_matches(".0"))
    }
}

/// Prints a vector as `(1, 2.5)`.
pub(crate) struct DisplayVector<const N: usize>(pub [f32; N]);

impl<const N: usize> fmt::Display for DisplayVector<N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (axis, &value) in self.0.iter().enumerate() {
            write!(f, "{}{}", if axis == 0 { "(" } else { ", " }, Number(value))?;
        }
        f.write_str(")")
    }
}
