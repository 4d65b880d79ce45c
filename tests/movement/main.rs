//! The movement module. Expected values come from a plain model of the map, and from arithmetic.

#[allow(dead_code)]
#[path = "../../examples/common"]
mod common {
    pub mod allocator;
    pub mod random;
    pub mod scenes;
}
mod bad_input;
mod classes;
mod crowd;
mod model;
mod paths;
mod reach;
mod walls;
