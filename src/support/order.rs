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

/// The place of the least of some distances, if that is within the limit. It becomes a NaN, whose
/// bits sort after those of every distance, and so is not given again.
#[inline(always)]
pub(crate) fn take_least(distances: &mut [f32], limit: f32) -> Option<(usize, f32)> {
    let ranks =
        distances.iter().zip(0..).map(|(own, place)| u64::from(own.to_bits()) << 32 | place);
    let place = ranks.min()? as u32 as usize;
    let least = std::mem::replace(&mut distances[place], f32::NAN);
    (least <= limit).then_some((place, least))
}
