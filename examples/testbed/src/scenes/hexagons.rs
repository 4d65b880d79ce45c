//! The `empire` example.

use sectorgrid::{Error, prelude::*};

use super::paint::{self, GREEN};
use super::{Entry, Scene, Setup, Started, Table};
use crate::common::canvas::Canvas;
use crate::common::failure::Failure;
use crate::examples::empire::game::World;
use crate::examples::empire::picture::{self, EMPIRES, SIGHT, WHITE, ground};
use crate::examples::empire::province::{Province, Terrain};
use crate::legend::Key;
use crate::tools::{Gesture, Tool};

pub const ENTRY: Entry = Entry {
    name: "hexagons",
    about: "Your own grid on a cylinder of hexagons. Each city rules what is nearest on foot, and the \
            scout walks and sees across the seam.",
    overlays: &["sight", "lands", "none"],
    tools: &[Tool::Walk, Tool::BlueCity, Tool::RedCity, Tool::Mountain],
    has_algorithm: false,
    sector_size: None,
    population: None,
    ticks_a_second: 4,
    start,
};

struct Expedition {
    world: World,
    /// What the scout has yet to walk, with its next step last.
    path: Vec<Coord>,
}

fn start(setup: &Setup) -> Started {
    let mut expedition = Expedition { world: World::generate(setup.round)?, path: Vec::new() };
    expedition.walk_to(expedition.world.cities[3].0);
    Ok(Box::new(expedition))
}

impl Expedition {
    /// Returns whether there is a way.
    fn walk_to(&mut self, goal: Coord) -> bool {
        let World { provinces, search, scout, .. } = &mut self.world;
        let is_reached =
            search.outward(provinces, [*scout], Province::cost).any(|(at, _)| at == goal);
        self.path = search.path_to(goal).skip(1).rev().collect();
        is_reached
    }
}

impl Scene for Expedition {
    fn bounds(&self) -> Aabb2 {
        self.world.provinces.layout().bounds()
    }

    fn population(&self) -> usize {
        self.world.cities.len()
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.world.scout = self.path.pop().unwrap_or(self.world.scout);
        Ok(())
    }

    fn apply(&mut self, gesture: &Gesture) -> Result<(), Failure> {
        let World { provinces, cities, scout, .. } = &mut self.world;
        let at = provinces.layout().coord_of(gesture.to).filter(|&at| provinces[at].is_land());
        let at = at.ok_or_else(|| Failure::new("There is no land there."))?;
        let (city, is_flat) =
            (cities.iter().position(|&(city, _)| city == at), provinces[at].cost() > 0);
        match (gesture.tool, city) {
            (Tool::Walk, _) => {
                return self
                    .walk_to(at)
                    .then_some(())
                    .ok_or_else(|| Failure::new("The scout has no way there."));
            }
            (Tool::Mountain, None) if at != *scout => {
                provinces[at].terrain = if is_flat { Terrain::Mountain } else { Terrain::Plain }
            }
            (Tool::Mountain, _) => return Err(Failure::new("A mountain needs an empty province.")),
            (_, Some(city)) => _ = cities.remove(city),
            (tool, None) if is_flat => cities.push((at, u8::from(tool == Tool::RedCity))),
            _ => return Err(Failure::new("A city cannot stand on a mountain.")),
        }
        if let Some(&goal) = self.path.first() {
            self.walk_to(goal);
        }
        Ok(self.world.draw_borders()?)
    }

    fn preview(&self, canvas: &mut Canvas, gesture: &Gesture) {
        let layout = self.world.provinces.layout();
        if let Some(at) = layout.coord_of(gesture.to) {
            canvas.polygon(&layout.unwrapped().sector_corners(at), WHITE.with_opacity(0.3));
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, overlay: &str) {
        let (moves, world) = (self.world.moves(), &self.world);
        let seen = world.seen();
        picture::draw(canvas, world, &moves, |at| match overlay {
            "sight" => seen.contains(&at).then_some(SIGHT.with_opacity(0.35)),
            "lands" => world.lands.id_of(at).map(paint::tint_of),
            _ => None,
        });
        for &at in &self.path {
            canvas.disc(world.provinces.layout().sector_centre(at), 0.1, WHITE);
        }
    }

    fn legend(&self, overlay: &str) -> Vec<Key> {
        let mut keys = vec![
            Key::disc(WHITE, "scout, and its path"),
            Key::ring(WHITE, "its moves in a turn"),
            Key::area(EMPIRES[0], "blue's city and border"),
            Key::area(EMPIRES[1], "red's city and border"),
            Key::disc(EMPIRES[0], "blue's army leads"),
            Key::disc(EMPIRES[1], "red's army leads"),
            Key::area(ground(Terrain::Plain), "plain"),
            Key::area(ground(Terrain::Forest), "forest"),
            Key::area(ground(Terrain::Mountain), "mountain"),
            Key::area(ground(Terrain::Sea), "sea"),
        ];
        match overlay {
            "sight" => keys.push(Key::tint(SIGHT, "the scout sees it")),
            "lands" => keys.push(Key::tint(GREEN, "each land has its own colour")),
            _ => {}
        }
        keys
    }

    fn tables(&self) -> Vec<Table> {
        let World { provinces, lands, cities, scout, .. } = &self.world;
        let ruled_by =
            |empire| provinces.iter().filter(|(_, own)| own.empire == Some(empire)).count();
        let counts = [
            ("lands", lands.len()),
            ("cities", cities.len()),
            ("blue's provinces", ruled_by(0)),
            ("red's provinces", ruled_by(1)),
            ("the scout's column", scout.x as usize),
            ("steps to go", self.path.len()),
        ];
        vec![Table::of_counts("Grid<Province>", &counts)]
    }
}
