//! The bodies of a layer that keeps them as they move, and where each one is.

use super::gapped_cells::{GappedCells, Place};
use crate::geometry::BodyBits;
use crate::grid::Interior;
use crate::support::memory::{bytes, reserve, reusing_clone, set_len};

#[derive(Default)]
pub(crate) struct PlacedBodies {
    /// The base level, whose cells are the public sectors and have their order. A giant has a hole
    /// here, which keeps its rank.
    pub base: GappedCells,
    /// By slot, its place in the base level, if it is in a sector. Its cell carries the flags
    /// below.
    pub places: Vec<Place>,
    /// By slot, where it can go without leaving that sector.
    pub interiors: Vec<Interior>,
    /// By [`LevelKey`](super::LevelKey), the other levels.
    pub levels: Vec<GappedCells>,
    /// By slot, the level and the place of a body that is [`IN_OTHER_LEVEL`].
    pub other_places: Vec<(u8, Place)>,
}

reusing_clone!([] PlacedBodies { base, places, interiors, levels, other_places });

// A flag keeps its body from the shortest way to move.

/// It is a giant, or in no sector.
pub(crate) const IN_OTHER_LEVEL: u32 = 1 << 31;

/// It may be in the index of a rare group too.
pub(crate) const IS_RARE: u32 = 1 << 30;

pub(crate) const FLAGS: u32 = IN_OTHER_LEVEL | IS_RARE;

impl Place {
    /// That of a free slot.
    pub const VACANT: Self = Self { cell: 0, entry: u32::MAX };

    #[inline(always)]
    pub fn is_vacant(self) -> bool {
        self.entry == Self::VACANT.entry
    }

    #[inline(always)]
    pub fn set_keeping_flags(&mut self, new: Self) {
        *self = Self { cell: self.cell & FLAGS | new.cell, ..new };
    }
}

impl PlacedBodies {
    /// Readies a slot for a body that is in no cell yet.
    pub fn occupy(&mut self, slot: usize) {
        if slot >= self.places.len() {
            reserve(&mut self.places, slot + 1);
            self.places.resize(slot + 1, Place::VACANT);
            set_len(&mut self.interiors, slot + 1);
        }
        self.places[slot] = Place::default();
    }

    /// The usual move: that of a body of the base level, within its sector. Returns false, and does
    /// nothing, for any other, and for some that end within rounding of the sector's edge.
    #[inline(always)]
    pub fn move_within_sector(&mut self, slot: u32, position: [f32; 2]) -> bool {
        let (place, interior) = (self.places[slot as usize], &self.interiors[slot as usize]);
        let stays = interior.contains(position) && place.cell & FLAGS == 0;
        if stays {
            self.base.set_position(place, position);
        }
        stays
    }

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

    #[cold]
    #[inline]
    fn body_in_other_level(&self, slot: u32) -> BodyBits {
        let (key, place) = self.other_places[slot as usize];
        self.levels[usize::from(key)].body(place)
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let levels: usize = self.levels.iter().map(GappedCells::bytes).sum();
        let places = bytes(&self.places) + bytes(&self.interiors) + bytes(&self.other_places);
        self.base.bytes() + levels + bytes(&self.levels) + places
    }
}
