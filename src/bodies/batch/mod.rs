//! Queries for many points or bodies at once.
//!
//! They give the answers of a loop of single queries, and are faster because they go cell by cell,
//! which keeps the cells that they read in the cache. Queries for points are counting-sorted by
//! cell first. Queries that every body makes, for its `neighbours` or its `pairs`, are a spatial
//! `join` of one size level with another.

mod answers;
mod band;
mod join;
mod neighbours;
mod packet_nearest;
mod pairs;
mod queries;
mod target_buffer;

pub use answers::Batch;
pub(crate) use neighbours::NeighbourQuery;
