//! A valley with woods, two walled yards and five houses.

use sectorgrid::{Cone, Error, Ring, prelude::*};

use crate::common::random::Random;
use crate::land::{House, Land, Valley};

/// By then the smell has spread.
pub const FIRE_TICK: u32 = 500;

pub fn dragon_breath() -> Cone {
    Cone::new([8.0, 40.0], [4.0, 1.0], 0.9, 12.0)
}

pub fn valley(seed: u64) -> Result<Valley, Error> {
    let (mut random, layout) = (Random::new(seed), Layout::new([0.0; 2], [1.0; 2], [96, 96])?);
    let mut land = Grid::from_fn(layout, |_| Land {
        fuel: if random.chance(0.78) { 8 + random.below(16) as u8 } else { 0 },
        ..Land::default()
    });
    for (centre, gate) in [([66.0, 68.0], [66.0, 55.0]), ([72.0, 22.0], [85.0, 22.0])] {
        for (_, land) in land.cover_mut(Disc::new(centre, 17.0)) {
            land.fuel = 0;
        }
        for (at, land) in land.cover_area_mut(Ring::new(centre, 12.5, 13.0)) {
            land.is_wall = !Disc::new(gate, 4.0).contains(layout.sector_centre(at));
        }
    }
    let houses =
        [(66.5, 62.5, 0), (22.5, 80.5, 0), (76.5, 22.5, 1), (30.5, 44.5, 1), (14.5, 12.5, 1)];
    let houses = houses.map(|(x, y, side)| House { position: [x, y], side, range: 28.0 });
    for house in houses {
        land.cover_mut(Disc::new(house.position, 0.0)).for_each(|(_, land)| land.fuel = 20);
    }
    Ok(Valley::new(land, houses.into()))
}
