//! The library through its public API. Expected values come from plain loops and from arithmetic.

mod areas;
mod bad_input;
mod cases;
mod churn;
mod counters;
mod exact;
mod exact_model;
mod far_groups;
mod filters;
mod flow;
mod grids;
mod ids;
mod influence;
mod layouts;
mod lopsided;
mod own_sector;
mod rounding;
#[allow(dead_code)]
#[path = "../../examples/common"]
mod common {
    pub mod random;
    pub mod scenes;
}
mod shapes;
mod sides;
mod sight;
mod stamps;
mod stats;
mod strategies;
mod targeting;
mod tiles;
mod zone_crowds;
mod zones;
