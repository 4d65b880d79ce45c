//! Choosing the instruction set.

use fearless_simd::Level;

/// The lanes of the widest vector. Arrays that kernels read or write are padded by this many.
pub(crate) const MAX_LANES: usize = 16;

/// Runs an expression compiled for the best instruction set that the CPU has. Whatever it calls
/// must be `#[inline(always)]`, or it falls back to the baseline.
///
/// `dispatch!` would compile a fourth copy for SSE4.2, which few players' machines stop at.
#[cfg(target_arch = "x86_64")]
macro_rules! with_simd {
    (|$simd:ident| $work:expr) => {{
        use fearless_simd::Level;
        use $crate::support::simd::with_chosen_simd;
        match $crate::support::simd::best_level() {
            Level::Avx512($simd) => with_chosen_simd!($simd, $work),
            Level::Avx2($simd) => with_chosen_simd!($simd, $work),
            #[cfg(test)]
            Level::Fallback($simd) => with_chosen_simd!($simd, $work),
            _ => $crate::support::simd::out_of_line(
                #[inline(always)]
                || $crate::support::simd::with_baseline!(|$simd| $work),
            ),
        }
    }};
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! with_simd {
    (|$simd:ident| $work:expr) => {
        fearless_simd::dispatch!($crate::support::simd::best_level(), $simd => $work)
    };
}

/// [`with_simd`] for a kernel whose vectors have a fixed width, of at most 256 bits. A copy for
/// AVX-512 would be no quicker.
macro_rules! with_narrow_simd {
    (|$simd:ident| $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let outcome = match $crate::support::simd::best_level().as_avx2() {
            Some($simd) => $crate::support::simd::with_chosen_simd!($simd, $work),
            None => $crate::support::simd::out_of_line(
                #[inline(always)]
                || $crate::support::simd::with_baseline!(|$simd| $work),
            ),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let outcome = $crate::support::simd::with_simd!(|$simd| $work);
        outcome
    }};
}

/// Compiles an expression as a function of its own, for an instruction set that is already chosen.
macro_rules! with_chosen_simd {
    ($simd:ident, $work:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || $work,
        )
    };
}

/// Runs an expression on the instructions that every CPU of the target has, with no check at run
/// time.
macro_rules! with_baseline {
    (|$simd:ident| $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let outcome = {
            let $simd = fearless_simd::Level::baseline().as_sse2().expect("x86-64 has SSE2");
            $work
        };
        #[cfg(not(target_arch = "x86_64"))]
        let outcome = fearless_simd::dispatch!(fearless_simd::Level::baseline(), $simd => $work);
        outcome
    }};
}

pub(crate) use {with_baseline, with_chosen_simd, with_narrow_simd, with_simd};

/// Keeps a rarely used copy of a kernel out of its caller, whose every call would otherwise set up
/// that copy's registers and stack.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
pub(crate) fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(not(test))]
#[inline(always)]
pub(crate) fn best_level() -> Level {
    Level::new()
}

#[cfg(test)]
thread_local!(static LEVEL: std::cell::Cell<Level> = Level::new().into());

#[cfg(test)]
pub(crate) fn best_level() -> Level {
    LEVEL.get()
}

/// Runs `work` as scalar code, and then on each instruction set that the CPU has.
#[cfg(test)]
#[track_caller]
pub(crate) fn same_on_every_instruction_set<T: PartialEq>(work: impl Fn() -> T) -> T {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lower = [best.as_sse2().map(Level::Sse2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [None];
    LEVEL.set(Level::fallback());
    let scalar = work();
    for level in lower.into_iter().flatten().chain([best]) {
        LEVEL.set(level);
        assert!(work() == scalar, "{level:?} differs from scalar code");
    }
    scalar
}
