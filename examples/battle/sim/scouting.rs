//! Who is at the front, from a coarse grid of `ArmySector`s.
//!
//! Most of a large army has no enemy in sight, and a search that finds nothing is the dearest kind.
//! So a cheap layer decides who need ask the exact ones.

use sectorgrid::{Error, prelude::*};

use super::{Army, Battle, targets::SIGHT};

/// Any body whose edge is in sight is then in a unit's own district, or in one that adjoins it.
pub const DISTRICT_SIZE: f32 = SIGHT + 1.0;

impl Battle {
    pub(super) fn find_the_fronts(&mut self) -> Result<(), Error> {
        self.districts.recount(super::outnumbering::soldiers(&self.units, &self.vips))?;
        for (district, is_near) in self.armies_near.iter_mut() {
            let around = || district.neighbours8().chain([district]);
            *is_near = Near(Army::BOTH.map(|army| {
                around().flat_map(|at| self.districts.get(at)).any(|at| at.strength(army as u8) > 0)
            }));
        }

        self.fronts.iter_mut().for_each(Vec::clear);
        for (place, unit) in self.units.iter().enumerate() {
            let near = self.armies_near.sector_at(unit.position);
            if near.is_some_and(|near| near.0[unit.army.enemy() as usize]) {
                self.fronts[unit.army as usize].push(place);
            }
        }
        Ok(())
    }
}

/// For each army, whether it has anyone in or beside a district.
#[derive(Clone, Debug, Default)]
pub struct Near([bool; 2]);

impl Sector for Near {}
