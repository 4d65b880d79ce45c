//! Containers, SIMD and saving that several layers share. Nothing here knows of shapes or grids.

pub(crate) mod arena;
pub(crate) mod bits;
pub(crate) mod counting_sort;
pub(crate) mod float;
pub(crate) mod id_list;
pub(crate) mod memory;
pub(crate) mod pair_buffer;
pub(crate) mod pair_tracker;
pub(crate) mod pool;
#[cfg(feature = "movement")]
pub(crate) mod reused_option;
pub(crate) mod reused_vec;
pub(crate) mod save;
pub(crate) mod simd;
pub(crate) mod sorted_list;
pub(crate) mod threads;
pub(crate) mod vector;
pub(crate) mod work;
