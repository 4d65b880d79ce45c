//! Counting memory, for the figures that help tuning.

/// What a vector has taken from the allocator, not counting what its items own.
pub(crate) fn bytes<T>(values: &Vec<T>) -> usize {
    values.capacity() * size_of::<T>()
}
