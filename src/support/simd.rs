//! Choosing the instruction set.

use fearless_simd::Level;

/// The lanes of the widest vector. Arrays that kernels read or write are padded by this many.
pub(crate) const MAX_LANES: usize = 16;

/// Runs an expression compiled for the best instruction set that the CPU has. Whatever it calls
/// must be `#[inline(always)]`, or it falls back to the baseline.
macro_rules! with_simd {
    ($simd:ident => $work:expr) => {
        fearless_simd::dispatch!($crate::support::simd::level(), $simd => $work)
    };
}
pub(crate) use with_simd;

#[cfg(not(test))]
#[inline(always)]
pub(crate) fn level() -> Level {
    Level::new()
}

#[cfg(test)]
pub(crate) use forced::{level, same_on_every_level};

#[cfg(test)]
mod forced {
    use super::Level;
    use std::cell::Cell;

    thread_local!(static LEVEL: Cell<Level> = Cell::new(Level::new()));

    pub fn level() -> Level {
        LEVEL.get()
    }

    /// Runs `work` as scalar code and then on each instruction set that the CPU has.
    #[track_caller]
    pub fn same_on_every_level<T: PartialEq>(work: impl Fn() -> T) -> T {
        let best = Level::new();
        let mut levels = vec![best];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            levels.extend(best.as_avx2().map(Level::Avx2));
            levels.extend(best.as_sse4_2().map(Level::Sse4_2));
            levels.extend(best.as_sse2().map(Level::Sse2));
        }
        LEVEL.set(Level::fallback());
        let scalar = work();
        while let Some(level) = levels.pop() {
            LEVEL.set(level);
            assert!(work() == scalar, "{level:?} differs from scalar code");
        }
        scalar
    }
}
