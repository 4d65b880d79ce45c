//! The `wildfire` example.

use sectorgrid::{Error, prelude::*};

use super::paint::GROUND;
use super::{Entry, Scene, Setup, Started, Table};
use crate::common::canvas::Canvas;
use crate::common::failure::Failure;
use crate::examples::wildfire::picture::{self, ASH, EMBERS, FLAMES, SIDES, SMELL, WHITE, WOODS};
use crate::examples::wildfire::scene;
use crate::land::{Land, Valley};
use crate::legend::Key;
use crate::tools::{Gesture, Tool};

pub const ENTRY: Entry = Entry {
    name: "wildfire",
    about: "Your own struct as a sector: fire spreads with the wind, and the smell of each kitchen \
            diffuses round walls.",
    overlays: &["smell", "territory", "none"],
    tools: &[Tool::Ignite],
    has_algorithm: false,
    sector_size: None,
    population: None,
    ticks_a_second: 30,
    start,
};

const TORCH_RADIUS: f32 = 1.5;

fn start(setup: &Setup) -> Started {
    let mut valley = scene::valley(setup.round)?;
    (1..scene::FIRE_TICK).try_for_each(|_| valley.tick())?;
    valley.ignite(scene::dragon_breath());
    Ok(Box::new(valley))
}

fn count(valley: &Valley, test: fn(&Land) -> bool) -> usize {
    valley.land.iter().filter(|(_, land)| test(land)).count()
}

impl Scene for Valley {
    fn bounds(&self) -> Aabb2 {
        self.land.layout().bounds()
    }

    fn population(&self) -> usize {
        self.houses.len()
    }

    fn tick(&mut self) -> Result<(), Error> {
        Valley::tick(self)
    }

    fn apply(&mut self, gesture: &Gesture) -> Result<(), Failure> {
        match gesture.is_click() {
            true => self.ignite(Disc::new(gesture.to, TORCH_RADIUS)),
            false => self.ignite(Ray2::between(gesture.from, gesture.to).with_radius(TORCH_RADIUS)),
        }
        Ok(())
    }

    fn outcome(&self) -> Option<String> {
        let is_out = count(self, Land::is_burning) == 0;
        is_out.then(|| format!("The fire is out. Houses left: {}.", self.houses.len()))
    }

    fn draw(&mut self, canvas: &mut Canvas, overlay: &str) {
        let (land, layout) = (&self.land, self.land.layout());
        canvas.rectangle(self.bounds().min(), self.bounds().max(), GROUND);
        canvas.sectors(layout, |at| Some(picture::fire(&land[at])));
        canvas.sectors(layout, |at| match (overlay, &land[at]) {
            (_, land) if land.is_wall => Some(WHITE),
            (_, land) if land.is_burning() => None,
            // Fainter than in the example, which has no woods under it.
            ("smell", land) => Some(SMELL.with_opacity((land.smell / 100.0).min(0.8))),
            ("territory", land) => land.owner().map(|_| picture::territory(land)),
            _ => None,
        });
        self.houses
            .iter()
            .for_each(|house| picture::draw_house(canvas, house.position, house.side));
    }

    fn legend(&self, overlay: &str) -> Vec<Key> {
        let mut keys = vec![
            Key::area(WOODS, "woods: brighter has more fuel"),
            Key::area(FLAMES, "flames"),
            Key::area(EMBERS, "embers"),
            Key::area(ASH, "ash"),
            Key::area(GROUND, "bare ground"),
            Key::area(WHITE, "wall"),
            Key::disc(SIDES[0], "blue's house"),
            Key::disc(SIDES[1], "red's house"),
        ];
        match overlay {
            "smell" => keys.push(Key::area(SMELL, "smell: brighter is stronger")),
            "territory" => {
                keys.extend([Key::tint(SIDES[0], "blue's land"), Key::tint(SIDES[1], "red's land")])
            }
            _ => {}
        }
        keys
    }

    fn tables(&self) -> Vec<Table> {
        let counts = [
            ("burning", count(self, Land::is_burning)),
            ("ash", count(self, Land::is_ash)),
            ("houses", self.houses.len()),
            ("blue's land", count(self, |land| land.owner() == Some(0))),
            ("red's land", count(self, |land| land.owner() == Some(1))),
        ];
        vec![Table::of_counts("Grid<Land>", &counts)]
    }
}
