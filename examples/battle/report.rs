//! What is printed after a battle: who died of what, and where the time went.

use std::time::{Duration, Instant};

use crate::common::{failure::Failure, program::Output};
use crate::sim::{Army, Battle, Cause, Stage};

const STAGES: [(Stage, &str, &str); 11] = [
    (Stage::Packed, "PackedGrid", "the front, and its targets"),
    (Stage::Precise, "PreciseGrid", "VIPs, their guards and their hunters"),
    (Stage::Crowd, "CrowdSector", "recount, for aiming bombs"),
    (Stage::Armies, "ArmySector", "recount, who is at the front, who is outnumbered"),
    (Stage::Rays, "RayGrid", "shots, and the walls that stop them"),
    (Stage::Hazards, "HazardGrid", "bombs and slime"),
    (Stage::Fog, "Fog", "a viewer for each squad"),
    (Stage::Zones, "ZoneGrid", "who stands at each post"),
    (Stage::Influence, "InfluenceSector", "dread of where units fell"),
    (Stage::Movement, "Crowd", "routes, and moving everyone clear of walls and of each other"),
    (Stage::Upkeep, "upkeep", "the game's own sorting and burying"),
];

pub fn casualties(out: &mut Output, battle: &Battle) -> Result<(), Failure> {
    let heading = format!("after {} ticks", battle.ticks);
    writeln!(out, "{heading:<20}{:>8}{:>8}", "red", "blue")?;
    let mut row =
        |name: &str, [red, blue]: [u32; 2]| writeln!(out, "  {name:<18}{red:>8}{blue:>8}");
    row("survivors", Army::BOTH.map(|army| battle.survivors(army) as u32))?;
    row("casualties", battle.casualties.map(|lost| lost.iter().sum()))?;
    for cause in Cause::ALL {
        let name = match cause {
            Cause::Shot => "  shot",
            Cause::Bomb => "  bombed",
            Cause::Slime => "  slimed",
            Cause::Outnumbered => "  outnumbered",
        };
        row(name, battle.casualties.map(|lost| lost[cause as usize]))?;
    }
    row("VIPs alive", Army::BOTH.map(|army| battle.surviving_vips(army) as u32))?;
    row("VIPs lost", battle.vips_lost)?;
    row("posts held", Army::BOTH.map(|army| battle.posts_held(army) as u32))?;
    row("posts captured", battle.captures)
}

pub struct Stopwatch {
    lap_start: Instant,
    totals: [Duration; STAGES.len()],
    ticks: u32,
}

impl Stopwatch {
    pub fn new() -> Self {
        Self { lap_start: Instant::now(), totals: Default::default(), ticks: 0 }
    }

    /// The time since the last tick, which went on drawing, is not counted.
    pub fn start_tick(&mut self) {
        self.lap_start = Instant::now();
        self.ticks += 1;
    }

    pub fn lap(&mut self, stage: Stage) {
        let now = Instant::now();
        self.totals[stage as usize] += now - self.lap_start;
        self.lap_start = now;
    }

    pub fn report(&self, out: &mut Output) -> Result<(), Failure> {
        if self.ticks == 0 {
            return Ok(());
        }
        let ms = |total: Duration| total.as_secs_f64() * 1000.0 / f64::from(self.ticks);
        writeln!(out, "{:<20}{:>8.3} ms", "time per tick", ms(self.totals.iter().sum()))?;
        for (stage, name, work) in STAGES {
            writeln!(out, "  {name:<18}{:>8.3} ms  {work}", ms(self.totals[stage as usize]))?;
        }
        Ok(())
    }
}
