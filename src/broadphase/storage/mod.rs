//! Keeping boxes indexed while they come, move and go.
//!
//! Proxies are split into *partitions* by whether they are fixed and whom they collide with, so two
//! that cannot pair are never searched together. A partition keeps its proxies in *segments*, each
//! with one spatial index that is built in one go. A query is widened by how far a segment's
//! proxies have drifted since, and checks what it finds against the true boxes.
//!
//! A proxy that is new or has drifted too far goes on a short pending list. A full list becomes a
//! segment, and segments of like size are merged, as in a log-structured merge tree. So a write
//! re-indexes a few proxies on average, and a query visits a few segments. A bulk insert goes
//! through `loader`, which indexes everything once.
//!
//! All of that depends on the history of writes, so `slot_order` puts a query's answers in an order
//! that does not.

mod batches;
mod loader;
mod partition;
mod proxy_storage;
mod ray_stepper;
mod records;
mod search;
mod segment;
mod slot_order;
mod sorting_network;

pub(crate) use loader::Loader;
pub(crate) use partition::{MAIN, Partition};
pub(crate) use proxy_storage::{ProxyStorage, check_room_for_proxy};
pub(crate) use records::Records;
pub(crate) use segment::Segment;
