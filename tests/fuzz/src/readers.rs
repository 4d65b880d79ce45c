//! Reads any bytes as a map, an editor's level, scenarios, patches and a recording.
//!
//!     cargo fuzz run --fuzz-dir tests/fuzz -s none readers
#![no_main]

#[allow(dead_code, unused_imports)]
#[path = "../../../examples/common"]
mod common {
    pub mod changing;
    pub mod editors;
    pub mod failure;
    pub mod map;
    pub mod program;
    pub mod recording;
    pub mod scenario;
    pub mod table;
    pub mod text;
}

use common::{
    changing::ChangingScenario, editors, map::Map, recording::Recording, scenario::Scenario,
    text::Text,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = Text::decode("input", bytes) else { return };
    let map = Map::parse("map", "type octile\nheight 2\nwidth 3\nmap\n...\n.@.\n").unwrap();
    let patches = "patch 0\nheight 1\nwidth 2\nmap\n@.\n";
    let header =
        Text::decode("header", b"width 3\nheight 2\npatch input\ncommands\nP 0 0 1 1\n").unwrap();
    let failures = [
        Map::from_text(&text).err(),
        editors::read(&text, "no such folder".as_ref()).err(),
        Scenario::from_text(&text, &map).err(),
        ChangingScenario::from_text(&text, |_| Text::decode("patches", patches.as_bytes())).err(),
        ChangingScenario::from_text(&header, |_| Text::decode("input", bytes)).err(),
        Recording::from_text(&text, None, None).err(),
    ];
    assert!(failures.iter().flatten().all(|failure| !failure.to_string().contains('\n')));
});
