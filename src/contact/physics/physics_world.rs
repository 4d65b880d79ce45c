//! The public face of the world.

use super::simulation::{BodyShape, Simulation};
use crate::broadphase::{Algorithm, BroadPhaseStats, ProxyId, check_room_for_proxy};
use crate::contact::contacts::Contacts;
use crate::contact::mover::Mover;
use crate::contact::narrow::{Collider, ColliderShape};
use crate::contact::solver::{ITERATIONS, Tether};
use crate::error::Error;
use crate::geometry::{Aabb2, Groups, TIME_STEP, check_point};
use crate::support::arena::{Arena, payload_methods, slot};
use crate::support::memory::reusing_clone;
use std::fmt;

/// Bodies that slide, collide and keep apart, each with a payload `T`. They never spin: for
/// tumbling rigid bodies, use [Rapier](https://rapier.rs).
///
/// It has no unit of length, so metres and pixels work alike. A NaN, a number beyond ±1e18, a mass
/// that is not above 0, a negative friction, a bounce outside 0 to 1, or a time step outside 1e-6
/// to 1e6 gets an [`Error`] and changes nothing.
///
/// ```
/// use sectorgrid::prelude::*;
///
/// let mut world = Physics::new(Algorithm::Auto);
/// world.set_gravity([0.0, -10.0])?;
/// let floor = Aabb2::new([-9.0, -1.0], [9.0, 0.0]);
/// let floor = world.insert(floor, Mover::immovable([0.0, 0.0]), "floor")?;
/// let ball = world.insert(Disc::new([0.0, 0.0], 0.5), Mover::new([0.0, 3.0], 1.0), "ball")?;
///
/// for _ in 0..120 {
///     world.step(1.0 / 60.0)?;
/// }
/// assert_eq!(world.contacts().current(), [(floor, ball)]);
/// assert!((world.mover(ball).unwrap().position()[1] - 0.5).abs() < 0.001);
/// # Ok::<(), sectorgrid::Error>(())
/// ```
pub struct Physics<T> {
    pub(crate) payloads: Arena<ProxyId, T>,
    pub(crate) simulation: Simulation,
}

reusing_clone!([T: Clone] Physics<T> { payloads, simulation });

impl<T> Physics<T> {
    /// An empty world, with no gravity. The algorithm of its broad phase changes no bit of the
    /// outcome.
    pub fn new(algorithm: Algorithm) -> Self {
        Self { payloads: Arena::new(), simulation: Simulation::new(algorithm) }
    }

    /// Adds a body that collides with every group. Its collider is placed relative to the mover's
    /// position. It is in group 0, or in the groups of a collider that is a [`Body`](crate::Body).
    ///
    /// # Errors
    /// If the collider or the mover is bad.
    pub fn insert(
        &mut self,
        collider: impl Into<Collider>,
        mover: Mover,
        payload: T,
    ) -> Result<ProxyId, Error> {
        let collider = collider.into();
        collider.shape().check().and(mover.check())?;
        check_room_for_proxy(self.len())?;
        let id = self.payloads.insert(payload);
        let shape = BodyShape::new(ColliderShape::new(&collider));
        self.simulation.insert(slot(id), shape, mover, collider.groups().unwrap_or(Groups::bit(0)));
        Ok(id)
    }

    /// Removes a body and its tethers, and returns its payload. `None` if the id is stale. Its
    /// contacts end at the next step.
    pub fn remove(&mut self, id: ProxyId) -> Option<T> {
        let payload = self.payloads.remove(id)?;
        self.simulation.remove(slot(id));
        Some(payload)
    }

    /// Removes every body and tether. Their ids become stale, and their contacts end at the next
    /// step.
    pub fn clear(&mut self) {
        while let Some(id) = self.payloads.last() {
            self.remove(id);
        }
    }

    /// Runs one tick: finds the contacts, solves them, and moves the bodies.
    ///
    /// A body that begins it outside an immovable one at rest never ends it beyond that, nor deeper
    /// in it than a twentieth of its own inner radius, whatever knocks or presses it. The time step
    /// may differ from step to step.
    ///
    /// # Errors
    /// If the time step is bad.
    pub fn step(&mut self, time_step: f32) -> Result<(), Error> {
        TIME_STEP.check("the time step", "is", time_step)?;
        self.simulation.step(self.payloads.by_slot(), time_step);
        Ok(())
    }

    /// The bodies that touched during the last step.
    pub fn contacts(&self) -> &Contacts<ProxyId> {
        &self.simulation.contacts
    }

    /// Gives a body a velocity. To steer a unit, change its velocity a little each tick.
    ///
    /// # Errors
    /// If the id is stale or the velocity is bad.
    #[inline]
    pub fn set_velocity(
        &mut self,
        id: ProxyId,
        velocity: impl Into<[f32; 2]>,
    ) -> Result<(), Error> {
        let (slot, velocity) = (self.slot(id)?, velocity.into());
        check_point("mover", "velocity", velocity)?;
        self.simulation.movers[slot].velocity = velocity;
        self.simulation.non_static.insert(slot);
        Ok(())
    }

    /// Replaces a body's mover, to put it somewhere else or to change its mass or material.
    ///
    /// # Errors
    /// If the id is stale or the mover is bad.
    pub fn set_mover(&mut self, id: ProxyId, mover: Mover) -> Result<(), Error> {
        let slot = mover.check().and(self.slot(id))?;
        self.simulation.edit(slot, |mine, _, _| *mine = mover);
        Ok(())
    }

    /// Gives a body another shape, placed relative to its position. It stays in its groups, unless
    /// the collider is a [`Body`](crate::Body), which has its own.
    ///
    /// # Errors
    /// If the id is stale or the collider is bad.
    pub fn set_collider(
        &mut self,
        id: ProxyId,
        collider: impl Into<Collider>,
    ) -> Result<(), Error> {
        let collider = collider.into();
        let slot = collider.shape().check().and(self.slot(id))?;
        self.simulation.edit(slot, |_, shape, [groups, _]| {
            *shape = BodyShape::new(ColliderShape::new(&collider));
            *groups = collider.groups().unwrap_or(*groups);
        });
        Ok(())
    }

    /// Says which groups a body is in, and which it collides with. Both of a pair must agree.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_groups(
        &mut self,
        id: ProxyId,
        groups: Groups,
        collides_with: Groups,
    ) -> Result<(), Error> {
        let slot = self.slot(id)?;
        self.simulation.edit(slot, |_, _, mine| *mine = [groups, collides_with]);
        Ok(())
    }

    /// Ties two bodies together, in place of any tether that they had. They still collide.
    ///
    /// # Errors
    /// If an id is stale, both are the same, or the length is not from 0 to 1e18.
    pub fn tie(&mut self, tether: Tether<ProxyId>) -> Result<(), Error> {
        let (a, b) = tether.ends;
        self.slot(a).and(self.slot(b)).and(tether.check())?;
        self.simulation.tethers.insert(tether);
        Ok(())
    }

    /// Removes the tether between two bodies, and returns it.
    pub fn untie(&mut self, a: ProxyId, b: ProxyId) -> Option<Tether<ProxyId>> {
        self.simulation.tethers.remove((a, b)).filter(|_| self.contains(a) && self.contains(b))
    }

    /// Every tether, sorted by its ends.
    pub fn tethers(&self) -> impl Iterator<Item = Tether<ProxyId>> + Clone {
        self.simulation.tethers.iter(|id| self.contains(id))
    }

    /// Sets the acceleration of every body that is not immovable.
    ///
    /// # Errors
    /// If it has a NaN or is beyond ±1e18.
    pub fn set_gravity(&mut self, gravity: impl Into<[f32; 2]>) -> Result<(), Error> {
        let gravity = gravity.into();
        check_point("the world", "gravity", gravity)?;
        self.simulation.gravity = gravity;
        Ok(())
    }

    /// Cuts each step into this many, which all use the contacts found at its start. The default is
    /// 4. More leave less overlap under a steady load, and 1 does for a loose crowd.
    ///
    /// # Errors
    /// Unless it is from 1 to 1,000.
    pub fn set_substeps(&mut self, substeps: u32) -> Result<(), Error> {
        ITERATIONS.check("the number of substeps", "is", substeps)?;
        self.simulation.substeps = substeps;
        Ok(())
    }

    /// The acceleration of every body that is not immovable.
    pub fn gravity(&self) -> [f32; 2] {
        self.simulation.gravity
    }

    /// How many parts each step is cut into.
    pub fn substeps(&self) -> u32 {
        self.simulation.substeps
    }

    /// The algorithm of its broad phase.
    pub fn algorithm(&self) -> Algorithm {
        self.simulation.proxies.algorithm()
    }

    /// Changes the algorithm of its broad phase, and no bit of the outcome.
    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        self.simulation.proxies.set_algorithm(algorithm);
    }

    /// Figures for tuning: those of its broad phase, with the bytes of the whole.
    pub fn stats(&self) -> BroadPhaseStats {
        let Simulation { proxies, pairs, .. } = &self.simulation;
        BroadPhaseStats::new(proxies, pairs, self.payloads.bytes() + self.simulation.bytes())
    }

    /// Visits its broad phase's cells or nodes, as [`BroadPhase::for_each_cell`] does.
    ///
    /// [`BroadPhase::for_each_cell`]: crate::BroadPhase::for_each_cell
    pub fn for_each_cell(&self, mut visit: impl FnMut(Aabb2)) {
        self.simulation.proxies.for_each_cell(&mut visit);
    }

    /// The groups that a body is in, and those that it collides with. `None` if the id is stale.
    pub fn groups(&self, id: ProxyId) -> Option<(Groups, Groups)> {
        self.contains(id).then(|| self.simulation.groups(slot(id)).into())
    }

    #[inline]
    fn slot(&self, id: ProxyId) -> Result<usize, Error> {
        if self.contains(id) { Ok(slot(id) as usize) } else { Err(Error::stale("body", id)) }
    }

    /// A body's motion as it is now. `None` if the id is stale.
    #[inline]
    pub fn mover(&self, id: ProxyId) -> Option<Mover> {
        self.contains(id).then(|| self.simulation.movers[slot(id) as usize])
    }

    /// A body's shape, where it is now. `None` if the id is stale.
    pub fn collider(&self, id: ProxyId) -> Option<Collider> {
        self.contains(id).then(|| self.simulation.collider(slot(id)))
    }

    /// A body's shape relative to its position, as it was given, but with no groups.
    /// [`set_collider`](Self::set_collider) takes it back unchanged. `None` if the id is stale.
    pub fn local_collider(&self, id: ProxyId) -> Option<Collider> {
        self.contains(id).then(|| self.simulation.shapes[slot(id) as usize].shape.collider())
    }

    /// Every body with its payload, in the order of ids.
    pub fn iter(&self) -> impl Iterator<Item = (ProxyId, Mover, &T)> + Clone {
        self.payloads
            .iter()
            .map(|(id, payload)| (id, self.simulation.movers[slot(id) as usize], payload))
    }

    /// [`iter`](Self::iter), for writing to the payloads.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ProxyId, Mover, &mut T)> {
        let movers = &self.simulation.movers;
        self.payloads.iter_mut().map(|(id, payload)| (id, movers[slot(id) as usize], payload))
    }
}

impl<T> Default for Physics<T> {
    fn default() -> Self {
        Self::new(Algorithm::Auto)
    }
}

impl<T: fmt::Debug> fmt::Debug for Physics<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bodies =
            self.iter().map(|(id, mover, payload)| (id, (self.collider(id), mover, payload)));
        f.debug_struct("Physics")
            .field("gravity", &self.simulation.gravity)
            .field("bodies", &fmt::from_fn(|f| f.debug_map().entries(bodies.clone()).finish()))
            .field("tethers", &fmt::from_fn(|f| f.debug_list().entries(self.tethers()).finish()))
            .field("contacts", self.contacts())
            .finish_non_exhaustive()
    }
}

payload_methods!([T] Physics<T>, ProxyId, "body", "bodies", self.payloads);
