//! Counting the turns of inner loops, so that a unit test can bound a cost without a clock. In any
//! other build it compiles to nothing.

#[cfg(test)]
thread_local!(static STEPS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });

/// Notes that this thread has read or written about so many items, cells or vectors.
#[inline(always)]
pub(crate) fn add(_steps: usize) {
    #[cfg(test)]
    STEPS.set(STEPS.get() + _steps as u64);
}

/// The steps that `work` takes, and its result.
#[cfg(test)]
pub(crate) fn measure<R>(work: impl FnOnce() -> R) -> (u64, R) {
    let before = STEPS.get();
    let result = work();
    (STEPS.get() - before, result)
}
