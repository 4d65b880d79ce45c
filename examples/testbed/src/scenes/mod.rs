//! The scenes, and what they have in common.

mod army;
mod battle;
mod broad_phase;
mod colony;
mod crowd;
mod fog;
mod hazards;
mod hexagons;
mod paint;
mod pile;
mod range;
mod routes;
mod stages;
mod table;
mod wildfire;

use sectorgrid::{Error, prelude::*};

use crate::common::canvas::Canvas;
use crate::common::failure::Failure;
use crate::legend::Key;
use crate::tools::{Command, Gesture, Tool};
use crate::weapons::Weapons;
pub use range::Range;
pub use table::Table;

pub static MENU: [Entry; 13] = [
    army::ENTRY,
    stages::DOOR,
    stages::SWAP,
    stages::CIRCLE,
    battle::ENTRY,
    colony::ENTRY,
    hexagons::ENTRY,
    wildfire::ENTRY,
    crowd::ENTRY,
    hazards::ENTRY,
    fog::ENTRY,
    broad_phase::ENTRY,
    pile::ENTRY,
];

pub trait Scene {
    fn bounds(&self) -> Aabb2;

    fn population(&self) -> usize;

    fn tick(&mut self) -> Result<(), Error>;

    /// Kills whomever the weapons strike, and returns how many. For a scene with [`Tool::Attack`].
    fn suffer(&mut self, _: &Weapons) -> usize {
        0
    }

    /// For its other tools.
    fn apply(&mut self, _: &Gesture) -> Result<(), Failure> {
        Ok(())
    }

    /// Its buttons. One of a choice says whether it is on.
    fn commands(&self) -> Vec<(Command, Option<bool>)> {
        Vec::new()
    }

    fn command(&mut self, _: Command) -> Result<(), Failure> {
        Ok(())
    }

    /// Shows what a gesture would do.
    fn preview(&self, _: &mut Canvas, _: &Gesture) {}

    /// For a scene that has one. It goes on from where it is.
    fn set_algorithm(&mut self, _: Algorithm) {}

    /// A sentence on how it ended, once it has.
    fn outcome(&self) -> Option<String> {
        None
    }

    fn draw(&mut self, canvas: &mut Canvas, overlay: &str);

    /// Every colour that `draw` uses.
    fn legend(&self, overlay: &str) -> Vec<Key>;

    fn tables(&self) -> Vec<Table>;
}

type Started = Result<Box<dyn Scene>, Failure>;

pub struct Entry {
    pub name: &'static str,
    pub about: &'static str,
    /// The first overlay and the first tool are chosen at the start.
    pub overlays: &'static [&'static str],
    pub tools: &'static [Tool],
    /// If so, the sector size is that of the algorithms with cells.
    pub has_algorithm: bool,
    pub sector_size: Option<Range>,
    pub population: Option<Range>,
    pub ticks_a_second: u32,
    pub start: fn(&Setup) -> Started,
}

/// What a scene starts from.
pub struct Setup {
    pub algorithm: Algorithm,
    pub sector_size: f32,
    pub population: usize,
    /// From 1. It is a seed, so that a scene that starts again plays out differently.
    pub round: u64,
}

/// How many a removal took from a scene.
fn losses<S: Scene>(scene: &mut S, remove: impl FnOnce(&mut S)) -> usize {
    let before = scene.population();
    remove(scene);
    before - scene.population()
}
