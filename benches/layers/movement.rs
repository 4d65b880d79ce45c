//! The map, paths and the crowd.

use std::hint::black_box;

use criterion::Criterion;
use sectorgrid::movement::{Agent, Crowd, NavGrid, PathFinder};
use sectorgrid::prelude::*;

use crate::common::random::Random;
use crate::timing::{Group, frames_of, group, query, sum};

/// The sides of the map and of a room, in sectors.
const SIDE: u32 = 512;
const ROOM: i32 = 16;
const RADIUS: f32 = 0.4;
const AGENTS: usize = 20_000;
const SQUAD: usize = 500;

pub fn all(criterion: &mut Criterion) {
    paths(&mut group(criterion, "paths"));
    crowd(&mut group(criterion, "crowd/open"), &map(|_| 1));
    crowd(&mut group(criterion, "crowd/rooms"), &map(rooms));
}

/// Each wall has a door three sectors wide.
fn rooms(at: Coord) -> u8 {
    let is_wall =
        |across: i32, along: i32| across % ROOM == 0 && !(7..10).contains(&(along % ROOM));
    u8::from(!is_wall(at.x, at.y) && !is_wall(at.y, at.x))
}

fn map(cost: fn(Coord) -> u8) -> NavGrid {
    NavGrid::from_fn(Layout::new([0.0; 2], [1.0; 2], [SIDE; 2]).unwrap(), RADIUS, cost).unwrap()
}

fn free_spot(map: &NavGrid, random: &mut Random) -> [f32; 2] {
    let mut spots = std::iter::repeat_with(|| [(); 2].map(|()| random.between(0.0, SIDE as f32)));
    spots.find(|&spot| map.fits(Disc::new(spot, RADIUS))).unwrap()
}

fn paths(group: &mut Group) {
    let (mut map, mut random, mut finder) = (map(rooms), Random::new(1), PathFinder::new());
    let journeys = [(); 100].map(|()| [(); 2].map(|()| free_spot(&map, &mut random)));
    query(group, "find", || {
        sum(&journeys, |&[from, to]| finder.find(&map, from, to, RADIUS).unwrap().points().len())
    });
    query(group, "build_and_clear_a_wall", || {
        [0, 1].map(|cost| black_box(&mut map).set_cost([256, 264], cost).unwrap())
    });
}

/// Scattered agents, in squads that each have a goal.
fn crowd(group: &mut Group, map: &NavGrid) {
    let mut under_way = None;
    group.bench_function("step", |bencher| {
        let under_way = under_way.get_or_insert_with(|| {
            let (mut crowd, mut random) = (Crowd::new(map.clone()), Random::new(2));
            for _ in 0..AGENTS / SQUAD {
                let agents =
                    [(); SQUAD].map(|()| Agent::new(free_spot(map, &mut random), RADIUS, 4.0));
                let squad = agents.map(|agent| crowd.insert(agent, ()).unwrap());
                crowd.send(squad, free_spot(map, &mut random)).unwrap();
            }
            (0..40).for_each(|_| crowd.step(0.05).unwrap());
            crowd
        });
        frames_of(bencher, || under_way.clone(), |_| {}, |crowd| crowd.step(0.05).unwrap());
    });
}
