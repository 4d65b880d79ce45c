//! The components that make an entity an agent.

use bevy::prelude::*;
use sectorgrid::movement::{Agent, ClassId};
use sectorgrid::prelude::*;

use super::order::Order;
use crate::hierarchy::Interpolated;

/// Puts an entity in the [`Crowd`](super::Crowd), which from then on writes its translation along
/// the ground. To teleport it, write that yourself. Its parent does not carry it along, and scale is
/// ignored. The fields are those of the library's [`Agent`], and any may be changed.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, Interpolated, Order)]
pub struct CrowdAgent {
    /// At most the map's largest.
    pub radius: f32,
    /// Its top speed, in units a second.
    pub speed: f32,
    /// `None` is the square of the radius.
    pub mass: Option<f32>,
    /// Those by which queries, and other agents, know it.
    pub groups: Groups,
    /// The groups whose agents it walks through.
    pub passes_through: Groups,
    /// The groups whose agents cannot push it, and go round it while it stands.
    pub blocks: Groups,
    /// By whose walls, costs and speeds it goes.
    pub class: ClassId,
    /// In units a second, each second. `None` is the library's default.
    pub acceleration: Option<f32>,
    /// In radians a second. With `None` it turns at once.
    pub turn_rate: Option<f32>,
}

/// Has the crowd write an agent's rotation too, so that it faces its way.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct FacesForward;

impl CrowdAgent {
    /// In group 0 and the default class, and neither passing through anyone nor blocking them.
    pub const fn new(radius: f32, speed: f32) -> Self {
        Self {
            radius,
            speed,
            mass: None,
            groups: Groups::bit(0),
            passes_through: Groups::NONE,
            blocks: Groups::NONE,
            class: ClassId::DEFAULT,
            acceleration: None,
            turn_rate: None,
        }
    }

    pub(super) fn at(&self, position: Vec2) -> Agent {
        let agent = Agent::new(position, self.radius, self.speed).in_class(self.class);
        let agent = agent.in_groups(self.groups).passing_through(self.passes_through);
        let agent = self.mass.into_iter().fold(agent.blocking(self.blocks), Agent::with_mass);
        let agent = self.acceleration.into_iter().fold(agent, Agent::with_acceleration);
        self.turn_rate.into_iter().fold(agent, Agent::with_turn_rate)
    }
}
