//! The benchmarks' crowd, under a rain of the `hazards` example's slime and bombs.

use sectorgrid::{Error, Shape, prelude::*};

use super::paint::{self, BLUE, GOLD, GREEN, PLAIN, RED};
use super::{Dial, Entry, Scene, Settings, Started, Table, losses};
use crate::common::canvas::Canvas;
use crate::common::scenes::{self, Spread};
use crate::examples::hazards::harms;
use crate::overlay::shade;
use crate::weapons::Weapons;
use harms::{BOMB, Harm, RADIUS, SLIME, damage};

pub const ENTRY: Entry = Entry {
    name: "hazards",
    about: "Slime and bombs are stamped into sectors, and each runner looks at its own.",
    overlays: &["stamps", "none"],
    has_algorithm: false,
    sizes_cells_only: false,
    sector_size: Dial { least: 2.0, usual: 16.0, most: 200.0 },
    population: Dial { least: 1, usual: 3000, most: 200_000 },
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

fn start(settings: &Settings) -> Started {
    let crowd = scenes::Scene::new(Spread::Uniform, settings.population, RADIUS);
    let layout = Layout::covering(crowd.layout.bounds(), settings.sector_size)?;
    let (hazards, wounds) = (HazardGrid::new(layout, RADIUS)?, vec![Some(0); settings.population]);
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

    fn draw(&self, overlay: &str) -> Canvas {
        let legend =
            [("■ slime  ", GREEN), ("O bomb  ", GOLD), ("■ hurt  ", RED), ("■ stamped", BLUE)];
        let mut canvas = paint::ground(self.bounds(), 760, &legend);
        let sectors = self.hazards.grid();
        paint::sector_lines(&mut canvas, sectors.layout());
        if overlay == "stamps" {
            shade(&mut canvas, sectors.layout(), |at| (BLUE, sectors[at].len() as f32 / 5.0));
        }
        for (_, hazard, _) in self.hazards.iter() {
            match hazard.shape() {
                Shape::Sphere(blast) if hazard.fuse() < 4 => {
                    canvas.disc(blast.centre(), blast.radius(), GOLD)
                }
                Shape::Sphere(blast) => canvas.ring(blast.centre(), blast.radius(), 1.0, GOLD),
                slime => canvas.rectangle(
                    slime.aabb().min(),
                    slime.aabb().max(),
                    GREEN.with_opacity(0.4),
                ),
            }
        }
        for (wound, body) in self.wounds.iter().zip(&self.crowd.bodies) {
            if let Some(wound) = wound {
                let size = paint::dot_size(self.wounds.len());
                canvas.dot(body.position(), size, if *wound > 0 { RED } else { PLAIN });
            }
        }
        canvas
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::of_layer("HazardGrid", self.hazards.stats())]
    }
}
