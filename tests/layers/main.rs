//! The library through its public API. Expected values come from plain loops and from arithmetic.

mod bad_input;
mod cases;
mod counters;
mod exact;
mod exact_model;
mod grids;
mod layouts;
#[path = "../scenes/mod.rs"]
mod scenes;
mod shapes;
mod stamps;
mod strategies;
