//! Teaches how to collide convex shapes that sectorgrid lacks: capsules, cones and turned hulls.
//! The broad phase finds the pairs, and parry's GJK and EPA find each pair's contact. In the plane,
//! `Contacts` and `Solver` then keep the bodies apart.
//!
//! ```text
//! cargo run --release -p convex
//! ```

mod plane;
mod space;

use std::io::{ErrorKind, Write};

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let mut report = Vec::new();
    plane::drop_into_a_trough(&mut report)?;
    space::fly_through_a_field(&mut report)?;
    // `println!` would panic under `| head`.
    match std::io::stdout().write_all(&report) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
