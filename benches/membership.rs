//! What it costs to know every unit's sector at all times, as a share of a battle's tick.
//!
//! Every unit of the `battle` example is kept in a `PreciseGrid`, and in a plain swap-remove grid,
//! as it moves and dies. The battle itself reads neither.
//!
//!     cargo bench --bench membership -- --units 100000

// Some of the battle is only for drawing and reports.
#[allow(dead_code, unused_imports)]
#[path = "../examples"]
mod examples {
    pub mod common;
    pub mod battle {
        pub mod sim;
    }
}

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use sectorgrid::{Error, prelude::*};

use common::failure::Failure;
use common::map::Map;
use common::program::{self, Output};
use examples::{battle::sim, common};
use sim::{Battle, SECTOR_SIZE, Terrain, Threads, Unit};

/// A check warms the caches for the grids, so it is not made in every tick.
const CHECK_TICKS: u32 = 25;

/// Times keeping every unit of a battle in a PreciseGrid, and in a plain grid.
#[derive(clap::Parser)]
#[command(name = "membership")]
struct Flags {
    /// A map in the MovingAI format [default: 512 × 512 tiles of rooms]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Units in both armies together
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    units: u32,
    /// How long to fight
    #[arg(long, value_name = "N", default_value_t = 300)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    ticks: u32,
    /// `cargo bench` passes this. `cargo test` does not, and gets a small battle.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    program::run(run)
}

fn run(flags: Flags, out: &mut Output) -> Result<(), Failure> {
    let units = if flags.bench { flags.units } else { flags.units.min(500) };
    let mut battle = Battle::new(terrain(flags.map)?, 1, Threads::One)?;
    battle.deploy(units as usize)?;
    let layout = Layout::covering(battle.terrain.tiles().bounds(), SECTOR_SIZE)?;

    let (mut precise, mut plain) = (PreciseGrid::new(layout), PlainGrid::new(layout));
    let [mut precise_cost, mut plain_cost] = [Cost::default(); 2];
    // Deployment numbers the units by their places, so a number indexes `ids` and the plain grid.
    let insert = |unit: &Unit| precise.insert(unit.body(), unit.number);
    let ids: Vec<BodyId> = timed(&mut precise_cost.insert, || {
        battle.units.iter().map(insert).collect::<Result<_, _>>()
    })?;
    timed(&mut plain_cost.insert, || {
        battle.units.iter().for_each(|unit| plain.insert(unit.position.into()));
    });

    let (mut fighting, mut moves, mut crossings) = (Duration::ZERO, 0, 0);
    let (mut living, mut dead) = (Vec::new(), Vec::new());
    for tick in 1..=flags.ticks {
        timed(&mut fighting, || battle.tick(|_| {}))?;
        // A game would keep the id in the unit, so looking it up is not timed.
        for (changes, units) in [(&mut living, &battle.units), (&mut dead, &battle.fallen)] {
            changes.clear();
            changes.extend(units.iter().map(|unit| Change {
                id: ids[unit.number as usize],
                number: unit.number,
                position: unit.position.into(),
            }));
        }
        // Whichever goes second finds the changes in the cache, so they take turns.
        for is_precise in [tick % 2 == 0, tick % 2 != 0] {
            if is_precise {
                timed(&mut precise_cost.upkeep, || follow(&mut precise, &living, &dead))?;
            } else {
                crossings += timed(&mut plain_cost.upkeep, || plain.follow(&living, &dead));
            }
        }
        moves += living.len();
        if tick % CHECK_TICKS == 0 || tick == flags.ticks {
            check(&precise, &plain, &battle)?;
        }
    }

    let (ticks, deaths) = (flags.ticks, ids.len() - battle.units.len());
    let crossed = 100.0 * crossings as f64 / moves.max(1) as f64;
    writeln!(out, "{} units, {ticks} ticks, {deaths} deaths", ids.len())?;
    writeln!(out, "{crossed:.1}% of {moves} moves changed sector, and the two grids agree")?;
    let ms = |time: Duration| time.as_secs_f64() * 1000.0;
    writeln!(out, "a tick takes {:.3} ms without either", ms(fighting) / f64::from(ticks))?;
    writeln!(
        out,
        "{:<14}{:>15}{:>18}{:>18}",
        "", "insert, once", "move and remove", "share of a tick"
    )?;
    for (name, Cost { insert, upkeep }) in
        [("PreciseGrid", precise_cost), ("plain grid", plain_cost)]
    {
        // Of the ticks as they would be with this grid in them, and with its inserts spread out.
        let share = 100.0 * ms(insert + upkeep) / ms(fighting + insert + upkeep);
        let (insert, upkeep) = (ms(insert), ms(upkeep) / f64::from(ticks));
        writeln!(out, "{name:<14}{insert:>12.3} ms{upkeep:>15.3} ms{share:>17.2}%")?;
    }
    Ok(())
}

fn terrain(path: Option<PathBuf>) -> Result<Terrain, Failure> {
    if let Some(path) = path {
        let map = Map::read(&path)?;
        return Ok(Terrain::new([map.width(), map.height()], map.rows())?);
    }
    // Rooms of 16 tiles, with a door in the middle of each wall.
    let is_wall = |x: u32, y: u32| matches!((x % 16, y % 16), (0, at) | (at, 0) if at != 8);
    let rows: Vec<Vec<bool>> =
        (0..512).map(|y| (0..512).map(|x| is_wall(x, y)).collect()).collect();
    Ok(Terrain::new([512; 2], rows.iter().map(Vec::as_slice))?)
}

#[derive(Clone, Copy, Default)]
struct Cost {
    insert: Duration,
    upkeep: Duration,
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let clock = Instant::now();
    let outcome = work();
    *total += clock.elapsed();
    outcome
}

struct Change {
    id: BodyId,
    number: u32,
    position: [f32; 2],
}

fn follow(grid: &mut PreciseGrid<u32>, living: &[Change], dead: &[Change]) -> Result<(), Error> {
    for unit in dead {
        grid.remove(unit.id);
    }
    living.iter().try_for_each(|unit| grid.move_to(unit.id, unit.position))
}

/// Both grids must hold just the living, each at its position and in the same sector.
fn check(precise: &PreciseGrid<u32>, plain: &PlainGrid, battle: &Battle) -> Result<(), Failure> {
    let mut positions = vec![None; plain.members.len()];
    for unit in &battle.units {
        positions[unit.number as usize] = Some(unit.position.to_array());
    }
    let mut listed = 0;
    for ((coord, sector), numbers) in precise.grid().iter().zip(&plain.sectors) {
        let entry = |id| (precise[id], precise.body(id).map(|body| body.position()));
        let mut ours: Vec<_> = sector.ids().map(entry).collect();
        let entry = |&number: &u32| (number, Some(plain.members[number as usize].position));
        let mut theirs: Vec<_> = numbers.iter().map(entry).collect();
        ours.sort_by_key(|&(number, _)| number);
        theirs.sort_by_key(|&(number, _)| number);
        if ours != theirs || ours.iter().any(|&(number, at)| at != positions[number as usize]) {
            let tick = battle.ticks;
            return Err(Failure::new(format!("a grid is wrong about {coord:?} at tick {tick}")));
        }
        listed += ours.len();
    }
    let living = battle.units.len();
    if listed != living {
        return Err(Failure::new(format!("the grids list {listed} units of {living}")));
    }
    Ok(())
}

/// What a game would write for itself. It checks nothing, and knows no radii, groups or stale ids.
struct PlainGrid {
    columns: u32,
    sectors: Vec<Vec<u32>>,
    /// By the unit's number.
    members: Vec<Member>,
}

#[derive(Clone, Copy)]
struct Member {
    position: [f32; 2],
    sector: u32,
    place: u32,
}

impl PlainGrid {
    fn new(layout: Layout) -> Self {
        let sectors = vec![Vec::new(); layout.sector_count()];
        Self { columns: layout.columns(), sectors, members: Vec::new() }
    }

    /// Nobody leaves the map, so a cast does for `floor`.
    fn sector_of(&self, [x, y]: [f32; 2]) -> u32 {
        (y / SECTOR_SIZE) as u32 * self.columns + (x / SECTOR_SIZE) as u32
    }

    fn insert(&mut self, position: [f32; 2]) {
        let member = self.list(self.members.len() as u32, position);
        self.members.push(member);
    }

    /// Returns how many changed sector.
    fn follow(&mut self, living: &[Change], dead: &[Change]) -> usize {
        dead.iter().for_each(|unit| self.unlist(unit.number));
        let mut crossings = 0;
        for &Change { number, position, .. } in living {
            if self.members[number as usize].sector == self.sector_of(position) {
                self.members[number as usize].position = position;
            } else {
                self.unlist(number);
                self.members[number as usize] = self.list(number, position);
                crossings += 1;
            }
        }
        crossings
    }

    fn list(&mut self, number: u32, position: [f32; 2]) -> Member {
        let sector = self.sector_of(position);
        let numbers = &mut self.sectors[sector as usize];
        numbers.push(number);
        Member { position, sector, place: numbers.len() as u32 - 1 }
    }

    fn unlist(&mut self, number: u32) {
        let Member { sector, place, .. } = self.members[number as usize];
        let numbers = &mut self.sectors[sector as usize];
        numbers.swap_remove(place as usize);
        if let Some(&moved) = numbers.get(place as usize) {
            self.members[moved as usize].place = place;
        }
    }
}
