//! Teaches searches and rooms on your own grid. Haulers bring the nearest log on foot to the stove of
//! a cold room, each room's warmth follows it as walls come and go, and smoke drifts.
//!
//! ```text
//! cargo run --release --example colony -- --png colony.png
//! ```

#[path = "../common/mod.rs"]
mod common;
mod picture;
mod tile;

use std::path::PathBuf;
use std::process::ExitCode;

use common::failure::Failure;
use common::program::{self, Output};
use sectorgrid::{ComponentChange, ComponentId, Components, Search, prelude::*};
use slotmap::SecondaryMap;
use tile::{Hauler, Kind, Tile};

/// Haulers, rooms and their warmth
#[derive(clap::Parser)]
struct Flags {
    /// How long the colony lives. A wall is built at tick 100, and another falls at tick 150
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(..=100_000))]
    ticks: u32,
    /// Draw the last tick
    #[arg(long, value_name = "FILE", value_parser = program::png_path)]
    png: Option<PathBuf>,
}

/// `#` is a wall, `+` a door, `S` a stove, `~` deep snow, and a digit so many logs.
const MAP: [&str; 18] = [
    "..........................~~~~~~~.....3.",
    ".4....................~~~~~~~~~~~~~.....",
    ".....##################~~~~~~~~~~~..5...",
    ".....#..........#.....#~~~~~~~~~~.......",
    "..2..#..........#.....#9~~~~~~~~....4...",
    ".....#..S.......+.....#~~~~~~~..........",
    ".....#..........#.....#.~~~.......2.....",
    ".....#..........#######.....#######.....",
    ".....#..........#...#.......#.....#..3..",
    ".....+..........+...+.......+...S.#.....",
    ".....#..........#...#.......#.....#.....",
    ".....#..........#####.......#.....#.....",
    ".....#..........#...........#######.....",
    ".....############.......................",
    "..~~~~~~~.6..............2..........5...",
    ".~~~~~~~~~~~.......3....................",
    "3.~~~~~~~~~~~~~..............4..........",
    "....~~~~~~~~~...........................",
];

/// In degrees.
const OUTDOORS: f32 = -15.0;
const COSY: f32 = 18.0;

/// What a log gives, in degrees times tiles.
const HEAT_OF_A_LOG: f32 = 320.0;

fn main() -> ExitCode {
    program::run(live)
}

fn live(flags: Flags, out: &mut Output) -> Result<(), Failure> {
    let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [40, 18])?;
    let mut tiles = Grid::from_rows(layout, MAP.map(|row| row.chars().map(Tile::from)))?;
    let mut haulers = [[7, 7], [12, 9], [18, 13], [30, 8]].map(Hauler::new);
    let (mut search, mut old_smoke) = (Search::new(), Grid::new(layout));
    let mut rooms = Components::new(&tiles, Tile::is_air);
    let mut warmth: SecondaryMap<ComponentId, f32> =
        rooms.ids().map(|room| (room, OUTDOORS)).collect();

    for tick in 1..=flags.ticks {
        // Build and demolish, move anyone who is in the way, and tell the rooms what has changed.
        let works: Vec<([i32; 2], Kind)> = match tick {
            100 => {
                (5..15).map(|y| ([11, y], if y == 6 { Kind::Door } else { Kind::Wall })).collect()
            }
            150 => vec![([16, 14], Kind::Floor), ([16, 13], Kind::Floor)],
            _ => Vec::new(),
        };
        works.iter().for_each(|&(at, kind)| tiles[at].kind = kind);
        for hauler in haulers.iter_mut().filter(|hauler| tiles[hauler.at].cost() == 0) {
            let aside = tiles.neighbours(hauler.at).find(|(_, tile)| tile.cost() > 0);
            hauler.at = aside.map_or(hauler.at, |(at, _)| at);
        }
        rooms.update(&tiles, works.iter().map(|&(at, _)| at), Tile::is_air)?;
        for &change in rooms.changes() {
            writeln!(out, "tick {tick}: {change:?}")?;
            match change {
                ComponentChange::Created(room) => _ = warmth.insert(room, OUTDOORS),
                ComponentChange::Split { from, part } => _ = warmth.insert(part, warmth[from]),
                ComponentChange::Merged { from, into, sectors } => {
                    warmth[into] +=
                        (warmth[from] - warmth[into]) * sectors as f32 / rooms.size(into) as f32;
                }
                ComponentChange::Removed(room) => _ = warmth.remove(room),
            }
        }

        // Each hauler takes a step towards the nearest of what it wants. A search is so cheap that
        // it can look again in every tick, and so never walks into a new wall.
        for hauler in &mut haulers {
            let is_cold = |at| rooms.id_of(at).is_some_and(|room| warmth[room] < COSY);
            let is_wanted = |&(at, _): &(Coord, f32)| match hauler.has_log {
                true => tiles[at].kind == Kind::Stove && is_cold(at),
                false => tiles[at].logs > 0,
            };
            let nearest = search.outward(&tiles, [hauler.at], Tile::cost).find(is_wanted);
            hauler.path.clear();
            let Some((goal, _)) = nearest else { continue };
            hauler.path.extend(search.path_to(goal).skip(1));
            if let Some(&next) = hauler.path.first() {
                hauler.at = next;
            } else if let Some(room) = rooms.id_of(goal).filter(|_| hauler.has_log) {
                warmth[room] += HEAT_OF_A_LOG / rooms.size(room) as f32;
                (hauler.has_log, tiles[goal].smoke) = (false, tiles[goal].smoke + 4.0);
            } else {
                (hauler.has_log, tiles[goal].logs) = (true, tiles[goal].logs - 1);
            }
        }

        // Rooms cool. The rule for smoke reads whole tiles, and writes only its own field.
        warmth.values_mut().for_each(|degrees| *degrees += (OUTDOORS - *degrees) * 0.002);
        let mut smoke = tiles.field_mut(|tile| &mut tile.smoke);
        smoke.map_neighbourhoods(
            &Tile::default(),
            &mut old_smoke,
            |[[_, s, _], [w, here, e], [_, n, _]]| {
                let open = [s, w, e, n].into_iter().filter(|near| near.is_air() && here.is_air());
                0.98 * (here.smoke + 0.1 * open.map(|near| near.smoke - here.smoke).sum::<f32>())
            },
        )?;
    }

    for room in rooms.ids() {
        writeln!(out, "{:4} tiles at {:3} degrees", rooms.size(room), warmth[room] as i32)?;
    }
    let degrees_at = |at| rooms.id_of(at).map(|room| warmth[room] - OUTDOORS);
    flags.png.map_or(Ok(()), |path| picture::draw(&tiles, &haulers, degrees_at).save_png(&path))
}
