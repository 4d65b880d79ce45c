//! The `pile` example.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};

use super::{Dial, Entry, Scene, Settings, Started, Table, losses, paint};
use crate::common::canvas::{Canvas, Colour};
use crate::common::scenes::crush::{Crush, TICK};
use crate::examples::pile::drawing;
use crate::weapons::Weapons;

pub const ENTRY: Entry = Entry {
    name: "pile",
    about: "Discs fall into a bin. They turn from blue to red as they are squeezed.",
    overlays: &["none", "contacts", "cells"],
    has_algorithm: true,
    sizes_cells_only: true,
    sector_size: Dial { least: 1.0, usual: 4.0, most: 32.0 },
    population: Dial { least: 1, usual: 1000, most: 20_000 },
    start,
};

struct Pile {
    /// A disc's payload is its radius.
    world: Physics<f32>,
    discs: Vec<ProxyId>,
    bounds: Aabb2,
    bin: Canvas,
}

fn start(settings: &Settings) -> Started {
    let crush = Crush::pile(settings.population);
    let (world, discs) = crush.world(settings.algorithm);
    let bounds = Aabb2::new(crush.walls[0].min(), crush.walls[2].max());
    Ok(Box::new(Pile { world, discs, bounds, bin: drawing::bin(&crush.walls) }))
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

    fn draw(&self, overlay: &str) -> Canvas {
        let mut canvas = drawing::draw(&self.bin, &self.world);
        if overlay == "cells" {
            self.world.for_each_cell(|cell| canvas.hairline(cell.min(), cell.max(), paint::CELL));
        }
        for touch in self.world.contacts().iter().filter(|_| overlay == "contacts") {
            let (point, half) =
                (Vec2::from(touch.contact.point), Vec2::from(touch.contact.normal) * 0.5);
            canvas.line(point - half, point + half, 1.0, Colour::hex(0));
        }
        canvas
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::of_broad_phase("Physics", self.world.stats())]
    }
}
