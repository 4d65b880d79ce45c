//! Axis-aligned bounding boxes.

use super::limits::{check_point, rounding_margin};
use crate::error::Error;
use crate::support::float::{greater, lesser};
use crate::support::save::save_fields;
use crate::support::vector::per_axis;

/// A closed, axis-aligned box in `N` dimensions: see [`Aabb2`] and [`Aabb3`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<const N: usize> {
    pub(crate) min: [f32; N],
    pub(crate) max: [f32; N],
}

save_fields!([const N: usize] Aabb<N> as "Saved" {
    "min" => min as Exact<[f32; N]>,
    "max" => max as Exact<[f32; N]>,
} checked by |aabb| Ok(Self::new(aabb.min, aabb.max)));

/// An axis-aligned rectangle. Its methods are on [`Aabb`].
pub type Aabb2 = Aabb<2>;

/// An axis-aligned box in space. Its methods are on [`Aabb`].
pub type Aabb3 = Aabb<3>;

impl Aabb<2> {
    /// Anticlockwise from the lowest.
    #[inline]
    pub(crate) fn corners(&self) -> [[f32; 2]; 4] {
        let Self { min, max } = *self;
        [min, [max[0], min[1]], max, [min[0], max[1]]]
    }
}

impl<const N: usize> Aabb<N> {
    /// Holds nothing, and leaves any box as it is in a union.
    pub(crate) const EMPTY: Self = Self { min: [f32::INFINITY; N], max: [f32::NEG_INFINITY; N] };

    /// The box between any two opposite corners.
    #[inline]
    pub fn new(corner: impl Into<[f32; N]>, opposite: impl Into<[f32; N]>) -> Self {
        let (a, b) = (corner.into(), opposite.into());
        // `f32::min` would drop a NaN, and hide it from the checks.
        Self {
            min: per_axis(|i| if b[i] < a[i] { b[i] } else { a[i] }),
            max: per_axis(|i| if b[i] < a[i] { a[i] } else { b[i] }),
        }
    }

    /// The box that reaches `half_size` from `centre` along each axis.
    #[inline]
    pub fn around(centre: impl Into<[f32; N]>, half_size: impl Into<[f32; N]>) -> Self {
        let (centre, half) = (centre.into(), half_size.into());
        Self::new(per_axis(|i| centre[i] - half[i]), per_axis(|i| centre[i] + half[i]))
    }

    /// The low corner.
    #[inline]
    pub fn min(&self) -> [f32; N] {
        self.min
    }

    /// The high corner.
    #[inline]
    pub fn max(&self) -> [f32; N] {
        self.max
    }

    /// The point halfway between the corners.
    #[doc(alias = "center")]
    #[inline]
    pub fn centre(&self) -> [f32; N] {
        per_axis(|i| self.min[i] * 0.5 + self.max[i] * 0.5)
    }

    /// The length of each side.
    #[inline]
    pub fn size(&self) -> [f32; N] {
        per_axis(|i| self.max[i] - self.min[i])
    }

    /// Whether the point is inside or on the edge.
    #[inline]
    pub fn contains(&self, point: impl Into<[f32; N]>) -> bool {
        self.overlaps(&Self::point(point.into()))
    }

    #[inline(always)]
    pub(crate) fn point(point: [f32; N]) -> Self {
        Self { min: point, max: point }
    }

    #[inline(always)]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (0..N).all(|i| self.min[i] <= other.max[i] && other.min[i] <= self.max[i])
    }

    /// The widest gap between the boxes along an axis, which is at most 0 exactly when they
    /// overlap. It has no branch, for loops in which the outcome is hard to predict.
    #[inline(always)]
    pub(crate) fn separation(&self, other: &Self) -> f32 {
        let gap = |i: usize| greater(self.min[i] - other.max[i], other.min[i] - self.max[i]);
        (1..N).fold(gap(0), |most, i| greater(most, gap(i)))
    }

    /// How far this reaches out of `other`, along the axis where that is furthest.
    #[inline(always)]
    pub(crate) fn overhang(&self, other: &Self) -> f32 {
        let out = |i: usize| greater(other.min[i] - self.min[i], self.max[i] - other.max[i]);
        (0..N).fold(0.0, |most, i| greater(most, out(i)))
    }

    #[inline(always)]
    pub(crate) fn longest_side(&self) -> f32 {
        self.size().into_iter().fold(0.0, greater)
    }

    /// Whether `other` lies inside and clear of the edge.
    #[inline(always)]
    pub(crate) fn surrounds(&self, other: &Self) -> bool {
        (0..N).all(|i| self.min[i] < other.min[i] && other.max[i] < self.max[i])
    }

    #[inline(always)]
    pub(crate) fn union(&self, other: &Self) -> Self {
        Self {
            min: per_axis(|i| lesser(self.min[i], other.min[i])),
            max: per_axis(|i| greater(self.max[i], other.max[i])),
        }
    }

    /// What two boxes that overlap have in common.
    #[inline(always)]
    pub(crate) fn intersection(&self, other: &Self) -> Self {
        Self {
            min: per_axis(|i| greater(self.min[i], other.min[i])),
            max: per_axis(|i| lesser(self.max[i], other.max[i])),
        }
    }

    #[inline(always)]
    pub(crate) fn grown(&self, by: f32) -> Self {
        Self { min: per_axis(|i| self.min[i] - by), max: per_axis(|i| self.max[i] + by) }
    }

    /// Grown by `by` and by a margin for rounding, so that it loses no shape that a test accepts.
    #[inline(always)]
    pub(crate) fn grown_for_culling(&self, by: f32) -> Self {
        // The cap keeps an infinite edge from meeting an infinite margin, which would be NaN.
        let margin = |edge: f32| lesser(by + rounding_margin(edge.abs() + by), f32::MAX);
        Self {
            min: per_axis(|i| self.min[i] - margin(self.min[i])),
            max: per_axis(|i| self.max[i] + margin(self.max[i])),
        }
    }

    /// The largest absolute coordinate.
    #[inline(always)]
    pub(crate) fn magnitude(&self) -> f32 {
        (0..N).fold(0.0, |most, i| greater(most, greater(-self.min[i], self.max[i])))
    }

    #[inline]
    pub(crate) fn check(&self, subject: &'static str) -> Result<(), Error> {
        check_point(subject, "corner", self.min)?;
        check_point(subject, "corner", self.max)
    }
}
