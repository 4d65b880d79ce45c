//! The races of the movement module.

mod astar;
mod edits;
mod paths;

use crate::common::changing::{ChangingScenario, Command};
use crate::common::failure::Failure;
use crate::common::map::{Ground, Map};
use crate::common::scenario::{Journey, Scenario};
use crate::common::scenes::Random;
use crate::race::Track;
use crate::strategy::rooms;
use paths::Task;
use sectorgrid::prelude::*;
use std::path::Path;

const JOURNEYS: usize = 100;

pub fn race_paths(track: &mut Track, data: &Path) -> Result<(), Failure> {
    let (side, journeys) = if track.is_timed { (512, JOURNEYS) } else { (96, 5) };
    let layout = Layout::new([0.0; 2], [1.0; 2], [side; 2])?;
    let (open, rooms) = (Grid::from_fn(layout, |_| 1), rooms(layout).map(|&wall| u8::from(!wall)));
    let (mut random, mut swampy) = (Random::new(3), rooms.clone());
    let swamp = Disc::new([side as f32 * 0.5; 2], side as f32 * 0.1);
    swampy.cover_mut(swamp).for_each(|(_, cost)| *cost *= 4);
    let noise = Grid::from_fn(layout, |_| 1 + random.below(5) as u8);
    for (name, costs) in [
        ("rooms", &rooms),
        ("rooms with a swamp", &swampy),
        ("uneven costs, in patches", &patches(layout, &mut random)),
        ("uneven costs, in every sector", &noise),
    ] {
        paths::race(track, name, costs, || random_journeys(costs, journeys, &mut Random::new(5)));
    }
    edits::race(track, "open ground", &open);
    edits::race(track, "rooms", &rooms);

    if !data.is_dir() {
        println!("\nno outside data at {}: the races on real maps are skipped", data.display());
        return Ok(());
    }
    for name in ["16room_000", "Aftershock", "maze512-32-0"] {
        let (map, costs) = read_map(data, name)?;
        let all = Scenario::read(&data.join(format!("movingai/{name}.map.scen")), &map)?.journeys;
        let spread =
            (0..journeys).map(|nth| query(&all[(2 * nth + 1) * all.len() / (2 * journeys)]));
        paths::race(track, name, &costs, || spread.collect());
        edits::race(track, name, &costs);
    }
    let scenario = ChangingScenario::read(&data.join("gppc/dao_arena2.scen"))?;
    let tasks = scenario.commands.iter().map(|command| match command {
        &Command::Patch { number, corner } => {
            let cells = scenario.cells(number, corner);
            Task::Edit(
                cells.map(|(cell, new)| (coord(cell), u8::from(new == Ground::Land))).collect(),
            )
        }
        Command::Query(journey) => query(journey),
    });
    let count = if track.is_timed { usize::MAX } else { 100 };
    let open = Grid::from_fn(Layout::new([0.0; 2], [1.0; 2], scenario.size)?, |_| 1);
    paths::race(track, "dao_arena2, with its edits", &open, || tasks.take(count).collect());
    Ok(())
}

/// The map is upside down, as its scenario's cells are.
pub fn read_map(data: &Path, name: &str) -> Result<(Map, Grid<u8>), Failure> {
    let map = Map::read(&data.join(format!("movingai/{name}.map")))?;
    let layout = Layout::new([0.0; 2], [1.0; 2], [map.width(), map.height()])?;
    let rows = map.rows().rev().map(|row| row.iter().map(|&is_wall| u8::from(!is_wall)));
    let costs = Grid::from_rows(layout, rows)?;
    Ok((map, costs))
}

fn coord([x, y]: [u32; 2]) -> Coord {
    Coord::new(x as i32, y as i32)
}

fn query(journey: &Journey) -> Task {
    Task::Query([coord(journey.start), coord(journey.goal)])
}

/// Overlapping discs of costs from 1 to 5, and some of wall.
fn patches(layout: Layout, random: &mut Random) -> Grid<u8> {
    let (mut costs, side) = (Grid::from_fn(layout, |_| 1), layout.columns() as f32);
    for _ in 0..layout.sector_count() / 400 {
        let centre = [(); 2].map(|()| random.between(0.0, side));
        let (patch, cost) = (Disc::new(centre, random.between(3.0, 16.0)), random.below(6) as u8);
        costs.cover_mut(patch).for_each(|(_, own)| *own = cost);
    }
    costs
}

/// Only those that have a way, since A* would search the whole map for the others.
fn random_journeys(costs: &Grid<u8>, count: usize, random: &mut Random) -> Vec<Task> {
    let (layout, mut field) = (costs.layout(), FlowField::new(costs.layout()));
    let mut spot = || Coord::from([(); 2].map(|()| random.below(layout.columns() as usize) as i32));
    let has_way = |&[start, goal]: &[Coord; 2]| {
        field.rebuild([layout.sector_centre(goal)], |at| costs[at]).unwrap();
        field.distance_at(layout.sector_centre(start)).is_some()
    };
    std::iter::repeat_with(|| [spot(), spot()])
        .filter(has_way)
        .take(count)
        .map(Task::Query)
        .collect()
}
