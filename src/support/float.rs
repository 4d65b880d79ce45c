//! Comparing floats, with one fixed meaning on every CPU.

/// The minimum, or `b` if either is NaN. Unlike `f32::min` it is one instruction, and treats zeros
/// alike on every CPU.
#[inline(always)]
pub(crate) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The counterpart of [`lesser`].
#[inline(always)]
pub(crate) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// The index and the value of the least distance, if that is within the limit. It is replaced by a
/// NaN, whose bits sort after those of every distance, so the next call gives the next one.
#[inline(always)]
pub(crate) fn take_nearest(distances: &mut [f32], limit: f32) -> Option<(usize, f32)> {
    let ranks =
        distances.iter().zip(0..).map(|(own, index)| u64::from(own.to_bits()) << 32 | index);
    let index = ranks.min()? as u32 as usize;
    let least = std::mem::replace(&mut distances[index], f32::NAN);
    (least <= limit).then_some((index, least))
}

/// A number that sorts as `total_cmp` sorts the floats.
#[inline(always)]
pub(crate) fn sort_key(value: f32) -> u32 {
    let bits = value.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// The inverse of [`sort_key`].
#[inline(always)]
pub(crate) fn from_sort_key(key: u32) -> f32 {
    f32::from_bits(key ^ ((!key.cast_signed() >> 31).cast_unsigned() | 1 << 31))
}
