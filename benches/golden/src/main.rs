//! Fails unless the golden scene has its checksum. It prints nothing and reads nothing, so that it
//! also runs as bare wasm.

#[path = "../../../tests/scenes/golden.rs"]
mod golden;
#[allow(dead_code)]
#[path = "../../../tests/scenes/plays.rs"]
mod plays;
#[allow(dead_code)]
#[path = "../../../examples/common/random.rs"]
mod random;

use random::Random;
use sectorgrid::Batch;

struct Threads;

impl golden::Batches for Threads {
    fn batch<R>() -> Batch<R> {
        #[cfg(feature = "rayon")]
        return Batch::parallel();
        #[cfg(not(feature = "rayon"))]
        Batch::new()
    }
}

fn main() {
    assert_eq!(golden::checksum::<Threads>(), golden::CHECKSUM);
}
