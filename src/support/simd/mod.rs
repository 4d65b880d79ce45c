//! SIMD through `fearless_simd`.
//!
//! A kernel is a function that is generic over the instruction set. [`with_simd`] compiles it for
//! each set, and picks one at run time. Each copy adds to a game's build time, so keep whatever
//! gains nothing from wide vectors out of a kernel.

mod dispatch;
mod lanes;
mod vec2;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch::out_of_line;
#[cfg(test)]
pub(crate) use dispatch::same_on_every_instruction_set;
pub(crate) use dispatch::{
    MAX_LANES, best_level, with_baseline, with_chosen_simd, with_narrow_simd, with_simd,
};
pub(crate) use lanes::{
    compress, count, first_lanes, gather_with, lane_indices, load, prefetch, store,
    store_transposed, transpose,
};
pub(crate) use vec2::{TINY, Vec2Lanes};
