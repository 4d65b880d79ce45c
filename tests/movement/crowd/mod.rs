//! The crowd. Expected values come from arithmetic, from plain loops, and from recordings of
//! people.

mod agents;
mod bad_input;
mod classes;
mod generated;
mod handling;
mod lasting;
mod marches;
mod orders;
mod scenes;
mod standing;
mod steadiness;
mod targets;
mod walls;

use glam::Vec2;
use sectorgrid::{movement::*, prelude::*};

const STEP: f32 = 0.05;
const RADIUS: f32 = 0.4;
const SPEED: f32 = 4.0;

fn crowd_on(size: [u32; 2], cost: impl Fn(i32, i32) -> u8) -> Crowd<()> {
    let layout = Layout::new([0.0; 2], [1.0; 2], size).unwrap();
    Crowd::new(NavGrid::from_fn(layout, 1.5, |at| cost(at.x, at.y)).unwrap())
}

fn open(size: [u32; 2]) -> Crowd<()> {
    crowd_on(size, |_, _| 1)
}

/// A wall at x = 30, with doors in these rows.
fn two_rooms(doors: &[i32]) -> Crowd<()> {
    crowd_on([60, 50], |x, y| u8::from(x != 30 || doors.contains(&y)))
}

fn add(crowd: &mut Crowd<()>, at: impl Into<[f32; 2]>) -> AgentId {
    crowd.insert(Agent::new(at, RADIUS, SPEED), ()).unwrap()
}

/// A square block.
fn squad(crowd: &mut Crowd<()>, corner: [f32; 2], count: usize) -> Vec<AgentId> {
    let places = crate::common::scenes::crowds::stages::block(corner.into(), count.isqrt(), count);
    places.map(|at| add(crowd, at)).collect()
}

fn at(crowd: &Crowd<()>, id: AgentId) -> Vec2 {
    crowd.agent(id).unwrap().position().into()
}

fn run(crowd: &mut Crowd<()>, seconds: f32) {
    (0..(seconds / STEP).round() as usize).for_each(|_| crowd.step(STEP).unwrap());
}

fn have_arrived(crowd: &Crowd<()>, ids: &[AgentId]) -> bool {
    ids.iter().all(|&id| crowd.status(id) == Some(Status::Arrived))
}

/// Steps until they have all arrived, and returns how long that took.
#[track_caller]
fn arrive_watched(
    crowd: &mut Crowd<()>,
    ids: &[AgentId],
    limit: f32,
    mut watch: impl FnMut(&Crowd<()>),
) -> f32 {
    let mut time = 0.0;
    while !have_arrived(crowd, ids) {
        let late = ids.iter().filter(|&&id| !have_arrived(crowd, &[id]));
        assert!(
            time < limit,
            "late: {:?}",
            late.map(|&id| crowd.agent(id).unwrap().body()).take(5).collect::<Vec<_>>()
        );
        crowd.step(STEP).unwrap();
        watch(crowd);
        time += STEP;
    }
    time
}

#[track_caller]
fn arrive(crowd: &mut Crowd<()>, ids: &[AgentId], limit: f32) -> f32 {
    arrive_watched(crowd, ids, limit, |_| {})
}

fn furthest(crowd: &Crowd<()>, ids: &[AgentId], from: [f32; 2]) -> f32 {
    ids.iter().map(|&id| at(crowd, id).distance(from.into())).fold(0.0, f32::max)
}
