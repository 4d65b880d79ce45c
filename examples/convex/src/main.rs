//! Teaches how to collide convex shapes that sectorgrid lacks: capsules, cones and turned hulls.
//! The broad phase finds the pairs, and parry's GJK and EPA find each pair's contact. In the plane,
//! `Contacts` and `Solver` then keep the bodies apart.
//!
//! ```text
//! cargo run --release --manifest-path examples/convex/Cargo.toml
//! ```

mod plane;
mod space;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> Outcome {
    plane::drop_into_a_trough()?;
    space::fly_through_a_field()
}
