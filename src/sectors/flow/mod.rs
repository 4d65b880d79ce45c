//! The flow field: from every sector, the cheapest way to the nearest goal.
//!
//! A rebuild runs the grid's search outwards from the goals, and keeps each sector's distance and its
//! first step. A bounded one asks for costs as it reaches them, and lists those sectors so that the
//! next can clear just them.

mod fill;
mod flow_field;
mod goal;
#[cfg(feature = "serde")]
mod save;

pub use flow_field::FlowField;
pub use goal::FlowGoal;
