//! What the examples share and the library leaves to a game: flags and failures, file readers,
//! drawing and random numbers. Nothing here knows of sectorgrid.

// Each example uses only a part.
#![allow(dead_code)]

pub mod animation;
pub mod canvas;
pub mod checksum;
pub mod editors;
pub mod failure;
pub mod map;
mod palette;
pub mod program;
pub mod random;
pub mod recording;
pub mod scenario;
pub mod text;
