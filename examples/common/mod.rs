//! What the examples share and the library leaves to a game: flags and failures, file readers,
//! drawing, random numbers and seeded scenes.
//!
//! Tests and benchmarks name the modules of this folder that they need, as docs/checks.md shows.
//! `allocator`, `golden` and `plays` are only for them, and so are not listed here.

// Each example uses only a part.
#![allow(dead_code)]

pub mod animation;
pub mod canvas;
pub mod changing;
pub mod checksum;
pub mod crowd_picture;
pub mod editors;
pub mod failure;
pub mod map;
mod palette;
pub mod program;
pub mod random;
pub mod recording;
pub mod scenario;
pub mod scenes;
pub mod table;
pub mod text;
