//! The scenes that judge a crowd. `stages` sets them, and `trials` plays and measures them with
//! plain loops. They know a crowd only as [`Walkers`], so a peer can play them too.
//! `generated` makes other scenes from seeds, for our crowd alone.

pub mod generated;
pub mod stages;
pub mod trials;
pub mod watch;

use glam::Vec2;
use sectorgrid::movement::*;
use stages::{Stage, Task};
use std::ops::Range;

/// Agents go by their numbers, in the order of the stage's squads.
pub trait Walkers {
    /// Everyone is idle.
    fn new(stage: &Stage) -> Self;

    fn give(&mut self, agents: Range<usize>, task: Task);

    fn step(&mut self, time_step: f32);

    fn position(&self, agent: usize) -> Vec2;

    fn has_arrived(&self, agent: usize) -> bool;

    /// Everyone has their task.
    fn start(stage: &Stage) -> Self
    where
        Self: Sized,
    {
        let mut walkers = Self::new(stage);
        stage.numbered().for_each(|(agents, squad)| walkers.give(agents, squad.task));
        walkers
    }
}

/// Each agent's payload is the number of its squad.
#[derive(Clone)]
pub struct Ours {
    pub crowd: Crowd<usize>,
    pub ids: Vec<AgentId>,
}

impl Walkers for Ours {
    fn new(stage: &Stage) -> Self {
        let largest = stage.squads.iter().fold(0.0, |most, squad| squad.radius.max(most));
        let map = NavGrid::from_fn(stage.walls.layout(), largest, |at| u8::from(!stage.walls[at]));
        let (mut crowd, mut ids) = (Crowd::new(map.expect("a stage is a map")), Vec::new());
        crowd.set_time_gap(stage.gait.time_gap).expect("the gap is in range");
        for (number, squad) in stage.squads.iter().enumerate() {
            let agent = |&at| Agent::new(at, squad.radius, stage.gait.speed);
            ids.extend(
                squad.places.iter().map(|at| crowd.insert(agent(at), number).expect("it fits")),
            );
        }
        Self { crowd, ids }
    }

    fn give(&mut self, agents: Range<usize>, task: Task) {
        let mut ids = self.ids[agents].iter().copied();
        match task {
            Task::Stand => ids.try_for_each(|id| self.crowd.stop(id)),
            Task::Hold => ids.try_for_each(|id| self.crowd.hold(id)),
            Task::Steer(velocity) => self.crowd.steer_each(ids.map(|id| (id, velocity))),
            Task::Go(goal) => self.crowd.send(ids, goal),
        }
        .expect("the task is valid");
    }

    fn step(&mut self, time_step: f32) {
        self.crowd.step(time_step).expect("the time step is in range");
    }

    fn position(&self, agent: usize) -> Vec2 {
        self.crowd.body(self.ids[agent]).expect("nobody is removed").position().into()
    }

    fn has_arrived(&self, agent: usize) -> bool {
        self.crowd.status(self.ids[agent]) == Some(Status::Arrived)
    }
}
