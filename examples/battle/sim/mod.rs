//! The battle itself. It knows nothing of flags, files, pictures or clocks.
//!
//! Lengths are in tiles and times in ticks. Floats meet only `+ - * /`, `sqrt` and `floor`, so a
//! seed gives the same battle on every machine.

mod checksum;
mod deployment;
mod format_1;
mod hazards;
mod marching;
mod objectives;
mod outnumbering;
mod posts;
mod saved;
mod scouting;
mod shooting;
mod sight;
mod targets;
mod terrain;
mod threads;
mod unit;
mod vips;

use glam::Vec2;
use sectorgrid::{Error, movement::*, prelude::*};

use crate::common::random::Random;
pub use format_1::Format1;
pub use hazards::Ordnance;
pub use posts::Post;
pub use saved::Saved;
use scouting::{DISTRICT_SIZE, Danger};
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
    Movement,
    Upkeep,
}

#[derive(Clone, Debug)]
pub struct Battle {
    // What lasts from one tick to the next.
    pub terrain: Terrain,
    pub ticks: u64,
    pub units: Vec<Unit>,
    pub vips: PreciseGrid<Vip>,
    pub troops: Crowd<()>,
    pub hazards: HazardGrid<Ordnance>,
    /// Units lost, by army and then by cause.
    pub casualties: [[u32; Cause::ALL.len()]; 2],
    pub vips_lost: [u32; 2],
    /// Visitors go by their army and number.
    pub posts: ZoneGrid<Post, (Army, u32)>,
    pub fog: Fog,
    // These three are by army.
    pub captures: [u32; 2],
    pub objectives: [GoalId; 2],
    pub dread: [Grid<InfluenceSector>; 2],
    squads: Grid<Squads>,
    random: Random,
    threads: Threads,

    // What each tick makes afresh.
    pub shots: RayGrid<Army>,
    /// The units that died in the last tick.
    pub fallen: Vec<Unit>,
    pub crowd: Grid<CrowdSector>,
    pub armies: Grid<ArmySector<2>>,
    /// Its ids are places in `front`.
    pub horde: PackedGrid,
    districts: Grid<ArmySector<2>>,
    danger: Grid<Danger>,
    /// The places in `units` of those who may fight in this tick, rising.
    front: Vec<usize>,
    nearest_units: Batch<Option<Hit<usize>>>,
    nearest_vips: Batch<Option<Hit<BodyId>>>,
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
        let mut troops = Crowd::new(terrain.to_map(Vip::RADIUS)?);
        let middle = [terrain.tiles().bounds().centre()];
        let objectives = [troops.insert_goal(middle)?, troops.insert_goal(middle)?];
        threads.share(&mut troops);
        Ok(Self {
            ticks: 0,
            units: Vec::new(),
            // They are far apart, and a search among small sectors would pass many empty ones.
            vips: PreciseGrid::new(districts),
            troops,
            hazards: HazardGrid::new(layout, Unit::RADIUS)?,
            casualties: Default::default(),
            vips_lost: [0; 2],
            posts: ZoneGrid::new(layout, Unit::RADIUS)?,
            fog,
            captures: [0; 2],
            objectives,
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
            danger: Grid::new(districts),
            front: Vec::new(),
            nearest_units: threads.batch(),
            nearest_vips: threads.batch(),
            vip_moves: Vec::new(),
            terrain,
        })
    }

    /// Plays one tick. `done` is called after each stretch of work, for a caller with a clock.
    pub fn tick(&mut self, mut done: impl FnMut(Stage)) -> Result<(), Error> {
        self.sort_units();
        done(Stage::Upkeep);

        // Look around.
        self.look_through_the_fog()?;
        done(Stage::Fog);
        self.find_the_front()?;
        done(Stage::Armies);
        self.horde.rebuild(self.front.iter().map(|&place| self.units[place].body()))?;
        self.find_targets();
        done(Stage::Packed);
        self.single_out_vips();
        done(Stage::Precise);

        // Fight. The dying still fire in this tick, so it does not matter who goes first.
        self.fire()?;
        self.take_shots();
        done(Stage::Rays);
        self.crowd.recount(self.units.iter().map(|unit| unit.position))?;
        done(Stage::Crowd);
        self.hazards.tick();
        self.throw_ordnance()?;
        self.suffer_hazards();
        done(Stage::Hazards);
        self.overrun_the_outnumbered()?;
        done(Stage::Armies);
        self.contest_posts()?;
        done(Stage::Zones);

        // Move. A unit follows its army, unless it has a VIP to guard or a bomb to run from.
        self.command_vips()?;
        self.bury_vips();
        self.guard_vips()?;
        done(Stage::Precise);
        self.run_from_bombs();
        done(Stage::Hazards);
        self.command_units()?;
        done(Stage::Movement);
        self.bury_units();
        done(Stage::Upkeep);
        self.refresh_objectives()?;
        self.troops.step(1.0)?;
        self.read_positions()?;
        done(Stage::Movement);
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
        // From the last, so that whoever fills a gap has been looked at.
        for &place in self.front.iter().rev() {
            let Some(cause) = self.units[place].killed_by else { continue };
            let unit = self.units.swap_remove(place);
            self.casualties[unit.army as usize][cause as usize] += 1;
            self.troops.remove(unit.agent);
            self.fallen.push(unit);
        }
    }
}
