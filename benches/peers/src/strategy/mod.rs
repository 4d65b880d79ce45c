//! The races of the strategy layers. Their sizes are fixed.

mod flow;
mod fog;
mod open;
mod own_sector;
mod redraw;

use crate::common::scenes::{Random, SECTOR};
use crate::race::Track;
use sectorgrid::prelude::*;

/// A peer's costs must be `Ord`, and whole numbers are its quickest.
pub const STRAIGHT: u32 = 1 << 20;
pub const DIAGONAL: u32 = (STRAIGHT as f64 * std::f64::consts::SQRT_2 + 0.5) as u32;

pub fn race(track: &mut Track) {
    let (side, viewers, bodies) =
        if track.is_timed { (512, 10_000, 100_000) } else { (96, 100, 3000) };
    let layout = Layout::new([0.0; 2], [SECTOR; 2], [side; 2]).unwrap();
    for (name, walls) in [("open ground", Grid::new(layout)), ("rooms", rooms(layout))] {
        flow::race(track, name, &walls);
        fog::race(track, name, &walls, viewers);
        fog::race_ranges(track, name, &walls, viewers * 3 / 10);
    }
    let mut random = Random::new(2);
    let pillars = Grid::from_fn(layout, |_| random.chance(0.05));
    fog::race_ranges(track, "pillars", &pillars, viewers * 3 / 10);
    open::race(track, bodies);
    own_sector::race(track, side, bodies);
}

/// Rooms 16 sectors wide, with a door in most walls.
pub fn rooms(layout: Layout) -> Grid<bool> {
    let mut walls = Grid::from_fn(layout, |at| at.x % 16 == 0 || at.y % 16 == 0);
    let mut random = Random::new(1);
    for corner in layout.coords().filter(|at| at.x % 16 == 0 && at.y % 16 == 0) {
        for [x, y] in [[1, 0], [0, 1]] {
            let along = 1 + random.below(15) as i32;
            let is_shut = random.chance(0.15);
            walls
                .get_mut(corner + [x * along, y * along])
                .into_iter()
                .for_each(|wall| *wall = is_shut);
        }
    }
    walls
}

/// The centre of a sector that is no wall.
pub fn open_spot(walls: &Grid<bool>, random: &mut Random) -> [f32; 2] {
    let side = walls.layout().columns() as usize;
    let mut coords = std::iter::repeat_with(|| [(); 2].map(|()| random.below(side) as i32));
    walls.layout().sector_centre(coords.find(|&at| !walls[at]).expect("it is endless"))
}
