//! Loads any bytes as every type, and plays on with what loads. Start from the fixtures:
//!
//!     cargo fuzz run --fuzz-dir tests/fuzz -s none saves CORPUS tests/saves/fixtures/1
#![no_main]

#[allow(dead_code)]
#[path = "../../../examples/common"]
mod common {
    pub mod checksum;
    pub mod plays;
    pub mod random;
}

use common::plays::{Dice, Play, each_play};
use sectorgrid::prelude::*;

fn load<P: Play>(bytes: &[u8]) {
    if let Ok(mut state) = postcard::from_bytes::<P>(bytes) {
        state.turn(&mut Dice::new(1, 4));
        let saved = postcard::to_stdvec(&state).unwrap();
        assert!(postcard::from_bytes::<P>(&saved).is_ok(), "{}", P::NAME);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| each_play!(load(bytes)));
