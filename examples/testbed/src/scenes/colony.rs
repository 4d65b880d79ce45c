//! The `colony` example.

use sectorgrid::{Error, prelude::*};

use super::paint::{self, GREEN, PLAIN};
use super::{Entry, Scene, Table};
use crate::common::canvas::Canvas;
use crate::common::failure::Failure;
use crate::examples::colony::game::{Colony, OUTDOORS};
use crate::examples::colony::picture::{
    self, DOOR, GROUND, HAULER, LOGS, SNOW, STOVE, WALL, WARMTH,
};
use crate::examples::colony::tile::Kind;
use crate::legend::Key;
use crate::tools::{Gesture, Tool};

pub const ENTRY: Entry = Entry {
    name: "colony",
    about: "Searches and rooms on your own grid. Haulers bring the nearest log on foot to the stove of \
            a cold room, and each room keeps its warmth as you build.",
    overlays: &["warmth", "rooms", "none"],
    tools: &[Tool::Wall, Tool::Door, Tool::Stove, Tool::Logs, Tool::Clear],
    has_algorithm: false,
    sector_size: None,
    population: None,
    ticks_a_second: 8,
    start: |_| Ok(Box::new(Colony::new()?)),
};

const LOGS_IN_A_PILE: u32 = 9;

impl Scene for Colony {
    fn bounds(&self) -> Aabb2 {
        self.tiles.layout().bounds()
    }

    fn population(&self) -> usize {
        self.haulers.len()
    }

    fn tick(&mut self) -> Result<(), Error> {
        Colony::tick(self)
    }

    fn apply(&mut self, gesture: &Gesture) -> Result<(), Failure> {
        let (kind, logs) = match gesture.tool {
            Tool::Wall => (Kind::Wall, 0),
            Tool::Door => (Kind::Door, 0),
            Tool::Stove => (Kind::Stove, 0),
            Tool::Logs => (Kind::Floor, LOGS_IN_A_PILE),
            _ => (Kind::Floor, 0),
        };
        let works = Vec::from_iter(gesture.sectors(self.tiles.layout()).map(|at| (at, kind)));
        works.iter().for_each(|&(at, _)| self.tiles[at].logs = logs);
        Ok(self.build(&works)?)
    }

    fn preview(&self, canvas: &mut Canvas, gesture: &Gesture) {
        let layout = self.tiles.layout();
        for tile in gesture.sectors(layout).map(|at| layout.sector_bounds(at)) {
            canvas.rectangle(tile.min(), tile.max(), PLAIN.with_opacity(0.3));
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, overlay: &str) {
        canvas.rectangle(self.bounds().min(), self.bounds().max(), GROUND);
        picture::draw(canvas, self, |room| match overlay {
            "warmth" => Some(picture::warmth(self, room)),
            "rooms" => Some(paint::tint_of(room)),
            _ => None,
        });
    }

    fn legend(&self, overlay: &str) -> Vec<Key> {
        let mut keys = vec![
            Key::disc(HAULER, "hauler"),
            Key::line(HAULER, "its path"),
            Key::disc(LOGS, "logs"),
            Key::area(STOVE, "stove"),
            Key::tint(WALL, "smoke"),
            Key::area(WALL, "wall"),
            Key::area(DOOR, "door"),
            Key::area(SNOW, "deep snow"),
            Key::area(GROUND, "ground"),
        ];
        match overlay {
            "warmth" => keys.push(Key::area(WARMTH, "warmth: brighter is warmer")),
            "rooms" => keys.push(Key::tint(GREEN, "each room has its own colour")),
            _ => {}
        }
        keys
    }

    fn tables(&self) -> Vec<Table> {
        let warmest = self.warmth.values().copied().fold(OUTDOORS, f32::max);
        let counts = [
            ("rooms", self.rooms.len()),
            ("logs", self.tiles.iter().map(|(_, tile)| tile.logs as usize).sum()),
            ("warmest, over outdoors", (warmest - OUTDOORS) as usize),
        ];
        vec![Table::of_counts("Grid<Tile>", &counts)]
    }
}
