//! The benchmarks' crowd, under a rain of the `hazards` example's slime and bombs.

use sectorgrid::{Area, Error, prelude::*};

use super::paint::{self, BLUE, GOLD, GREEN, PLAIN, RED};
use super::{Entry, Range, Scene, Setup, Started, Table, losses};
use crate::common::canvas::Canvas;
use crate::common::scenes::{self, Spread};
use crate::examples::hazards::harms;
use crate::legend::Key;
use crate::overlay::shade;
use crate::tools::Tool;
use crate::weapons::Weapons;
use harms::{BOMB, Harm, RADIUS, SLIME, damage};

pub const ENTRY: Entry = Entry {
    name: "hazards",
    about: "Slime and bombs are stamped into sectors, and each runner looks at its own.",
    overlays: &["stamps", "none"],
    tools: &[Tool::Attack],
    has_algorithm: false,
    sector_size: Some(Range::any(2.0, 16.0, 200.0)),
    population: Some(Range::whole(1, 3000, 200_000)),
    ticks_a_second: 60,
    start,
};

/// In each tick, one hazard falls for this many runners.
const RUNNERS_A_HAZARD: f32 = 6000.0;

struct Rain {
    crowd: scenes::Scene,
    hazards: HazardGrid<Harm>,
    /// By runner: what it has just lost, or `None` if it is dead.
    wounds: Vec<Option<u32>>,
    /// The share of a hazard that has yet to fall.
    due: f32,
}

fn start(setup: &Setup) -> Started {
    let crowd = scenes::Scene::new(Spread::Uniform, setup.population, RADIUS);
    let layout = Layout::covering(crowd.layout.bounds(), setup.sector_size)?;
    let (hazards, wounds) = (HazardGrid::new(layout, RADIUS)?, vec![Some(0); setup.population]);
    Ok(Box::new(Rain { crowd, hazards, wounds, due: 1.0 }))
}

impl Scene for Rain {
    fn bounds(&self) -> Aabb2 {
        self.crowd.layout.bounds()
    }

    fn population(&self) -> usize {
        self.wounds.iter().flatten().count()
    }

    fn suffer(&mut self, weapons: &Weapons) -> usize {
        losses(self, |rain| {
            for (wound, &body) in rain.wounds.iter_mut().zip(&rain.crowd.bodies) {
                wound.take_if(|_| weapons.strike(body).is_some());
            }
        })
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.crowd.step();
        self.hazards.tick();
        self.due += (self.wounds.len() as f32 / RUNNERS_A_HAZARD).max(0.05);
        while self.due >= 1.0 {
            let (side, random) = (self.crowd.side(), &mut self.crowd.random);
            let at = [(); 2].map(|()| random.between(0.0, side));
            let size = random.between(6.0, 20.0);
            match random.chance(0.5) {
                true => self.hazards.add(Hazard::bomb(Disc::new(at, size), 40), BOMB)?,
                false => {
                    self.hazards.add(Hazard::slime(Aabb2::around(at, [size, 8.0]), 90), SLIME)?
                }
            };
            self.due -= 1.0;
        }
        for (wound, body) in self.wounds.iter_mut().zip(&self.crowd.bodies) {
            *wound = wound.map(|_| damage(&self.hazards, body.disc()));
        }
        Ok(())
    }

    fn draw(&mut self, canvas: &mut Canvas, overlay: &str) {
        let sectors = self.hazards.grid();
        paint::ground(canvas, sectors.layout());
        if overlay == "stamps" {
            shade(canvas, sectors.layout(), |at| (BLUE, sectors[at].len() as f32 / 5.0));
        }
        for (_, hazard, _) in self.hazards.iter() {
            match hazard.area() {
                AnyArea::Disc(blast) if hazard.fuse() < 4 => {
                    canvas.disc(blast.centre(), blast.radius(), GOLD)
                }
                AnyArea::Disc(blast) => canvas.ring(blast.centre(), blast.radius(), 1.0, GOLD),
                slime => canvas.rectangle(
                    slime.aabb().min(),
                    slime.aabb().max(),
                    GREEN.with_opacity(0.4),
                ),
            }
        }
        let radius = paint::visible_radius(canvas, RADIUS, self.wounds.len());
        for (wound, body) in self.wounds.iter().zip(&self.crowd.bodies) {
            if let Some(wound) = wound {
                paint::body(canvas, body.position(), radius, if *wound > 0 { RED } else { PLAIN });
            }
        }
    }

    fn legend(&self, overlay: &str) -> Vec<Key> {
        let mut keys = vec![
            Key::disc(PLAIN, "runner"),
            Key::disc(RED, "being hurt"),
            Key::tint(GREEN, "slime"),
            Key::ring(GOLD, "bomb"),
        ];
        keys.extend(paint::ground_keys());
        if overlay == "stamps" {
            keys.push(Key::tint(BLUE, "hazards in a sector: brighter is more"));
        }
        keys
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::of_layer("HazardGrid", self.hazards.stats(), &ENTRY)]
    }
}
