//! Stage 5, integration: what moves, and semi-implicit Euler.

use crate::geometry::limits::{self, LIMIT, Number};
use crate::support::order::{greater, lesser};
use crate::support::save::save_fields;
use crate::{Error, ErrorKind};

/// The motion and the material of a body that slides, and never spins.
///
/// Semi-implicit Euler is [`accelerate`](Self::accelerate) and then [`advance`](Self::advance). A
/// [`Solver`](crate::Solver) goes between the two.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let mut stone = Mover::new([0.0, 100.0], 2.0).with_velocity([4.0, 0.0]);
/// stone.accelerate([0.0, -10.0], 0.5)?;
/// stone.advance(0.5)?;
/// assert_eq!((stone.position(), stone.velocity()), ([2.0, 97.5], [4.0, -5.0]));
/// # Ok::<(), sectorgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    pub(super) position: [f32; 2],
    pub(super) velocity: [f32; 2],
    pub(super) mass: f32,
    pub(super) friction: f32,
    pub(super) bounce: f32,
}

save_fields!([] Mover {
    position: Exact<[f32; 2]>,
    velocity: Exact<[f32; 2]>,
    mass: Exact<f32>,
    friction: Exact<f32>,
    bounce: Exact<f32>,
});

impl Mover {
    /// At rest, with no friction and no bounce. The mass must be above 0.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>, mass: f32) -> Self {
        Self { position: position.into(), velocity: [0.0; 2], mass, friction: 0.0, bounce: 0.0 }
    }

    /// Of infinite mass: a wall, or with a velocity a lift. Neither gravity nor a push moves it.
    #[inline]
    pub fn immovable(position: impl Into<[f32; 2]>) -> Self {
        Self::new(position, f32::INFINITY)
    }

    /// The same, somewhere else.
    #[inline]
    #[must_use]
    pub fn with_position(self, position: impl Into<[f32; 2]>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// The same, at this velocity.
    #[inline]
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// The same, with this coefficient of friction. Two bodies have the geometric mean of theirs.
    #[inline]
    #[must_use]
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// The same, keeping this share of its speed in a bounce, from 0 to 1. Two bodies have the
    /// greater of theirs.
    #[inline]
    #[must_use]
    pub fn with_bounce(self, bounce: f32) -> Self {
        Self { bounce, ..self }
    }

    /// Where it is.
    #[inline]
    pub fn position(&self) -> [f32; 2] {
        self.position
    }

    /// How fast it moves.
    #[inline]
    pub fn velocity(&self) -> [f32; 2] {
        self.velocity
    }

    /// Its mass, which is infinite if it is immovable.
    #[inline]
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// Its coefficient of friction.
    #[inline]
    pub fn friction(&self) -> f32 {
        self.friction
    }

    /// The share of its speed that it keeps in a bounce.
    #[inline]
    pub fn bounce(&self) -> f32 {
        self.bounce
    }

    /// Changes its velocity by an acceleration over a time step, unless it is immovable.
    ///
    /// # Errors
    /// If the mover, the acceleration or the time step is bad: see [`Physics`](crate::Physics).
    pub fn accelerate(
        &mut self,
        acceleration: impl Into<[f32; 2]>,
        time_step: f32,
    ) -> Result<(), Error> {
        let acceleration = acceleration.into();
        limits::check_point("mover", "acceleration", acceleration)?;
        self.check().and(check_time_step(time_step))?;
        if !self.is_immovable() {
            self.velocity = tamed(euler(self.velocity, acceleration, time_step));
        }
        Ok(())
    }

    /// Changes its position by its velocity over a time step.
    ///
    /// # Errors
    /// If the mover or the time step is bad: see [`Physics`](crate::Physics).
    pub fn advance(&mut self, time_step: f32) -> Result<(), Error> {
        self.check().and(check_time_step(time_step))?;
        self.position = tamed(euler(self.position, self.velocity, time_step));
        Ok(())
    }

    #[inline]
    pub(super) fn is_immovable(&self) -> bool {
        self.mass == f32::INFINITY
    }

    #[inline]
    pub(super) fn check(&self) -> Result<(), Error> {
        limits::check_point("mover", "position", self.position)?;
        limits::check_point("mover", "velocity", self.velocity)?;
        let (field, value, rule) = if !(1e-18..=LIMIT).contains(&self.mass) && !self.is_immovable()
        {
            ("mass", self.mass, "from 1e-18 to 1e18, or infinite")
        } else if !(0.0..=1e6).contains(&self.friction) {
            ("friction", self.friction, "from 0 to 1e6")
        } else if !(0.0..=1.0).contains(&self.bounce) {
            ("bounce", self.bounce, "from 0 to 1")
        } else {
            return Ok(());
        };
        let complaint = format_args!("has {field} {}: it must be {rule}", Number(value));
        Err(Error::new(ErrorKind::Setting, "mover", complaint))
    }
}

pub(super) fn check_time_step(time_step: f32) -> Result<(), Error> {
    if (1e-6..=1e6).contains(&time_step) {
        return Ok(());
    }
    let complaint = format_args!("is {}: it must be from 1e-6 to 1e6", Number(time_step));
    Err(Error::new(ErrorKind::Duration, "the time step", complaint))
}

#[inline(always)]
pub(super) fn euler(value: [f32; 2], rate: [f32; 2], time_step: f32) -> [f32; 2] {
    [value[0] + rate[0] * time_step, value[1] + rate[1] * time_step]
}

/// What falls for ever stops at ±1e18, and never becomes a number that would be refused.
#[inline(always)]
pub(super) fn tamed(vector: [f32; 2]) -> [f32; 2] {
    vector.map(|part| lesser(greater(part, -LIMIT), LIMIT))
}
