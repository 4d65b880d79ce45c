//! Reading a battle of format 1, in which a `Physics` moved the units along flow fields.
//!
//! The fields and their order are frozen. Those that start with `_` are read only to get past them.

use glam::Vec2;
use sectorgrid::{Error, prelude::*};
use serde::Deserialize;

use super::{Army, Battle, Cause, Ordnance, Post, Terrain, Threads, Unit, sight::Squads};
use crate::common::random::Random;

#[derive(Deserialize)]
pub struct Format1 {
    walls: Grid<bool>,
    _in_the_open: Grid<bool>,
    ticks: u64,
    units: Vec<OldUnit>,
    vips: PreciseGrid<(Army, u32, ProxyId)>,
    solids: Physics<()>,
    hazards: HazardGrid<Ordnance>,
    casualties: [[u32; 4]; 2],
    vips_lost: [u32; 2],
    posts: ZoneGrid<Post, (Army, u32)>,
    fog: Fog,
    captures: [u32; 2],
    _routes: [FlowField; 2],
    dread: [Grid<InfluenceSector>; 2],
    squads: Grid<Squads>,
    random: Random,
    shots: RayGrid<Army>,
    _fallen: Vec<OldUnit>,
    _crowd: Grid<CrowdSector>,
    _armies: Grid<ArmySector<2>>,
    _horde: PackedGrid,
    _districts: Grid<ArmySector<2>>,
    _armies_near: Grid<Near>,
}

#[derive(Deserialize)]
struct OldUnit {
    number: u32,
    solid: ProxyId,
    position: Vec2,
    army: Army,
    health: u32,
    reload: u32,
    is_guard: bool,
    _lean: f32,
    _detour: Vec2,
    _target: Option<(Vec2, f32, bool)>,
    _step: Vec2,
    _is_slimed: bool,
    _killed_by: Option<Cause>,
}

#[derive(Default, Deserialize)]
struct Near {
    _armies: [bool; 2],
}

impl Sector for Near {}

impl Format1 {
    /// Everyone becomes an agent at the same place, and follows their army from there.
    pub fn into_battle(self, threads: Threads) -> Result<Option<Battle>, Error> {
        let Self {
            ticks,
            hazards,
            casualties,
            vips_lost,
            posts,
            fog,
            captures,
            dread,
            squads,
            random,
            shots,
            ..
        } = self;
        let empty = Battle::new(Terrain { walls: self.walls }, 0, threads)?;
        let mut battle = Battle {
            ticks,
            hazards,
            casualties,
            vips_lost,
            posts,
            fog,
            captures,
            dread,
            squads,
            random,
            shots,
            ..empty
        };
        for OldUnit { number, solid, position, army, health, reload, is_guard, .. } in self.units {
            let velocity = self.solids.mover(solid).map_or(Vec2::ZERO, |own| own.velocity().into());
            battle.add_moving_unit(
                Unit { number, health, reload, is_guard, ..Unit::new(position, army) },
                velocity,
            )?;
        }
        for (_, body, &(army, health, _)) in self.vips.iter() {
            let id = battle.add_vip(body.position().into(), army)?;
            battle.vips[id].health = health;
        }
        Army::BOTH.into_iter().try_for_each(|army| battle.choose_objectives(army))?;
        battle.resume()
    }
}
