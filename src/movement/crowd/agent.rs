//! What a game says and learns about one agent.

use crate::error::{Error, ErrorKind};
use crate::geometry::{Body, EXTENT, Groups, LIMIT, ValidRange, check_point};
use crate::support::save::save_fields;

const SPEED: ValidRange<f32> = ValidRange::setting(0.0, 1e9, "from 0 to 1e9");
const MASS: ValidRange<f32> = ValidRange::setting(1e-18, LIMIT, "from 1e-18 to 1e18");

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
}

save_fields!([] Agent as "Agent" {
    "body" => body,
    "velocity" => velocity as Exact<[f32; 2]>,
    "speed" => speed as Exact<f32>,
    "mass" => mass as Exact<f32>,
    "passes_through" => passes_through,
});

impl Agent {
    /// At rest and in group 0, with this top speed. Its mass is the square of its radius.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>, radius: f32, speed: f32) -> Self {
        let (body, mass) = (Body::new(position, radius), (radius * radius).clamp(1e-18, LIMIT));
        Self { body, velocity: [0.0; 2], speed, mass, passes_through: Groups::NONE }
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
        MASS.check("agent", "has mass", self.mass)?;
        if self.body.groups == Groups::NONE {
            let detail = format_args!("is in no group: it must be in at least one");
            return Err(Error::new(ErrorKind::Setting, "agent", detail));
        }
        Ok(())
    }
}
