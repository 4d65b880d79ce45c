//! The walkers of the `crowd` example, in two streams that meet.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};

use super::paint::{self, BLUE, GOLD, GREEN, RED};
use super::{Dial, Entry, Scene, Settings, Started, Table, losses};
use crate::common::canvas::Canvas;
use crate::common::scenes::{self, Spread};
use crate::examples::crowd::walking;
use crate::overlay::shade;
use crate::weapons::Weapons;
use walking::{Conduct, LIMIT, walk};

pub const ENTRY: Entry = Entry {
    name: "crowd",
    about: "Walkers head east and west. Before a crowded sector, half turn aside and half queue.",
    overlays: &["counts", "crowded", "none"],
    has_algorithm: false,
    sizes_cells_only: false,
    sector_size: Dial { least: 2.0, usual: 10.0, most: 100.0 },
    population: Dial { least: 1, usual: 3000, most: 200_000 },
    start,
};

struct Crowd {
    counts: Grid<CrowdSector>,
    walkers: Vec<Walker>,
    bounds: Aabb2,
}

struct Walker {
    position: Vec2,
    heading: Vec2,
    is_impatient: bool,
    conduct: Conduct,
}

fn start(settings: &Settings) -> Started {
    let blobs = scenes::Scene::new(Spread::Clustered, settings.population, 0.0);
    let walker = |(number, &position): (usize, &[f32; 2])| Walker {
        position: position.into(),
        heading: if number % 4 < 2 { Vec2::X } else { -Vec2::X },
        is_impatient: number % 2 == 0,
        conduct: Conduct::Walks,
    };
    let bounds = blobs.layout.bounds();
    let mut counts = Grid::<CrowdSector>::new(Layout::covering(bounds, settings.sector_size)?);
    counts.recount(blobs.positions.iter().copied())?;
    let walkers = blobs.positions.iter().enumerate().map(walker).collect();
    Ok(Box::new(Crowd { counts, walkers, bounds }))
}

impl Scene for Crowd {
    fn bounds(&self) -> Aabb2 {
        self.bounds
    }

    fn population(&self) -> usize {
        self.walkers.len()
    }

    fn suffer(&mut self, weapons: &Weapons) -> usize {
        let is_spared = |walker: &Walker| weapons.strike(Disc::new(walker.position, 0.5)).is_none();
        losses(self, |crowd| crowd.walkers.retain(is_spared))
    }

    fn tick(&mut self) -> Result<(), Error> {
        for Walker { position, heading, is_impatient, conduct } in &mut self.walkers {
            *conduct = walk(&self.counts, position, *heading, *is_impatient);
            *position = position.rem_euclid(self.bounds.max().into());
        }
        self.counts.recount(self.walkers.iter().map(|walker| walker.position)).map(drop)
    }

    fn draw(&self, overlay: &str) -> Canvas {
        let legend = [("■ walks  ", BLUE), ("■ turns  ", GREEN), ("■ waits", RED)];
        let mut canvas = paint::ground(self.bounds, 760, &legend);
        paint::sector_lines(&mut canvas, self.counts.layout());
        shade(&mut canvas, self.counts.layout(), |at| match (overlay, self.counts[at].count()) {
            ("counts", count) => (GOLD, count as f32 / (4 * LIMIT) as f32),
            ("crowded", count) if count > LIMIT => (GOLD, 0.6),
            _ => (GOLD, 0.0),
        });
        for walker in &self.walkers {
            let size = paint::dot_size(self.walkers.len());
            canvas.dot(walker.position, size, legend[walker.conduct as usize].1);
        }
        canvas
    }

    fn tables(&self) -> Vec<Table> {
        let stats = self.counts.stats(|sector| sector.count() as usize);
        vec![Table::of_layer("Grid<CrowdSector>", stats)]
    }
}
