//! A world on a cylinder: its continents, the borders of two empires, their armies, and a scout.

use sectorgrid::{Components, Error, HexLayout, Search, Wrapping, prelude::*};

use super::province::{Province, Terrain};
use crate::common::random::Random;

/// Each with its empire.
const CITIES: [([i32; 2], u8); 5] =
    [([2, 8], 0), ([35, 16], 0), ([24, 11], 0), ([9, 11], 1), ([18, 13], 1)];
const SCOUT: [i32; 2] = [39, 12];

/// How far a city rules, and a scout walks and sees.
const RULE: f32 = 7.0;
const MOVES: f32 = 3.0;
const SIGHT: f32 = 6.0;

pub struct World {
    pub provinces: Grid<Province, Wrapping<HexLayout>>,
    pub lands: Components,
    /// Each with its empire.
    pub cities: Vec<(Coord, u8)>,
    pub scout: Coord,
    pub search: Search,
    random: Random,
}

impl World {
    pub fn generate(seed: u64) -> Result<Self, Error> {
        // The centre of hexagon (0, 0), the distance between centres, and the columns and rows.
        let cylinder = HexLayout::pointy([0.0, 0.0], 1.0, [40, 24])?.wrapping([true, false])?;
        let mut random = Random::new(seed);

        // Smooth some noise into land and sea. The rule reads across the seam, so none shows.
        let settled = CITIES.map(|(at, _)| at).into_iter().chain([SCOUT]);
        let is_near_city = |at| settled.clone().any(|city| cylinder.steps_between(at, city) < 3);
        let mut heights =
            Grid::from_fn(cylinder, |at| random.fraction() + 0.2 * f32::from(is_near_city(at)));
        for _ in 0..3 {
            heights.clone().map_neighbourhoods(&0.3, &mut heights, |(here, around)| {
                (here + around.into_iter().sum::<f32>()) / 7.0
            })?;
        }
        let mut provinces = heights.map(|&height| Province::new(height, &mut random));
        settled.clone().for_each(|at| provinces[at].terrain = Terrain::Plain);

        let lands = Components::new(&provinces, Province::is_land);
        let cities = CITIES.map(|(at, empire)| (at.into(), empire)).into();
        let mut world =
            Self { provinces, lands, cities, scout: SCOUT.into(), search: Search::new(), random };
        world.draw_borders()?;
        Ok(world)
    }

    pub fn draw_borders(&mut self) -> Result<(), Error> {
        let Self { provinces, cities, search, random, .. } = self;
        provinces.iter_mut().for_each(|(_, province)| province.empire = None);

        // A province belongs to the city that is nearest on foot. One search serves them all.
        let from_cities =
            search.outward(provinces, cities.iter().map(|&(at, _)| at), Province::cost);
        let ruled: Vec<Coord> =
            from_cities.take_while(|&(_, far)| far <= RULE).map(|(at, _)| at).collect();
        for &at in &ruled {
            let seat = search.start_of(at);
            provinces[at].empire =
                cities.iter().find(|&&(city, _)| Some(city) == seat).map(|&(_, empire)| empire);
        }

        // Both empires send soldiers to where their borders meet.
        let is_rival =
            |a: &Province, b: &Province| a.empire.zip(b.empire).is_some_and(|(a, b)| a != b);
        let front = ruled.iter().filter(|&&at| {
            provinces.neighbours(at).any(|(_, near)| is_rival(&provinces[at], near))
        });
        let posts = front
            .flat_map(|&at| [0, 1].map(|empire| (provinces.layout().sector_centre(at), empire)));
        let soldiers: Vec<_> = posts
            .map(|(at, empire)| Soldier::new(at, empire, 1 + random.below(9) as u32))
            .collect();
        provinces.field_mut(|province| &mut province.armies).recount(soldiers).map(drop)
    }

    /// Where the scout can go in a turn, if it pays for each province that it enters. That goes on
    /// across the seam, and so does its sight.
    pub fn moves(&mut self) -> Vec<Coord> {
        let to_enter = |_, to| self.provinces[to].cost();
        self.search
            .moves(&self.provinces, [self.scout], MOVES, to_enter)
            .map(|(at, _)| at)
            .collect()
    }

    pub fn seen(&self) -> Vec<Coord> {
        let centre = |at| self.provinces.layout().sector_centre(at);
        let blocks = |province: &Province| province.terrain == Terrain::Mountain;
        let in_range =
            self.provinces.in_range(centre(self.scout), SIGHT).map(|(near, _)| near.coord);
        in_range
            .filter(|&at| self.provinces.can_see(centre(self.scout), centre(at), blocks))
            .collect()
    }
}
