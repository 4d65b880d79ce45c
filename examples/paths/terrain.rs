//! A map to search on, whose water is open only to journeys that start on it.

use sectorgrid::{Error, movement::NavGrid, prelude::*};

use crate::common::map::Ground;

impl Sector for Ground {}

/// What a cell costs a journey that starts on `start`, where 0 is a wall.
pub fn cost(cell: Ground, start: Ground) -> u8 {
    u8::from(cell.is_open_from(start))
}

pub struct Terrain {
    ground: Grid<Ground>,
    radius: f32,
    from_land: NavGrid,
    /// Built only once there is water.
    from_water: Option<NavGrid>,
}

impl Terrain {
    pub fn new(ground: Grid<Ground>, radius: f32) -> Result<Self, Error> {
        let from = |start| nav_grid(&ground, radius, start);
        let has_water = ground.iter().any(|(_, &cell)| cell == Ground::Water);
        let from_water = has_water.then(|| from(Ground::Water)).transpose()?;
        Ok(Self { from_land: from(Ground::Land)?, from_water, ground, radius })
    }

    pub fn set(&mut self, cells: &[(Coord, Ground)]) -> Result<(), Error> {
        cells.iter().for_each(|&(cell, new)| self.ground[cell] = new);
        let costs = |start| cells.iter().map(move |&(cell, new)| (cell, cost(new, start)));
        self.from_land.set_costs(costs(Ground::Land))?;
        if let Some(map) = &mut self.from_water {
            map.set_costs(costs(Ground::Water))?;
        } else if cells.iter().any(|&(_, new)| new == Ground::Water) {
            self.from_water = Some(nav_grid(&self.ground, self.radius, Ground::Water)?);
        }
        Ok(())
    }

    /// The map as it is for a journey that starts in this cell.
    pub fn map_from(&self, start: Coord) -> &NavGrid {
        let afloat = self.from_water.as_ref().filter(|_| self.ground[start] == Ground::Water);
        afloat.unwrap_or(&self.from_land)
    }
}

fn nav_grid(ground: &Grid<Ground>, radius: f32, start: Ground) -> Result<NavGrid, Error> {
    NavGrid::from_fn(ground.layout(), radius, |cell| cost(ground[cell], start))
}
