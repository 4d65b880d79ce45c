//! Playing each scene, and the figures that it gives. A time is infinite if the crowd never got
//! there.

use super::Walkers;
use super::stages::{self, Gait, SWAP_SIDE, Stage, Task};
use super::watch::{Faults, Watch};
use glam::{Vec2, vec2};
use sectorgrid::prelude::*;

fn goal_of(task: Task) -> Vec2 {
    let Task::Go(goal) = task else { panic!("the squad has no goal") };
    goal
}

/// The time until everyone is within a radius of their goal.
pub fn circle<W: Walkers>(gait: Gait, count: usize) -> (f32, Faults) {
    let stage = stages::circle(gait, count);
    let mut watch = Watch::<W>::new(&stage);
    let is_there = |watch: &Watch<W>, agent: usize| {
        watch.positions[agent].distance(goal_of(stage.squads[agent].task)) <= gait.radius
    };
    (watch.until(300.0, |watch| (0..count).all(|agent| is_there(watch, agent))), watch.faults)
}

#[derive(Clone, Copy, Debug)]
pub struct Passage {
    /// Agents a second, over the middle four fifths of those who passed.
    pub flow: f32,
    pub longest_pause: f32,
    pub time: f32,
}

pub fn door<W: Walkers>(gait: Gait, count: usize, wide: u32) -> (Passage, Faults) {
    let stage = stages::door(gait, count, wide, 60);
    let (mut watch, mut times) = (Watch::<W>::new(&stage), Vec::new());
    let time = watch.until(900.0, |watch| {
        let passed = watch.count(|agent| watch.positions[agent].x > 61.0);
        times.resize(times.len().max(passed), watch.time());
        times.len() == count
    });
    let middle = &times[times.len() / 10..times.len() - times.len() / 10];
    let flow = if let [first, .., last] = middle {
        (middle.len() - 1) as f32 / (last - first)
    } else {
        0.0
    };
    let longest_pause = times.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f32::max);
    (Passage { flow, longest_pause, time }, watch.faults)
}

/// The time until both squads have arrived in the other's room.
pub fn swap<W: Walkers>(gait: Gait, count: usize, wide: u32, long: u32) -> (f32, Faults) {
    let stage = stages::swap(gait, count, wide, long);
    let mut watch = Watch::<W>::new(&stage);
    let is_across = |watch: &Watch<W>, agent: usize| {
        let x = watch.positions[agent].x;
        watch.walkers.has_arrived(agent)
            && if agent < count { x > (SWAP_SIDE + long) as f32 } else { x < SWAP_SIDE as f32 }
    };
    (watch.until(600.0, |watch| (0..2 * count).all(|agent| is_across(watch, agent))), watch.faults)
}

/// The time until everyone has gone 70 tiles, over that of a free walk, and the mean drift aside.
pub fn cross<W: Walkers>(gait: Gait, count: usize) -> ([f32; 2], Faults) {
    let stage = stages::cross(gait, count);
    let (mut watch, starts) =
        (Watch::<W>::new(&stage), Vec::from_iter(stage.agents().map(|(at, _)| at)));
    let gone = |watch: &Watch<W>, agent: usize| {
        let gone = watch.positions[agent] - starts[agent];
        if agent < count { gone } else { vec2(gone.y, gone.x) }
    };
    let time = watch.until(100.0, |watch| (0..2 * count).all(|agent| gone(watch, agent).x >= 70.0));
    let drift: f32 = (0..2 * count).map(|agent| gone(&watch, agent).y.abs()).sum();
    ([time * gait.speed / 70.0, drift / (2 * count) as f32], watch.faults)
}

/// The time from which all have arrived and are at rest for five seconds, and the radius of the
/// gathering over that of the densest packing.
pub fn gather<W: Walkers>(gait: Gait, count: usize, away: f32) -> ([f32; 2], Faults) {
    let stage = stages::gather(gait, count, away);
    let (mut watch, mut last_stir) = (Watch::<W>::new(&stage), 0.0);
    let time = watch.until(150.0, |watch| {
        let least = 0.01 * gait.speed * gait.time_step;
        let stirs =
            |agent| !watch.walkers.has_arrived(agent) || watch.moves[agent].length() >= least;
        if (0..count).any(stirs) {
            last_stir = watch.time();
        }
        watch.time() >= last_stir + 5.0
    });
    let radius = spread(&watch.positions, goal_of(stage.squads[0].task), gait.radius);
    ([time - 5.0, radius], watch.faults)
}

/// How far discs reach from a point, over how far they would in the densest packing.
pub fn spread(positions: &[Vec2], centre: Vec2, radius: f32) -> f32 {
    let furthest = positions.iter().map(|at| at.distance(centre)).fold(0.0, f32::max);
    (furthest + radius) / (radius * (positions.len() as f32 / 0.9069).sqrt())
}

/// The tank's time over that of a free drive.
pub fn tank<W: Walkers>(gait: Gait) -> (f32, Faults) {
    let stage = stages::tank(gait);
    let mut watch = Watch::<W>::new(&stage);
    (watch.until(100.0, |watch| watch.walkers.has_arrived(500)) * gait.speed / 50.0, watch.faults)
}

/// How many of the line moved, and how many others passed it, in this time.
pub fn line<W: Walkers>(gait: Gait, count: usize, seconds: f32) -> ([usize; 2], Faults) {
    let stage = stages::line(gait, count);
    let (mut watch, line) = (Watch::<W>::new(&stage), &stage.squads[0].places);
    watch.until(seconds, |_| false);
    let moved = line.iter().zip(&watch.positions).filter(|(before, now)| before != now).count();
    ([moved, watch.count(|agent| watch.positions[agent].x > 40.5)], watch.faults)
}

/// The time that a squad takes to pass the parked one.
pub fn parked<W: Walkers>(gait: Gait, count: usize, door: i32) -> (f32, Faults) {
    let stage = stages::parked(gait, count, door);
    let mut watch = Watch::<W>::new(&stage);
    watch.until(10.0, |_| false);
    watch.walkers.give(75..75 + count, Task::Go(vec2(52.5, 10.5)));
    let time = watch.until(310.0, |watch| watch.positions[75..].iter().all(|at| at.x > 31.0));
    (time - 10.0, watch.faults)
}

/// The share that arrive on time, and the time until all have. A squad is due at three times its
/// free walk, and 30 s more for queueing at a door.
pub fn squads<W: Walkers>(stage: &Stage) -> ([f32; 2], Faults) {
    let mut field = FlowField::new(stage.walls.layout());
    let mut due = Vec::new();
    for squad in &stage.squads {
        field
            .rebuild([goal_of(squad.task)], |at| u8::from(!stage.walls[at]))
            .expect("the goal is a point");
        // Steps in eight directions are up to 8% longer than the walk.
        let walk = field.distance_at(squad.places[0]).expect("there is a way") / 1.0824;
        due.extend(squad.places.iter().map(|_| 3.0 * walk / stage.gait.speed + 30.0));
    }
    let goals: Vec<_> = stage.agents().map(|(_, squad)| goal_of(squad.task)).collect();
    let (mut watch, mut arrivals) = (Watch::<W>::new(stage), vec![f32::INFINITY; goals.len()]);
    let time = watch.until(700.0, |watch| {
        for (agent, arrival) in arrivals.iter_mut().enumerate().filter(|(_, at)| at.is_infinite()) {
            if watch.walkers.has_arrived(agent)
                && watch.positions[agent].distance(goals[agent]) < 16.0
            {
                *arrival = watch.time();
            }
        }
        arrivals.iter().all(|arrival| arrival.is_finite())
    });
    (
        [watch.count(|agent| arrivals[agent] < due[agent]) as f32 / goals.len() as f32, time],
        watch.faults,
    )
}

/// People to a square metre, and their speed in a corridor in m/s. Computed from recordings in the
/// Pedestrian Dynamics Data Archive of Forschungszentrum Jülich (IAS-7), as are the flows.
pub const CORRIDOR_SPEEDS: [(f32, f32); 6] =
    [(0.5, 1.34), (1.14, 1.2), (1.56, 0.99), (2.06, 0.66), (2.46, 0.43), (3.06, 0.34)];

/// How many people, the width of their door in tiles, and how many passed in a second.
pub const DOOR_FLOWS: [(usize, u32, f32); 2] = [(75, 1, 1.16), (348, 6, 7.17)];

/// The speed in m/s in the middle of a corridor, from the 10th second to the 20th.
pub fn corridor<W: Walkers>(density: f32, metres: u32) -> (f32, Faults) {
    let stage = stages::corridor(density, metres);
    let mut watch = Watch::<W>::new(&stage);
    watch.until(10.0, |_| false);
    let (before, middle) =
        (watch.positions.clone(), watch.positions.len() / 3..watch.positions.len() / 2);
    watch.until(20.0, |_| false);
    let gone: f32 = middle.clone().map(|agent| watch.positions[agent].x - before[agent].x).sum();
    (gone * 0.05 / middle.len() as f32, watch.faults)
}
