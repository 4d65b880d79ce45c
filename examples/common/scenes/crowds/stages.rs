//! Where the walls and the squads of each scene are. Lengths are in tiles, and times in seconds.

use crate::common::random::Random;
use glam::{Vec2, vec2};
use sectorgrid::prelude::*;
use std::collections::{HashSet, VecDeque};
use std::ops::Range;

/// How large and how fast the agents are, and how they are stepped.
#[derive(Clone, Copy, Debug)]
pub struct Gait {
    pub radius: f32,
    pub speed: f32,
    pub time_step: f32,
    pub time_gap: f32,
}

impl Gait {
    pub const UNITS: Self = Self { radius: 0.4, speed: 4.0, time_step: 0.05, time_gap: 0.0 };
    /// A tile is half a metre.
    pub const PEOPLE: Self = Self { speed: 2.68, time_gap: 0.6, ..Self::UNITS };
}

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Stand,
    Hold,
    Steer(Vec2),
    Go(Vec2),
}

#[derive(Clone)]
pub struct Squad {
    pub places: Vec<Vec2>,
    pub radius: f32,
    pub task: Task,
}

#[derive(Clone)]
pub struct Stage {
    pub walls: Grid<bool>,
    pub gait: Gait,
    pub squads: Vec<Squad>,
}

pub const TANK_RADIUS: f32 = 1.4;

impl Stage {
    pub fn new(gait: Gait, size: [u32; 2], is_wall: impl Fn(Coord) -> bool) -> Self {
        let layout = Layout::new([0.0; 2], [1.0; 2], size).expect("a stage has a size");
        Self { walls: Grid::from_fn(layout, is_wall), gait, squads: Vec::new() }
    }

    pub fn open(gait: Gait, size: [u32; 2]) -> Self {
        Self::new(gait, size, |_| false)
    }

    /// Two square rooms, and a passage between them.
    fn two_rooms(gait: Gait, side: u32, wide: u32, long: u32) -> Self {
        let passage = (side - wide) / 2..(side - wide) / 2 + wide;
        let is_wall = |at: Coord| {
            (side..side + long).contains(&(at.x as u32)) && !passage.contains(&(at.y as u32))
        };
        Self::new(gait, [2 * side + long, side], is_wall)
    }

    pub fn with(mut self, places: impl IntoIterator<Item = Vec2>, task: Task) -> Self {
        self.squads.push(Squad {
            places: places.into_iter().collect(),
            radius: self.gait.radius,
            task,
        });
        self
    }

    fn with_tank(mut self, place: Vec2, goal: Vec2) -> Self {
        self.squads.push(Squad { places: vec![place], radius: TANK_RADIUS, task: Task::Go(goal) });
        self
    }

    /// Each squad, with the numbers of its agents.
    pub fn numbered(&self) -> impl Iterator<Item = (Range<usize>, &Squad)> {
        let mut next = 0;
        self.squads.iter().map(move |squad| {
            next += squad.places.len();
            (next - squad.places.len()..next, squad)
        })
    }

    /// Each agent's place at the start, and its squad.
    pub fn agents(&self) -> impl Iterator<Item = (Vec2, &Squad)> {
        self.squads.iter().flat_map(|squad| squad.places.iter().map(move |&place| (place, squad)))
    }

    /// The middles of the tiles that can be walked to, nearest first.
    pub fn floor_from(&self, start: Vec2) -> impl Iterator<Item = Vec2> + use<> {
        let (mut seen, layout) = (self.walls.clone(), self.walls.layout());
        let mut queue = VecDeque::from_iter(layout.coord_of(start));
        std::iter::from_fn(move || {
            loop {
                let tile = queue.pop_front()?;
                if !std::mem::replace(&mut seen[tile], true) {
                    queue.extend(layout.neighbours4(tile));
                    return Some(layout.sector_centre(tile).into());
                }
            }
        })
    }
}

/// Places a tile apart, in columns of `rows`.
pub fn block(corner: Vec2, rows: usize, count: usize) -> impl Iterator<Item = Vec2> + Clone {
    (0..count).map(move |nth| corner + vec2((nth / rows) as f32, (nth % rows) as f32))
}

/// Each agent of a ring goes to the point opposite.
pub fn circle(gait: Gait, count: usize) -> Stage {
    let radius = (count as f32 * 0.2132).max(10.0);
    let half = (radius * 1.2).ceil();
    (0..count).fold(Stage::open(gait, [2 * half as u32; 2]), |stage, nth| {
        // Rounded from `f64`, so that every machine's sine gives the same.
        let (sine, cosine) = (nth as f64 * std::f64::consts::TAU / count as f64).sin_cos();
        let spoke = vec2(cosine as f32, sine as f32) * radius;
        stage.with([half + spoke], Task::Go(half - spoke))
    })
}

/// A square block before a door, in rooms of this side.
pub fn door(gait: Gait, count: usize, wide: u32, side: u32) -> Stage {
    let (rows, middle) = (count.isqrt() + 1, (side / 2) as f32);
    let corner = vec2(side as f32 - 2.5 - rows as f32, middle + 0.5 - rows as f32 / 2.0);
    let goal = vec2((side * 5 / 3) as f32 + 0.5, middle - 0.5);
    Stage::two_rooms(gait, side, wide, 1).with(block(corner, rows, count), Task::Go(goal))
}

/// The side of the rooms in [`swap`].
pub const SWAP_SIDE: u32 = 41;

/// Two squads of `count` swap rooms.
pub fn swap(gait: Gait, count: usize, wide: u32, long: u32) -> Stage {
    let (rows, end) = (count.isqrt(), (2 * SWAP_SIDE + long) as f32);
    let places = block(vec2(10.5, 20.5 - (rows / 2) as f32), rows, count);
    Stage::two_rooms(gait, SWAP_SIDE, wide, long)
        .with(places.clone(), Task::Go(vec2(end - 15.5, 20.5)))
        .with(places.map(|at| vec2(end - at.x, at.y)), Task::Go(vec2(15.5, 20.5)))
}

/// Two blocks of `count` are steered across each other's way.
pub fn cross(gait: Gait, count: usize) -> Stage {
    let places = block(vec2(10.5, 40.5), (count * 4 / 5).isqrt(), count);
    Stage::open(gait, [330, 330])
        .with(places.clone(), Task::Steer(Vec2::X * gait.speed))
        .with(places.map(|at| vec2(at.y, at.x)), Task::Steer(Vec2::Y * gait.speed))
}

/// A square block whose middle is so far from its goal.
pub fn gather(gait: Gait, count: usize, away: f32) -> Stage {
    let rows = count.isqrt();
    let corner = vec2(140.0 - away, 80.0) - 0.5 * rows as f32;
    Stage::open(gait, [220, 160]).with(block(corner, rows, count), Task::Go(vec2(140.2, 80.3)))
}

/// A tank drives 50 tiles, through 500 who are idle.
pub fn tank(gait: Gait) -> Stage {
    let idle = block(vec2(15.5, 10.5), 20, 500);
    Stage::open(gait, [60, 40]).with(idle, Task::Stand).with_tank(vec2(5.0, 20.2), vec2(55.0, 20.2))
}

/// A squad and a tank press on a line that holds, with idle agents caught between.
pub fn line(gait: Gait, count: usize) -> Stage {
    let goal = vec2(55.0, 15.0);
    Stage::open(gait, [60, 30])
        .with(block(vec2(40.5, 0.5), 30, 30), Task::Hold)
        .with(block(vec2(37.5, 0.5), 30, 90), Task::Stand)
        .with(block(vec2(2.5, 2.5), 25, count), Task::Go(goal))
        .with_tank(vec2(30.0, 15.0), goal)
}

/// A squad goes to rest in the corner of a room, over a door in this row. Another waits to pass.
pub fn parked(gait: Gait, count: usize, door: i32) -> Stage {
    Stage::new(gait, [60, 20], |at| at.x == 30 && at.y != door)
        .with(block(vec2(20.5, 0.5), 9, 75), Task::Go(vec2(28.5, 1.5)))
        .with(block(vec2(2.5, 5.5), 9, count), Task::Stand)
}

/// Squads of 75 at random places, each with a random goal.
pub fn squads(gait: Gait, walls: &Grid<bool>, count: usize, seed: u64) -> Stage {
    let mut stage = Stage { walls: walls.clone(), gait, squads: Vec::new() };
    let floor: Vec<_> = stage.floor_from(vec2(8.0, 8.0)).collect();
    let (mut random, mut taken) = (Random::new(seed), HashSet::new());
    for _ in 0..count {
        let [start, goal] = [(); 2].map(|()| floor[random.below(floor.len())]);
        let places = stage.floor_from(start).filter(|at| taken.insert(at.as_ivec2())).take(75);
        stage = stage.with(places, Task::Go(goal));
    }
    stage
}

/// People in a corridor 2 m wide and this many long, with so many to a square metre.
pub fn corridor(density: f32, metres: u32) -> Stage {
    let mut random = Random::new(1);
    let places = (0..(density * 2.0 * metres as f32) as usize).map(|nth| {
        vec2(
            1.0 + nth as f32 / density,
            [0.5, 2.5, 1.5, 3.5][nth % 4] + random.between(-0.05, 0.05),
        )
    });
    let forwards = Task::Steer(Vec2::X * Gait::PEOPLE.speed);
    Stage::open(Gait::PEOPLE, [2 * metres + 100, 4]).with(places, forwards)
}

/// Agents on random tiles. Those of each patch of 16 × 16 share one of 16 goals.
pub fn horde(gait: Gait, walls: &Grid<bool>, count: usize) -> Stage {
    let mut stage = Stage { walls: walls.clone(), gait, squads: Vec::new() };
    let (mut floor, mut random) =
        (Vec::from_iter(stage.floor_from(vec2(8.0, 8.0))), Random::new(1));
    let mut squads = vec![Vec::new(); 16];
    for _ in 0..count {
        let place = floor.swap_remove(random.below(floor.len()));
        let patch = (place / 16.0).as_u64vec2();
        squads[Random::new(patch.x << 32 | patch.y).below(16)].push(place);
    }
    for places in squads {
        stage = stage.with(places, Task::Go(floor[random.below(floor.len())]));
    }
    stage
}
