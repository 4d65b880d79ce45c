//! The walkers of the `crowd` example, in two streams that meet.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};

use super::paint::{self, BLUE, GOLD, GREEN, RED};
use super::{Entry, Range, Scene, Setup, Started, Table, losses};
use crate::common::canvas::{Canvas, Colour};
use crate::common::scenes::{self, Spread};
use crate::examples::crowd::walking;
use crate::legend::Key;
use crate::overlay::shade;
use crate::tools::Tool;
use crate::weapons::Weapons;
use walking::{Conduct, LIMIT, walk};

pub const ENTRY: Entry = Entry {
    name: "crowd",
    about: "Walkers head east and west. Before a crowded sector, half turn aside and half queue.",
    overlays: &["counts", "crowded", "none"],
    tools: &[Tool::Attack],
    has_algorithm: false,
    sector_size: Some(Range::any(2.0, 10.0, 100.0)),
    population: Some(Range::whole(1, 3000, 200_000)),
    ticks_a_second: 60,
    start,
};

const RADIUS: f32 = 0.5;
const CONDUCTS: [(Colour, &str); 3] = [(BLUE, "walks"), (GREEN, "turns aside"), (RED, "waits")];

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

fn start(setup: &Setup) -> Started {
    let blobs = scenes::Scene::new(Spread::Clustered, setup.population, 0.0);
    let walker = |(number, &position): (usize, &[f32; 2])| Walker {
        position: position.into(),
        heading: if number % 4 < 2 { Vec2::X } else { -Vec2::X },
        is_impatient: number % 2 == 0,
        conduct: Conduct::Walks,
    };
    let bounds = blobs.layout.bounds();
    let mut counts = Grid::<CrowdSector>::new(Layout::covering(bounds, setup.sector_size)?);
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
        let is_spared =
            |walker: &Walker| weapons.strike(Disc::new(walker.position, RADIUS)).is_none();
        losses(self, |crowd| crowd.walkers.retain(is_spared))
    }

    fn tick(&mut self) -> Result<(), Error> {
        for Walker { position, heading, is_impatient, conduct } in &mut self.walkers {
            *conduct = walk(&self.counts, position, *heading, *is_impatient);
            *position = position.rem_euclid(self.bounds.max().into());
        }
        self.counts.recount(self.walkers.iter().map(|walker| walker.position)).map(drop)
    }

    fn draw(&mut self, canvas: &mut Canvas, overlay: &str) {
        paint::ground(canvas, self.counts.layout());
        shade(canvas, self.counts.layout(), |at| match (overlay, self.counts[at].count()) {
            ("counts", count) => (GOLD, count as f32 / (4 * LIMIT) as f32),
            ("crowded", count) if count > LIMIT => (GOLD, 0.6),
            _ => (GOLD, 0.0),
        });
        let radius = paint::visible_radius(canvas, RADIUS, self.walkers.len());
        for walker in &self.walkers {
            paint::body(canvas, walker.position, radius, CONDUCTS[walker.conduct as usize].0);
        }
    }

    fn legend(&self, overlay: &str) -> Vec<Key> {
        let mut keys = Vec::from(CONDUCTS.map(|(colour, text)| Key::disc(colour, text)));
        keys.extend(paint::ground_keys());
        match overlay {
            "counts" => keys.push(Key::tint(GOLD, "walkers in a sector: brighter is more")),
            "crowded" => keys.push(Key::tint(GOLD, "crowded sector")),
            _ => {}
        }
        keys
    }

    fn tables(&self) -> Vec<Table> {
        let stats = self.counts.stats(|sector| sector.count() as usize);
        vec![Table::of_layer("Grid<CrowdSector>", stats, &ENTRY)]
    }
}
