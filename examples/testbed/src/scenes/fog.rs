//! Scouts of two teams on the `strategy` example's level, repeated.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};

use super::paint::{self, BLUE, CELL, GOLD, RED, WALL};
use super::{Entry, Range, Scene, Setup, Started, Table, losses};
use crate::common::canvas::Canvas;
use crate::common::random::Random;
use crate::examples::strategy::level;
use crate::legend::Key;
use crate::overlay::shade;
use crate::tools::Tool;
use crate::weapons::Weapons;

pub const ENTRY: Entry = Entry {
    name: "fog",
    about: "Scouts of two teams wander. A sector with any wall in it blocks sight.",
    overlays: &["red's sight", "blue's sight", "viewers", "none"],
    tools: &[Tool::Attack],
    has_algorithm: false,
    sector_size: Some(Range::any(0.25, 1.0, 4.0)),
    population: Some(Range::whole(1, 16, 20_000)),
    ticks_a_second: 60,
    start,
};

const RADIUS: f32 = 0.4;
const RANGE: f32 = 9.0;
const SPEED: f32 = 0.12;

struct Scouting {
    walls: Grid<bool>,
    fog: Fog,
    /// With their velocities.
    scouts: Vec<(ViewerId, Vec2)>,
    random: Random,
}

fn start(setup: &Setup) -> Started {
    let part = level::walls()?;
    let [columns, rows] = [part.layout().columns(), part.layout().rows()];
    let tiles = Layout::new(Vec2::ZERO, Vec2::ONE, [3 * columns, 4 * rows])?;
    let walls = Grid::from_fn(tiles, |at| part[[at.x % columns as i32, at.y % rows as i32]]);
    let sectors = Layout::covering(tiles.bounds(), setup.sector_size)?;
    let mut fog = Fog::new(sectors, 2)?;
    fog.set_walls(|at| tiles.footprint(sectors.sector_bounds(at)).any(|tile| walls[tile]));

    let open: Vec<_> = tiles.coords().filter(|&tile| !walls[tile]).collect();
    let (mut random, mut scouts) = (Random::new(1), Vec::new());
    for number in 0..setup.population {
        let position = tiles.sector_centre(open[random.below(open.len())]);
        let id = fog.insert(Viewer::new(position, (number % 2) as u8, RANGE))?;
        scouts.push((id, Vec2::from(random.direction()) * SPEED));
    }
    Ok(Box::new(Scouting { walls, fog, scouts, random }))
}

impl Scene for Scouting {
    fn bounds(&self) -> Aabb2 {
        self.walls.layout().bounds()
    }

    fn population(&self) -> usize {
        self.fog.len()
    }

    fn suffer(&mut self, weapons: &Weapons) -> usize {
        let is_spared =
            |_, scout: Viewer| weapons.strike(Disc::new(scout.position(), RADIUS)).is_none();
        losses(self, |scene| scene.fog.retain(is_spared))
    }

    fn tick(&mut self) -> Result<(), Error> {
        for (id, velocity) in &mut self.scouts {
            let Some(scout) = self.fog.viewer(*id) else { continue };
            let ahead = Vec2::from(scout.position()) + *velocity;
            match self.walls.sector_at(ahead) {
                Some(false) => self.fog.move_to(*id, ahead)?,
                _ => *velocity = Vec2::from(self.random.direction()) * SPEED,
            }
        }
        Ok(())
    }

    fn draw(&mut self, canvas: &mut Canvas, overlay: &str) {
        let sectors = self.fog.layout();
        paint::ground(canvas, sectors);
        let team = |number: u8, at: Coord| {
            self.fog.grid(number).map_or_else(Default::default, |grid| grid[at])
        };
        let sight = |sector: FogSector| match sector.sight() {
            Sight::Visible => (GOLD, 0.8),
            Sight::Explored => (CELL, 0.6),
            Sight::Unseen => (CELL, 0.0),
        };
        shade(canvas, sectors, |at| match overlay {
            "red's sight" => sight(team(0, at)),
            "blue's sight" => sight(team(1, at)),
            "viewers" => (GOLD, (team(0, at).viewers() + team(1, at).viewers()) as f32 / 5.0),
            _ => (GOLD, 0.0),
        });
        canvas.sectors(self.walls.layout(), |tile| self.walls[tile].then_some(WALL));
        let radius = paint::visible_radius(canvas, RADIUS, self.fog.len());
        for (_, scout) in self.fog.iter() {
            paint::body(canvas, scout.position(), radius, [RED, BLUE][usize::from(scout.team())]);
        }
    }

    fn legend(&self, overlay: &str) -> Vec<Key> {
        let mut keys = vec![
            Key::disc(RED, "red scout"),
            Key::disc(BLUE, "blue scout"),
            Key::area(WALL, "wall"),
        ];
        keys.extend(paint::ground_keys());
        match overlay {
            "none" => {}
            "viewers" => keys.push(Key::tint(GOLD, "scouts who see it: brighter is more")),
            _ => keys.extend([Key::tint(GOLD, "visible"), Key::tint(CELL, "explored")]),
        }
        keys
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::of_layer("Fog", self.fog.stats(), &ENTRY)]
    }
}
