//! Sharing work among the threads of rayon's current pool.

/// How many threads to give this many items, if each is to have at least `least`.
#[inline]
#[cfg_attr(not(feature = "rayon"), allow(unused_variables))]
pub(crate) fn thread_count(is_parallel: bool, items: usize, least: usize) -> usize {
    #[cfg(feature = "rayon")]
    if is_parallel {
        return rayon::current_num_threads().min(items / least).max(1);
    }
    1
}

/// Runs the first part on this thread, and the others on the pool.
pub(crate) fn run_parts<P: Send>(
    threads: usize,
    parts: impl Iterator<Item = P> + Send,
    work: impl Fn(P) + Sync,
) {
    #[cfg(feature = "rayon")]
    if threads > 1 {
        let work = &work;
        return rayon::in_place_scope(|scope| {
            let mut parts = parts;
            let own = parts.next();
            parts.for_each(|part| scope.spawn(move |_| work(part)));
            if let Some(part) = own {
                work(part);
            }
        });
    }
    debug_assert_eq!(threads, 1);
    parts.for_each(work);
}
