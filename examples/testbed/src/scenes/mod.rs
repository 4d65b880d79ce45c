//! The scenes, and what they have in common.

mod battle;
mod broad_phase;
mod crowd;
mod fog;
mod hazards;
mod paint;
mod pile;
mod table;

use sectorgrid::{CellSize, Error, prelude::*};
use serde::Serialize;

use crate::common::canvas::Canvas;
use crate::common::failure::Failure;
use crate::weapons::Weapons;
use table::Table;

pub const MENU: [Entry; 6] =
    [battle::ENTRY, crowd::ENTRY, hazards::ENTRY, fog::ENTRY, broad_phase::ENTRY, pile::ENTRY];

pub trait Scene {
    fn bounds(&self) -> Aabb2;

    fn population(&self) -> usize;

    /// Kills whomever the weapons strike, and returns how many.
    fn suffer(&mut self, weapons: &Weapons) -> usize;

    fn tick(&mut self) -> Result<(), Error>;

    /// An overlay that the scene does not have is none.
    fn draw(&self, overlay: &str) -> Canvas;

    fn tables(&self) -> Vec<Table>;
}

type Started = Result<Box<dyn Scene>, Failure>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub name: &'static str,
    about: &'static str,
    /// The first is shown at the start.
    overlays: &'static [&'static str],
    pub has_algorithm: bool,
    /// Whether the sector size is only that of the algorithms with cells.
    sizes_cells_only: bool,
    pub sector_size: Dial<f32>,
    pub population: Dial<u32>,
    #[serde(skip)]
    pub start: fn(&Settings) -> Started,
}

#[derive(Serialize)]
pub struct Dial<T> {
    pub least: T,
    usual: T,
    pub most: T,
}

pub struct Settings {
    algorithm: Algorithm,
    sector_size: f32,
    population: usize,
}

impl Settings {
    pub fn new(algorithm: Algorithm, sector_size: f32, population: usize) -> Result<Self, Error> {
        let algorithm = match algorithm {
            Algorithm::UniformGrid(_) => Algorithm::UniformGrid(CellSize::new(sector_size)?),
            Algorithm::SpatialHash(_) => Algorithm::SpatialHash(CellSize::new(sector_size)?),
            other => other,
        };
        Ok(Self { algorithm, sector_size, population })
    }
}

/// How many a removal took from a scene.
fn losses<S: Scene>(scene: &mut S, remove: impl FnOnce(&mut S)) -> usize {
    let before = scene.population();
    remove(scene);
    before - scene.population()
}
