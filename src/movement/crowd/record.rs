//! What the crowd remembers of an agent.

use super::agent::Status;
use crate::geometry::Groups;
use crate::support::float::{greater, lesser};
use glam::Vec2;

/// In place of the slot of an order.
pub(super) const NO_ORDER: u32 = 0xff_ffff;

/// In sectors. A smaller agent keeps its distance as if it had this radius.
const MIN_RADIUS: f32 = 1.0 / 256.0;

const WAITING_BEATS: f32 = 4.0;
const DEADLOCK_BEATS: f32 = 80.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Idle,
    Holding,
    Steered,
    Moving,
    Arrived,
    /// It had arrived, was pushed away from its group, and is walking back.
    Returning,
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    /// That of its id.
    pub slot: u32,
    /// These are in the world's units. The first two repeat its body's, which is elsewhere in
    /// memory.
    pub position: [f32; 2],
    pub radius: f32,
    /// What rounding has taken from its moves, in sectors. It is added to the next.
    pub remainder: Vec2,
    pub velocity: Vec2,
    pub wanted: Vec2,
    pub speed: f32,
    pub mass: f32,
    pub passes_through: Groups,
    pub order: u32,
    /// The order whose route it reads: its own, or while it is ushered that of the one it blocks.
    pub guide: u32,
    /// The sectors left to walk on that route.
    pub left: f32,
    /// Moving, how far it has come since `stuck` was reset. Arrived, its `left` when it did so.
    pub mark: f32,
    /// Moving, the beats since it last gained a radius. Arrived, those since it was last pushed.
    pub stuck: f32,
    /// For so many more beats it walks ahead of one whose way it was in.
    pub ushered: f32,
    /// Its goal among those of its order.
    pub goal: u16,
    /// The side of its blocks.
    pub width: u8,
    pub state: State,
    /// How often it has walked back to its group.
    pub returns: u8,
    pub path: PathState,
    /// It keeps its heading for this many steps between looks at its route: 0, 1, 3 or 7.
    pub coasts: u8,
    /// Whether anyone was close to it in the last step.
    pub is_crowded: bool,
}

/// What an agent knows of its way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathState {
    /// Its order is new, and it has not yet looked.
    New,
    /// It heads straight for the goal until its route is ready.
    Provisional,
    Routed,
    /// It has a clear line to the goal, and needs no route.
    InSight,
}

impl Record {
    pub const IDLE: Self = Self {
        slot: 0,
        position: [0.0; 2],
        radius: 0.0,
        remainder: Vec2::ZERO,
        velocity: Vec2::ZERO,
        wanted: Vec2::ZERO,
        speed: 0.0,
        mass: 1.0,
        passes_through: Groups::NONE,
        order: NO_ORDER,
        guide: NO_ORDER,
        left: 0.0,
        mark: 0.0,
        stuck: 0.0,
        ushered: 0.0,
        goal: 0,
        width: 1,
        state: State::Idle,
        returns: 0,
        path: PathState::New,
        coasts: 0,
        is_crowded: false,
    };

    /// Whether it is trying to get somewhere.
    #[inline(always)]
    pub fn is_walking(&self) -> bool {
        self.is_travelling()
            | (self.state == State::Steered) & (self.wanted != Vec2::ZERO)
            | (self.ushered > 0.0)
    }

    /// Whether it is on the way to its own goal.
    #[inline(always)]
    pub fn is_travelling(&self) -> bool {
        matches!(self.state, State::Moving | State::Returning)
    }

    /// Whether it is making no headway, as in a queue.
    #[inline(always)]
    pub fn is_waiting(&self) -> bool {
        self.stuck > WAITING_BEATS
    }

    /// Whether it has been stuck so long that it will back off for one who has the right of way.
    #[inline(always)]
    pub fn is_deadlocked(&self) -> bool {
        self.is_travelling() & (self.stuck > DEADLOCK_BEATS)
    }

    pub fn status(&self) -> Status {
        match self.state {
            State::Idle => Status::Idle,
            State::Holding => Status::Holding,
            State::Steered => Status::Steered,
            State::Moving => Status::Moving,
            State::Arrived | State::Returning => Status::Arrived,
        }
    }
}

/// From the world's units to those of a step, which are sectors and steps.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub origin: Vec2,
    /// The side of a sector, and its inverse.
    pub size: f32,
    pub per_size: f32,
    pub time_step: f32,
    /// No move is longer than this many sectors, which crosses the map.
    pub longest: f32,
}

impl Scale {
    #[inline(always)]
    pub fn position(&self, point: [f32; 2]) -> Vec2 {
        (Vec2::from(point) - self.origin) * self.per_size
    }

    #[inline(always)]
    pub fn radius(&self, radius: f32) -> f32 {
        greater(radius * self.per_size, MIN_RADIUS)
    }

    /// How far a speed goes in a step.
    #[inline(always)]
    pub fn stride(&self, speed: f32) -> f32 {
        lesser(speed * self.time_step * self.per_size, self.longest)
    }

    /// How far a velocity goes in a step.
    #[inline(always)]
    pub fn motion(&self, velocity: Vec2) -> Vec2 {
        let longest = Vec2::splat(self.longest);
        (velocity * self.time_step * self.per_size).min(longest).max(-longest)
    }

    /// The speed that goes so far in a step.
    #[inline(always)]
    pub fn speed(&self, stride: f32) -> f32 {
        stride * self.size / self.time_step
    }
}
