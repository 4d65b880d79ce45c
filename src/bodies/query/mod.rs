//! Single queries on bodies.
//!
//! A call goes from `methods` (the public signatures) through `context` (ids and the caller's
//! closures) to `kernels`, which picks the instruction set. `touching` then scans the cells under
//! its shape, in `overlap`. `nearest`, `k_nearest` and the rays all run `search`: it scans the
//! cells around the start, and goes on `best_first` through the occupancy tree if that was not
//! enough. A `lower_bound` says which cells can still matter, and a `collector` keeps the best
//! bodies so far.

mod best_first;
mod collector;
mod context;
mod ids;
mod k_nearest;
mod kernels;
mod lower_bound;
mod methods;
mod overlap;
mod search;

pub(crate) use context::QueryContext;
pub(crate) use ids::{IdBuffers, IdMap, IdentityIds, KeyedIds};
pub(crate) use k_nearest::NearestList;
pub(crate) use kernels::NearQuery;
pub(crate) use lower_bound::FirstRange;
pub(crate) use methods::body_queries;
