//! Fails unless the golden scene has its checksum. It prints nothing and reads nothing, so that it
//! also runs as bare wasm.

#[allow(dead_code)]
#[path = "../../../examples/common"]
mod common {
    pub mod checksum;
    pub mod golden;
    pub mod plays;
    pub mod random;
}

use common::golden;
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
