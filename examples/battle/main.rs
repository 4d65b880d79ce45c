//! Teaches how the layers work together: two armies fight on a walled map.
//!
//! They march as a `Crowd`, see through `Fog`, find targets in a `PackedGrid`, shoot through a
//! `RayGrid`, throw bombs and slime into a `HazardGrid` where `CrowdSector`s are full, lose where
//! `ArmySector`s outnumber them, guard VIPs kept in a `PreciseGrid`, and take posts in a
//! `ZoneGrid`. Start reading at `Battle::tick` in sim/mod.rs.
//!
//!     cargo run --release --example battle -- --gif battle.gif

#[path = "../common/mod.rs"]
mod common;
mod overlay;
mod picture;
mod report;
mod save;
mod sim;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use common::animation::Animation;
use common::editors::Choice;
use common::failure::Failure;
use common::map::Map;
use common::program::{self, Output, png_path};
use overlay::Layer;
use picture::Picture;
use report::Stopwatch;
use sim::{Battle, Terrain, Threads};

const MOST_UNITS: usize = 1_000_000;
const MOST_THREADS: usize = 256;
/// Further out, an f32 is too coarse to steer a unit through a door.
const LONGEST_SIDE: u32 = 1 << 16;
/// A longer battle skips more ticks between frames, so that its GIF is no larger.
const MOST_FRAMES: u64 = 150;

/// Two armies fight on a walled map, using every layer of sectorgrid.
#[derive(clap::Parser)]
#[command(name = "battle", allow_negative_numbers = true)]
struct Flags {
    /// A MovingAI map, a Tiled map or an LDtk project [default: two forts, built in]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    /// Units in both armies together, up to one an open tile, and 1000000 [default: one for 3 open
    /// tiles, up to 20000]
    #[arg(long, value_name = "N", value_parser = unit_count)]
    units: Option<usize>,
    /// How long to fight
    #[arg(long, value_name = "N", default_value_t = 300)]
    ticks: u32,
    /// The same seed gives the same battle on every machine
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Up to 256. More than 1 needs `--features rayon`, and gives the same battle
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count)]
    threads: usize,
    /// Carry on from a save, for --ticks more
    #[arg(long, value_name = "FILE", conflicts_with_all = ["map", "level", "walls", "wall_values", "units", "seed"])]
    load: Option<PathBuf>,
    /// Save the battle after its last tick
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Draw the battle as an animation
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Draw the last tick
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    png: Option<PathBuf>,
    /// Show one of the library's layers in the GIF or PNG
    #[arg(long, value_name = "NAME")]
    layer: Option<Layer>,
}

fn main() -> ExitCode {
    program::run(run)
}

fn run(flags: Flags, out: &mut Output) -> Result<(), Failure> {
    let threads = start_threads(flags.threads)?;
    let mut battle = match &flags.load {
        Some(path) => save::load(path, threads)?,
        None => new_battle(&flags, threads)?,
    };

    flags.save.as_deref().map_or(Ok(()), save::check_writable)?;
    flags.png.as_deref().map_or(Ok(()), check_writable)?;
    let mut picture = (flags.gif.is_some() || flags.png.is_some()).then(|| Picture::new(&battle));
    let mut gif = None;
    if let (Some(path), Some(picture)) = (&flags.gif, &picture) {
        let frame = picture.draw(&battle, flags.layer);
        gif.insert(Animation::create(path, &frame, 15.0)?).add(&frame)?;
    }

    let ticks = u64::from(flags.ticks);
    let ticks_a_frame = ticks.div_ceil(MOST_FRAMES);
    // It draws nothing unless stderr is a terminal.
    let progress = ProgressBar::new(ticks)
        .with_style(ProgressStyle::with_template("{wide_bar} tick {pos}/{len}, {eta} left")?)
        .with_finish(ProgressFinish::AndClear);
    let mut stopwatch = Stopwatch::new();
    for ticks_left in (0..ticks).rev() {
        stopwatch.start_tick();
        battle.tick(|stage| stopwatch.lap(stage))?;
        if let Some(picture) = &mut picture {
            picture.watch(&battle);
            if let Some(gif) = gif.as_mut().filter(|_| ticks_left % ticks_a_frame == 0) {
                gif.add(&picture.draw(&battle, flags.layer))?;
            }
        }
        progress.inc(1);
    }
    drop(progress);

    if let Some(path) = &flags.save {
        save::save(path, &battle)?;
    }
    if let Some(gif) = gif {
        gif.finish()?;
    }
    if let (Some(path), Some(picture)) = (&flags.png, &picture) {
        picture.draw(&battle, flags.layer).save_png(path)?;
    }
    report::casualties(out, &battle)?;
    stopwatch.report(out)?;
    writeln!(out, "checksum {:016x}", battle.checksum())
}

fn new_battle(flags: &Flags, threads: Threads) -> Result<Battle, Failure> {
    let terrain = read_terrain(flags.map.as_deref(), &flags.choice)?;
    let units = units_for(&terrain, flags.units)?;
    let mut battle = Battle::new(terrain, flags.seed, threads)?;
    battle.deploy(units)?;
    Ok(battle)
}

fn start_threads(count: usize) -> Result<Threads, Failure> {
    match count {
        1 => Ok(Threads::One),
        #[cfg(feature = "rayon")]
        _ => {
            // This thread joins the pool, or it would work beside it as one too many.
            let pool = rayon::ThreadPoolBuilder::new().num_threads(count).use_current_thread();
            let failure = |error| Failure::new(format!("cannot start {count} threads: {error}"));
            pool.build_global().map(|()| Threads::Pool).map_err(failure)
        }
        #[cfg(not(feature = "rayon"))]
        _ => Err(Failure::new(format!(
            "--threads {count} needs the cargo feature `rayon`: build with --features rayon"
        ))),
    }
}

/// Fails before the battle rather than after it. An older picture stays until there is a new one.
fn check_writable(path: &Path) -> Result<(), Failure> {
    let opened = match File::create_new(path) {
        Ok(_) => std::fs::remove_file(path),
        Err(_) => File::options().append(true).create(true).open(path).map(drop),
    };
    opened.map_err(|error| Failure::in_file(path.display(), format!("cannot write it: {error}")))
}

fn read_terrain(path: Option<&Path>, choice: &Choice) -> Result<Terrain, Failure> {
    let name = path.unwrap_or("forts.map".as_ref()).display();
    let map = match path {
        Some(path) => choice.read(path)?,
        None => Map::parse("forts.map", include_str!("forts.map"))?,
    };
    let (width, height) = (map.width(), map.height());
    if width.max(height) > LONGEST_SIDE {
        let cause = format!("the map is {width} × {height}: the limit is {LONGEST_SIDE} a side");
        return Err(Failure::in_file(name, cause));
    }
    let terrain = Terrain::new([width, height], map.rows())?;
    if terrain.open_tiles().next().is_none() {
        let hint = "in an editor's file, say what the walls are with --walls and --wall-values";
        return Err(Failure::in_file(name, format!("the map has no open ground: {hint}")));
    }
    Ok(terrain)
}

fn unit_count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|&count| count <= MOST_UNITS);
    count.ok_or_else(|| format!("it must be a whole number from 0 to the limit of {MOST_UNITS}"))
}

fn thread_count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MOST_THREADS).contains(count));
    count.ok_or_else(|| format!("it must be a whole number from 1 to the limit of {MOST_THREADS}"))
}

fn units_for(terrain: &Terrain, wanted: Option<usize>) -> Result<usize, Failure> {
    let open = terrain.open_tiles().count();
    // Units are solid, and many more would not fit.
    let limit = open.max(2);
    match wanted {
        None => Ok((open / 3).clamp(2, 20_000)),
        Some(units) if units <= limit => Ok(units),
        Some(units) => Err(Failure::new(format!(
            "--units {units} is over the limit of {limit} for a map with {open} open tiles"
        ))),
    }
}
