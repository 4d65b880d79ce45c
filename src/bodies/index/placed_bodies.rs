//! The bodies of a layer that keeps them as they move, and where each one is.

use super::gapped_cells::{GappedCells, Place};
use crate::geometry::BodyBits;
use crate::support::memory::{bytes, reusing_clone};

#[derive(Default)]
pub(crate) struct PlacedBodies {
    /// The base level, whose cells are the public sectors and have their order. A giant has a hole
    /// here, which keeps its rank.
    pub base: GappedCells,
    /// By slot, its place in the base level, if it is in a sector. Its cell carries the flags
    /// below.
    pub places: Vec<Place>,
    /// By [`LevelKey`](super::LevelKey), the other levels.
    pub levels: Vec<GappedCells>,
    /// By slot, the level and the place of a body that is [`IN_OTHER_LEVEL`].
    pub other_places: Vec<(u8, Place)>,
}

reusing_clone!([] PlacedBodies { base, places, levels, other_places });

// A flag makes a cell's number match no cell's, which keeps its body from the shortest way to move.

/// It is a giant, or in no sector.
pub(crate) const IN_OTHER_LEVEL: u32 = 1 << 31;

/// It may be in the index of a rare group too.
pub(crate) const IS_RARE: u32 = 1 << 30;

pub(crate) const FLAGS: u32 = IN_OTHER_LEVEL | IS_RARE;

impl Place {
    #[inline(always)]
    pub fn set_keeping_flags(&mut self, new: Self) {
        *self = Self { cell: self.cell & FLAGS | new.cell, ..new };
    }
}

impl PlacedBodies {
    #[inline(always)]
    pub fn level(&self, key: usize) -> &GappedCells {
        if key == 0 { &self.base } else { &self.levels[key] }
    }

    #[inline(always)]
    pub fn place_in_base(&self, slot: u32) -> Place {
        let place = self.places[slot as usize];
        Place { cell: place.cell & !FLAGS, ..place }
    }

    /// The slot is in use.
    #[inline(always)]
    pub fn body(&self, slot: u32) -> BodyBits {
        if self.places[slot as usize].cell & IN_OTHER_LEVEL == 0 {
            self.base.body(self.place_in_base(slot))
        } else {
            self.body_in_other_level(slot)
        }
    }

    #[inline(never)]
    fn body_in_other_level(&self, slot: u32) -> BodyBits {
        let (key, place) = self.other_places[slot as usize];
        self.levels[usize::from(key)].body(place)
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let levels: usize = self.levels.iter().map(GappedCells::bytes).sum();
        let places = bytes(&self.places) + bytes(&self.other_places);
        self.base.bytes() + levels + bytes(&self.levels) + places
    }
}
