//! The map: a river with a road bridge and two footbridges, woods, and the enemy's fort, whose
//! north gate opens to red alone.
//!
//! It is planned on 96 × 64 tiles, and grows with the armies.

use glam::{Vec2, vec2};
use sectorgrid::{Error, movement::*, prelude::*};

use crate::sim::Army;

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

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Cover {
    #[default]
    Grass,
    Bridge,
    Water,
    Tree,
    Wall,
    Building,
    Gate(Army),
}

#[derive(Default)]
pub struct Tile {
    pub cover: Cover,
    /// What the visitor has put on it.
    pub built: Option<Cover>,
}

impl Sector for Tile {}

/// The map's terrains. An army's gate is `GATES` plus its number.
const CLOSED: u8 = 0;
const OPEN: u8 = 1;
const GATES: u8 = 2;

impl Tile {
    pub fn terrain(&self) -> u8 {
        match self.built.unwrap_or(self.cover) {
            Cover::Grass | Cover::Bridge => OPEN,
            Cover::Gate(army) => GATES + army as u8,
            Cover::Water | Cover::Tree | Cover::Wall | Cover::Building => CLOSED,
        }
    }

    pub fn is_open(&self) -> bool {
        self.terrain() == OPEN
    }

    pub fn blocks_sight(&self) -> bool {
        matches!(self.built.unwrap_or(self.cover), Cover::Tree | Cover::Wall | Cover::Building)
    }
}

pub struct Classes {
    /// By army.
    pub walkers: [ClassId; 2],
    pub flyers: ClassId,
}

impl Classes {
    pub fn add_to(map: &mut NavGrid) -> Result<Self, Error> {
        let [red, blue] = Army::BOTH.map(|army| {
            map.add_class(MoveClass::new(|terrain| {
                [OPEN, GATES + army as u8].contains(&terrain).into()
            }))
        });
        Ok(Self { walkers: [red?, blue?], flyers: map.add_class(MoveClass::new(|_| 1))? })
    }
}

pub fn generate(scale: f32) -> Result<Grid<Tile>, Error> {
    let layout = Layout::new(Vec2::ZERO, Vec2::ONE, (SIZE * scale).round().as_uvec2().to_array())?;
    Ok(Grid::from_fn(layout, |at| Tile {
        cover: cover_at(Vec2::from(layout.sector_centre(at)) / scale, scale),
        built: None,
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
    let is_breach = at.x < FORT.x && from_fort.y < 3.0;
    let ragged = 0.7 * (0.9 * at.x).sin() * (0.8 * at.y).cos();
    if from_river(at.y) < 2.5 {
        Cover::Water
    } else if (0.0..1.0).contains(&in_fort) && !is_breach {
        if at.y > FORT.y && from_fort.x < 2.0 { Cover::Gate(Army::Red) } else { Cover::Wall }
    } else if WOODS.iter().any(|&(centre, radius)| at.distance(centre) < radius + ragged) {
        Cover::Tree
    } else {
        Cover::Grass
    }
}
