//! A body's motion and material, and semi-implicit Euler integration.

use crate::error::Error;
use crate::geometry::{LIMIT, SHARE, TIME_STEP, ValidRange, check_point};
use crate::support::vector::to_dvec2;
use glam::{DVec2, Vec2};

const MASS: ValidRange<f32> = ValidRange::setting(1e-18, LIMIT, "from 1e-18 to 1e18, or infinite");
const FRICTION: ValidRange<f32> = ValidRange::setting(0.0, 1e6, "from 0 to 1e6");

/// The motion and the material of a body that slides, and never spins.
///
/// Semi-implicit Euler is [`accelerate`](Self::accelerate) and then [`advance`](Self::advance). A
/// [`Solver`](crate::Solver) goes between the two. What rounding takes from one move is added to
/// the next, so a slow body far from the origin goes at its speed.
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
#[doc(alias = "RigidBody")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    pub(super) position: [f32; 2],
    /// What rounding has taken from the position.
    pub(super) remainder: [f32; 2],
    pub(super) velocity: [f32; 2],
    pub(super) mass: f32,
    pub(super) friction: f32,
    pub(super) bounce: f32,
}

impl Mover {
    /// At rest, with no friction and no bounce. The mass must be above 0.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>, mass: f32) -> Self {
        let (position, remainder, velocity) = (position.into(), [0.0; 2], [0.0; 2]);
        Self { position, remainder, velocity, mass, friction: 0.0, bounce: 0.0 }
    }

    /// Of infinite mass: a wall, or with a velocity a lift. Neither gravity nor a push moves it.
    #[doc(alias = "static", alias = "kinematic")]
    #[inline]
    pub fn immovable(position: impl Into<[f32; 2]>) -> Self {
        Self::new(position, f32::INFINITY)
    }

    /// The same, somewhere else.
    #[inline]
    #[must_use]
    pub fn with_position(self, position: impl Into<[f32; 2]>) -> Self {
        Self { position: position.into(), remainder: [0.0; 2], ..self }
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
    #[doc(alias = "restitution")]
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
        check_point("mover", "acceleration", acceleration)?;
        self.check().and(TIME_STEP.check("the time step", "is", time_step))?;
        if !self.is_immovable() {
            self.velocity =
                clamp_to_limit(Vec2::from(self.velocity) + Vec2::from(acceleration) * time_step);
        }
        Ok(())
    }

    /// Changes its position by its velocity over a time step.
    ///
    /// # Errors
    /// If the mover or the time step is bad: see [`Physics`](crate::Physics).
    pub fn advance(&mut self, time_step: f32) -> Result<(), Error> {
        self.check().and(TIME_STEP.check("the time step", "is", time_step))?;
        *self = self.moved_by(to_dvec2(self.velocity) * f64::from(time_step));
        Ok(())
    }

    /// Where it is, before rounding.
    #[inline(always)]
    pub(super) fn exact_position(&self) -> DVec2 {
        to_dvec2(self.position) + to_dvec2(self.remainder)
    }

    #[inline(always)]
    pub(super) fn moved_by(&self, motion: DVec2) -> Self {
        let limit = DVec2::splat(LIMIT.into());
        let exact = (self.exact_position() + motion).max(-limit).min(limit);
        let position = exact.as_vec2();
        let remainder = (exact - position.as_dvec2()).as_vec2();
        Self { position: position.into(), remainder: remainder.into(), ..*self }
    }

    #[inline]
    pub(super) fn is_immovable(&self) -> bool {
        self.mass == f32::INFINITY
    }

    #[inline]
    pub(super) fn check(&self) -> Result<(), Error> {
        check_point("mover", "position", self.position)?;
        check_point("mover", "velocity", self.velocity)?;
        if !self.is_immovable() {
            MASS.check("mover", "has mass", self.mass)?;
        }
        FRICTION.check("mover", "has friction", self.friction)?;
        SHARE.check("mover", "has bounce", self.bounce)
    }
}

/// Keeps a body that falls for ever at ±1e18, so that its numbers are never refused.
#[inline(always)]
pub(super) fn clamp_to_limit(vector: Vec2) -> [f32; 2] {
    vector.max(Vec2::splat(-LIMIT)).min(Vec2::splat(LIMIT)).into()
}
