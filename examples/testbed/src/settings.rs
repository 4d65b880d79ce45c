//! The settings, which the controls and the address both give as text, and the rules on them.

use sectorgrid::{CellSize, Error, prelude::*};
use serde_json::{Value, json};

use crate::common::failure::{Failure, quote};
use crate::scenes::{Entry, MENU, Range, Setup};

/// In the order in which they are set: a scene resets those after it, and the population decides
/// whether brute force is allowed.
const NAMES: [&str; 6] = ["scene", "overlay", "population", "algorithm", "sector-size", "paused"];
/// With more, a tick would freeze the page.
const MOST_FOR_BRUTE_FORCE: f32 = 10_000.0;

#[derive(Clone)]
pub struct Settings {
    pub entry: &'static Entry,
    pub overlay: &'static str,
    population: f32,
    algorithm: Algorithm,
    /// It is kept while the algorithm has no cells, for the next that has.
    sector_size: f32,
    is_paused: bool,
}

impl Settings {
    pub fn usual(entry: &'static Entry) -> Self {
        Self {
            entry,
            overlay: entry.overlays[0],
            population: entry.population.map_or(0.0, |range| range.usual),
            algorithm: Algorithm::default(),
            sector_size: entry.sector_size.map_or(1.0, |range| range.usual),
            is_paused: false,
        }
    }

    /// Takes every good value, and returns the cause of each refusal.
    pub fn change(&mut self, mut changes: Vec<(String, String)>) -> Vec<String> {
        changes.sort_by_key(|(name, _)| NAMES.iter().position(|known| known == name));
        let mut refusals = Vec::new();
        for (name, text) in changes {
            if let Err(refusal) = self.set(&name, &text) {
                refusals.push(refusal.to_string());
                if name == "scene" {
                    // The rest were meant for that scene.
                    break;
                }
            }
        }
        refusals
    }

    /// Whether a scene that was started with `other` can go on under these.
    pub fn continues(&self, other: &Self) -> bool {
        self.entry.name == other.entry.name
            && self.population == other.population
            && (self.sector_size == other.sector_size || self.entry.has_algorithm)
    }

    pub fn setup(&self, round: u64) -> Result<Setup, Error> {
        let Self { sector_size, population, .. } = *self;
        Ok(Setup {
            algorithm: self.algorithm()?,
            sector_size,
            population: population as usize,
            round,
        })
    }

    pub fn algorithm(&self) -> Result<Algorithm, Error> {
        Ok(match self.algorithm {
            Algorithm::UniformGrid(_) => Algorithm::UniformGrid(CellSize::new(self.sector_size)?),
            Algorithm::SpatialHash(_) => Algorithm::SpatialHash(CellSize::new(self.sector_size)?),
            other => other,
        })
    }

    /// The controls that this scene has, each with its value and what else it takes.
    pub fn controls(&self) -> Vec<Value> {
        let list = |name: &str, value: &str, choices: Vec<&str>| json!({ "name": name, "value": value, "choices": choices });
        let number = |name: &str, value: f32, range: Range, note: &str, is_idle: bool| {
            let (value, hint) = (value.to_string(), format!("{range}{note}"));
            json!({ "name": name, "value": value, "range": range, "hint": hint, "isIdle": is_idle })
        };
        let mut controls = vec![
            list("scene", self.entry.name, MENU.iter().map(|entry| entry.name).collect()),
            list("overlay", self.overlay, self.entry.overlays.into()),
        ];
        if let Some(range) = self.entry.population {
            let (most, note) = match self.algorithm {
                Algorithm::BruteForce => (MOST_FOR_BRUTE_FORCE, ", for brute-force"),
                _ => (range.most, ""),
            };
            controls.push(number(
                "population",
                self.population,
                Range { most, ..range },
                note,
                false,
            ));
        }
        if self.entry.has_algorithm {
            let names = Algorithm::all().map(|algorithm| algorithm.name()).collect();
            controls.push(list("algorithm", self.algorithm.name(), names));
        }
        if let Some(range) = self.entry.sector_size {
            let has_cells =
                matches!(self.algorithm, Algorithm::UniformGrid(_) | Algorithm::SpatialHash(_));
            let is_idle = self.entry.has_algorithm && !has_cells;
            let note = if is_idle { ", for a grid or a hash" } else { "" };
            controls.push(number("sector-size", self.sector_size, range, note, is_idle));
        }
        controls
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    fn set(&mut self, name: &str, text: &str) -> Result<(), Failure> {
        let entry = self.entry;
        let lacks =
            |what| Failure::new(format!("The scene \"{}\" has no {what} to set.", entry.name));
        match name {
            "scene" => {
                let entry = choose("scene", text, MENU.iter(), |entry| entry.name)?;
                *self = Self { is_paused: self.is_paused, ..Self::usual(entry) };
            }
            "overlay" => {
                self.overlay = choose("overlay", text, entry.overlays.iter().copied(), |name| name)?
            }
            "population" => {
                let range = entry.population.ok_or_else(|| lacks("population"))?;
                let population = parse("population", text, range)?;
                check_brute_force(self.algorithm, population)?;
                self.population = population;
            }
            "algorithm" if !entry.has_algorithm => return Err(lacks("algorithm")),
            "algorithm" => {
                let algorithm = choose("algorithm", text, Algorithm::all(), |one| one.name())?;
                check_brute_force(algorithm, self.population)?;
                self.algorithm = algorithm;
            }
            "sector-size" => {
                let range = entry.sector_size.ok_or_else(|| lacks("sector size"))?;
                self.sector_size = parse("sector size", text, range)?;
            }
            "paused" => {
                self.is_paused =
                    choose("value of \"paused\"", text, ["yes", "no"], |word| word)? == "yes"
            }
            // Links gain parameters of their own as they are shared.
            _ => {}
        }
        Ok(())
    }
}

fn choose<T>(
    what: &str,
    text: &str,
    choices: impl IntoIterator<Item = T>,
    name_of: impl Fn(&T) -> &'static str,
) -> Result<T, Failure> {
    let mut names = Vec::new();
    for choice in choices {
        if name_of(&choice) == text {
            return Ok(choice);
        }
        names.push(name_of(&choice));
    }
    let (text, names) = (quote(text), names.join(", "));
    Err(Failure::new(format!("The {what} cannot be {text}: it must be one of {names}.")))
}

fn parse(what: &str, text: &str, range: Range) -> Result<f32, Failure> {
    let value = text.trim().parse().ok().filter(|&value| range.nearest(value) == value);
    let (text, kind) = (quote(text), if range.is_whole { "a whole number" } else { "a number" });
    value.ok_or_else(|| {
        Failure::new(format!("The {what} cannot be {text}: here it must be {kind} from {range}."))
    })
}

fn check_brute_force(algorithm: Algorithm, population: f32) -> Result<(), Failure> {
    if algorithm == Algorithm::BruteForce && population > MOST_FOR_BRUTE_FORCE {
        return Err(Failure::new(format!(
            "Brute force tests every pair, so it takes a population of at most \
             {MOST_FOR_BRUTE_FORCE}, and not {population}. Lower that, or choose another algorithm."
        )));
    }
    Ok(())
}
