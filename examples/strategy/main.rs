//! Teaches the strategy layers, each in a few lines: zones, walls, fog, influence, flow, paths, kinds of
//! mover, open worlds and targeting. It draws the pictures of docs/layers.
//!
//!     cargo run --release --example strategy -- --pictures docs/images

#[path = "../common/mod.rs"]
mod common;
mod level;
mod picture;

use std::path::PathBuf;
use std::process::ExitCode;

use sectorgrid::{Cone, Error, Ring, movement::*, prelude::*};

use common::canvas::Canvas;
use common::failure::Failure;
use common::program::{self, Output};
use common::random::Random;

/// Shows each strategy layer on a small level.
#[derive(clap::Parser)]
#[command(name = "strategy")]
struct Flags {
    /// Draw a PNG for each layer into this folder
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
}

/// What a layer has to say, and its picture.
type Lesson = Result<(String, Canvas), Error>;

fn main() -> ExitCode {
    program::run(run)
}

fn run(flags: Flags, out: &mut Output) -> Result<(), Failure> {
    let level = level::walls()?;
    let layout = level.layout();
    for (name, lesson) in [
        ("zones", zones(layout)),
        ("walls", walls(&level)),
        ("fog", fog(&level)),
        ("influence", influence(layout)),
        ("flow", flow(&level)),
        ("paths", paths(&level)),
        ("movers", movers(layout)),
        ("open-worlds", open_worlds()),
        ("targeting", targeting(layout)),
    ] {
        let (moral, canvas) = lesson?;
        writeln!(out, "{name}: {moral}")?;
        if let Some(folder) = &flags.pictures {
            canvas.save_png(&folder.join(format!("{name}.png")))?;
        }
    }
    Ok(())
}

fn zones(layout: Layout) -> Lesson {
    let mut zones = ZoneGrid::new(layout, 0.3)?;
    zones.insert(Zone::new(Disc::new([8.0, 8.0], 5.0)), "aura")?;
    zones.insert(Zone::new(Aabb2::new([18.0, 4.0], [27.0, 12.0])), "camp")?;

    let before = scatter(50);
    let after: Vec<Body> =
        before.iter().map(Body::position).map(|[x, y]| Body::new([x + 1.5, y], 0.3)).collect();
    zones.update(before.iter().copied().enumerate())?;
    zones.update(after.iter().copied().enumerate())?;

    let [inside, entered, left] = [zones.inside(), zones.entered(), zones.left()].map(<[_]>::len);
    let moral = format!("after a step {inside} are inside, {entered} entered and {left} left");
    Ok((moral, picture::zones(&zones, &before, &after)))
}

fn walls(level: &Grid<bool>) -> Lesson {
    let gun = [14.5, 9.5];
    let mut shots = Vec::new();
    for aim in level.layout().coords().filter(|at| at.x % 5 == 0 && at.y % 15 == 0) {
        let shot = Ray2::between(gun, level.layout().sector_centre(aim));
        shots.push((shot, level.first_wall(shot, |&is_wall| is_wall)));
    }
    // This line passes exactly between two walls that meet at a corner.
    let sees = level.line_of_sight([16.5, 7.5], [19.5, 4.5], |&is_wall| is_wall);

    let stopped = shots.iter().filter(|(_, wall)| wall.is_some()).count();
    let moral =
        format!("{stopped} of {} shots are stopped; sight past a corner: {sees}", shots.len());
    Ok((moral, picture::walls(level, &shots)))
}

fn fog(level: &Grid<bool>) -> Lesson {
    let mut fog = Fog::new(level.layout(), 1)?;
    fog.set_walls(|at| level[at]);
    let scout = fog.insert(Viewer::new([2.5, 9.5], 0, 7.0))?;
    for x in 3..=17 {
        fog.move_to(scout, [x as f32 + 0.5, 9.5])?;
    }

    let [start, hut] = [[2.5, 9.5], [24.5, 12.5]].map(|at| fog.sight_at(at, 0));
    Ok((format!("the scout's start is {start:?}, and the hut is {hut:?}"), picture::fog(&fog)))
}

fn influence(layout: Layout) -> Lesson {
    let mut safety = Grid::<InfluenceSector>::new(layout);
    safety.spread(Source::new([8.5, 6.5], 100, 10.0))?;
    safety.spread(Source::new([20.5, 9.5], -100, 8.0))?;
    safety.spread(Source::new([27.5, 3.5], -60, 4.0).with_falloff(Falloff::Quadratic))?;

    let (unit, range) = ([16.5, 8.5], 5.0);
    let (refuge, value) = safety.highest(unit, range).expect("the unit is inside the layout");
    let moral = format!("the safest sector in range is ({}, {}), at {value}", refuge.x, refuge.y);
    Ok((moral, picture::influence(&safety, Disc::new(unit, range), refuge)))
}

fn flow(level: &Grid<bool>) -> Lesson {
    let (goal, swamp) = ([3.5, 7.5], Disc::new([24.0, 4.0], 3.0));
    let mut field = FlowField::new(level.layout());
    let cost = |at: Coord| match level[at] {
        true => 0,
        false if swamp.distance_to(level.layout().sector_centre(at)) == 0.0 => 5,
        false => 1,
    };
    field.rebuild([goal], cost)?;

    let [corner, hut] = [[31.5, 0.5], [24.5, 12.5]].map(|at| field.distance_at(at));
    let moral = format!("the way from the far corner costs {corner:?}, and from the hut {hut:?}");
    Ok((moral, picture::flow(&field, cost, goal)))
}

fn paths(level: &Grid<bool>) -> Lesson {
    let mut map = NavGrid::from_fn(level.layout(), 1.0, |at| u8::from(!level[at]))?;
    map.fill(Disc::new([16.0, 10.0], 1.9), 5)?; // a swamp

    // The click is on the hut, which has no door.
    let (home, click, mut finder) = ([2.0, 5.0], [25.7, 12.4], PathFinder::new());
    let mut ways = Vec::new();
    for radius in [0.4, 0.9] {
        let goal = map.nearest_reachable(home, click, radius).expect("the unit is in no wall");
        ways.push((
            radius,
            finder.find(&map, home, goal, radius).expect("it is reachable").clone(),
        ));
    }

    let [scout, tank] = [0, 1].map(|unit| ways[unit].1.cost());
    let moral = format!("the way to the hut costs a scout {scout:.1}, and a tank {tank:.1}");
    Ok((moral, picture::paths(&map, &ways, click)))
}

fn movers(layout: Layout) -> Lesson {
    const WATER: u8 = 200;
    const RED_GATE: u8 = 201;
    let mut map = NavGrid::from_fn(layout, 0.5, |at| u8::from(at.x != 16 || at.y == 15))?;
    map.set_cost([16, 9], RED_GATE)?;
    map.fill(Aabb2::new([0.0, 2.0], [32.0, 5.0]), WATER)?;

    let on_land = |terrain| if terrain < WATER { terrain } else { 0 };
    let red =
        map.add_class(MoveClass::new(|own| if own == RED_GATE { 1 } else { on_land(own) }))?;
    let blue = map.add_class(MoveClass::new(on_land))?;
    let boats = map.add_class(MoveClass::new(|terrain| u8::from(terrain == WATER)))?;
    let flyers = map.add_class(MoveClass::new(|_| 1))?;

    let mut crowd = Crowd::new(map);
    for (class, y) in [(red, 8.5), (blue, 10.5), (boats, 3.5), (flyers, 6.5)] {
        let id = crowd.insert(Agent::new([2.5, y], 0.4, 4.0).in_class(class), vec![[2.5, y]])?;
        crowd.send([id], [29.5, y])?;
    }
    for _ in 0..200 {
        crowd.step(0.05)?;
        crowd.iter_mut().for_each(|(_, agent, track)| track.push(agent.position()));
    }

    let arrived = crowd.iter().filter(|&(id, ..)| crowd.status(id) == Some(Status::Arrived));
    let moral = format!("{} of 4 kinds have arrived, each by its own way", arrived.count());
    Ok((moral, picture::movers(&crowd, [WATER, RED_GATE])))
}

fn open_worlds() -> Lesson {
    let (mut space, mut random) = (OpenGrid::with_sector_size([1.0, 1.0])?, Random::new(2));
    let fleets = [[-900_000.0, 40.0], [700_000.0, -250_000.0]];
    for [x, y] in fleets {
        for _ in 0..60 {
            let position = [x + 2.4 * random.bell(), y + 2.4 * random.bell()];
            space.insert(Body::new(position, 0.15), ())?;
        }
    }

    let nearest = space.nearest([0.0, 0.0], f32::INFINITY, Groups::ALL).expect("there are ships");
    let (ships, sectors, far) = (space.len(), space.grid().len(), nearest.distance);
    let moral = format!("{ships} ships take {sectors} sectors, and the nearest is {far:.0} away");
    Ok((moral, picture::open_worlds(&space, fleets)))
}

fn targeting(layout: Layout) -> Lesson {
    let (bodies, mut horde) = (scatter(220), PackedGrid::new(layout));
    horde.rebuild(bodies.iter().copied())?;

    let mortar = Ring::new([6.0, 8.0], 2.5, 5.5);
    let shelled: Vec<usize> = horde.in_ring(mortar, Groups::ALL).collect();
    let flame = Cone::new([13.5, 8.0], [1.0, 0.0], 0.8, 8.0);
    let burnt: Vec<usize> = horde.in_cone(flame, Groups::ALL).collect();
    let (bolt, mut hits) = (Ray2::between([24.0, 1.0], [30.0, 15.0]).with_radius(0.4), Vec::new());
    horde.hits_sorted(bolt, Groups::ALL, &mut hits);
    let pierced: Vec<usize> = hits.iter().map(|hit| hit.id).collect();

    let (ring, cone) = (shelled.len(), burnt.len());
    let moral = format!("{ring} in the ring, {cone} in the cone, and the bolt meets {pierced:?}");
    let victims = [shelled, burnt, pierced];
    Ok((moral, picture::targeting(layout, (mortar, flame, bolt), &bodies, &victims)))
}

fn scatter(count: usize) -> Vec<Body> {
    let mut random = Random::new(7);
    let body = |_| Body::new([random.between(0.5, 30.0), random.between(0.5, 15.5)], 0.3);
    (0..count).map(body).collect()
}
