//! What a hexagon holds.

use sectorgrid::prelude::*;

use crate::common::random::Random;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Terrain {
    #[default]
    Sea,
    Plain,
    Forest,
    Mountain,
}

#[derive(Default)]
pub struct Province {
    pub terrain: Terrain,
    pub empire: Option<u8>,
    pub armies: ArmySector<2>,
}

impl Sector for Province {}

impl Province {
    pub fn new(height: f32, random: &mut Random) -> Self {
        let terrain = match random.below(100) {
            _ if height < 0.48 => Terrain::Sea,
            0..7 => Terrain::Mountain,
            7..27 => Terrain::Forest,
            _ => Terrain::Plain,
        };
        Self { terrain, ..Self::default() }
    }

    pub fn is_land(&self) -> bool {
        self.terrain != Terrain::Sea
    }

    /// On foot, where 0 is no way.
    pub fn cost(&self) -> u8 {
        match self.terrain {
            Terrain::Sea | Terrain::Mountain => 0,
            Terrain::Plain => 1,
            Terrain::Forest => 2,
        }
    }
}
