//! What a game says and learns about one agent.

use crate::error::{Error, ErrorKind};
use crate::geometry::{Body, EXTENT, Groups, LIMIT, ValidRange, check_direction, check_point};
use crate::movement::nav_grid::ClassId;
use crate::support::vector::to_dvec2;
use glam::Vec2;

const SPEED: ValidRange<f32> = ValidRange::setting(0.0, 1e9, "from 0 to 1e9");
const POSITIVE: ValidRange<f32> = ValidRange::setting(1e-18, LIMIT, "from 1e-18 to 1e18");

slotmap::new_key_type! {
    /// Names an agent in a [`Crowd`](super::Crowd), until it is removed. It is a `slotmap` key, so
    /// it can index a `SecondaryMap`.
    pub struct AgentId;

    /// Names a goal that a game can move, until it is removed. See
    /// [`Crowd::insert_goal`](super::Crowd::insert_goal).
    pub struct GoalId;
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It has no order, and gives way.
    Idle,
    /// It is on its way to a goal, even if it is blocked for now.
    Moving,
    /// It has come to rest with its group. It gives way, and drifts back afterwards.
    Arrived,
    /// It goes at the velocity that the game wants, as far as others let it.
    Steered,
    /// It stands as hard as a wall.
    Holding,
}

/// A disc that walks. It describes a new agent to a [`Crowd`](super::Crowd), and shows one as it
/// is.
///
/// ```
/// use sectorgrid::{movement::*, prelude::*};
///
/// const FLYERS: Groups = Groups::bit(1);
/// let tank = Agent::new([5.0, 5.0], 1.4, 3.0).with_mass(40.0);
/// let bat = Agent::new([5.0, 5.0], 0.3, 9.0).in_groups(FLYERS).passing_through(!FLYERS);
/// assert!(bat.passes_through().intersects(tank.groups()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    pub(super) body: Body,
    pub(super) velocity: [f32; 2],
    pub(super) speed: f32,
    pub(super) mass: f32,
    pub(super) passes_through: Groups,
    pub(super) class: ClassId,
    pub(super) blocks: Groups,
    pub(super) acceleration: Option<f32>,
    pub(super) turn_rate: Option<f32>,
    pub(super) facing: [f32; 2],
}

impl Agent {
    /// At rest and facing along x, in group 0 and the default class, with this top speed. Its mass is
    /// the square of its radius.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>, radius: f32, speed: f32) -> Self {
        let (body, mass) = (Body::new(position, radius), (radius * radius).clamp(1e-18, LIMIT));
        Self {
            body,
            velocity: [0.0; 2],
            speed,
            mass,
            passes_through: Groups::NONE,
            class: ClassId::DEFAULT,
            blocks: Groups::NONE,
            acceleration: None,
            turn_rate: None,
            facing: [1.0, 0.0],
        }
    }

    /// The same, with this mass. An agent shoulders aside those that are much lighter.
    #[inline]
    #[must_use]
    pub fn with_mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// The same, already moving.
    #[inline]
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// The same, in these groups, by which queries choose. It must be in at least one.
    #[inline]
    #[must_use]
    pub fn in_groups(self, groups: Groups) -> Self {
        Self { body: self.body.in_groups(groups), ..self }
    }

    /// The same, passing through the agents in any of these groups. Nor do they feel it.
    #[inline]
    #[must_use]
    pub fn passing_through(self, groups: Groups) -> Self {
        Self { passes_through: groups, ..self }
    }

    /// The same, of this class of the crowd's map, by whose walls, costs and speeds it goes.
    #[inline]
    #[must_use]
    pub fn in_class(self, class: ClassId) -> Self {
        Self { class, ..self }
    }

    /// The same, blocking the agents in any of these groups: its enemies, say. They cannot push it,
    /// and it does not give way to them. While it stands, their routes go round it.
    #[inline]
    #[must_use]
    pub fn blocking(self, groups: Groups) -> Self {
        Self { blocks: groups, ..self }
    }

    /// The same, gaining this much speed in a unit of time. It still stops at once.
    ///
    /// By default an agent gets to its top speed in the time that it takes to walk 2.5 radii at that
    /// speed, or in 12 steps if that is sooner.
    #[inline]
    #[must_use]
    pub fn with_acceleration(self, acceleration: f32) -> Self {
        Self { acceleration: Some(acceleration), ..self }
    }

    /// The same, turning by at most so many radians in a unit of time. It drives where it faces,
    /// and turns on the spot where it has no room for an arc.
    #[inline]
    #[must_use]
    pub fn with_turn_rate(self, turn_rate: f32) -> Self {
        Self { turn_rate: Some(turn_rate), ..self }
    }

    /// The same, facing along a direction, which need not be a unit vector.
    #[inline]
    #[must_use]
    pub fn with_facing(self, direction: impl Into<[f32; 2]>) -> Self {
        let direction = direction.into();
        let unit = to_dvec2(direction).try_normalize();
        Self { facing: unit.map_or(direction, |unit| unit.as_vec2().into()), ..self }
    }

    /// Where its centre is.
    #[inline]
    pub fn position(&self) -> [f32; 2] {
        self.body.position
    }

    /// How fast it moved in the last step.
    #[inline]
    pub fn velocity(&self) -> [f32; 2] {
        self.velocity
    }

    /// Its radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.body.radius
    }

    /// Its top speed. A push can move it a quarter faster, and a shove at any speed.
    #[inline]
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Its mass.
    #[inline]
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// The groups that it is in.
    #[inline]
    pub fn groups(&self) -> Groups {
        self.body.groups
    }

    /// The groups whose agents it passes through.
    #[inline]
    pub fn passes_through(&self) -> Groups {
        self.passes_through
    }

    /// Its class.
    #[inline]
    pub fn class(&self) -> ClassId {
        self.class
    }

    /// The groups whose agents it [blocks](Self::blocking).
    #[inline]
    pub fn blocks(&self) -> Groups {
        self.blocks
    }

    /// `None` if it has the [default](Self::with_acceleration).
    #[inline]
    pub fn acceleration(&self) -> Option<f32> {
        self.acceleration
    }

    /// `None` if it turns at once.
    #[inline]
    pub fn turn_rate(&self) -> Option<f32> {
        self.turn_rate
    }

    /// The unit vector along which it faces. With no turn rate, that is the way that it wants to go,
    /// or last did, whoever jostles it.
    #[inline]
    pub fn facing(&self) -> [f32; 2] {
        self.facing
    }

    /// Its disc and its groups, for asking other layers about it.
    #[inline]
    pub fn body(&self) -> Body {
        self.body
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_point("agent", "position", self.body.position)?;
        check_point("agent", "velocity", self.velocity)?;
        EXTENT.check("agent", "has radius", self.body.radius)?;
        SPEED.check("agent", "has speed", self.speed)?;
        POSITIVE.check("agent", "has mass", self.mass)?;
        POSITIVE.check("agent", "has acceleration", self.acceleration.unwrap_or(1.0))?;
        POSITIVE.check("agent", "has turn rate", self.turn_rate.unwrap_or(1.0))?;
        // `with_facing` leaves any that it cannot make a unit vector, and a save may hold any.
        let is_unit = (to_dvec2(self.facing).length() - 1.0).abs() < 1e-3;
        check_direction(
            "agent",
            if is_unit || !Vec2::from(self.facing).is_finite() { self.facing } else { [0.0; 2] },
        )?;
        if self.body.groups == Groups::NONE {
            let detail = format_args!("is in no group: it must be in at least one");
            return Err(Error::new(ErrorKind::Setting, "agent", detail));
        }
        Ok(())
    }
}
