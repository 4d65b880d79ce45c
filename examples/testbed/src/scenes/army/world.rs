//! The state of the game, and what the visitor builds.

use glam::Vec2;
use sectorgrid::{Error, movement::*, prelude::*};

use super::combat::Combat;
use super::orders;
use super::terrain::{self, Classes, Cover, Tile};
use super::unit::{self, TANK, Unit};
use crate::common::failure::Failure;
use crate::sim::Army;
use crate::tools::{Command, Gesture, Tool};

/// The map grows for more units than this.
const UNITS_THAT_FIT: f32 = 600.0;

pub struct World {
    pub tiles: Grid<Tile>,
    pub crowd: Crowd<Unit>,
    pub combat: Combat,
    /// With the gates.
    pub buildings: Vec<(Aabb2, Cover)>,
    /// In tiles.
    building_side: f32,
}

impl World {
    /// Two thirds of the units are the visitor's, and are on the march.
    pub fn new(population: usize) -> Result<Self, Failure> {
        let scale = (population as f32 / UNITS_THAT_FIT).sqrt().max(1.0);
        let tiles = terrain::generate(scale)?;
        let mut map = NavGrid::from_fn(tiles.layout(), TANK.radius, |at| tiles[at].terrain())?;
        let (classes, mut crowd) = (Classes::add_to(&mut map)?, Crowd::new(map));
        unit::muster(
            &mut crowd,
            &classes,
            Army::Blue,
            population - population / 3,
            terrain::CAMP * scale,
        )?;
        unit::muster(
            &mut crowd,
            &classes,
            Army::Red,
            population / 3,
            (terrain::FORT + Vec2::X) * scale,
        )?;
        let (combat, building_side) = (Combat::default(), (3.0 * scale).round());
        let mut world = Self { tiles, crowd, combat, buildings: Vec::new(), building_side };
        for site in [[22.0, 53.0], [36.0, 24.0], [60.0, 38.0]] {
            world.raise(world.site_at(Vec2::from(site) * scale), Cover::Building)?;
        }
        let meadow = (terrain::MEADOW * scale).into();
        let click = Gesture { tool: Tool::Send, from: meadow, to: meadow, has_shift: false };
        orders::send(&mut world.crowd, &click, Command::Loose)?;
        Ok(world)
    }

    /// A row of them, side by side along the gesture.
    pub fn sites(&self, gesture: &Gesture) -> impl Iterator<Item = Aabb2> {
        let (from, way) =
            (Vec2::from(gesture.from), Vec2::from(gesture.to) - Vec2::from(gesture.from));
        let length = way.abs().max_element();
        let stride = way * self.building_side / length.max(1.0);
        let count = (length / self.building_side).round() as u32;
        (0..=count).map(move |nth| self.site_at(from + stride * nth as f32))
    }

    pub fn is_free(&self, site: Aabb2) -> bool {
        let (map, is_open) = (self.tiles.layout(), |tile| self.tiles[tile].is_open());
        let is_on_map = map.bounds().contains(site.min()) && map.bounds().contains(site.max());
        is_on_map && map.footprint(site).all(is_open)
    }

    pub fn build(&mut self, gesture: &Gesture) -> Result<(), Failure> {
        let before = self.buildings.len();
        let cover =
            if gesture.tool == Tool::Gate { Cover::Gate(Army::Blue) } else { Cover::Building };
        Vec::from_iter(self.sites(gesture))
            .into_iter()
            .try_for_each(|site| self.raise(site, cover))?;
        if self.buildings.len() == before {
            return Err(Failure::new("There is no room: a building needs open ground."));
        }
        Ok(())
    }

    pub fn buildings_under(&self, gesture: &Gesture) -> impl Iterator<Item = Aabb2> {
        let area = gesture.area();
        self.buildings.iter().map(|&(site, _)| site).filter(move |&site| site.touches(area))
    }

    pub fn demolish(&mut self, gesture: &Gesture) -> Result<(), Failure> {
        let doomed = Vec::from_iter(self.buildings_under(gesture));
        if doomed.is_empty() {
            return Err(Failure::new("There is no building there."));
        }
        self.buildings.retain(|(site, _)| !doomed.contains(site));
        Ok(doomed.into_iter().try_for_each(|site| self.set_built(site, None))?)
    }

    fn site_at(&self, centre: Vec2) -> Aabb2 {
        let corner = (centre - self.building_side / 2.0).round();
        Aabb2::new(corner, corner + self.building_side)
    }

    /// If the site is free. The crowd moves anyone who stands there out of the way.
    fn raise(&mut self, site: Aabb2, cover: Cover) -> Result<(), Error> {
        if !self.is_free(site) {
            return Ok(());
        }
        self.buildings.push((site, cover));
        self.set_built(site, Some(cover))
    }

    fn set_built(&mut self, site: Aabb2, built: Option<Cover>) -> Result<(), Error> {
        let footprint = self.tiles.layout().footprint(site);
        footprint.clone().for_each(|at| self.tiles[at].built = built);
        self.crowd.set_costs(footprint.map(|at| (at, self.tiles[at].terrain())))
    }
}
