//! The `pile` example.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};

use super::paint::{self, GREEN, GROUND, WALL};
use super::{Entry, Range, Scene, Setup, Started, Table, losses};
use crate::common::canvas::{Canvas, Colour};
use crate::common::scenes::crush::{Crush, TICK};
use crate::examples::pile::drawing;
use crate::legend::Key;
use crate::tools::Tool;
use crate::weapons::Weapons;

pub const ENTRY: Entry = Entry {
    name: "pile",
    about: "Discs fall into a bin. They turn from blue to red as they are squeezed.",
    overlays: &["none", "contacts", "cells"],
    tools: &[Tool::Attack],
    has_algorithm: true,
    sector_size: Some(Range::any(1.0, 4.0, 32.0)),
    population: Some(Range::whole(1, 1000, 20_000)),
    ticks_a_second: 60,
    start,
};

const CONTACT: Colour = Colour::hex(0xffffff);
/// What each of [`drawing::DISCS`] means.
const SQUEEZES: [&str; 5] = ["loose", "pressed", "squeezed", "squeezed hard", "crushed"];

struct Pile {
    /// A disc's payload is its radius.
    world: Physics<f32>,
    discs: Vec<ProxyId>,
    bounds: Aabb2,
    walls: Vec<Aabb2>,
}

fn start(setup: &Setup) -> Started {
    let crush = Crush::pile(setup.population);
    let (world, discs) = crush.world(setup.algorithm);
    let bounds = Aabb2::new(crush.walls[0].min(), crush.walls[2].max());
    Ok(Box::new(Pile { world, discs, bounds, walls: crush.walls }))
}

impl Scene for Pile {
    fn bounds(&self) -> Aabb2 {
        self.bounds
    }

    fn population(&self) -> usize {
        self.discs.len()
    }

    fn suffer(&mut self, weapons: &Weapons) -> usize {
        losses(self, |Self { world, discs, .. }| {
            discs.retain(|&id| {
                let disc = world.mover(id).map(|mover| Disc::new(mover.position(), world[id]));
                disc.and_then(|disc| weapons.strike(disc)).and_then(|_| world.remove(id)).is_none()
            });
        })
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.world.step(TICK)
    }

    fn set_algorithm(&mut self, algorithm: Algorithm) {
        self.world.set_algorithm(algorithm);
    }

    fn draw(&mut self, canvas: &mut Canvas, overlay: &str) {
        canvas.rectangle(self.bounds.min(), self.bounds.max(), GROUND);
        self.walls.iter().for_each(|wall| canvas.rectangle(wall.min(), wall.max(), WALL));
        *canvas = drawing::draw(canvas, &self.world);
        if overlay == "cells" {
            paint::cells(canvas, GREEN, |visit| self.world.for_each_cell(visit));
        }
        for touch in self.world.contacts().iter().filter(|_| overlay == "contacts") {
            let (point, half) =
                (Vec2::from(touch.contact.point), Vec2::from(touch.contact.normal) * 0.5);
            canvas.line(point - half, point + half, 1.0, CONTACT);
        }
    }

    fn legend(&self, overlay: &str) -> Vec<Key> {
        let discs = drawing::DISCS.map(Colour::hex).into_iter().zip(SQUEEZES);
        let mut keys: Vec<_> = discs.map(|(colour, text)| Key::disc(colour, text)).collect();
        keys.extend([Key::area(WALL, "wall"), Key::area(GROUND, "empty")]);
        match overlay {
            "cells" => keys.push(paint::cell_key(GREEN)),
            "contacts" => keys.push(Key::line(CONTACT, "contact, along its normal")),
            _ => {}
        }
        keys
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::of_broad_phase("Physics", self.world.stats())]
    }
}
