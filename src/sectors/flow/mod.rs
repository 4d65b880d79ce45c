//! The flow field: from every sector, the cheapest way to the nearest goal.
//!
//! A rebuild runs Dijkstra's algorithm outwards from the goals, with a bucket queue in place of a
//! heap, and keeps each sector's distance and its first step. A bounded one asks for costs as it
//! reaches them, and lists those sectors so that the next can clear just them.

mod bucket_queue;
mod dijkstra;
mod flow_field;
#[cfg(feature = "serde")]
mod save;

pub use flow_field::FlowField;
