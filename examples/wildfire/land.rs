//! Three rules over one struct: fire, smell and territory.

use sectorgrid::{Area, Error, prelude::*};

/// What each sector holds.
#[derive(Clone, Copy, Default)]
pub struct Land {
    pub is_wall: bool,
    /// For how many more ticks it can burn.
    pub fuel: u8,
    /// How much heat it has taken from its neighbours.
    pub heat: u8,
    pub smell: f32,
    /// How strongly each side claims it.
    pub claims: [InfluenceSector; 2],
}

impl Sector for Land {}

/// The heat at which fuel catches fire.
const IGNITION: u8 = 24;

impl Land {
    pub fn is_burning(&self) -> bool {
        self.fuel > 0 && self.heat >= IGNITION
    }

    pub fn is_ash(&self) -> bool {
        self.fuel == 0 && self.heat >= IGNITION
    }

    /// The side with the stronger claim.
    pub fn owner(&self) -> Option<usize> {
        let [first, second] = self.claims;
        (first != second).then_some(usize::from(second > first))
    }
}

/// A house claims the land around it, and its kitchen can be smelt from afar.
#[derive(Clone, Copy)]
pub struct House {
    pub position: [f32; 2],
    pub side: usize,
    pub range: f32,
}

pub struct Valley {
    pub land: Grid<Land>,
    pub houses: Vec<House>,
    /// Each tick reads one grid and writes the other, so no sector sees its neighbour's future.
    next: Grid<Land>,
}

impl Valley {
    pub fn new(land: Grid<Land>, houses: Vec<House>) -> Self {
        Self { next: Grid::new(land.layout()), land, houses }
    }

    /// Sets fire to whatever can burn under any area.
    pub fn ignite(&mut self, flame: impl Area) {
        for (_, land) in self.land.cover_area_mut(flame).filter(|(_, land)| land.fuel > 0) {
            land.heat = IGNITION;
        }
    }

    pub fn tick(&mut self) -> Result<(), Error> {
        let kitchens = self.houses.iter().map(|house| (house.position, 40.0));
        self.land.accumulate(kitchens, |land, smell| land.smell += smell)?;

        let edge = Land { is_wall: true, ..Land::default() };
        self.land.map_neighbourhoods(&edge, &mut self.next, |around| Land {
            smell: diffuse(around),
            ..burn(around)
        })?;
        std::mem::swap(&mut self.land, &mut self.next);
        self.claim()
    }

    /// Territory: each house that stands claims what is near, and the nearer the more.
    fn claim(&mut self) -> Result<(), Error> {
        let is_lost = |house: &House| self.land.sector_at(house.position).is_some_and(Land::is_ash);
        self.houses.retain(|house| !is_lost(house));
        for side in 0..2 {
            let mut claims = self.land.field_mut(|land| &mut land.claims[side]);
            // Old claims fade, so a burnt house loses its land bit by bit.
            claims.decay(0.9)?;
            for house in self.houses.iter().filter(|house| house.side == side) {
                claims.spread(Source::new(house.position, 100, house.range))?;
            }
        }
        Ok(())
    }
}

/// Fire: flames use up their fuel, and heat the fuel beside them until that catches too.
fn burn(around: [[&Land; 3]; 3]) -> Land {
    // The wind is from the left.
    const HEATING: [[u8; 3]; 3] = [[2, 2, 1], [5, 0, 2], [2, 2, 1]];
    let here = *around[1][1];
    if here.is_burning() {
        return Land { fuel: here.fuel - 1, ..here };
    }
    let neighbours = around.as_flattened().iter().zip(HEATING.as_flattened());
    let heating: u8 = neighbours.filter(|(land, _)| land.is_burning()).map(|(_, heat)| heat).sum();
    Land { heat: here.heat + if here.fuel > 0 { heating } else { 0 }, ..here }
}

/// Smell: it flows to each side that has less and is no wall, and slowly fades.
fn diffuse([[_, south, _], [west, here, east], [_, north, _]]: [[&Land; 3]; 3]) -> f32 {
    if here.is_wall {
        return 0.0;
    }
    let inflow = |side: &Land| if side.is_wall { 0.0 } else { side.smell - here.smell };
    0.999 * (here.smell + 0.2 * (inflow(south) + inflow(west) + inflow(east) + inflow(north)))
}
