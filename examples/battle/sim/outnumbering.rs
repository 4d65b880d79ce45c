//! Close fighting is decided by numbers alone, in a grid of `ArmySector`s.

use sectorgrid::{Error, prelude::*};

use super::{Battle, Cause, Unit, Vip};

/// For each tick, and each point of strength by which a unit's army trails in its sector.
const DAMAGE: u32 = 5;
const VIP_STRENGTH: u32 = 5;

impl Battle {
    pub(super) fn overrun_the_outnumbered(&mut self) -> Result<(), Error> {
        self.armies.recount(soldiers(&self.units, &self.vips))?;
        for &place in &self.front {
            let unit = &mut self.units[place];
            // A sector can span a wall, and enemies on its other side overrun nobody.
            if unit.target.is_some_and(|target| target.is_exposed)
                && let Some(sector) = self.armies.sector_at(unit.position)
                && sector.is_losing(unit.army as u8)
            {
                let deficit = sector.balance(unit.army as u8).unsigned_abs() as u32;
                unit.hurt(DAMAGE * deficit, Cause::Outnumbered);
            }
        }
        Ok(())
    }
}

pub fn soldiers(units: &[Unit], vips: &PreciseGrid<Vip>) -> impl Iterator<Item = Soldier> {
    let units = units.iter().map(|unit| Soldier::new(unit.position, unit.army as u8, 1));
    let vips = vips
        .iter()
        .map(|(_, body, vip)| Soldier::new(body.position(), vip.army as u8, VIP_STRENGTH));
    units.chain(vips)
}
