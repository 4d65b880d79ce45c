//! Vector arithmetic on arrays, for code that is generic over the dimension. Code for the plane
//! uses glam.

use glam::DVec2;

/// The vector whose part along each axis is `part(axis)`. It is `array::from_fn` without the drop
/// guards, which take long to compile and are used hundreds of times.
#[inline(always)]
pub(crate) fn per_axis<T: Copy + Default, const N: usize>(
    mut part: impl FnMut(usize) -> T,
) -> [T; N] {
    let (mut vector, mut axis) = ([T::default(); N], 0);
    while axis < N {
        vector[axis] = part(axis);
        axis += 1;
    }
    vector
}

#[inline(always)]
pub(crate) fn to_f64<const N: usize>(vector: [f32; N]) -> [f64; N] {
    per_axis(|i| vector[i].into())
}

#[inline(always)]
pub(crate) fn to_f32<const N: usize>(vector: [f64; N]) -> [f32; N] {
    per_axis(|i| vector[i] as f32)
}

/// A point of the plane, for work in `f64`.
#[inline(always)]
pub(crate) fn to_dvec2(vector: [f32; 2]) -> DVec2 {
    to_f64(vector).into()
}

#[inline(always)]
pub(crate) fn add<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    per_axis(|i| a[i] + b[i])
}

#[inline(always)]
pub(crate) fn sub<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    per_axis(|i| a[i] - b[i])
}

#[inline(always)]
pub(crate) fn scale<const N: usize>(vector: [f64; N], factor: f64) -> [f64; N] {
    per_axis(|i| vector[i] * factor)
}

#[inline(always)]
pub(crate) fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    (1..N).fold(a[0] * b[0], |sum, i| sum + a[i] * b[i])
}

/// The `t` from 0 to `last` at which `t * delta` is nearest to `point`.
#[inline]
pub(crate) fn nearest_along(point: DVec2, delta: DVec2, last: f64) -> f64 {
    // `max` drops the NaN of a `delta` with no length.
    (point.dot(delta) / delta.length_squared()).max(0.0).min(last)
}
