//! Mechanisms that several layers share, and that know nothing of shapes or grids.

pub(crate) mod bits;
pub(crate) mod bytes;
pub(crate) mod counting_sort;
pub(crate) mod handles;
pub(crate) mod id_list;
pub(crate) mod lanes;
pub(crate) mod order;
pub(crate) mod outbox;
pub(crate) mod pair_tracker;
pub(crate) mod payloads;
pub(crate) mod reuse;
pub(crate) mod save;
pub(crate) mod simd;
