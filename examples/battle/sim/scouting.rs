//! Who is at the front, from a coarse grid of `ArmySector`s.
//!
//! Most of a large army has no enemy in sight, and a search that finds nothing is the dearest kind.
//! So a cheap layer decides who need ask the exact ones, and the rest only march.

use sectorgrid::{Area, Error, prelude::*};

use super::{Army, Battle, outnumbering::soldiers, shooting::RANGE};

/// Whoever can see or shoot a unit is then in its own district, or in one that adjoins it.
pub const DISTRICT_SIZE: f32 = RANGE + 1.0;

/// For each army, whether an enemy or a hazard is in or beside a district.
#[derive(Clone, Debug, Default)]
pub struct Danger([bool; 2]);

impl Sector for Danger {}

impl Battle {
    pub(super) fn find_the_front(&mut self) -> Result<(), Error> {
        self.districts.recount(soldiers(&self.units, &self.vips))?;
        for (district, danger) in self.danger.iter_mut() {
            let around = || district.neighbours8().chain([district]);
            *danger = Danger(Army::BOTH.map(|army| {
                let mut near = around().flat_map(|at| self.districts.get(at));
                near.any(|near| near.strength(army.enemy() as u8) > 0)
            }));
        }
        let districts = self.danger.layout();
        for (_, hazard, _) in self.hazards.iter() {
            let around = Disc::new(hazard.area().centre(), DISTRICT_SIZE);
            districts.cover(around).for_each(|at| self.danger[at] = Danger([true; 2]));
        }

        self.front.clear();
        for (place, unit) in self.units.iter().enumerate() {
            let danger = self.danger.sector_at(unit.position);
            if danger.is_some_and(|danger| danger.0[unit.army as usize]) || !unit.only_marches() {
                self.front.push(place);
            }
        }
        Ok(())
    }

    pub(super) fn front_of(&self, army: Army) -> Vec<usize> {
        self.front.iter().copied().filter(|&place| self.units[place].army == army).collect()
    }
}
