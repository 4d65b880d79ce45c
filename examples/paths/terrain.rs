//! A map to search on. Its water is a wall to all but one class: those who start on it.

use sectorgrid::{Error, movement::*, prelude::*};

use crate::common::map::Ground;

/// As a terrain of the map. Land is 1 and a wall is 0, as their costs are.
const WATER: u8 = 2;

impl Sector for Ground {}

/// What a cell costs a journey that starts on `start`, where 0 is a wall.
pub fn cost(cell: Ground, start: Ground) -> u8 {
    u8::from(cell.is_open_from(start))
}

fn terrain_of(cell: Ground) -> u8 {
    if cell == Ground::Water { WATER } else { cost(cell, Ground::Land) }
}

pub struct Terrain {
    map: NavGrid,
    afloat: ClassId,
}

impl Terrain {
    pub fn new(ground: Grid<Ground>, radius: f32) -> Result<Self, Error> {
        let mut map = NavGrid::from_fn(ground.layout(), radius, |cell| terrain_of(ground[cell]))?;
        map.redefine_class(ClassId::DEFAULT, MoveClass::new(|terrain| u8::from(terrain == 1)))?;
        let afloat = map.add_class(MoveClass::new(|terrain| u8::from(terrain > 0)))?;
        Ok(Self { map, afloat })
    }

    pub fn set(&mut self, cells: &[(Coord, Ground)]) -> Result<(), Error> {
        self.map.set_costs(cells.iter().map(|&(cell, new)| (cell, terrain_of(new))))
    }

    /// The map as it is for a journey that starts in this cell.
    pub fn map_from(&self, start: Coord) -> &ClassMap {
        let is_afloat = self.map.grid()[start] == WATER;
        self.map.for_class(if is_afloat { self.afloat } else { ClassId::DEFAULT })
    }
}
