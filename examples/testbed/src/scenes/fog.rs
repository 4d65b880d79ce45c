//! Scouts of two teams on the `strategy` example's level, repeated.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};

use super::paint::{self, BLUE, GOLD, PLAIN, RED, WALL};
use super::{Dial, Entry, Scene, Settings, Started, Table, losses};
use crate::common::canvas::Canvas;
use crate::common::random::Random;
use crate::examples::strategy::level;
use crate::overlay::shade;
use crate::weapons::Weapons;

pub const ENTRY: Entry = Entry {
    name: "fog",
    about: "Scouts of two teams wander. A sector with any wall in it blocks sight.",
    overlays: &["red's sight", "blue's sight", "viewers", "none"],
    has_algorithm: false,
    sizes_cells_only: false,
    sector_size: Dial { least: 0.25, usual: 1.0, most: 4.0 },
    population: Dial { least: 1, usual: 16, most: 20_000 },
    start,
};

const RANGE: f32 = 9.0;
const SPEED: f32 = 0.12;

struct Scouting {
    walls: Grid<bool>,
    fog: Fog,
    /// With their velocities.
    scouts: Vec<(ViewerId, Vec2)>,
    random: Random,
}

fn start(settings: &Settings) -> Started {
    let part = level::walls()?;
    let [columns, rows] = [part.layout().columns(), part.layout().rows()];
    let tiles = Layout::new(Vec2::ZERO, Vec2::ONE, [3 * columns, 4 * rows])?;
    let walls = Grid::from_fn(tiles, |at| part[[at.x % columns as i32, at.y % rows as i32]]);
    let sectors = Layout::covering(tiles.bounds(), settings.sector_size)?;
    let mut fog = Fog::new(sectors, 2)?;
    fog.set_walls(|at| tiles.footprint(sectors.sector_bounds(at)).any(|tile| walls[tile]));

    let open: Vec<_> = tiles.coords().filter(|&tile| !walls[tile]).collect();
    let (mut random, mut scouts) = (Random::new(1), Vec::new());
    for number in 0..settings.population {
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
            |_, scout: Viewer| weapons.strike(Disc::new(scout.position(), 0.4)).is_none();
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

    fn draw(&self, overlay: &str) -> Canvas {
        let legend =
            [("■ red  ", RED), ("■ blue  ", BLUE), ("■ visible  ", GOLD), ("■ explored", WALL)];
        let mut canvas = paint::ground(self.bounds(), 960, &legend);
        let sectors = self.fog.layout();
        paint::sector_lines(&mut canvas, sectors);
        let team = |number: u8, at: Coord| {
            self.fog.grid(number).map_or_else(Default::default, |grid| grid[at])
        };
        let sight = |sector: FogSector| match sector.sight() {
            Sight::Visible => (GOLD, 0.8),
            Sight::Explored => (WALL, 0.6),
            Sight::Unseen => (WALL, 0.0),
        };
        shade(&mut canvas, sectors, |at| match overlay {
            "red's sight" => sight(team(0, at)),
            "blue's sight" => sight(team(1, at)),
            "viewers" => (GOLD, (team(0, at).viewers() + team(1, at).viewers()) as f32 / 5.0),
            _ => (GOLD, 0.0),
        });
        shade(&mut canvas, self.walls.layout(), |tile| (PLAIN, self.walls[tile].into()));
        for (_, scout) in self.fog.iter() {
            let size = paint::dot_size(self.fog.len()) + 1;
            canvas.dot(scout.position(), size, legend[usize::from(scout.team())].1);
        }
        canvas
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::of_layer("Fog", self.fog.stats())]
    }
}
