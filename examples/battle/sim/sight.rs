//! What each army sees, in a `Fog` with a sector for each tile.
//!
//! A viewer costs work whenever it changes tile, which a unit does in every other tick. So the
//! units of an army that share a sector make a squad, and see through one pair of eyes.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Army, Battle, Unit, Vip, targets::SIGHT};

/// The eyes catch up with their squad once in this many ticks.
const LOOK_TICKS: u64 = 16;

/// By army, in one sector.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Squads([Squad; 2]);

impl Sector for Squads {}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Squad {
    eyes: Option<ViewerId>,
    /// Where one of its members stands in this tick.
    leader: Option<Vec2>,
}

impl Battle {
    pub(super) fn look_through_the_fog(&mut self) -> Result<(), Error> {
        for (position, army) in everyone(&self.units, &self.vips) {
            if let Some(Squads(squads)) = self.squads.sector_at_mut(position) {
                squads[army as usize].leader = Some(position);
            }
        }
        // The eyes may be at the back of the squad.
        let range = SIGHT + self.sector_size();
        for (turn, Squads(squads)) in (self.ticks..).zip(self.squads.as_mut_slice()) {
            for (army, squad) in (0..).zip(squads) {
                match (squad.leader.take(), squad.eyes) {
                    (Some(leader), None) => {
                        squad.eyes = Some(self.fog.insert(Viewer::new(leader, army, range))?);
                    }
                    (Some(leader), Some(eyes)) if turn.is_multiple_of(LOOK_TICKS) => {
                        self.fog.move_to(eyes, leader)?;
                    }
                    (None, Some(eyes)) => {
                        self.fog.remove(eyes);
                        squad.eyes = None;
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

pub fn sees(fog: &Fog, army: Army, position: impl Into<[f32; 2]>) -> bool {
    fog.sight_at(position, army as u8) == Sight::Visible
}

/// Units and VIPs.
pub fn everyone(
    units: &[Unit],
    vips: &PreciseGrid<Vip>,
) -> impl Iterator<Item = (Vec2, Army)> + Clone {
    let vips = vips.iter().map(|(_, body, vip)| (body.position().into(), vip.army));
    units.iter().map(|unit| (unit.position, unit.army)).chain(vips)
}
