//! Minimum and maximum of floats, with one fixed meaning.

/// One instruction, unlike `f32::min`, and the same on every CPU. Gives `b` if either is NaN.
#[inline(always)]
pub(crate) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The counterpart of [`lesser`].
#[inline(always)]
pub(crate) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
