//! The state of the game, and the visitor's commands.

use glam::Vec2;
use sectorgrid::{Error, movement::*, prelude::*};

use super::combat::Combat;
use super::terrain::{self, Tile};
use super::unit::{self, TANK, Unit};
use crate::common::failure::Failure;
use crate::sim::Army;
use crate::tools::Gesture;

/// The map grows for more units than this.
const UNITS_THAT_FIT: f32 = 600.0;
/// How far from a unit a click may miss, in tiles.
const CLICK_RANGE: f32 = 0.7;

pub struct World {
    pub tiles: Grid<Tile>,
    pub crowd: Crowd<Unit>,
    pub combat: Combat,
    pub buildings: Vec<Aabb2>,
    /// In tiles.
    building_side: f32,
}

impl World {
    /// Two thirds of the units are the visitor's, and are on the march.
    pub fn new(population: usize) -> Result<Self, Failure> {
        let scale = (population as f32 / UNITS_THAT_FIT).sqrt().max(1.0);
        let tiles = terrain::generate(scale)?;
        let map = NavGrid::from_fn(tiles.layout(), TANK.radius, |at| tiles[at].is_open().into())?;
        let mut crowd = Crowd::new(map);
        unit::muster(&mut crowd, Army::Blue, population - population / 3, terrain::CAMP * scale)?;
        unit::muster(
            &mut crowd,
            Army::Red,
            population / 3,
            (terrain::FORT + 2.0 * Vec2::X) * scale,
        )?;
        let (combat, building_side) = (Combat::new(&mut crowd)?, (3.0 * scale).round());
        let mut world = Self { tiles, crowd, combat, buildings: Vec::new(), building_side };
        for site in [[22.0, 53.0], [36.0, 24.0], [60.0, 38.0]] {
            world.raise(world.site_at(Vec2::from(site) * scale))?;
        }
        world.send((terrain::MEADOW * scale).into())?;
        Ok(world)
    }

    pub fn select(&mut self, gesture: &Gesture) {
        if !gesture.has_shift {
            self.crowd.iter_mut().for_each(|(_, _, unit)| unit.is_selected = false);
        }
        let own = Army::Blue.group();
        let chosen: Vec<_> = match gesture.is_click() {
            true => self
                .crowd
                .nearest(gesture.to, CLICK_RANGE, own)
                .map(|hit| hit.id)
                .into_iter()
                .collect(),
            false => self.crowd.touching(gesture.area(), own).collect(),
        };
        chosen.into_iter().for_each(|id| self.crowd[id].is_selected = true);
    }

    pub fn send(&mut self, to: [f32; 2]) -> Result<(), Failure> {
        let mut group = Vec::new();
        for (id, _, unit) in self.crowd.iter_mut().filter(|(_, _, unit)| unit.is_selected) {
            unit.goal = Some(to);
            group.push(id);
        }
        if group.is_empty() {
            return Err(Failure::new("Nobody is selected: drag over some blue units first."));
        }
        Ok(self.crowd.send(group, to)?)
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
        Vec::from_iter(self.sites(gesture)).into_iter().try_for_each(|site| self.raise(site))?;
        if self.buildings.len() == before {
            return Err(Failure::new("There is no room: a building needs open ground."));
        }
        Ok(())
    }

    pub fn buildings_under(&self, gesture: &Gesture) -> impl Iterator<Item = Aabb2> {
        let area = gesture.area();
        self.buildings.iter().copied().filter(move |&site| site.touches(area))
    }

    pub fn demolish(&mut self, gesture: &Gesture) -> Result<(), Failure> {
        let doomed = Vec::from_iter(self.buildings_under(gesture));
        if doomed.is_empty() {
            return Err(Failure::new("There is no building there."));
        }
        self.buildings.retain(|site| !doomed.contains(site));
        Ok(doomed.into_iter().try_for_each(|site| self.set_built(site, false))?)
    }

    fn site_at(&self, centre: Vec2) -> Aabb2 {
        let corner = (centre - self.building_side / 2.0).round();
        Aabb2::new(corner, corner + self.building_side)
    }

    /// If the site is free. The crowd moves anyone who stands there out of the way.
    fn raise(&mut self, site: Aabb2) -> Result<(), Error> {
        if !self.is_free(site) {
            return Ok(());
        }
        self.buildings.push(site);
        self.set_built(site, true)
    }

    fn set_built(&mut self, site: Aabb2, is_built: bool) -> Result<(), Error> {
        for at in self.tiles.layout().footprint(site) {
            self.tiles[at].is_built = is_built;
        }
        self.crowd.fill(site, u8::from(!is_built))
    }
}
