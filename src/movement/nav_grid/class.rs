//! Kinds of mover, and what each terrain is to them.

use crate::error::{Error, ErrorKind};
use crate::geometry::Number;
use crate::support::save::save_transparent;
use std::fmt;

/// A factor on a speed is within these.
const SPEEDS: [f32; 2] = [1e-3, 1e3];

/// Names a class of a [`NavGrid`](super::NavGrid). Classes are numbered as they are added, so an id
/// means the same on a copy of its map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(pub(crate) u8);

save_transparent!(ClassId { 0 });

impl ClassId {
    /// The class that every map starts with, and that serves wherever none is named.
    pub const DEFAULT: Self = Self(0);

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// A kind of mover: what each terrain costs it, and how fast it goes there. A sector's *terrain* is
/// its byte in the map.
///
/// ```
/// use sectorgrid::movement::*;
///
/// const MUD: u8 = 3;
/// const WATER: u8 = 200;
/// let boat = MoveClass::new(|terrain| u8::from(terrain == WATER));
/// let cart = MoveClass::new(|terrain| if terrain == WATER { 0 } else { terrain })
///     .with_speeds(|terrain| if terrain == MUD { 0.5 } else { 1.0 });
/// assert_eq!((boat.cost(MUD), cart.cost(MUD), cart.speed(MUD)), (0, 3, 0.5));
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct MoveClass {
    pub(super) costs: [u8; 256],
    pub(super) speeds: [f32; 256],
}

impl MoveClass {
    /// From the cost of each of the 256 terrains, which is 0 for a wall. It goes at its own speed on
    /// all of them.
    pub fn new(mut cost: impl FnMut(u8) -> u8) -> Self {
        Self { costs: std::array::from_fn(|terrain| cost(terrain as u8)), speeds: [1.0; 256] }
    }

    /// The same, with a factor on an agent's speed for the terrain under its centre. That is from
    /// 0.001 to 1,000, or 0 for a wall. Routes go by costs alone.
    #[must_use]
    pub fn with_speeds(self, mut speed: impl FnMut(u8) -> f32) -> Self {
        Self { speeds: std::array::from_fn(|terrain| speed(terrain as u8)), ..self }
    }

    /// What a terrain costs, or 0 if it is a wall.
    #[inline]
    pub fn cost(&self, terrain: u8) -> u8 {
        self.costs[usize::from(terrain)]
    }

    /// The factor on an agent's speed there.
    #[inline]
    pub fn speed(&self, terrain: u8) -> f32 {
        self.speeds[usize::from(terrain)]
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let is_good = |&terrain: &u8| {
            let speed = self.speed(terrain);
            (SPEEDS[0]..=SPEEDS[1]).contains(&speed) || speed == 0.0 && self.cost(terrain) == 0
        };
        let Some(terrain) = (0..=u8::MAX).find(|terrain| !is_good(terrain)) else { return Ok(()) };
        let speed = Number(self.speed(terrain));
        let detail = format_args!(
            "has speed {speed} on terrain {terrain}: it must be from 0.001 to 1000, or 0 for a wall"
        );
        Err(Error::new(ErrorKind::Setting, "the class", detail))
    }

    /// The cost of every terrain, if that is the same and none is a wall.
    pub(super) fn even_cost(&self) -> Option<u8> {
        Some(self.costs[0]).filter(|&cost| cost != 0 && self.costs == [cost; 256])
    }

    pub(super) fn has_speeds(&self) -> bool {
        self.speeds != [1.0; 256]
    }
}

/// The class for which a terrain's cost is its number.
impl Default for MoveClass {
    fn default() -> Self {
        Self::new(|terrain| terrain)
    }
}

/// Lists each run of terrains that are alike, with their cost and their speed.
impl fmt::Debug for MoveClass {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let all: [_; 256] = std::array::from_fn(|at| (at, (self.costs[at], self.speeds[at])));
        let runs = all.chunk_by(|a, b| a.1 == b.1);
        f.write_str("MoveClass ")?;
        f.debug_map().entries(runs.map(|run| (run[0].0..=run[run.len() - 1].0, run[0].1))).finish()
    }
}
