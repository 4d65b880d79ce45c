//! The spatial indexes that an `Algorithm` chooses among.
//!
//! Each implements [`SpatialIndex`]: it is built from some boxes, and finds their overlapping pairs
//! and those that a box or a ray meets. `factory` maps an `Algorithm` to its index. The default,
//! `Algorithm::Auto`, is in `auto`.

mod auto;
mod brute_force;
mod cull_ray;
mod entry;
mod factory;
mod grid;
mod pair_tester;
mod proxy_slice;
mod spatial_index;
mod sweep;
mod tree;

pub(crate) use cull_ray::{CullRay, Span};
pub(crate) use entry::{MAX_PROXIES, slot_of};
pub(crate) use factory::{BoxedIndex, IndexFactory};
pub(crate) use proxy_slice::ProxySlice;
pub(crate) use spatial_index::{
    Progress, RayCollector, SearchBuffer, SearchCursor, SpatialIndex, widened,
};
