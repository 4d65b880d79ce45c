//! Cost follows the input and the answer. Work is counted and never timed, and these tests are in
//! the crate because the counter is private.

mod cases;
mod crowds;
mod growth;
mod layers;
#[allow(dead_code)]
#[path = "../../examples/common/random.rs"]
mod random;
mod scenes;
mod tiles;
