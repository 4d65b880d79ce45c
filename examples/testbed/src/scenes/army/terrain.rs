//! The map: a river with a road bridge and two footbridges, woods, and the enemy's fort.
//!
//! It is planned on 96 × 64 tiles, and grows with the armies.

use glam::{Vec2, vec2};
use sectorgrid::{Error, prelude::*};

const SIZE: Vec2 = vec2(96.0, 64.0);
pub const CAMP: Vec2 = vec2(16.0, 36.0);
/// Over the river, and out of the enemy's sight.
pub const MEADOW: Vec2 = vec2(65.0, 52.0);
pub const FORT: Vec2 = vec2(80.0, 16.0);
const FORT_HALF_SIZE: Vec2 = vec2(13.0, 12.0);
/// A bridge is given by the y of its south side.
const ROAD_BRIDGE: f32 = 29.0;
const ROAD_BRIDGE_WIDTH: f32 = 6.0;
const FOOTBRIDGES: [f32; 2] = [10.0, 48.0];
/// In tiles, however the map grows, so that no tank fits.
const FOOTBRIDGE_WIDTH: f32 = 2.0;
/// Centres and radii.
const WOODS: [(Vec2, f32); 10] = [
    (vec2(3.0, 61.0), 8.0),
    (vec2(13.0, 64.0), 6.0),
    (vec2(32.0, 57.0), 4.0),
    (vec2(5.0, 5.0), 7.0),
    (vec2(24.0, 13.0), 4.5),
    (vec2(29.0, 16.0), 3.0),
    (vec2(57.0, 21.0), 3.0),
    (vec2(80.0, 41.0), 4.0),
    (vec2(92.0, 60.0), 8.0),
    (vec2(58.0, 0.0), 4.0),
];

#[derive(Clone, Copy, Default)]
pub enum Cover {
    #[default]
    Grass,
    Bridge,
    Water,
    Tree,
    Wall,
}

#[derive(Default)]
pub struct Tile {
    pub cover: Cover,
    pub is_built: bool,
}

impl Sector for Tile {}

impl Tile {
    pub fn is_open(&self) -> bool {
        !self.is_built && matches!(self.cover, Cover::Grass | Cover::Bridge)
    }

    pub fn blocks_sight(&self) -> bool {
        self.is_built || matches!(self.cover, Cover::Tree | Cover::Wall)
    }
}

pub fn generate(scale: f32) -> Result<Grid<Tile>, Error> {
    let layout = Layout::new(Vec2::ZERO, Vec2::ONE, (SIZE * scale).round().as_uvec2().to_array())?;
    Ok(Grid::from_fn(layout, |at| Tile {
        cover: cover_at(Vec2::from(layout.sector_centre(at)) / scale, scale),
        is_built: false,
    }))
}

fn cover_at(at: Vec2, scale: f32) -> Cover {
    let from_river = |y: f32| (at.x - 45.0 - 3.5 * (y / 8.0).sin()).abs();
    let is_on = |south: f32, width: f32| {
        (south..south + width).contains(&at.y)
            && from_river(south + width / 2.0) < 3.2 + width / 6.0
    };
    let is_on_footbridge = FOOTBRIDGES.iter().any(|&south| is_on(south, FOOTBRIDGE_WIDTH / scale));
    if is_on(ROAD_BRIDGE, ROAD_BRIDGE_WIDTH) || is_on_footbridge {
        return Cover::Bridge;
    }
    let from_fort = (at - FORT).abs();
    let in_fort = (FORT_HALF_SIZE - from_fort).min_element();
    let is_gate = (at.x < FORT.x && from_fort.y < 3.0) || (at.y > FORT.y && from_fort.x < 2.0);
    let ragged = 0.7 * (0.9 * at.x).sin() * (0.8 * at.y).cos();
    if from_river(at.y) < 2.5 {
        Cover::Water
    } else if (0.0..1.0).contains(&in_fort) && !is_gate {
        Cover::Wall
    } else if WOODS.iter().any(|&(centre, radius)| at.distance(centre) < radius + ragged) {
        Cover::Tree
    } else {
        Cover::Grass
    }
}
