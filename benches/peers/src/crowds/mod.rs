//! `Crowd` beside dodgy_2d, which is ORCA: how well each plays the scenes, and what a step costs.

mod dodgy;
mod orders;
mod scenes;
mod steps;

use crate::common::failure::Failure;
use crate::movement::read_map;
use crate::race::Track;
use crate::strategy::rooms;
use sectorgrid::prelude::*;
use std::path::Path;

pub fn race(track: &mut Track, data: &Path) -> Result<(), Failure> {
    let walls = if data.is_dir() {
        read_map(data, "16room_000")?.1.map(|&cost| cost == 0)
    } else {
        println!("\nno outside data at {}: rooms of our own stand in", data.display());
        rooms(Layout::new([0.0; 2], [1.0; 2], [512; 2])?)
    };
    scenes::play(track, &walls);
    steps::race(track, &walls);
    orders::race(track, &walls);
    Ok(())
}
