//! What the page may ask for.

use std::fmt::Display;
use std::ops::RangeInclusive;

use sectorgrid::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::common::canvas::Canvas;
use crate::common::failure::{Failure, quote};
use crate::scenes::{MENU, Scene, Settings};
use crate::weapons::Weapons;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    Menu,
    Start { scene: String, algorithm: String, sector_size: f32, population: f64 },
    Play { action: Action },
}

/// Places are in the picture's pixels.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Action {
    Tick,
    Draw { overlay: String },
    Figures,
    Shoot { from: [f32; 2], to: [f32; 2] },
    Bomb { at: [f32; 2] },
}

pub struct Testbed {
    scene: Box<dyn Scene>,
    weapons: Weapons,
    /// The page reads its pixels where they lie.
    canvas: Canvas,
    ticks: u64,
    struck: usize,
}

pub fn obey(testbed: &mut Option<Testbed>, request: Request) -> Result<Value, Failure> {
    match request {
        Request::Menu => {
            let algorithms: Vec<_> = Algorithm::all().map(|algorithm| algorithm.name()).collect();
            Ok(json!({ "scenes": MENU, "algorithms": algorithms }))
        }
        Request::Start { scene, algorithm, sector_size, population } => {
            // A refusal leaves the last scene running.
            *testbed = Some(Testbed::new(&scene, &algorithm, sector_size, population)?);
            Ok(Value::Null)
        }
        Request::Play { action } => {
            testbed.as_mut().ok_or_else(|| Failure::new("no scene has started"))?.play(action)
        }
    }
}

impl Testbed {
    fn new(
        name: &str,
        algorithm: &str,
        sector_size: f32,
        population: f64,
    ) -> Result<Self, Failure> {
        let unknown = |kind, name| Failure::new(format!("there is no {kind} {}", quote(name)));
        let entry = MENU.iter().find(|entry| entry.name == name).ok_or(unknown("scene", name))?;
        let mut algorithms = Algorithm::all();
        let algorithm = algorithms
            .find(|one| one.name() == algorithm)
            .ok_or(unknown("algorithm", algorithm))?;
        let is_quadratic = entry.has_algorithm && algorithm == Algorithm::BruteForce;
        let most = if is_quadratic { 10_000 } else { entry.population.most };
        check("the population", population, entry.population.least.into()..=most.into())?;
        check("the sector size", sector_size, entry.sector_size.least..=entry.sector_size.most)?;

        let settings = Settings::new(algorithm, sector_size, population as usize)?;
        let scene = (entry.start)(&settings)?;
        let (weapons, canvas) = (Weapons::new(scene.bounds())?, scene.draw("none"));
        Ok(Self { scene, weapons, canvas, ticks: 0, struck: 0 })
    }

    fn play(&mut self, action: Action) -> Result<Value, Failure> {
        match action {
            Action::Tick => {
                if self.weapons.are_live() {
                    self.struck += self.scene.suffer(&self.weapons);
                }
                self.weapons.tick();
                self.scene.tick()?;
                self.ticks += 1;
            }
            Action::Shoot { from, to } => {
                self.weapons.shoot(self.canvas.to_world(from), self.canvas.to_world(to))?
            }
            Action::Bomb { at } => self.weapons.drop_bomb(self.canvas.to_world(at))?,
            Action::Draw { overlay } => {
                self.canvas = self.scene.draw(&overlay);
                self.weapons.draw(&mut self.canvas);
                let (width, height) = (self.canvas.width(), self.canvas.height());
                let address = self.canvas.pixels().as_ptr().expose_provenance();
                return Ok(json!({ "width": width, "height": height, "address": address }));
            }
            Action::Figures => {
                let (ticks, alive) = (self.ticks, self.scene.population());
                let tables = self.scene.tables();
                return Ok(
                    json!({ "ticks": ticks, "alive": alive, "struck": self.struck, "tables": tables }),
                );
            }
        }
        Ok(Value::Null)
    }
}

fn check<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Failure> {
    let (least, most) = (range.start(), range.end());
    match range.contains(&value) {
        true => Ok(()),
        false => {
            Err(Failure::new(format!("{name} is {value}: here it must be from {least} to {most}")))
        }
    }
}
