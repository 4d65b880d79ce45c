//! The races of searches, components and hexagons. Their sizes are fixed.

mod agreement;
mod hexagons;
mod nearest;
mod rooms;

use crate::race::Track;
use crate::strategy;
use sectorgrid::prelude::*;

pub fn race(track: &mut Track) {
    if !track.is_timed {
        agreement::check(track);
    }
    let walls = strategy::rooms(Layout::new([0.0; 2], [1.0; 2], [250; 2]).unwrap());
    nearest::race(track, &walls);
    rooms::race(track, &walls);
    hexagons::race(track);
}
