//! Times every layer on the shared scenes, to compare a change with what came before it.
//!
//!     cargo bench -- packed/uniform

#[allow(dead_code)]
#[path = "../../examples/common"]
mod common {
    pub mod random;
    pub mod scenes;
}
mod bodies;
mod collisions;
mod movement;
mod sectors;
mod timing;

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};

/// Short enough to run it all after a change. Criterion's flags can ask for more.
fn brief() -> Criterion {
    Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .sample_size(10)
        .nresamples(10_000)
}

criterion_group! {
    name = benches;
    config = brief();
    targets = sectors::all, bodies::all, collisions::all, movement::all
}
criterion_main!(benches);
