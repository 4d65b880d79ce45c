//! Two armies of infantry and tanks march on a town. A `Crowd` moves them, and `ArmySector`s decide
//! the fighting: a unit in a sector that its army is losing is hurt, and a beaten squad runs home.

use std::path::Path;

use glam::{Vec2, vec2};
use sectorgrid::{Error, movement::*, prelude::*};

use crate::common::animation::Animation;
use crate::common::crowd_picture::{CrowdPicture, TEAMS, TEXT};
use crate::common::failure::Failure;
use crate::common::program::Output;

const SIZE: [u32; 2] = [84, 48];
const STEP: f32 = 0.05;
const STEPS: u32 = 960;
const SQUARE: Vec2 = vec2(42.0, 24.0);
/// By army.
const CAMPS: [Vec2; 2] = [vec2(8.0, 24.0), vec2(76.0, 24.0)];
/// Each squad's army, its row, its infantry, and the step in which it sets out.
const SQUADS: [(u8, f32, u32, u32); 6] = [
    (0, 9.0, 48, 0),
    (0, 24.0, 48, 60),
    (0, 39.0, 48, 200),
    (1, 9.0, 36, 120),
    (1, 24.0, 48, 0),
    (1, 39.0, 36, 0),
];

struct Unit {
    squad: usize,
    army: u8,
    strength: u32,
    health: u32,
}

fn town() -> Result<NavGrid, Error> {
    let mut map = NavGrid::new(Layout::new([0.0; 2], [1.0; 2], SIZE)?, 1.0)?;
    let (walls, inside) =
        (Aabb2::around(SQUARE, [17.0, 15.0]), Aabb2::around(SQUARE, [16.0, 14.0]));
    map.fill(walls, 0).and(map.fill(inside, 1))?;
    for side in [-1.0, 1.0] {
        // A gate for the tanks, a postern for the infantry, and two houses.
        map.fill(Aabb2::around(SQUARE + vec2(16.5, 3.0) * side, [0.5, 2.0]), 1)?;
        map.fill(Aabb2::around(SQUARE + vec2(-9.0, 14.5) * side, [1.0, 0.5]), 1)?;
        map.fill(Aabb2::around(SQUARE + vec2(9.0, -7.0) * side, [3.0, 2.0]), 0)?;
        map.fill(Aabb2::around(SQUARE + vec2(4.0, 9.0) * side, [2.0, 2.0]), 0)?;
    }
    Ok(map)
}

fn muster(crowd: &mut Crowd<Unit>) -> Result<(), Error> {
    for (squad, &(army, row, infantry, _)) in SQUADS.iter().enumerate() {
        let camp = vec2(CAMPS[usize::from(army)].x, row);
        for rank in 0..infantry {
            let place = camp + vec2((rank / 6) as f32 - 3.5, (rank % 6) as f32 - 2.5);
            crowd.insert(
                Agent::new(place, 0.4, 4.0),
                Unit { squad, army, strength: 1, health: 60 },
            )?;
        }
        let front = camp + vec2((SQUARE.x - camp.x).signum() * 6.0, 0.0);
        crowd
            .insert(Agent::new(front, 1.0, 3.2), Unit { squad, army, strength: 6, health: 400 })?;
    }
    Ok(())
}

fn fight(crowd: &mut Crowd<Unit>, armies: &mut Grid<ArmySector<2>>) -> Result<(), Error> {
    armies.recount(
        crowd
            .iter()
            .map(|(_, agent, unit)| Soldier::new(agent.position(), unit.army, unit.strength)),
    )?;
    for (_, agent, unit) in crowd.iter_mut() {
        unit.health -= u32::from(armies.is_losing_at(agent.position(), unit.army));
    }
    crowd.retain(|_, unit| unit.health > 0);
    Ok(())
}

fn command(crowd: &mut Crowd<Unit>, step: u32, has_fled: &mut [bool]) -> Result<(), Error> {
    for (squad, &(army, row, infantry, start)) in SQUADS.iter().enumerate() {
        let members = crowd.iter().filter(|(_, _, unit)| unit.squad == squad);
        let members: Vec<AgentId> = members.map(|(id, ..)| id).collect();
        if step == start {
            // Each army's side of the square is a little beyond its middle.
            crowd.send(members, SQUARE.lerp(CAMPS[usize::from(army)], -0.1))?;
        } else if members.len() < infantry as usize * 2 / 3
            && !std::mem::replace(&mut has_fled[squad], true)
        {
            crowd.send(members, [CAMPS[usize::from(army)].x, row])?;
        }
    }
    Ok(())
}

pub fn film(path: &Path, out: &mut Output) -> Result<(), Failure> {
    let (mut crowd, mut has_fled) = (Crowd::new(town()?), [false; SQUADS.len()]);
    let bounds = crowd.map().layout().bounds();
    let mut armies = Grid::<ArmySector<2>>::new(Layout::covering(bounds, 4.0)?);
    let (picture, sectors) = (CrowdPicture::new(crowd.map(), bounds, 1008), armies.layout());
    let survivors = |crowd: &Crowd<Unit>| {
        [0, 1].map(|army| crowd.iter().filter(|(_, _, unit)| unit.army == army).count())
    };
    let draw = |crowd: &Crowd<Unit>, armies: &Grid<ArmySector<2>>| {
        let lead = |at| Some(TEAMS[usize::from(armies[at].leader()?)][0].with_opacity(0.16));
        let mut frame = picture.draw(crowd, (sectors, lead), |unit| unit.army.into());
        let [red, blue] = survivors(crowd).map(|count| format!("■ {count:<5}"));
        frame.caption(
            0,
            &[
                (&red, TEAMS[0][0]),
                (&blue, TEAMS[1][0]),
                ("a sector has the colour of the army that leads in it", TEXT),
            ],
        );
        frame
    };
    muster(&mut crowd)?;

    let mut film = Animation::create(path, &draw(&crowd, &armies), 20.0)?;
    for step in 0..STEPS {
        command(&mut crowd, step, &mut has_fled)?;
        crowd.step(STEP)?;
        fight(&mut crowd, &mut armies)?;
        if step.is_multiple_of(2) {
            film.add(&draw(&crowd, &armies))?;
        }
    }
    let [red, blue] = survivors(&crowd);
    writeln!(out, "\nafter the skirmish, red has {red} units and blue has {blue}")?;
    film.finish()
}
