//! The battle itself. It knows nothing of flags, files, pictures or clocks.
//!
//! Lengths are in tiles and times in ticks. Floats meet only `+ - * /`, `sqrt` and `floor`, so a
//! seed gives the same battle on every machine.

mod checksum;
mod deployment;
mod hazards;
mod marching;
mod outnumbering;
mod posts;
mod routes;
mod scouting;
mod shooting;
mod sight;
mod solids;
mod targets;
mod terrain;
mod threads;
mod unit;
mod vips;

use glam::Vec2;
use sectorgrid::{Error, prelude::*};
use serde::{Deserialize, Serialize};

use crate::common::random::Random;
pub use hazards::Ordnance;
pub use posts::Post;
use scouting::{DISTRICT_SIZE, Near};
use sight::Squads;
pub use terrain::Terrain;
pub use threads::Threads;
pub use unit::{Army, Cause, Unit};
pub use vips::Vip;

/// About a dozen units to a sector where the fighting is thickest.
pub const SECTOR_SIZE: f32 = 4.0;
/// Units stray only a sector or two from their neighbours in this many ticks.
const SORT_TICKS: u64 = 32;

/// What a stretch of a tick was spent on: one of the library's layers, or the game's own work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Packed,
    Precise,
    Crowd,
    Armies,
    Rays,
    Hazards,
    Fog,
    Zones,
    Influence,
    Routes,
    Physics,
    Roster,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Battle {
    // What lasts from one tick to the next.
    pub terrain: Terrain,
    pub ticks: u64,
    pub units: Vec<Unit>,
    pub vips: PreciseGrid<Vip>,
    pub solids: Physics<()>,
    pub hazards: HazardGrid<Ordnance>,
    /// Units lost, by army and then by cause.
    pub casualties: [[u32; Cause::ALL.len()]; 2],
    pub vips_lost: [u32; 2],
    /// Visitors go by their army and number.
    pub posts: ZoneGrid<Post, (Army, u32)>,
    pub fog: Fog,
    // These three are by army.
    pub captures: [u32; 2],
    pub routes: [FlowField; 2],
    pub dread: [Grid<InfluenceSector>; 2],
    squads: Grid<Squads>,
    random: Random,
    #[serde(skip)]
    threads: Threads,

    // What each tick makes afresh.
    pub shots: RayGrid<Army>,
    /// The units that died in the last tick.
    pub fallen: Vec<Unit>,
    pub crowd: Grid<CrowdSector>,
    pub armies: Grid<ArmySector<2>>,
    pub horde: PackedGrid,
    districts: Grid<ArmySector<2>>,
    armies_near: Grid<Near>,
    /// By army, the places in `units` of those who may have an enemy in sight.
    #[serde(skip)]
    fronts: [Vec<usize>; 2],
    #[serde(skip)]
    nearest_units: Batch<Option<Hit<usize>>>,
    #[serde(skip)]
    nearest_vips: Batch<Option<Hit<BodyId>>>,
    #[serde(skip)]
    vip_moves: Vec<(BodyId, Vec2)>,
}

impl Battle {
    /// A field with nobody on it: [`deploy`](Self::deploy) the armies, or add units of your own.
    pub fn new(terrain: Terrain, seed: u64, threads: Threads) -> Result<Self, Error> {
        Self::with_sector_size(terrain, seed, threads, SECTOR_SIZE)
    }

    /// The size is a whole number of tiles. It is a rule of the game too, through the counters.
    pub fn with_sector_size(
        terrain: Terrain,
        seed: u64,
        threads: Threads,
        sector_size: f32,
    ) -> Result<Self, Error> {
        let layout = Layout::covering(terrain.tiles().bounds(), sector_size)?;
        let districts = Layout::covering(terrain.tiles().bounds(), DISTRICT_SIZE)?;
        let mut fog = Fog::new(terrain.tiles(), 2)?;
        fog.set_walls(|tile| !terrain.is_open(tile));
        Ok(Self {
            ticks: 0,
            units: Vec::new(),
            // They are far apart, and a search among small sectors would pass many empty ones.
            vips: PreciseGrid::new(districts),
            solids: solids::walls(&terrain)?,
            hazards: HazardGrid::new(layout, Unit::RADIUS)?,
            casualties: Default::default(),
            vips_lost: [0; 2],
            posts: ZoneGrid::new(layout, Unit::RADIUS)?,
            fog,
            captures: [0; 2],
            routes: Army::BOTH.map(|_| FlowField::new(terrain.tiles())),
            dread: Army::BOTH.map(|_| Grid::new(layout)),
            squads: Grid::new(layout),
            random: Random::new(seed),
            threads,
            shots: RayGrid::new(layout, Unit::RADIUS)?,
            fallen: Vec::new(),
            horde: PackedGrid::new(layout),
            crowd: Grid::new(layout),
            armies: Grid::new(layout),
            districts: Grid::new(districts),
            armies_near: Grid::new(districts),
            fronts: Default::default(),
            nearest_units: threads.batch(),
            nearest_vips: threads.batch(),
            vip_moves: Vec::new(),
            terrain,
        })
    }

    /// A save does not say how many threads played it.
    pub fn set_threads(&mut self, threads: Threads) {
        self.threads = threads;
        (self.nearest_units, self.nearest_vips) = (threads.batch(), threads.batch());
    }

    /// Each layer checks itself as it loads, but only the game knows that they share one map.
    pub fn fits_its_map(&self) -> bool {
        let tiles = self.terrain.tiles();
        Layout::covering(tiles.bounds(), SECTOR_SIZE).is_ok_and(|sectors| {
            self.crowd.layout() == sectors
                && self.dread.iter().all(|dread| dread.layout() == sectors)
                && self.routes.iter().all(|routes| routes.layout() == tiles)
        })
    }

    /// Plays one tick. `done` is called after each stretch of work, for a caller with a clock.
    pub fn tick(&mut self, mut done: impl FnMut(Stage)) -> Result<(), Error> {
        self.sort_units();
        done(Stage::Roster);

        // Look around. The horde's ids are places in `units` until the dead are buried.
        self.look_through_the_fog()?;
        done(Stage::Fog);
        self.find_the_fronts()?;
        done(Stage::Armies);
        self.horde.rebuild(self.units.iter().map(Unit::body))?;
        self.find_targets();
        done(Stage::Packed);
        self.single_out_vips();
        done(Stage::Precise);

        // Fight. The dying still fire in this tick, so it does not matter who goes first.
        self.fire()?;
        self.take_shots();
        done(Stage::Rays);
        self.hazards.tick();
        self.throw_ordnance()?;
        self.suffer_hazards();
        done(Stage::Hazards);
        self.overrun_the_outnumbered()?;
        done(Stage::Armies);
        self.contest_posts()?;
        done(Stage::Zones);

        // Choose a step. Each rule may overrule those before it.
        self.crowd.recount(self.units.iter().map(|unit| unit.position))?;
        done(Stage::Crowd);
        self.refresh_routes()?;
        self.follow_routes();
        done(Stage::Routes);
        self.guard_vips();
        done(Stage::Precise);
        self.avoid_crowds();
        done(Stage::Crowd);
        self.run_from_bombs();
        done(Stage::Hazards);

        self.steer_vips()?;
        self.bury_vips();
        done(Stage::Precise);
        self.bury_units();
        done(Stage::Roster);
        self.give_way();
        self.move_everyone()?;
        done(Stage::Physics);
        self.mourn_the_fallen()?;
        done(Stage::Influence);
        self.ticks += 1;
        Ok(())
    }

    fn sector_size(&self) -> f32 {
        self.crowd.layout().sector_size()[0]
    }

    pub fn survivors(&self, army: Army) -> usize {
        self.units.iter().filter(|unit| unit.army == army).count()
    }

    pub fn surviving_vips(&self, army: Army) -> usize {
        self.vips.iter().filter(|(_, _, vip)| vip.army == army).count()
    }

    /// With neighbours on the field side by side in memory, every loop reads its grids in order.
    fn sort_units(&mut self) {
        if self.ticks.is_multiple_of(SORT_TICKS) {
            let sectors = self.horde.layout();
            self.units.sort_by_cached_key(|unit| sectors.index_of(unit.position));
        }
    }

    fn bury_units(&mut self) {
        self.fallen.clear();
        self.units.retain(|unit| {
            let Some(cause) = unit.killed_by else { return true };
            self.casualties[unit.army as usize][cause as usize] += 1;
            self.solids.remove(unit.solid);
            self.fallen.push(unit.clone());
            false
        });
    }
}
